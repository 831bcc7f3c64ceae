"""A piece of one hand's trail that may be a gesture, and whether the other hand takes part."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.core.hand import PALM
from gestrel.hands.keyframes import PAUSE, Keyframe, step_between, travel
from gestrel.hands.shape import WRIST, palm_length

LEVEL = 1.5
"""Palm lengths by which two hands that make one gesture may differ in height."""
TAKES_PART = 0.3
"""The share of the leading hand's reach from which the other hand takes part in a movement."""
JUMP = 0.4
"""Palm lengths that no palm covers between two samples, from a standstill to a standstill."""
ABRUPT = 2.5
"""And how many times its step before or after it may be added to that."""


@dataclass(frozen=True, slots=True, eq=False)
class Segment:
    """One keyframe, which is a dwell, or several, which are a movement.

    Attributes:
        others: (keyframes, LANDMARKS, 3) the other hand, if it takes part.
    """

    keyframes: Sequence[Keyframe]
    others: np.ndarray | None = None

    @property
    def is_dwell(self) -> bool:
        return len(self.keyframes) == 1

    @property
    def start(self) -> float:
        return self.keyframes[0].start if self.is_dwell else self.keyframes[0].end

    @property
    def end(self) -> float:
        return self.keyframes[-1].end if self.is_dwell else self.keyframes[-1].start

    @property
    def side(self) -> int:
        return self.keyframes[-1].side

    @property
    def hands(self) -> np.ndarray:
        """(keyframes, LANDMARKS, 3) the leading hand."""
        return np.array([keyframe.hand for keyframe in self.keyframes])

    @property
    def travel(self) -> float:
        return travel(self.keyframes)

    @property
    def speed(self) -> float:
        """Palm lengths a second, not counting stops."""
        stopped = sum(max(k.duration - 2 * PAUSE, 0) for k in self.keyframes[1:-1])
        return self.travel / (self.end - self.start - stopped + PAUSE)


def dwell(keyframe: Keyframe) -> Segment:
    """With the other hand, if that is held up beside it."""
    if keyframe.other is None or abs(height_above(keyframe.other, keyframe.hand)) > LEVEL:
        return Segment([keyframe])
    return Segment([keyframe], keyframe.other[None])


def movement(keyframes: Sequence[Keyframe]) -> Segment:
    """With the other hand, if that is seen for most of the way and moves too."""
    seen = [keyframe.other for keyframe in keyframes if keyframe.other is not None]
    if 2 * len(seen) <= len(keyframes):
        return Segment(keyframes)
    if _reach(seen) < TAKES_PART * _reach([keyframe.hand for keyframe in keyframes]):
        return Segment(keyframes)
    latest = np.cumsum([keyframe.other is not None for keyframe in keyframes]) - 1
    return Segment(keyframes, np.array(seen)[np.maximum(latest, 0)])


def is_jump(keyframes: Sequence[Keyframe], row: int) -> bool:
    """Whether the hand got to this keyframe at once, as after a cut or a spell out of sight."""
    before, here = keyframes[row - 1 : row + 1]
    if here.step < JUMP:
        return False
    if min(before.duration, here.duration) >= PAUSE:
        return _shift(before, here, PALM) > JUMP
    # A hand gathers speed and loses it, and in a flick at least the wrist stays behind.
    steps = (first for first in (row - 2, row) if 0 <= first < len(keyframes) - 1)
    around = max((_shift(keyframes[n], keyframes[n + 1], [WRIST]) for n in steps), default=0)
    return _shift(before, here, [WRIST]) > JUMP + ABRUPT * around


def height_above(hand: np.ndarray, other: np.ndarray) -> float:
    """Of one wrist above another, in palm lengths."""
    return float(other[WRIST, 1] - hand[WRIST, 1]) / palm_length(hand)


def _shift(one: Keyframe, other: Keyframe, points: list[int]) -> float:
    moves = np.linalg.norm(one.hand[points, :2] - other.hand[points, :2], axis=1)
    return float(moves.max()) / palm_length(other.hand)


def _reach(hands: Sequence[np.ndarray]) -> float:
    return max(step_between(hands[0], hand) for hand in hands)
