"""The shape of each raised hand, from colour: what tells a thumb up from a palm held out.

A value has the shape (2, LANDMARKS + 1, 2), for the left hand and the right. The last row is the
hand's confidence, twice. The others are its landmarks, centred, of unit size, and times that.
All are 0 for a hand that is down, and in depth.
"""

import numpy as np

from gestrel.core.hand import LANDMARKS, Hand
from gestrel.core.observation import BodyObservation
from gestrel.motion.channel import Channel, Distortion

HAND_SHAPE_JITTER = 4
"""How many times as much as the arm's path a hand's shape differs between two takes."""

_NONE = np.zeros((2, LANDMARKS + 1, 2), np.float32)


def _shapes(_: BodyObservation, now: BodyObservation) -> np.ndarray:
    if not any(now.body.rough_hands):
        return _NONE
    return np.array(
        [_shape(hand) if hand else _NONE[0] for hand in now.body.rough_hands], np.float32
    )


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


FINGERS = Channel("fingers", lambda: _shapes, _NONE, mirror=_mirror, distort=_distort)
