"""The economical tracker, for arm gestures: an occasional look at each hand that is held up."""

import math
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from gestrel.body.hands.landmarks import read_hand, region_on_arm
from gestrel.body.showing import are_in_sight
from gestrel.body.tracker import Tracker
from gestrel.core.body import Joint
from gestrel.core.frame import Frame
from gestrel.core.hand import Hand
from gestrel.core.observation import BodyObservation, Observation
from gestrel.imaging.square import Square

INTERVAL = 0.19  # seconds between runs of the network, over both of a person's hands
MAX_SPEED = 2.0  # shoulder widths a second: a faster hand is only on its way, and blurred
THUMBNAIL_SIZE = 12  # pixels a side
MIN_CHANGE = 3.0  # mean levels by which a thumbnail changes if its hand does


class RaisedHandTracker(Tracker):
    """Fills in `Body.rough_hands` for the people whom `bodies` follows.

    It runs no palm detector. It looks at a hand that is up, slow and changed; until then the last
    look stands.
    """

    def __init__(self, bodies: Tracker) -> None:
        super().__init__(bodies.region)
        self._bodies = bodies
        self._people: dict[int, _Hands] = {}

    def observe(self, frame: Frame) -> list[Observation]:
        everyone = cast("list[BodyObservation]", self._bodies.observe(frame))
        self._people = {s.person: self._people.get(s.person) or _Hands(s) for s in everyone}
        return [_with_hands(seen, self._people[seen.person].update(seen)) for seen in everyone]


@dataclass(frozen=True, slots=True)
class _Look:
    """One run of the network."""

    hand: Hand
    region: Square
    thumbnail: np.ndarray

    def is_outdated(self, image: np.ndarray) -> bool:
        return bool(np.abs(_thumbnail(self.region, image) - self.thumbnail).mean() > MIN_CHANGE)


class _Hands:
    """One person's two hands, which take turns."""

    def __init__(self, first: BodyObservation) -> None:
        self._before = first
        self._looks: dict[int, _Look] = {}
        self._looked_at = np.full(2, -math.inf)

    def update(self, now: BodyObservation) -> tuple[Hand | None, Hand | None]:
        in_sight = are_in_sight(now.body)
        before, self._before = self._before, now
        self._looks = {side: look for side, look in self._looks.items() if in_sight[side]}
        if in_sight.any() and now.frame.time - self._looked_at.max() >= INTERVAL:
            readable = in_sight & _are_steady(before, now)
            for side in np.argsort(self._looked_at).tolist():
                look = self._looks.get(side)
                if readable[side] and (look is None or look.is_outdated(now.frame.image)):
                    self._look(side, now)
                    break
        left, right = (look.hand if look else None for look in map(self._looks.get, range(2)))
        return left, right

    def _look(self, side: int, now: BodyObservation) -> None:
        image, region = now.frame.image, region_on_arm(now.body, side)
        self._looks[side] = _Look(read_hand(image, region).hand, region, _thumbnail(region, image))
        self._looked_at[side] = now.frame.time


def _with_hands(seen: BodyObservation, hands: tuple[Hand | None, Hand | None]) -> Observation:
    return replace(seen, body=replace(seen.body, rough_hands=hands)) if any(hands) else seen


def _are_steady(before: BodyObservation, now: BodyObservation) -> np.ndarray:
    """(2,): whether each hand is slow enough to be sharp."""
    moves = np.linalg.norm((now.body.joints - before.body.joints)[Joint.LEFT_HAND :, :2], axis=1)
    return moves <= MAX_SPEED * now.body.shoulder_width * (now.frame.time - before.frame.time)


def _thumbnail(region: Square, image: np.ndarray) -> np.ndarray:
    return region.cut(image, THUMBNAIL_SIZE, oversample=3).astype(np.float32)
