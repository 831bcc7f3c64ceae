"""Turning everyone's observations into smooth values for each hand."""

import math
from collections.abc import Iterable

import numpy as np

from gestrel.controls.gauge import Gauge, palm_of
from gestrel.controls.pinching import Pinching
from gestrel.controls.smoothing import Smoother
from gestrel.controls.values import VALUES, HandValues, bounded
from gestrel.core.hand import SIDES
from gestrel.core.observation import Observation

FORGET_SECONDS = 1.0
"""For which a lost hand keeps its reach, so that it comes back to the same values."""
LEAST_MOVEMENT = {"place": 0.03, "fingers": 0.5, "roll": 0.1}
"""In each reading's own unit: more than the tracker's errors on a picture of a hand."""


class HandReader:
    """Reads every hand of a stream."""

    def __init__(self) -> None:
        self._hands: dict[tuple[int, int], _SmoothHand] = {}

    def read(self, observations: Iterable[Observation]) -> list[HandValues]:
        """Take everyone in the next frame."""
        return [values for seen in observations for values in self._read_person(seen)]

    def _read_person(self, seen: Observation) -> list[HandValues]:
        now = seen.frame.time
        self._hands = {k: h for k, h in self._hands.items() if 0 <= now - h.time <= FORGET_SECONDS}
        hands = []
        for side in range(len(SIDES)):
            if (palm := palm_of(seen, side)) is not None:
                if (seen.person, side) not in self._hands:
                    self._hands[seen.person, side] = _SmoothHand(seen, side, palm)
                hands.append(self._hands[seen.person, side])
                hands[-1].update(seen, palm)
        between = {"spread": _spread(*hands)} if len(hands) == len(SIDES) else {}
        return [hand.values(seen, between) for hand in hands]


class _SmoothHand:
    def __init__(self, seen: Observation, side: int, palm: np.ndarray) -> None:
        self.time, self._side = seen.frame.time, side
        self.gauge = Gauge(seen, side, palm)
        self.smooth: dict[str, np.ndarray] = {}
        self._smoothers: dict[str, Smoother] = {}
        self._rested: dict[str, np.ndarray] = {}
        self._moved: float | None = None
        self._pinching = Pinching()

    def update(self, seen: Observation, palm: np.ndarray) -> None:
        self.time, self.smooth = seen.frame.time, {}
        for name, reading in self.gauge.read(seen, palm).items():
            if name not in self._smoothers:
                self._smoothers[name] = Smoother(self.time, reading.value)
            self.smooth[name] = self._smoothers[name].update(
                self.time, reading.value, reading.noise
            )
        for name in LEAST_MOVEMENT.keys() & self.smooth.keys():
            now = self.smooth[name]
            if math.dist(now, self._rested.setdefault(name, now)) > LEAST_MOVEMENT[name]:
                self._rested[name], self._moved = now, self.time
        if hand := seen.hands[self._side]:
            self._pinching.update(self.time, hand, self.smooth)
        else:
            self._pinching = Pinching()

    def values(self, seen: Observation, between: dict[str, float]) -> HandValues:
        x, y = self.smooth["place"].tolist()
        own = {name: value.item() for name, value in self.smooth.items() if name in VALUES}
        found = {"x": x, "y": y, **own, **between}
        fingers = self.smooth.get("fingers")
        return HandValues(
            self.time,
            seen.person,
            SIDES[self._side],
            **{name: bounded(found[name]) if name in found else None for name in VALUES},  # type: ignore[arg-type]
            is_pinching=self._pinching.is_on,
            position=seen.position,
            moved=self._moved,
            unbounded=found,
            fingers=None if fingers is None else tuple(fingers.tolist()),
        )


def _spread(left: _SmoothHand, right: _SmoothHand) -> float:
    """The distance between the palms, as a share of a reach's width."""
    palms = [hand.gauge.reach.pixel(hand.smooth["place"]) for hand in (left, right)]
    return math.dist(*palms) / float(left.gauge.reach.size[0] + right.gauge.reach.size[0]) * 2
