"""One dart, from the hand to the board."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from gestrel.darts.board import Bed, bed_at
from gestrel.darts.flight import Launch
from gestrel.darts.knack import PRACTICE_THROWS, Knack
from gestrel.darts.release import Release

PATH_POINTS = 25
"""Enough for an arc to look smooth."""


@dataclass(frozen=True, slots=True)
class Dart:
    """A measured release, by a player with this knack."""

    release: Release
    knack: Knack

    @property
    def flight(self) -> Launch:
        return self.knack.dart(self.release.hand)

    @property
    def bed(self) -> Bed:
        return bed_at(*self.flight.landing)

    @property
    def path(self) -> np.ndarray:
        """(PATH_POINTS, 3) places at even steps of time."""
        return self.flight.at(np.linspace(0, self.flight.duration, PATH_POINTS))

    def record(self) -> dict[str, Any]:
        """A line of `--json`. The speed, the angles and the point are the hand's."""
        hand, (x, y) = self.release.hand, self.flight.landing
        return {
            "time": self.release.time,
            "speed": hand.speed,
            "x": x,
            "y": y,
            "score": self.bed.score,
            "bed": self.bed.name,
            "azimuth": hand.azimuth,
            "elevation": hand.elevation,
            "point": hand.point,
        }


def unpractised(releases: Iterable[Release]) -> Iterator[Dart]:
    """Darts with no warm-up: the first few set the strength, and the aim is taken as it is."""
    speeds: list[float] = []
    for release in releases:
        speeds = [*speeds, release.hand.speed][:PRACTICE_THROWS]
        yield Dart(release, Knack(speed=median(speeds)))
