"""Following one hand: carried while it keeps its look, and read again when it does not."""

import math
from dataclasses import replace

import numpy as np

from gestrel.body.hands.keyframe import Flow, Keyframe
from gestrel.body.hands.landmarks import Reading, read_hand
from gestrel.core.frame import Frame
from gestrel.core.hand import Hand
from gestrel.imaging.square import Square

MIN_PRESENCE = 0.5  # for a hand that is being followed; MediaPipe's own default
MAX_DEFORMATION = 0.0  # palm lengths: flow follows a finger this far
MAX_MISMATCH = 0.3  # of the hand's contrast
WIDER = 1.4  # times the square's side, for a second try at a hand that has slipped out of it
MAX_SIDE_LOG_ODDS = 3.0  # of one reading, since the network is often sure and wrong
SIDE_MEMORY = 12.0  # log odds: a few sure readings overturn even a long-held side


class HandFollower:
    """One hand, from the reading that found it. It outlives a short loss, to be `resume`d.

    Attributes:
        hand: Where it was last seen, at the time `seen_at`.
        rightness: The log odds that it is a right hand, over all readings.
    """

    def __init__(self, frame: Frame, reading: Reading) -> None:
        self.rightness, self.found_at = 0.0, frame.time
        self.resume(frame, reading)

    def resume(self, frame: Frame, reading: Reading) -> None:
        """Take up the hand where a search has found it."""
        self._velocity = np.zeros(2)
        self.seen_at = frame.time
        self.hand = self._adopt(frame, reading)

    def follow(self, frame: Frame) -> None:
        """Move on to `frame`. If the hand is lost, `seen_at` stays behind."""
        seconds = frame.time - self.seen_at
        expected = self._shift + self._velocity * seconds
        flow = self._keyframe.flow(frame.image, expected)
        if self._can_carry(flow, frame.time):
            hand = self._carry(flow)
        elif reading := find_hand(frame.image, self._keyframe.region(flow.shift), retry=True):
            hand = self._adopt(frame, reading)
        else:
            return
        self._velocity = (hand.palm - self.hand.palm) / seconds
        self.hand, self.seen_at = hand, frame.time

    def _can_carry(self, flow: Flow, time: float) -> bool:
        return flow.deformation < MAX_DEFORMATION and flow.mismatch < MAX_MISMATCH

    def _carry(self, flow: Flow) -> Hand:
        self._shift = flow.shift
        landmarks = self._reading.hand.landmarks.copy()
        landmarks[:, :2] += flow.moves
        return Hand(landmarks, self._reading.hand.confidence)

    def _adopt(self, frame: Frame, reading: Reading) -> Hand:
        self._reading, self._read_at = reading, frame.time
        self._keyframe, self._shift = Keyframe(frame.image, reading), np.zeros(2)
        log_odds = math.log((reading.rightness + 1e-6) / (1 - reading.rightness + 1e-6))
        self.rightness = _within(self.rightness + _within(log_odds, MAX_SIDE_LOG_ODDS), SIDE_MEMORY)
        return reading.hand


def find_hand(image: np.ndarray, region: Square, *, retry: bool) -> Reading | None:
    reading = read_hand(image, region)
    if reading.hand.confidence < MIN_PRESENCE and retry:
        reading = read_hand(image, replace(region, side=WIDER * region.side))
    if reading.hand.confidence >= MIN_PRESENCE and not reading.well_framed:
        reading = read_hand(image, reading.region)
    return reading if reading.hand.confidence >= MIN_PRESENCE else None


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
