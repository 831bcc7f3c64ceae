"""Fitting the game to a player, so that their usual throw reaches the bull.

An empty hand moves at a third of a dart's speed, and three degrees of error would miss the board.
So the dart takes the flight to the bull, changed by a share of how this throw differs from usual.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np

from gestrel.darts.calibration import check_range
from gestrel.darts.flight import Launch

PRACTICE_THROWS = 5
"""Enough for a median to ignore two wild ones."""
RECENT_THROWS = 15
"""Those that stand in for a skipped warm-up. Two turns at one double do not move their median."""
FIRST_THROW_SHARE = 0.25
"""Of the response, for a first dart. A line 25° off level then stays well inside the doubles."""
DART_SPEED = 7.0
"""Metres a second toward the wall for a usual throw, which gives a real dart's arc."""
SCATTER = 0.05
"""Metres from the bull within which half of the practice throws are made to land."""
RESPONSES = (0.15, 0.4)
"""Below, a double would need a throw 30° wide. Above, the camera's noise would decide the score."""
STRENGTH_SHARE = 0.5
"""Of the response, for speed. It is harder to repeat than an angle, and harder to measure."""
WIDEST = 80.0
"""Degrees off straight ahead. A dart always travels toward the wall."""

_LIMITS = {
    "x": (-20.0, 20.0),
    "y": (-20.0, 20.0),
    "speed": (0.001, 1000.0),
    "azimuth": (-90.0, 90.0),
    "elevation": (-90.0, 90.0),
    "response": RESPONSES,
}


@dataclass(frozen=True, slots=True)
class Knack:
    """A player's usual release, with the fields of `Launch`. The default is a level, easy throw.

    Attributes:
        response: The share of any difference from it that reaches the dart.
    """

    x: float = 0.0
    y: float = 0.0
    speed: float = 2.5
    azimuth: float = 0.0
    elevation: float = 0.0
    response: float = 0.15

    def __post_init__(self) -> None:
        for name, limits in _LIMITS.items():
            check_range(name, getattr(self, name), limits)

    @classmethod
    def fitted(cls, hands: Sequence[Launch]) -> Self:
        """From the hand's release in a few throws that were meant for the bull."""
        usual = cls(*np.median([_traits(hand) for hand in hands], axis=0).tolist())
        scatter = float(np.median([math.hypot(*usual.dart(hand).landing) for hand in hands]))
        response = usual.response * SCATTER / max(scatter, 1e-6)
        return replace(usual, response=float(np.clip(response, *RESPONSES)))

    @classmethod
    def adapted(cls, earlier: Sequence[Launch], hand: Launch) -> Self:
        """For one throw by a player who has not warmed up, from their earlier ones.

        The fewer those are, the more the throw itself is taken to be usual. So a wrong guess at
        their arm, or at the camera's tilt, does not carry the dart off the board.
        """
        recent = earlier[-RECENT_THROWS:]
        guess = cls.fitted(recent) if recent else cls(speed=hand.speed)
        share = len(recent) / (len(recent) + 1) if recent else FIRST_THROW_SHARE
        *usual, response = astuple(guess)
        traits = share * np.array(usual) + (1 - share) * _traits(hand)
        knack = cls(*traits.tolist())
        return replace(knack, response=response) if len(recent) >= PRACTICE_THROWS else knack

    def raised(self, metres: float) -> Self:
        return replace(self, y=self.y + metres)

    def dart(self, hand: Launch) -> Launch:
        """The dart's launch, given the hand's."""
        x, y, distance = hand.point
        target = self.response * np.array([x - self.x, y - self.y, 0])
        usual = Launch.aimed(np.array(hand.point), target, distance / DART_SPEED)
        angles = np.array([hand.azimuth - self.azimuth, hand.elevation - self.elevation])
        angles = (usual.azimuth, usual.elevation) + self.response * angles
        speed = usual.speed * (hand.speed / self.speed) ** (STRENGTH_SHARE * self.response)
        return Launch(hand.point, speed, *np.clip(angles, -WIDEST, WIDEST).tolist())


def _traits(hand: Launch) -> np.ndarray:
    """In the order of `Knack`'s fields."""
    return np.array([*hand.point[:2], hand.speed, hand.azimuth, hand.elevation])
