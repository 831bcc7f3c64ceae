"""Following one person from the frame in which they were found until they are lost."""

import math
from dataclasses import replace

import numpy as np

from gestrel.body.colour.anchor import Anchor
from gestrel.body.colour.landmarks import NECK, Pose, find_pose
from gestrel.body.colour.region import Region
from gestrel.body.colour.schedule import Schedule
from gestrel.body.colour.search import poses_in
from gestrel.body.colour.skeleton import Skeleton
from gestrel.core.body import Body
from gestrel.core.frame import Frame
from gestrel.imaging.change import Change, compare

GLANCE_SIDE = 6.0  # shoulder widths around the neck: all that the arms can reach
GLANCE_SIZE = 48  # cells a side, so that a hand covers several
GLANCE_SLACK = 0.3  # shoulder widths that the neck may move before the glance is moved after it
LEAST_CELLS = 3  # fewer changed cells are noise
CUT_LIKENESS = 0.6  # movement and changes of light keep the correlation well above this
LEAST_SHOULDERS = 0.1  # confidence: arms held before the chest take it down to a third
LEAP = 0.6  # shoulder widths from the known neck: further than this, it is someone else's
LEAP_SPEED = 3.0  # shoulder widths a second on top of that, for a walker when frames are dropped
LEAP_RATIO = 1.5  # and likewise someone this much larger or smaller


class Follower:
    """Carries the joints on every frame, and corrects them with the network when in doubt."""

    def __init__(self, frame: Frame, pose: Pose) -> None:
        self._time = frame.time
        self._pose = pose
        self._skeleton = Skeleton(frame.image, pose)
        self._schedule = Schedule(frame.time)
        self._anchor = Anchor(pose)
        self._watch(frame.image)

    @property
    def region(self) -> Region:
        """Where the person is now: the last run's region, moved with the neck."""
        region = self._pose.region
        dx, dy = self._anchor.neck - self._pose.points[NECK]
        if math.hypot(dx, dy) < GLANCE_SLACK * self._anchor.shoulder_width:
            return region
        return replace(region, x=region.x + dx, y=region.y + dy)

    def follow(self, frame: Frame) -> bool:
        """Move on to `frame`. False if the person is lost."""
        seconds, self._time = frame.time - self._time, frame.time
        glance = self._view.cut(frame.image, GLANCE_SIZE, oversample=2)
        change = compare(self._glance, glance)
        if change.likeness < CUT_LIKENESS:
            return False
        # A still frame is not kept, so that slow movement adds up until it shows.
        if len(change.cells) >= LEAST_CELLS:
            self._carry(frame, change, seconds)
            self._glance = glance
        if self._schedule.due(frame.time):
            pose = self._measure(frame, seconds)
            if pose is None:
                return False
            if not self._schedule.undisturbed:
                self._pose, self._glance = pose, glance
                self._skeleton.correct(frame.image, pose)
            self._schedule.restart(frame.time)

        self._anchor.follow(self._pose, self._skeleton.points[NECK], seconds=seconds)
        slack = GLANCE_SLACK * self._anchor.shoulder_width
        astray = math.dist(self._anchor.neck, (self._view.x, self._view.y))
        if max(astray, abs(self._view.side - GLANCE_SIDE * self._anchor.shoulder_width)) > slack:
            self._watch(frame.image)
        return True

    def body(self, frame: Frame, person: int) -> Body:
        """The person as of the last frame followed."""
        joints = np.full((NECK, 3), np.nan)
        joints[:, :2] = self._skeleton.points[:NECK]
        neck = np.array([*self._anchor.neck, np.nan])
        confidence = self._skeleton.confidence(frame.image)[:NECK]
        return Body(person, neck, self._anchor.shoulder_width, joints, confidence)

    def _watch(self, image: np.ndarray) -> None:
        x, y = self._anchor.neck
        self._view = Region(x, y, GLANCE_SIDE * self._anchor.shoulder_width)
        self._glance = self._view.cut(image, GLANCE_SIZE, oversample=2)

    def _carry(self, frame: Frame, change: Change, seconds: float) -> None:
        changed = self._view.to_image(change.cells, GLANCE_SIZE)
        evidence = self._skeleton.carry(frame.image, changed, gain=change.gain, seconds=seconds)
        self._schedule.note(frame.time, evidence)

    def _measure(self, frame: Frame, seconds: float) -> Pose | None:
        """Run the network. If it fails or strays to a neighbour, the detector gets one chance."""
        pose = find_pose(frame.image, self.region)
        if pose and self._is_same_person(pose, seconds):
            return pose
        poses = poses_in(frame.image, self._view, near=self.region)
        return next((pose for pose in poses if self._is_same_person(pose, seconds)), None)

    def _is_same_person(self, pose: Pose, seconds: float) -> bool:
        unit = self._anchor.shoulder_width
        necks = self._skeleton.points[NECK], self._pose.points[NECK]
        leap = min(math.dist(pose.points[NECK], neck) for neck in necks) / unit
        ratio = max(pose.shoulder_width / unit, unit / pose.shoulder_width)
        near = leap < LEAP + LEAP_SPEED * seconds
        return near and ratio < LEAP_RATIO and pose.confidence[NECK] >= LEAST_SHOULDERS
