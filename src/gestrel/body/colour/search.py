"""Looking for someone to follow, at little cost while the room stays empty."""

import math

import numpy as np

from gestrel.body.colour.detector import detect_people
from gestrel.body.colour.landmarks import NECK, Pose, find_pose
from gestrel.core.frame import Frame
from gestrel.imaging.change import compare
from gestrel.imaging.square import Square

CLOSE_UP = 0.55  # of the picture's longer side: close enough to show the detector a face at 6 m
CLOSE_UP_STRIDE = 0.6  # of a close-up's side, so that anyone's upper body is whole in one
GLANCE_SIZE = 48  # cells a side: a distant person is still a few cells wide
LEAST_CELLS = 2  # one changed cell is noise
LOOK_SECONDS = 0.2  # between looks while something moves: less than it takes to raise a hand
PATROL_SECONDS = 2.0  # between looks while nothing does, in case a still person was missed
RELIT = 0.4  # log gain: so much more or less light may show someone who was missed
PLAIN = 0.72  # clarity: furniture stays under 0.65, and a person's first frame is over 0.8
WAIT_SECONDS = 1.5  # for someone who was hidden, before taking another: a passer-by is quicker
SAME_PLACE = 0.5  # shoulder widths between necks, for the one found to be the one who was hidden
SAME_SIZE = 0.2  # and the log ratio of their sizes: whoever passes in front looks larger
MOST_CANDIDATES = 3  # bounds the cost of one look at a crowd


class Search:
    """Looks everywhere once, and after that at one view at a time, where the picture changes.

    Args:
        hidden: The last pose of someone who has just been lost, and may soon show again.
    """

    def __init__(self, frame: Frame, *, hidden: Pose | None = None) -> None:
        self._hidden = hidden
        self._wait_until = frame.time + WAIT_SECONDS
        self._views = _views(*frame.image.shape[:2])
        self._looked = np.full(len(self._views), -math.inf)
        self._changed = np.zeros(len(self._views), bool)
        self._glance: np.ndarray | None = None

    def look(self, frame: Frame) -> Pose | None:
        """Someone's pose, if anyone is found in this frame."""
        if self._hidden and frame.time < self._wait_until:
            return self._look_again(frame, self._hidden)
        for index in self._due(frame):
            self._looked[index], self._changed[index] = frame.time, False
            people = detect_people(frame.image, self._views[index])
            for region in sorted(people, key=self._rank)[:MOST_CANDIDATES]:
                if pose := _confirm(frame.image, region):
                    return pose
        return None

    def _look_again(self, frame: Frame, hidden: Pose) -> Pose | None:
        """Look only where the hidden person was."""
        if frame.time - self._looked[0] < LOOK_SECONDS:
            return None
        self._looked[0] = frame.time
        pose = _confirm(frame.image, hidden.region)
        if pose is None:
            return None
        apart = math.dist(pose.points[NECK], hidden.points[NECK]) / hidden.shoulder_width
        growth = abs(math.log(pose.shoulder_width / hidden.shoulder_width))
        alike = growth < SAME_SIZE and pose.dressed_like(hidden)
        return pose if apart < SAME_PLACE and alike else None

    def _rank(self, person: Square) -> float:
        """Lowest for whoever is closest to the hidden person's place, or else to the camera."""
        if self._hidden is None:
            return -person.side
        return math.dist((person.x, person.y), (self._hidden.region.x, self._hidden.region.y))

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


def _confirm(image: np.ndarray, region: Square) -> Pose | None:
    """The region is rough: a second run, on the first one's own region, is the true one."""
    rough = find_pose(image, region)
    pose = rough and find_pose(image, rough.region)
    return pose if pose and pose.clarity >= PLAIN else None


def _views(height: int, width: int) -> list[Square]:
    """The whole picture, then overlapping close-ups from the middle outwards."""
    longer = max(height, width)
    side = CLOSE_UP * longer

    def centres(length: int) -> np.ndarray:
        slack = max(length - side, 0) / 2
        count = 1 + math.ceil(2 * slack / (CLOSE_UP_STRIDE * side))
        return length / 2 + np.linspace(-slack, slack, count)

    close_ups = [Square(x, y, side) for y in centres(height) for x in centres(width)]
    close_ups.sort(key=lambda view: round(abs(view.x - width / 2)))
    return [Square(width / 2, height / 2, longer), *close_ups]
