"""A neck and a shoulder width steady enough to measure a gesture against.

Each stays exactly where it is until the body has clearly moved, then glides after it, and locks
again when it has caught up. Smoothing alone would pass on every wobble of the landmarks.
"""

import math

import numpy as np

from gestrel.body.colour.landmarks import NECK, Pose
from gestrel.core.body import Joint

NECK_SLACK = 0.17  # shoulder widths: the network moves a neck this far when an arm goes up
NECK_LIMIT = 0.4  # shoulder widths: past this the neck is followed even if the head stayed
NECK_SECONDS = (
    0.08  # the glide's time constant: a brisk walker leads by a third of a shoulder width
)
SIZE_SLACK = 0.1  # as a log ratio: more than the network's error on a standing person
SIZE_LIMIT = 0.22  # but at a desk it errs this much while an arm is up, so short of this
SIZE_PATIENCE = 1.5  # seconds must pass, which is longer than most gestures
SIZE_SECONDS = 0.3  # slower than the neck, as the size is measured only at the network's runs
SETTLED = 0.25  # of the slack: staying this close for a while is having caught up
SETTLE_SECONDS = 0.4  # longer than the pause at the bottom of a squat


class Anchor:
    """The steady `neck` and `shoulder_width`, in pixels."""

    def __init__(self, pose: Pose) -> None:
        self._neck = _Glide(pose.points[NECK], NECK_SECONDS)
        self._size = _Glide(np.log([pose.shoulder_width]), SIZE_SECONDS)
        self._head = pose.points[Joint.HEAD]
        self._resized_for = 0.0

    @property
    def neck(self) -> np.ndarray:
        return self._neck.value

    @property
    def shoulder_width(self) -> float:
        return math.exp(self._size.value[0])

    def follow(self, pose: Pose, carried_neck: np.ndarray, *, seconds: float) -> None:
        """Take in a frame, `seconds` after the last.

        Only the network's latest `pose` can unlock: a hand before the face may drag a carried neck.
        """
        unit = self.shoulder_width
        moved = self._has_moved(pose)
        self._neck.follow(carried_neck, seconds, release=moved, near=SETTLED * NECK_SLACK * unit)
        if self._neck.free:
            self._head = pose.points[Joint.HEAD]

        growth = self._growth(pose)
        self._resized_for = self._resized_for + seconds if growth > SIZE_SLACK else 0.0
        patience = 0.0 if self._neck.free else SIZE_PATIENCE
        resized = self._resized_for > patience or growth > SIZE_LIMIT
        size = np.log([pose.shoulder_width])
        self._size.follow(size, seconds, release=resized, near=SETTLED * SIZE_SLACK)

    def shift(self, shift: np.ndarray) -> None:
        """Move with the picture, locked or not."""
        self._neck.value, self._head = self._neck.value + shift, self._head + shift

    def fits(self, pose: Pose) -> bool:
        """Whether `pose` is within the slack of the neck and the shoulder width."""
        return not self._has_moved(pose) and self._growth(pose) <= SIZE_SLACK

    def _has_moved(self, pose: Pose) -> bool:
        """A shrug moves only the neck and a nod only the head. A step or a squat moves both."""
        neck_move = math.dist(pose.points[NECK], self.neck) / self.shoulder_width
        head_move = math.dist(pose.points[Joint.HEAD], self._head) / self.shoulder_width
        return min(neck_move, head_move) > NECK_SLACK or neck_move > NECK_LIMIT

    def _growth(self, pose: Pose) -> float:
        return abs(math.log(pose.shoulder_width / self.shoulder_width))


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
