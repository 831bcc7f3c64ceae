"""Looking for people who are not yet followed, at little cost while nobody comes."""

import math
from collections.abc import Sequence

import numpy as np

from gestrel.body.colour.backdrop import Stir
from gestrel.body.colour.detector import detect_people
from gestrel.body.colour.landmarks import Pose, find_pose
from gestrel.body.colour.outline import ARM_REACH, Outline
from gestrel.body.tracker import MOST_PEOPLE
from gestrel.core.frame import Frame
from gestrel.imaging.square import Square

CLOSE_UP = 0.55  # of the picture's longer side: close enough to show the detector a face at 6 m
CLOSE_UP_STRIDE = 0.6  # of a close-up's side, so that anyone's upper body is whole in one
WIDEST_CLOSE_UP = 1.2  # of the picture's shorter side, for a panorama
MOST_CLOSE_UPS = 12  # in a row, however narrow the picture
LEAST_CELLS = 2  # one changed cell is noise
NEWCOMER_CELLS = 8  # while someone is followed, news must add up to a distant person's arm
PATROL_SECONDS = 2.0  # between looks with no news, in case someone was missed
PATROL_CELLS = 50  # while someone is followed, only where so much has stirred: more than a shadow
LONGEST_PATROL = 8.0  # seconds: while someone is followed, each vain patrol doubles the wait
PLAIN = 0.72  # clarity: furniture stays under 0.65, and a person's first frame is over 0.8
MOST_MISTAKES = 3  # detections that are nobody new: bounds the cost of one look at a cluttered room


class Search:
    """Looks everywhere once, and after that at one view at a time, where the picture changes."""

    def __init__(self, frame: Frame) -> None:
        self._views = _views(*frame.image.shape[:2])
        self._centres = np.array([(view.x, view.y) for view in self._views])
        self._halves = np.array([[view.side / 2] for view in self._views])
        self._looked = np.full(len(self._views), -math.inf)
        self._news = np.zeros(len(self._views))
        self._stirred = np.zeros(len(self._views))
        self._patrol_seconds = PATROL_SECONDS

    def sweep(self, frame: Frame, known: Sequence[Outline] = ()) -> list[Pose]:
        """Newcomers in the whole picture and its close-ups.

        Most scenes hold one person, so the close-ups within the reach of a lone one are spared.
        """
        found: list[Pose] = []
        for index in range(len(self._views)):
            everyone = [*known, *map(Outline.of, found)]
            if index == 0 or len(everyone) != 1 or not self._is_in_reach(index, everyone[0]):
                found += self._look(frame, index, everyone)
        return found

    def look(
        self, frame: Frame, stir: Stir, known: Sequence[Outline], *, eager: bool
    ) -> list[Pose]:
        """Newcomers in the view that most needs a look, if any does.

        Args:
            eager: Someone is expected, so that any recent change is news.
        """
        if len(stir.unexplained) >= LEAST_CELLS:
            self._news += self._cells_in_views(stir.recent if eager else stir.novel)
            self._stirred += self._cells_in_views(stir.unexplained)
        if stir.everywhere:
            self._news[:] = math.inf
        if eager:
            self._patrol_seconds = PATROL_SECONDS
        wanted = self._news >= (LEAST_CELLS if eager else NEWCOMER_CELLS)
        if not wanted.any() and frame.time - self._looked.max() >= self._patrol_seconds:
            wanted = self._stirred >= (0 if eager else PATROL_CELLS)
            if wanted.any():
                self._patrol_seconds = min(2 * self._patrol_seconds, LONGEST_PATROL)
        if not wanted.any():
            return []
        # Most people are found in the whole view, so it has every other turn.
        is_wholes_turn = wanted[0] and self._looked[0] < self._looked.max()
        turns = np.where(wanted, self._looked, math.inf)
        return self._look(frame, 0 if is_wholes_turn else int(turns.argmin()), known)

    def _is_in_reach(self, index: int, person: Outline) -> bool:
        gap = np.abs(person.neck - self._centres[index]) - self._halves[index]
        return bool(gap.max() < ARM_REACH * person.unit)

    def _cells_in_views(self, pixels: np.ndarray) -> np.ndarray:
        counts = (np.abs(pixels[:, None] - self._centres) < self._halves).all(axis=2).sum(axis=0)
        return np.where(counts >= LEAST_CELLS, counts, 0)

    def _look(self, frame: Frame, index: int, known: Sequence[Outline]) -> list[Pose]:
        self._looked[index], self._news[index], self._stirred[index] = frame.time, 0, 0
        detections = detect_people(frame.image, self._views[index])
        found: list[Pose] = []
        everyone, mistakes = list(known), 0
        for face, region in sorted(detections, key=lambda each: -each.region.side):
            if mistakes == MOST_MISTAKES or len(found) == MOST_PEOPLE:
                break
            if any(outline.has_face_at(face) for outline in everyone):
                continue
            if pose := confirm(frame.image, region, everyone):
                everyone.append(Outline.of(pose))
                found.append(pose)
            else:
                mistakes += 1
        return found


def confirm(image: np.ndarray, region: Square, known: Sequence[Outline]) -> Pose | None:
    """The pose of someone in `region` who is none of the `known`.

    The region is rough: a second run, on the first one's own region, is the true one.
    """
    for _ in range(2):
        pose = find_pose(image, region)
        if pose is None or any(map(Outline.of(pose).coincides_with, known)):
            return None
        region = pose.region
    return pose if pose and pose.clarity >= PLAIN else None


def _views(height: int, width: int) -> list[Square]:
    """The whole picture, then overlapping close-ups from the middle outwards."""
    longer = max(height, width)
    side = min(CLOSE_UP * longer, WIDEST_CLOSE_UP * min(height, width))

    def centres(length: int) -> np.ndarray:
        slack = max(length - side, 0) / 2
        count = min(1 + math.ceil(2 * slack / (CLOSE_UP_STRIDE * side)), MOST_CLOSE_UPS)
        return length / 2 + np.linspace(-slack, slack, count)

    close_ups = [Square(x, y, side) for y in centres(height) for x in centres(width)]
    close_ups.sort(key=lambda view: round(abs(view.x - width / 2)))
    return [Square(width / 2, height / 2, longer), *close_ups]
