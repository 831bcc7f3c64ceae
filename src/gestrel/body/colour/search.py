"""Looking for someone to follow, at little cost while the room stays empty."""

import math
from collections.abc import Iterator

import numpy as np

from gestrel.body.colour.detector import detect_people
from gestrel.body.colour.landmarks import NECK, Pose, find_pose
from gestrel.body.colour.region import Region
from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Frame
from gestrel.imaging.change import compare

CLOSE_UP = 0.55  # of the picture's longer side: close enough to show the detector a face at 6 m
CLOSE_UP_STRIDE = 0.6  # of a close-up's side, so that anyone's upper body is whole in one
GLANCE_SIZE = 48  # cells a side: a distant person is still a few cells wide
LEAST_CELLS = 2  # one changed cell is noise
LOOK_SECONDS = 0.2  # between looks while something moves: less than it takes to raise a hand
PATROL_SECONDS = 2.0  # between looks while nothing does, in case a still person was missed
RELIT = 0.4  # log gain: so much more or less light may show someone who was missed
MOST_CANDIDATES = 3  # bounds the cost of one look at a crowd


class Search:
    """Looks everywhere once, and after that at one view at a time, where the picture changes.

    Args:
        near: Where the followed person was last seen, to prefer them to others.
    """

    def __init__(self, frame: Frame, *, near: Region | None = None) -> None:
        self._near = near
        self._views = _views(*frame.image.shape[:2])
        self._looked = np.full(len(self._views), -math.inf)
        self._changed = np.zeros(len(self._views), bool)
        self._glance: np.ndarray | None = None

    def look(self, frame: Frame) -> Pose | None:
        """Someone's pose, if anyone is found in this frame."""
        for index in self._due(frame):
            self._looked[index], self._changed[index] = frame.time, False
            for pose in poses_in(frame.image, self._views[index], near=self._near):
                return pose
        return None

    def _due(self, frame: Frame) -> list[int]:
        """The views to look at now."""
        waited = frame.time - self._looked.max()
        if waited < LOOK_SECONDS:
            return []
        whole = self._views[0]
        before, self._glance = self._glance, whole.cut(frame.image, GLANCE_SIZE, oversample=2)
        if before is None:
            return list(range(len(self._views)))

        change = compare(before, self._glance)
        places = whole.to_image(change.cells, GLANCE_SIZE)
        for index, view in enumerate(self._views):
            inside = np.abs(places - (view.x, view.y)).max(axis=1) < view.side / 2
            self._changed[index] |= inside.sum() >= LEAST_CELLS
        self._changed |= abs(math.log(change.gain)) > RELIT
        if self._changed[0] and self._looked[0] < self._looked.max():
            return [0]  # most people are found in the whole view, so it has every other turn
        if self._changed.any():
            return [int(np.where(self._changed, self._looked, math.inf).argmin())]
        return [int(self._looked.argmin())] if waited >= PATROL_SECONDS else []


def poses_in(image: np.ndarray, view: Region, *, near: Region | None) -> Iterator[Pose]:
    """The people in `view`: first the one closest to `near`, or without it to the camera."""

    def rank(person: Region) -> float:
        return math.dist((near.x, near.y), (person.x, person.y)) if near else -person.side

    for region in sorted(detect_people(image, view), key=rank)[:MOST_CANDIDATES]:
        # The detector's region is rough: a second run, on the first one's region, is the true one.
        rough = find_pose(image, region)
        pose = rough and find_pose(image, rough.region)
        if pose and pose.confidence[[Joint.HEAD, NECK]].min() >= SEEN:
            yield pose


def _views(height: int, width: int) -> list[Region]:
    """The whole picture, then overlapping close-ups from the middle outwards."""
    longer = max(height, width)
    side = CLOSE_UP * longer

    def centres(length: int) -> np.ndarray:
        slack = max(length - side, 0) / 2
        count = 1 + math.ceil(2 * slack / (CLOSE_UP_STRIDE * side))
        return length / 2 + np.linspace(-slack, slack, count)

    close_ups = [Region(x, y, side) for y in centres(height) for x in centres(width)]
    close_ups.sort(key=lambda view: round(abs(view.x - width / 2)))
    return [Region(width / 2, height / 2, longer), *close_ups]
