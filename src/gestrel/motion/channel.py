"""What every channel of a track provides."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from gestrel.core.observation import BodyObservation


@dataclass(frozen=True, slots=True)
class Distortion:
    """Another way to perform a movement: every place goes to `matrix @ place + shift`.

    Both are in the picture's plane and in body units. The pace is handled apart.
    """

    matrix: np.ndarray
    shift: np.ndarray


Meter = Callable[[BodyObservation, BodyObservation], np.ndarray]
"""Gives a value from the previous observation and the present one (at first, the same)."""


def _unchanged(values: np.ndarray, *_: object) -> np.ndarray:
    return values


@dataclass(frozen=True, slots=True)
class Channel:
    """How one quantity is measured, and how its rows change when a performance is edited.

    Attributes:
        meter: Makes the meter for one person.
        blank: The row of someone of whom nothing is seen. Every row has its shape.
        mirror: The rows had the performer's mirror image moved.
        reverse: The rows had time run backwards. Their order is handled apart.
        distort: The rows had the performer moved a little differently.
        is_rate: The values are per second, so they grow when a performance is sped up.
        needs_body: Of a lone hand it is `blank`. Otherwise its meter takes any observation.
    """

    name: str
    meter: Callable[[], Meter]
    blank: np.ndarray = field(compare=False)
    mirror: Callable[[np.ndarray], np.ndarray] = _unchanged
    reverse: Callable[[np.ndarray], np.ndarray] = _unchanged
    distort: Callable[[np.ndarray, Distortion], np.ndarray] = _unchanged
    is_rate: bool = False
    needs_body: bool = True

    def unmeasured(self) -> "Channel":
        """The same channel, always blank."""
        return replace(self, meter=lambda: lambda *_: self.blank)
