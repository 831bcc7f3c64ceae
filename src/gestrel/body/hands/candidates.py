"""Telling which of the likely places in one picture hold a hand that is not yet known."""

import math
from collections.abc import Sequence

import numpy as np

from gestrel.body.hands.landmarks import Reading, read_hand
from gestrel.body.hands.palms import detect_palms
from gestrel.core.hand import Hand
from gestrel.imaging.square import Square

NEW_HAND_PRESENCE = 0.75  # on a square that frames it well; a face or a fold of cloth gets less
HOPELESS_PRESENCE = 0.02  # on a rough square: below this, a better square does not help
MAX_READINGS = 3  # of one candidate, each on the square that the last one gave
MAX_PALMS = 4  # bounds the cost of one view
MIN_PALM_GAP = 0.6  # palm lengths: two palms that are closer are one


class Candidates:
    """Confirms candidates with the landmark network, and keeps no hand twice.

    Attributes:
        readings: The new hands so far.
    """

    def __init__(self, image: np.ndarray, followed: Sequence[Hand]) -> None:
        self._image = image
        self._followed = followed
        self.readings: list[Reading] = []

    def knows(self, point: np.ndarray | tuple[float, float]) -> bool:
        """Whether a pixel is on the palm of a hand that is followed, or already found."""
        hands = (*self._followed, *(reading.hand for reading in self.readings))
        return any(_is_on_palm(point, hand) for hand in hands)

    def detect(self, view: Square, size: int) -> None:
        """Try each palm that the detector sees in `view`, shown at `size` pixels a side."""
        for palm in detect_palms(self._image, view, size)[:MAX_PALMS]:
            if not self.knows(palm.centre):
                self.confirm(palm.region)

    def confirm(self, region: Square) -> None:
        """A first square is rough. On its own square a hand grows surer, and anything else less."""
        reading = read_hand(self._image, region)
        for _ in range(MAX_READINGS - 1):
            if reading.hand.confidence < HOPELESS_PRESENCE:
                return
            reading = read_hand(self._image, reading.region)
            if reading.well_framed:
                break
        hand = reading.hand
        if hand.confidence < NEW_HAND_PRESENCE or not reading.well_framed:
            return
        surer = [each.hand for each in self.readings if each.hand.confidence >= hand.confidence]
        if not any(_overlap(hand, other) for other in (*self._followed, *surer)):
            self.readings = [r for r in self.readings if not _overlap(hand, r.hand)] + [reading]


def are_same(first: Hand, second: Hand) -> bool:
    """Whether two readings are of one hand."""
    return _is_on_palm(first.palm, second) or _is_on_palm(second.palm, first)


def _is_on_palm(point: np.ndarray | tuple[float, float], hand: Hand) -> bool:
    return math.dist(point, hand.palm) < MIN_PALM_GAP * hand.size


def _overlap(first: Hand, second: Hand) -> bool:
    """Also true of a forearm that was read as a hand, with the real hand for its fingers."""
    smaller, larger = sorted([first, second], key=lambda hand: hand.size)
    gaps = np.linalg.norm(larger.landmarks[:, :2] - smaller.palm, axis=1)
    return are_same(first, second) or bool(gaps.min() < MIN_PALM_GAP * smaller.size)
