"""A regulation board, and what a place on it scores."""

import math
from dataclasses import dataclass

SECTORS = (20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5)
"""Clockwise from the top."""

# Metres from the centre.
BULL, OUTER_BULL = 0.00635, 0.0159
TREBLE, DOUBLE = (0.099, 0.107), (0.162, 0.170)


@dataclass(frozen=True, slots=True)
class Bed:
    """A scoring area. The bull is a double 25, and anything off the board is a single 0."""

    number: int
    times: int = 1

    @property
    def score(self) -> int:
        return self.number * self.times

    @property
    def name(self) -> str:
        special = {(0, 1): "Miss", (25, 2): "Bull"}.get((self.number, self.times))
        return special or f"{('', 'D', 'T')[self.times - 1]}{self.number}"


MISS = Bed(0)
BEDS = (*(Bed(n, times) for times in (1, 3, 2) for n in range(20, 0, -1)), Bed(25), Bed(25, 2))
"""Every bed, the larger and more usual targets first."""


def bed_at(x: float, y: float) -> Bed:
    """The bed `x` metres right of the centre and `y` above it."""
    radius = math.hypot(x, y)
    if radius > DOUBLE[1]:
        return MISS
    if radius <= OUTER_BULL:
        return Bed(25, 2 if radius <= BULL else 1)
    number = SECTORS[round(math.atan2(x, y) / math.tau * len(SECTORS))]
    if TREBLE[0] < radius <= TREBLE[1]:
        return Bed(number, 3)
    return Bed(number, 2 if radius > DOUBLE[0] else 1)
