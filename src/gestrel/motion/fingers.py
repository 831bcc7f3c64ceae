"""The shape of each raised hand, from colour: what tells a thumb up from a palm held out.

A value has the shape (2, LANDMARKS + 1, 2), for the left hand and the right. The last row is the
hand's confidence, twice. The others are its landmarks, centred, of unit size, and times that.
All are 0 for a hand that is down, and in depth.
"""

import numpy as np

from gestrel.body.showing import are_in_sight, are_steady
from gestrel.core.hand import LANDMARKS, Hand
from gestrel.core.observation import BodyObservation
from gestrel.motion.channel import Channel, Distortion

HAND_SHAPE_JITTER = 4
"""How many times as much as the arm's path a hand's shape differs between two takes."""

_NONE = np.zeros((2, LANDMARKS + 1, 2), np.float32)


class FingerMeter:
    """Takes a hand's shape while it is up and slow. While it moves fast, its last shape stands."""

    def __init__(self) -> None:
        self._shapes = _NONE.copy()

    def __call__(self, before: BodyObservation, now: BodyObservation) -> np.ndarray:
        if any(now.hands) or self._shapes.any():
            for side in np.flatnonzero(are_steady(before, now)).tolist():
                hand = now.hands[side]
                self._shapes[side] = _shape(hand) if hand else 0
            self._shapes[~are_in_sight(now.body)] = 0
        return self._shapes.copy()


def _shape(hand: Hand) -> np.ndarray:
    points = hand.landmarks[:, :2] - hand.landmarks[:, :2].mean(axis=0)
    return hand.confidence * np.vstack([points / np.linalg.norm(points), [1, 1]])


def _mirror(shapes: np.ndarray) -> np.ndarray:
    mirrored = shapes[:, ::-1].copy()
    mirrored[..., :LANDMARKS, 0] *= -1
    return mirrored


def _distort(shapes: np.ndarray, distortion: Distortion) -> np.ndarray:
    moved = shapes.copy()
    moved[..., :LANDMARKS, :] = (
        shapes[..., :LANDMARKS, :] @ np.linalg.matrix_power(distortion.matrix, HAND_SHAPE_JITTER).T
    )
    return moved


FINGERS = Channel("fingers", FingerMeter, _NONE, mirror=_mirror, distort=_distort)
