"""The joints between runs of the network: carried by their look, and then corrected."""

import math
from collections.abc import Callable

import numpy as np

from gestrel.body.colour.landmarks import NECK, Pose
from gestrel.body.colour.limb import Limb, strip
from gestrel.body.colour.outline import ARM_REACH, segment_distance
from gestrel.body.colour.schedule import Evidence
from gestrel.core.body import SEEN, Joint
from gestrel.core.compiled import kernel

# Each part's rows from root to tip, and how much of the tip's move each of them makes.
PARTS = (
    np.array([NECK, Joint.HEAD]),
    np.array([Joint.LEFT_ELBOW, Joint.LEFT_WRIST, Joint.LEFT_HAND]),
    np.array([Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST, Joint.RIGHT_HAND]),
)
TIP_SHARE = np.array([1, 0, 0, 0.78, 0.78, 1, 1, 0])[:, None]
FACE = strip(half_width=0.22, behind=0.15, beyond=0.3)
FOREARM = strip(half_width=0.11, behind=0.2, beyond=0.1)

NEAR = 0.4  # shoulder widths from a limb within which a change may be the limb's own
LEAST_CELLS = 2  # changed cells near a limb for it to count as moving
CARRIED_FROM = 0.3  # confidence: a limb that the network half sees is still worth following
AGREEMENT = (0.15, 0.3)  # shoulder widths: the network agrees with a limb, and overrules it
CARRIED_WEIGHT = 0.3  # against the network's, where they agree: enough to soften the step
GUESSED = 0.5 * SEEN  # the most confidence for a joint outside the picture


class Skeleton:
    """The head and both forearms. `points` has the rows of `Pose.points`."""

    def __init__(self, image: np.ndarray, pose: Pose) -> None:
        self.points = pose.points.copy()
        self._limbs = [Limb(FACE), Limb(FOREARM), Limb(FOREARM)]
        self._confidence = pose.confidence
        self._moved = [False] * len(PARTS)
        self.correct(image, pose)

    def confidence(self, image: np.ndarray) -> np.ndarray:
        """For each `Joint`: the network's last word, unless the joint is outside the picture."""
        return _confidence_in_view(self._confidence, self.points, *image.shape[:2])

    def carry(
        self,
        image: np.ndarray,
        changed: np.ndarray,
        *,
        gain_at: Callable[[float], float],
        seconds: float,
    ) -> Evidence:
        """Move the limbs that are near any of the (n, 2) pixels that have `changed`.

        Args:
            gain_at: By what factor the light has changed in a row of the picture.
        """
        near = NEAR * self._unit
        neck = self.points[NECK]
        stray = _within(changed, neck, neck, ARM_REACH * self._unit)
        moves, mismatch = np.zeros_like(self.points), 0.0
        for index, (rows, limb) in enumerate(zip(PARTS, self._limbs, strict=True)):
            limb.relight(gain_at(self.points[rows[1], 1]))
            if self._confidence[rows[-1]] < CARRIED_FROM:
                continue
            ends = self.points[rows[[0, -1]]]
            own = _within(changed, ends[0], ends[1], near)
            if np.count_nonzero(own) < LEAST_CELLS:
                continue
            found, misfit = limb.find(image, ends, shoulder_width=self._unit, seconds=seconds)
            root_move, tip_move = found - ends
            moves[rows] = root_move + TIP_SHARE[rows] * (tip_move - root_move)
            if np.count_nonzero(moves[rows]):
                self._moved[index] = True
                mismatch = max(mismatch, misfit)
            stray &= ~(own | _within(changed, found[0], found[1], near))
            stray &= ~_within(changed, neck, found[0], near)  # the upper arm
        self.points += moves
        travel = _longest(moves) / self._unit
        return Evidence(travel, mismatch, int(np.count_nonzero(stray)))

    def correct(self, image: np.ndarray, pose: Pose) -> None:
        """Take in a run of the network, without passing on its jitter."""
        self._unit, self._confidence = pose.shoulder_width, pose.confidence
        for rows, limb, moved in zip(PARTS, self._limbs, self._moved, strict=True):
            offsets = self.points[rows] - pose.points[rows]
            gap = _longest(offsets) / self._unit
            agreement = min(max((AGREEMENT[1] - gap) / (AGREEMENT[1] - AGREEMENT[0]), 0), 1)
            self.points[rows] -= (1 - agreement * (CARRIED_WEIGHT if moved else 1)) * offsets
            limb.learn(image, self.points[rows[[0, -1]]], self._unit)
        self._moved = [False] * len(PARTS)


@kernel
def _longest(vectors: np.ndarray) -> float:
    longest = 0.0
    for x, y in vectors:
        longest = max(longest, math.hypot(x, y))
    return longest


@kernel
def _confidence_in_view(
    confidence: np.ndarray, points: np.ndarray, height: int, width: int
) -> np.ndarray:
    capped = confidence.copy()
    for joint in range(len(capped)):
        if not (0 <= points[joint, 0] < width and 0 <= points[joint, 1] < height):
            capped[joint] = min(capped[joint], GUESSED)
    return capped


@kernel
def _within(points: np.ndarray, start: np.ndarray, end: np.ndarray, radius: float) -> np.ndarray:
    """Which of the (n, 2) points lie within `radius` of the line from `start` to `end`."""
    inside = np.empty(len(points), np.bool_)
    for i in range(len(points)):
        x, y = points[i, 0] - start[0], points[i, 1] - start[1]
        inside[i] = segment_distance(x, y, end[0] - start[0], end[1] - start[1]) < radius
    return inside
