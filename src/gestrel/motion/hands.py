"""The landmarks of both hands.

A value has the shape (2, LANDMARKS, 3), for the left hand and the right, in picture heights from
the top left corner. Readers divide by the hand's own size. All are 0 for a hand that is not seen.
"""

import numpy as np

from gestrel.core.hand import LANDMARKS
from gestrel.core.observation import Observation
from gestrel.motion.channel import Channel

_UNSEEN = np.zeros((2, LANDMARKS, 3), np.float32)


def are_seen(hands: np.ndarray) -> np.ndarray:
    """For each of (..., LANDMARKS, 3) hands."""
    return np.asarray(hands.any(axis=(-2, -1)))


def _measure(_: Observation, now: Observation) -> np.ndarray:
    hands = _UNSEEN.copy()
    for side, hand in enumerate(now.hands):
        if hand:
            hands[side] = hand.landmarks / now.frame.image.shape[0]
    return hands


def _mirror(hands: np.ndarray) -> np.ndarray:
    return hands[:, ::-1] * np.array([-1, 1, 1], np.float32)


HANDS = Channel("hands", lambda: _measure, _UNSEEN, mirror=_mirror, needs_body=False)
