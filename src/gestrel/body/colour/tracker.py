"""Following one person through colour video."""

import numpy as np

from gestrel.body.colour.detector import detect_people
from gestrel.body.colour.landmarks import JOINTS, SHOULDERS, Pose, find_pose
from gestrel.body.colour.region import Region
from gestrel.core.body import Body
from gestrel.core.frame import Frame


class ColourTracker:
    """Follows one person through one stream, frame by frame."""

    def __init__(self) -> None:
        self._pose: Pose | None = None
        self._person = 0
        self._neck, self._width = np.zeros(2), 0.0

    def update(self, frame: Frame) -> Body | None:
        """The followed person in this frame, or None if there is nobody."""
        image = frame.image
        height, width = image.shape[:2]
        pose = self._pose and find_pose(image, self._pose.region)
        if pose is None:
            people = detect_people(image, Region(width / 2, height / 2, max(width, height)))
            pose = find_pose(image, people[0]) if people else None
            pose = pose and find_pose(image, pose.region)
            self._person += 1
            self._width = 0.0
        self._pose = pose
        if pose is None:
            return None
        left, right = pose.points[SHOULDERS]
        self._width = self._width or float(np.linalg.norm(left - right))
        offset = (left + right) / 2 - self._neck
        self._neck += offset * max(0, 1 - 0.1 * self._width / (np.linalg.norm(offset) + 1e-9))
        joints = np.c_[pose.points[JOINTS], np.full(7, np.nan)]
        return Body(
            self._person, np.r_[self._neck, np.nan], self._width, joints, pose.confidence[JOINTS]
        )
