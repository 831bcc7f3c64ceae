"""One hand's shape and orientation as a few numbers, whatever its size, place and side.

Each number is scaled by about how much it differs between two people who show the same pose, so
that the Euclidean distance between two descriptors says how unlike they look.
"""

import numpy as np

from gestrel.core.compiled import kernel

WRIST, THUMB_TIP, INDEX_TIP = 0, 4, 8
OUTLINE = (WRIST, THUMB_TIP, INDEX_TIP, 12, 16, 20)
"""The wrist and the fingertips."""

# The parts of a descriptor. Directions are unit vectors in the camera's axes, for a right hand.
POINTING = slice(0, 3)
"""From the wrist to the knuckles."""
FACING = slice(3, 6)
"""Out of the back of the hand."""
STRAIGHT = slice(6, 11)
"""From −1 for a curled finger to 1 for a straight one, the thumb first."""
THUMB = slice(11, 15)
"""Its tip in the palm's own axes, and how far it is from the index finger's base."""
PINCH = slice(15, 19)
"""The logarithm of the distance from the thumb's tip to each other fingertip."""
SPREAD = slice(19, 25)
"""The angle and the gap between each two neighbouring fingers, if both are straight."""
WIDTH = 25

SCALES = np.empty(WIDTH, np.float32)
SCALES[POINTING], SCALES[FACING] = 1.0, (0.55, 0.55, 0.95)
SCALES[STRAIGHT], SCALES[THUMB] = (0.65, 0.9, 0.9, 0.9, 0.9), (0.4, 0.4, 0.4, 1.0)
SCALES[PINCH], SCALES[SPREAD] = 0.45, (1.7, 1.1) * 3

BENT, BENDING = 0.72, 0.12
"""A finger's reach from the wrist, as a share of its length, when half curled; and give or take."""
THUMB_OUT = 0.9
"""Palm lengths from the thumb's tip to the ring finger's knuckle when it lies beside the index."""


@kernel
def palm_length(hand: np.ndarray) -> float:
    """From the wrist to the knuckles. The palm's width counts too, in case it is foreshortened."""
    squares = _apart(hand, 5, 17) ** 2
    for knuckle in (5, 9, 13, 17):
        squares += _apart(hand, WRIST, knuckle) ** 2
    return float(np.sqrt(squares / 4.2) + 1e-9)


@kernel
def describe(hand: np.ndarray, side: int) -> np.ndarray:
    """(WIDTH,) for (LANDMARKS, 3) landmarks. A left hand is described as its mirror image."""
    hand = (hand - hand[WRIST]) / palm_length(hand)
    if side == 0:
        hand[:, 0] *= -1
    pointing = _unit(hand[5] + hand[9] + hand[13] + hand[17])
    across = hand[5] - hand[17]
    across = _unit(across - (across * pointing).sum() * pointing)
    facing = np.cross(pointing, across)

    thumb = hand[THUMB_TIP]
    straight, pinch, spread = np.empty(5), np.empty(4), np.empty(6)
    straight[0] = (_length(thumb - (hand[13] + hand[17]) / 2) - THUMB_OUT) * 2
    for finger in range(1, 5):
        tip = 4 * finger + 4
        bones = _apart(hand, WRIST, tip - 3)
        for joint in range(tip - 3, tip):
            bones += _apart(hand, joint, joint + 1)
        straight[finger] = np.tanh((_length(hand[tip]) / (bones + 1e-9) - BENT) / BENDING)
        pinch[finger - 1] = np.log(_apart(hand, THUMB_TIP, tip) + 0.2)
    for pair in range(3):
        tip = 4 * pair + 8
        both = (straight[pair + 1] + 1) * (straight[pair + 2] + 1) / 4
        one, other = _unit(hand[tip] - hand[tip - 3]), _unit(hand[tip + 4] - hand[tip + 1])
        spread[2 * pair] = both * _length(one - other)
        spread[2 * pair + 1] = both * np.log(_apart(hand, tip, tip + 4) + 0.1)
    place = np.array([(thumb * axis).sum() for axis in (pointing, across, facing)])
    tucked = np.array([_length(thumb - (hand[5] + hand[6]) / 2)])
    return np.concatenate((pointing, facing, straight, place, tucked, pinch, spread)) * SCALES


@kernel
def _apart(hand: np.ndarray, one: int, other: int) -> float:
    squares = 0.0
    for axis in range(3):
        squares += (hand[one, axis] - hand[other, axis]) ** 2
    return float(np.sqrt(squares))


@kernel
def _length(vector: np.ndarray) -> float:
    return float(np.sqrt(vector[0] ** 2 + vector[1] ** 2 + vector[2] ** 2))


@kernel
def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (_length(vector) + 1e-9)
