"""One hand in one frame."""

from dataclasses import dataclass

import numpy as np

SIDES = ("left", "right")
"""The performer's, in the order in which every pair of hands is kept."""
LANDMARKS = 21
"""In MediaPipe's order: the wrist, then four for each finger from the thumb's base to its tip."""
PALM = [0, 5, 9, 13, 17]
"""The wrist and the four knuckles."""
PINCH_GAPS = (0.25, 1.2)
"""Palm lengths from the thumb's tip to the index finger's: touching, and comfortably spread."""


@dataclass(frozen=True, slots=True)
class Hand:
    """A hand whose fingers can be read.

    Attributes:
        landmarks: (LANDMARKS, 3) pixel x, pixel y, and pixels further away than the wrist.
        confidence: How surely it is a hand, from 0 to 1.
    """

    landmarks: np.ndarray
    confidence: float

    @property
    def palm(self) -> np.ndarray:
        """The pixel at the middle of the palm."""
        return self.landmarks[PALM, :2].mean(axis=0)

    @property
    def size(self) -> float:
        """Pixels from the wrist to the middle finger's knuckle, however the hand is turned."""
        return float(np.linalg.norm(self.landmarks[9] - self.landmarks[0]))

    @property
    def pinch(self) -> float:
        """1 when the thumb and the index finger touch, and 0 when they are spread."""
        gap = np.linalg.norm(self.landmarks[4] - self.landmarks[8]) / self.size
        return float(np.interp(gap, PINCH_GAPS, (1, 0)))
