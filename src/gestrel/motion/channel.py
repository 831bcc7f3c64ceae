"""What every channel of a track provides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gestrel.core.body import Body
from gestrel.core.frame import Frame


@dataclass(frozen=True, slots=True)
class Sighting:
    """A frame with the body that was found in it."""

    frame: Frame
    body: Body


@dataclass(frozen=True, slots=True)
class Distortion:
    """Another way to perform a movement: every place goes to `matrix @ place + shift`.

    Both are in the picture's plane and in body units. The pace is handled apart.
    """

    matrix: np.ndarray
    shift: np.ndarray


Meter = Callable[[Sighting, Sighting], np.ndarray]
"""Gives a channel's value from the previous sighting and the present one (at first, the same)."""


def _unchanged(values: np.ndarray, *_: object) -> np.ndarray:
    return values


@dataclass(frozen=True, slots=True)
class Channel:
    """How one quantity is measured, and how its rows change when a performance is edited.

    Attributes:
        meter: Makes the meter for one person.
        mirror: The rows had the performer's mirror image moved.
        reverse: The rows had time run backwards. Their order is handled apart.
        distort: The rows had the performer moved a little differently.
        is_rate: The values are per second, so they grow when a performance is sped up.
    """

    name: str
    meter: Callable[[], Meter]
    mirror: Callable[[np.ndarray], np.ndarray] = _unchanged
    reverse: Callable[[np.ndarray], np.ndarray] = _unchanged
    distort: Callable[[np.ndarray, Distortion], np.ndarray] = _unchanged
    is_rate: bool = False
