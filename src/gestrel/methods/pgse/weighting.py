"""Bringing the histogram's elements, which have different units and noise, to one scale."""

import numpy as np

from gestrel.motion.histogram import KINDS, MEASURES

UNITS = np.array([1.0, 1.0, 1.0, 1.0, 90.0])
"""The volume of a plain stroke in each property: a shoulder width, or a quarter turn."""
TRUST = np.array([1.0, 1.0, 1.0, 0.15, 0.15])
"""A hand is a few pixels wide, so its size and angle vary far more than its path."""
TIMING = np.array([2.0, 3.0])
"""The weights of duration and sparseness. As shares of 1, they would be lost beside the volumes."""


def element_count(*, sparseness: bool = True) -> int:
    """The length of what `weighted` gives."""
    return KINDS * (len(MEASURES) - (not sparseness))


def weighted(histogram: np.ndarray, *, sparseness: bool = True) -> np.ndarray:
    """Flatten an `entity_histogram` to 90 elements, or to 60 without sparseness.

    A type's timing counts as far as its volume does. Otherwise the twitch of an idle hand would
    weigh as much as the gesture's main stroke.
    """
    volumes = histogram[..., :1] / UNITS[:, None, None]
    timing = histogram[..., 1:] * TIMING * (volumes / (1 + volumes))
    elements = np.concatenate([volumes, timing if sparseness else timing[..., :1]], axis=-1)
    return (elements * TRUST[:, None, None]).ravel()
