"""A neck and a shoulder width steady enough to measure a gesture against.

Each stays exactly where it is until the body has clearly moved, then glides after it, and locks
again when it has caught up. Smoothing alone would pass on every wobble of the landmarks.
"""

import math

import numpy as np

NECK_SLACK = 0.17  # shoulder widths: the network moves a neck this far when an arm goes up
NECK_LIMIT = 0.4  # shoulder widths: past this the neck is followed even if the head stayed
NECK_SECONDS = (
    0.08  # the glide's time constant: a brisk walker leads by a third of a shoulder width
)
SIZE_SLACK = 0.13  # as a log ratio: more than the network's error through a gesture
SIZE_SECONDS = 0.3  # slower than the neck, as the size is measured only at the network's runs
SETTLED = 0.25  # of the slack: staying this close for a while is having caught up
SETTLE_SECONDS = 0.4  # longer than the pause at the bottom of a squat


class Anchor:
    """The steady `neck` and `shoulder_width`, in pixels."""

    def __init__(self, neck: np.ndarray, head: np.ndarray, shoulder_width: float) -> None:
        self._neck = _Glide(neck, NECK_SECONDS)
        self._size = _Glide(np.log([shoulder_width]), SIZE_SECONDS)
        self._head = head.copy()

    @property
    def neck(self) -> np.ndarray:
        return self._neck.value

    @property
    def shoulder_width(self) -> float:
        return math.exp(self._size.value[0])

    def follow(
        self, neck: np.ndarray, head: np.ndarray, shoulder_width: float, *, seconds: float
    ) -> None:
        """Take in the latest measures, `seconds` after the last."""
        unit = self.shoulder_width
        neck_move, head_move = math.dist(neck, self.neck), math.dist(head, self._head)
        # A shrug moves only the neck and a nod only the head. A step or a squat moves both.
        moved = min(neck_move, head_move) > NECK_SLACK * unit or neck_move > NECK_LIMIT * unit
        self._neck.follow(neck, seconds, release=moved, near=SETTLED * NECK_SLACK * unit)
        if self._neck.free:
            self._head = head.copy()

        size = np.log([shoulder_width])
        resized = math.dist(size, self._size.value) > SIZE_SLACK
        self._size.follow(size, seconds, release=resized, near=SETTLED * SIZE_SLACK)


class _Glide:
    """A value that is locked until released, and then follows its target until it is near."""

    def __init__(self, value: np.ndarray, time_constant: float) -> None:
        self.value = value.copy()
        self.free = False
        self._time_constant = time_constant
        self._near_for = 0.0

    def follow(self, target: np.ndarray, seconds: float, *, release: bool, near: float) -> None:
        if not (self.free or release):
            return
        self._near_for = self._near_for + seconds if math.dist(target, self.value) < near else 0.0
        self.free = self._near_for < SETTLE_SECONDS
        self.value = target + (self.value - target) * math.exp(-seconds / self._time_constant)
