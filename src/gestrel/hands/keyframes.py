"""Reducing each hand's landmarks to keyframes: the places where it was, a step apart.

A keyframe lasts until the hand has moved a step from it (send-on-delta sampling). So jitter adds
up to no movement, the frame rate does not matter, and a keyframe that lasts is a dwell.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.core.track import Track
from gestrel.hands.shape import OUTLINE, describe, palm_length
from gestrel.motion.hands import HANDS, are_seen

STEP = 0.15
"""Palm lengths that a fingertip or the wrist must move. A still hand jitters by less."""
DWELL = 0.3
"""Seconds of stillness from which a hand shows a pose, and is not just passing through it."""
PAUSE = 0.15
"""Seconds of stillness that end a stroke."""
SHARP_TURN = 0.5
"""The cosine between two steps below which the second begins another stroke."""
DETOUR = 1.5
"""How many times the straight distance a hand covers that goes directly from place to place."""
SAME_HAND = 1.0
"""Palm lengths within which a hand that appears as the other vanishes has only changed its side."""


@dataclass(slots=True, eq=False)
class Keyframe:
    """Where a hand was from `start` to `end` seconds.

    Attributes:
        hand: (LANDMARKS, 3) its mean landmarks.
        other: The other hand's, where that stayed longest meanwhile, if it was seen.
        together: Seconds for which it stayed there.
        step: Palm lengths from the keyframe before.
    """

    start: float
    end: float
    side: int
    hand: np.ndarray
    other: np.ndarray | None
    step: float
    samples: int = 1
    together: float = -math.inf

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def shape(self) -> np.ndarray:
        return describe(self.hand, self.side)


class Trail:
    """One hand's keyframes so far, and the time at which it was last `seen`."""

    def __init__(self) -> None:
        self.keyframes: list[Keyframe] = []
        self.seen = -math.inf
        self._recent: deque[tuple[float, np.ndarray]] = deque(maxlen=3)

    def extend(self, time: float, side: int, hand: np.ndarray) -> None:
        """A median of three drops a single bad reading. It lags, so it is dated by the second."""
        self._recent.append((time, hand))
        self.seen = time
        if len(self._recent) == 2:
            return
        if len(self._recent) == 3:
            (_, first), (time, second), _ = self._recent
            hand = _median(first, second, hand)
        last = self.keyframes[-1] if self.keyframes else None
        step = step_between(last.hand, hand) if last else 0.0
        if last and step < STEP:
            last.end, last.side, last.samples = time, side, last.samples + 1
            last.hand = last.hand + (hand - last.hand) / last.samples
        else:
            self.keyframes.append(Keyframe(time, time, side, hand, None, step))

    @property
    def still_for(self) -> float:
        """Seconds for which the hand has not moved, up to the latest reading."""
        last = self.keyframes[-1]
        return self.seen - last.start if step_between(last.hand, self.hand) < STEP else 0.0

    @property
    def steady(self) -> np.ndarray:
        """The mean of the readings since the hand stopped, or the latest if it is moving."""
        return self.keyframes[-1].hand if self.still_for else self.hand

    @property
    def hand(self) -> np.ndarray:
        """The latest reading."""
        return self._recent[-1][1]

    def forget(self, before: float) -> None:
        while len(self.keyframes) > 1 and self.keyframes[0].end < before:
            del self.keyframes[0]

    def clear(self) -> None:
        self.keyframes = []
        self._recent.clear()


def extend_trails(trails: list[Trail], time: float, hands: np.ndarray) -> None:
    """Add a row of the `HANDS` channel to the left hand's trail and the right's."""
    hands = np.ascontiguousarray(hands, np.float32)
    seen = are_seen(hands).tolist()
    if sum(seen) == 1:
        side = seen.index(True)
        own, other = trails[side], trails[1 - side]
        is_fresher = other.keyframes and other.seen > own.seen
        if is_fresher and step_between(other.hand, hands[side]) < SAME_HAND:
            trails.reverse()
    for side, trail in enumerate(trails):
        if seen[side]:
            trail.extend(time, side, hands[side])
    if all(seen):
        left, right = (trail.keyframes[-1] for trail in trails)
        together = time - max(left.start, right.start)
        for keyframe, partner in ((left, right), (right, left)):
            if together >= keyframe.together:
                keyframe.other, keyframe.together = partner.hand, together


def keyframes_of(track: Track) -> list[list[Keyframe]]:
    """Those of each hand that is seen."""
    trails = [Trail(), Trail()]
    for time, hands in zip(track.times.tolist(), track[HANDS.name], strict=True):
        extend_trails(trails, time, hands)
    return [trail.keyframes for trail in trails if trail.keyframes]


def is_corner(keyframes: Sequence[Keyframe], row: int) -> bool:
    """Whether one stroke ends at an inner keyframe and another begins."""
    before, here, after = keyframes[row - 1 : row + 2]
    return here.duration >= PAUSE or _cosine(before.hand, here.hand, after.hand) < SHARP_TURN


def travel(keyframes: Sequence[Keyframe]) -> float:
    """Palm lengths moved from the first to the last."""
    return sum(keyframe.step for keyframe in keyframes[1:])


@kernel
def step_between(one: np.ndarray, other: np.ndarray) -> float:
    """The furthest that a fingertip or the wrist moved in the picture, in palm lengths."""
    furthest = 0.0
    for point in OUTLINE:
        across, down = one[point, 0] - other[point, 0], one[point, 1] - other[point, 1]
        furthest = max(furthest, across * across + down * down)
    return float(2 * np.sqrt(furthest) / (palm_length(one) + palm_length(other)))


@kernel
def _cosine(before: np.ndarray, here: np.ndarray, after: np.ndarray) -> float:
    into, out = (here - before)[:, :2], (after - here)[:, :2]
    return float((into * out).sum() / (np.sqrt((into * into).sum() * (out * out).sum()) + 1e-12))


@kernel
def _median(first: np.ndarray, second: np.ndarray, third: np.ndarray) -> np.ndarray:
    return np.maximum(np.minimum(first, second), np.minimum(np.maximum(first, second), third))
