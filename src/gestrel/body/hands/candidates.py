"""Telling which of the likely places in one picture hold a hand that is not yet known."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gestrel.body.hands.landmarks import NEAR_MISS_PRESENCE, Reading, read_hand
from gestrel.body.hands.palms import detect_palms
from gestrel.core.frame import Frame
from gestrel.core.hand import Hand
from gestrel.imaging.square import Square

NEW_HAND_PRESENCE = 0.75  # on a square that frames it well; a face or a fold of cloth gets less
HOPELESS_PRESENCE = 0.02  # on a rough square: below this, a better square does not help
MAX_READINGS = 3  # of one candidate, each on the square that the last one gave
MAX_PALMS = 4  # bounds the cost of one view
MIN_PALM_GAP = 0.6  # palm lengths: two palms that are closer are one
SURE_SCORE = 0.8  # of the detector: such a palm is tried even where others were rejected
MIN_WAIT, MAX_WAIT = 0.12, 1.0  # seconds before a rejected square is tried again
SAME_PLACE = 0.2  # of a square's side: about half a palm


class _Rejection(NamedTuple):
    region: Square
    time: float
    wait: float


class Rejections:
    """Squares that lately held no new hand, such as a face. Each waits longer for its next try."""

    def __init__(self) -> None:
        self._rejections: list[_Rejection] = []

    def bar(self, region: Square, time: float) -> bool:
        return any(
            r.time < time < r.time + r.wait and _are_close(r.region, region)
            for r in self._rejections
        )

    def add(self, region: Square, time: float) -> None:
        recent = [each for each in self._rejections if time - each.time < 2 * MAX_WAIT]
        here = [each for each in recent if _are_close(each.region, region)]
        wait = min(max((2 * each.wait for each in here), default=MIN_WAIT), MAX_WAIT)
        self._rejections = [r for r in recent if r not in here] + [_Rejection(region, time, wait)]


class Candidates:
    """Confirms candidates with the landmark network, and keeps no hand twice.

    Attributes:
        readings: The new hands so far.
        has_near_miss: Something else was nearly a hand, and may be one in the next picture.
    """

    def __init__(self, frame: Frame, followed: Sequence[Hand], rejections: Rejections) -> None:
        self._image, self._time = frame.image, frame.time
        self._rejections = rejections
        self._followed = followed
        self.readings: list[Reading] = []
        self.has_near_miss = False

    def _knows(self, point: np.ndarray | tuple[float, float]) -> bool:
        """Whether a pixel is on the palm of a hand that is followed, or already found."""
        hands = (*self._followed, *(reading.hand for reading in self.readings))
        return any(_is_on_palm(point, hand) for hand in hands)

    def detect(self, view: Square, size: int, *, extend: bool = True) -> None:
        """Try each palm that the detector sees in `view`, shown at `size` pixels a side."""
        for palm in detect_palms(self._image, view, size, extend=extend)[:MAX_PALMS]:
            if not self._knows(palm.centre):
                self._try(palm.region, insist=palm.score >= SURE_SCORE)

    def examine(self, region: Square) -> None:
        """Try a square in which a hand should be."""
        if not self._knows((region.x, region.y)):
            self._try(region, insist=False)

    def _try(self, region: Square, *, insist: bool) -> None:
        if not insist and self._rejections.bar(region, self._time):
            return
        reading = self._read(region)
        presence = reading.hand.confidence
        if presence >= NEW_HAND_PRESENCE and reading.well_framed:
            is_rejected = not self._keep(reading)
        else:
            is_rejected = presence < NEAR_MISS_PRESENCE or self._is_followed(reading.hand)
            self.has_near_miss |= not is_rejected
        if is_rejected:
            self._rejections.add(region, self._time)

    def _read(self, region: Square) -> Reading:
        """A first square is rough. On its own square a hand grows surer, and anything else less."""
        reading = read_hand(self._image, region)
        for _ in range(MAX_READINGS - 1):
            if reading.hand.confidence < HOPELESS_PRESENCE or self._is_followed(reading.hand):
                break
            is_faint = NEAR_MISS_PRESENCE <= reading.hand.confidence < NEW_HAND_PRESENCE
            reading = read_hand(self._image, reading.region, enhance=is_faint)
            if reading.well_framed:
                break
        return reading

    def _is_followed(self, hand: Hand) -> bool:
        return any(are_same(hand, other) for other in self._followed)

    def _keep(self, reading: Reading) -> bool:
        """Of new hands that overlap, the surest stays."""
        hand = reading.hand
        surer = [each.hand for each in self.readings if each.hand.confidence >= hand.confidence]
        if any(_overlap(hand, other) for other in (*self._followed, *surer)):
            return False
        self.readings = [r for r in self.readings if not _overlap(hand, r.hand)] + [reading]
        return True


def are_same(first: Hand, second: Hand) -> bool:
    """Whether two readings are of one hand."""
    return _is_on_palm(first.palm, second) or _is_on_palm(second.palm, first)


def _are_close(first: Square, second: Square) -> bool:
    return math.dist((first.x, first.y), (second.x, second.y)) < SAME_PLACE * min(
        first.side, second.side
    )


def _is_on_palm(point: np.ndarray | tuple[float, float], hand: Hand) -> bool:
    return math.dist(point, hand.palm) < MIN_PALM_GAP * hand.size


def _overlap(first: Hand, second: Hand) -> bool:
    """Also true of a forearm that was read as a hand, with the real hand for its fingers."""
    smaller, larger = sorted([first, second], key=lambda hand: hand.size)
    gaps = np.linalg.norm(larger.landmarks[:, :2] - smaller.palm, axis=1)
    return are_same(first, second) or bool(gaps.min() < MIN_PALM_GAP * smaller.size)
