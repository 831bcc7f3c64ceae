"""One dart, from the hand to the board."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gestrel.darts.board import Bed, bed_at
from gestrel.darts.flight import Launch
from gestrel.darts.knack import RECENT_THROWS, Knack
from gestrel.darts.release import Release

PATH_POINTS = 25
"""Enough for an arc to look smooth."""
REMEMBERED_PEOPLE = 100
"""Those who threw last. Everyone who comes back into view has a new id."""


@dataclass(frozen=True, slots=True)
class Dart:
    """A measured release, by a player with this knack, and the flight that came of it."""

    release: Release
    knack: Knack
    flight: Launch

    @classmethod
    def of(cls, release: Release, knack: Knack) -> Self:
        return cls(release, knack, knack.dart(release.hand))

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """Without the tracker's ids, which mean nothing in a later run."""
        release = Release(saved["release"]["time"], Launch(**saved["release"]["hand"]))
        return cls(release, Knack(**saved["knack"]), Launch(**saved["flight"]))

    @property
    def bed(self) -> Bed:
        return bed_at(*self.flight.landing)

    @property
    def path(self) -> np.ndarray:
        """(PATH_POINTS, 3) places at even steps of time."""
        return self.flight.at(np.linspace(0, self.flight.duration, PATH_POINTS))

    def raised(self, metres: float) -> Self:
        """With the hand so much higher above the bull, and the same flight."""
        x, y, distance = self.release.hand.point
        hand = replace(self.release.hand, point=(x, y + metres, distance))
        release = replace(self.release, hand=hand)
        return replace(self, release=release, knack=self.knack.raised(metres))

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
            "person": self.release.person,
        }


def unpractised(releases: Iterable[Release]) -> Iterator[Dart]:
    """Darts with no warm-up, which adapt to each person's arm."""
    hands: dict[int, list[Launch]] = {}
    for release in releases:
        earlier = hands.pop(release.person, [])
        yield Dart.of(release, Knack.adapted(earlier, release.hand))
        hands[release.person] = [*earlier, release.hand][-RECENT_THROWS:]
        if len(hands) > REMEMBERED_PEOPLE:
            del hands[next(iter(hands))]
