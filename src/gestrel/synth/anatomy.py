"""The bones of a hand, and the 21 landmarks that a grip gives them.

Points are in palm lengths from the wrist: toward the thumb, along the fingers and out of the palm.
So one description serves either hand.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gestrel.synth.vectors import dot, unit

KNUCKLES = np.array([[0.25, 0.96, 0], [0, 1, -0.02], [-0.22, 0.93, 0.01], [-0.41, 0.8, 0.06]])
"""From the index finger on. They form a shallow arch."""
PHALANGES = np.array([[0.4, 0.25, 0.21], [0.44, 0.28, 0.23], [0.41, 0.26, 0.22], [0.32, 0.2, 0.19]])
THUMB_BASE = np.array([0.27, 0.2, 0.13])
THUMB_BONES = np.array([0.4, 0.32, 0.26])
KNUCKLE_LIMITS, MIDDLE_JOINT_LIMITS = (-20, 95), (-5, 120)
"""Degrees toward the palm."""
LAST_JOINT_SHARE = 0.55
"""A finger's last joint shares a tendon with the middle one, and bends this much as far."""
CONVERGENCE = 0.3
"""Bent fingers lean together: sideways travel for each palm length from the middle finger."""

# Where a row of channels keeps each field of a grip.
KNUCKLE, MIDDLE_JOINT, SPREAD, THUMB, HITCH = slice(4), slice(4, 8), slice(8, 12), slice(12, 15), 15

# A bent thumb bows away from the palm, with its two joints bent alike.
_THUMB_BOW = np.array([1.0, -0.6, 0.1])
_THUMB_BENDS = np.radians(np.linspace(85, 0, 35))
_THUMB_CHORDS = np.exp(-1j * _THUMB_BENDS[:, None] * np.arange(3)) @ THUMB_BONES


@dataclass(frozen=True, slots=True)
class Grip:
    """The shape of a hand. Angles are degrees, and fours run from the index finger on.

    Attributes:
        knuckles, middles: How far each finger's first two joints bend toward the palm.
        spread: How far each finger leans toward the thumb.
        thumb: The point that the thumb's tip touches or, if that is too far, points at.
        hitch: How far the thumb's last joint bends back.
    """

    knuckles: tuple[float, ...]
    middles: tuple[float, ...]
    spread: tuple[float, ...]
    thumb: tuple[float, ...]
    hitch: float = 0.0

    @classmethod
    def curled(cls, index: float, others: float) -> Self:
        """A hand whose index finger and other fingers are between flat (0) and a fist (1)."""
        curls = np.array([index, others, others, others])
        spread = (1 - curls) * (7, 2, -2, -7)
        thumb = (0.8 - 0.55 * others, 1.08, 0.15 + 0.35 * others)
        return cls(tuple(85 * curls), tuple(90 * curls), tuple(spread), thumb)

    @property
    def channels(self) -> np.ndarray:
        """The fields in a row. A mix of two rows is a grip between the two."""
        return np.array([*self.knuckles, *self.middles, *self.spread, *self.thumb, self.hitch])

    def toward(self, other: Self, share: float) -> Self:
        row = tuple(self.channels + share * (other.channels - self.channels))
        return type(self)(row[KNUCKLE], row[MIDDLE_JOINT], row[SPREAD], row[THUMB], row[HITCH])


def hand_points(grips: np.ndarray, *, fingers: float = 1, palm_width: float = 1) -> np.ndarray:
    """(..., 21, 3) landmarks in MediaPipe's order, for rows of `Grip.channels`.

    `fingers` and `palm_width` are the hand's proportions, as multiples of the average.
    """
    thumb = _thumb(grips[..., THUMB], grips[..., HITCH])
    digits = np.concatenate([thumb[..., None, :, :], finger_joints(grips)], axis=-3)
    bases = digits[..., :1, :]
    digits = bases * (palm_width, 1, 1) + fingers * (digits - bases)
    points = digits.reshape(*grips.shape[:-1], 20, 3)
    return np.concatenate([np.zeros_like(points[..., :1, :]), points], axis=-2)


def finger_joints(grips: np.ndarray) -> np.ndarray:
    """(..., 4 fingers, 4 joints, 3) of an average hand, from each knuckle to its tip."""
    knuckles = np.clip(grips[..., KNUCKLE, None], *KNUCKLE_LIMITS)
    middles = np.clip(grips[..., MIDDLE_JOINT, None], *MIDDLE_JOINT_LIMITS)
    bends = np.radians(knuckles + middles * (0, 1, 1 + LAST_JOINT_SHARE))
    spread, flat, raised = np.radians(grips[..., SPREAD, None]), np.cos(bends), np.sin(bends)
    sideways = flat * np.sin(spread) - CONVERGENCE * KNUCKLES[:, :1] * np.abs(raised)
    bones = PHALANGES[..., None] * unit(np.stack([sideways, flat * np.cos(spread), raised], -1))
    return _chained(KNUCKLES[:, None], bones)


def _thumb(target: np.ndarray, hitch: np.ndarray) -> np.ndarray:
    reach = np.linalg.norm(target - THUMB_BASE, axis=-1, keepdims=True)
    aim = (target - THUMB_BASE) / reach
    bow = unit(_THUMB_BOW - dot(_THUMB_BOW, aim) * aim)
    bend = np.interp(reach, np.abs(_THUMB_CHORDS), _THUMB_BENDS)
    first = np.interp(reach, np.abs(_THUMB_CHORDS), -np.angle(_THUMB_CHORDS))
    angles = first - bend * np.arange(3) + np.radians(hitch)[..., None] * (0, 0.3, 1)
    along, across = (THUMB_BONES * np.cos(angles)), (THUMB_BONES * np.sin(angles))
    bones = along[..., None] * aim[..., None, :] + across[..., None] * bow[..., None, :]
    return _chained(THUMB_BASE, bones)


def _chained(base: np.ndarray, bones: np.ndarray) -> np.ndarray:
    start = np.zeros_like(bones[..., :1, :])
    return base + np.concatenate([start, bones], axis=-2).cumsum(axis=-2)
