"""One person at one moment: what every tracker yields, and every later stage reads."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.body import Body
from gestrel.core.frame import Frame
from gestrel.core.hand import Hand

PALMS_PER_SHOULDER_WIDTH = 3.6
"""An adult's palm is 9 to 10 cm long, and their shoulder joints are about 34 cm apart."""


@dataclass(frozen=True, slots=True)
class Observation:
    """A person with a body, a hand or both. Pixels are those of `frame`, which is unmirrored.

    Attributes:
        person: From 1. It stays the same while they are in view, and through a short occlusion.
        hands: Their left hand and their right, each if it is seen and a model needs it.
    """

    person: int
    frame: Frame
    body: Body | None
    hands: tuple[Hand | None, Hand | None] = (None, None)

    @property
    def origin(self) -> np.ndarray:
        """The pixel of the neck, or of a lone hand's palm."""
        return self.body.neck[:2] if self.body else self._larger_hand.palm

    @property
    def scale(self) -> float:
        """Pixels in a body unit, which is the shoulder width. A lone hand's size gives a guess."""
        if self.body:
            return self.body.shoulder_width
        return PALMS_PER_SHOULDER_WIDTH * self._larger_hand.size

    @property
    def position(self) -> tuple[float, float]:
        """The origin in pixels of the source as it was given."""
        return self.frame.as_given(*self.origin.tolist())

    @property
    def _larger_hand(self) -> Hand:
        return max(filter(None, self.hands), key=lambda hand: hand.size)


class BodyObservation(Observation):
    """For type annotations: an observation that is known to have a body."""

    body: Body
