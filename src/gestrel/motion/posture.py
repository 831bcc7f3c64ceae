"""Joint positions with no gaps, for comparing one posture with another."""

import numpy as np

from gestrel.core.body import RAISED_HEIGHT, Joint

AT_EASE = np.array(
    [
        (0, -0.6, 0),
        *((0.65, 0.8, 0), (-0.65, 0.8, 0)),
        *((0.65, 1.45, 0), (-0.65, 1.45, 0)),
        *((0.65, 1.65, 0), (-0.65, 1.65, 0)),
    ],
    np.float32,
)
"""Each `Joint` of someone standing with their arms hanging, in body units."""


def posture(joints: np.ndarray) -> np.ndarray:
    """(..., len(Joint), 3) joints, with those that the tracker cannot place taken to be at ease."""
    return np.where(np.isnan(joints), AT_EASE, joints)


def hands(joints: np.ndarray) -> np.ndarray:
    """(..., 2, 3): the left and the right hand of the `posture`."""
    return posture(joints)[..., Joint.LEFT_HAND :, :]


def are_raised(joints: np.ndarray) -> np.ndarray:
    """(..., 2): whether the left and the right hand are up."""
    return hands(joints)[..., 1] < RAISED_HEIGHT
