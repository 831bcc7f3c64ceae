"""Following one hand: carried while it keeps its look, and read again when it does not."""

import math
from dataclasses import replace

import numpy as np

from gestrel.body.hands.keyframe import Flow, Keyframe
from gestrel.body.hands.landmarks import NEAR_MISS_PRESENCE, Reading, read_hand
from gestrel.body.hands.sides import Handedness
from gestrel.core.frame import Frame
from gestrel.core.hand import Hand
from gestrel.imaging.square import Square

MIN_PRESENCE = 0.5  # for a hand that is being followed; MediaPipe's own default
MAX_DEFORMATION = 0.12  # palm lengths: flow follows a finger this far
MAX_MISMATCH = 0.3  # of the hand's contrast: more is a new shape, or blur that came or went
MAX_SHIFT = 0.1  # palm lengths: a travelling hand also turns, which flow cannot see in depth
DOUBT_SECONDS = 0.5  # after which half of any of these is enough for a new reading
MAX_CARRY_SECONDS = 1.0  # bounds how long one poor reading of a still hand lasts
WIDER = 1.4  # times the square's side, for a second try at a hand that has slipped out of it
RESUME_DISTANCE = 3.5  # palm lengths from a lost hand, within which a new one may be the same


class HandFollower:
    """One hand, from the reading that found it. It outlives a short loss, to be `resume`d.

    Attributes:
        hand: Where it was last seen, at the time `seen_at`.
        velocity: (2,) pixels a second, at its last sighting, however faint.
    """

    def __init__(self, frame: Frame, reading: Reading) -> None:
        self.handedness = Handedness()
        self.found_at = frame.time
        self.resume(frame, reading)

    def gap_to(self, reading: Reading) -> float:
        """Palm lengths to a hand that was found. Infinite if that cannot be this one."""
        gap = math.dist(self.hand.palm, reading.hand.palm) / reading.hand.size
        is_possible = gap < RESUME_DISTANCE and not self.handedness.rules_out(reading)
        return gap if is_possible else math.inf

    def resume(self, frame: Frame, reading: Reading) -> None:
        """Take up the hand where a search has found it."""
        self.velocity, self._is_lost = np.zeros(2), False
        self.seen_at = self._placed_at = frame.time
        self.hand = self._placed = self._adopt(frame, reading)

    def follow(self, frame: Frame) -> None:
        """Move on to `frame`. If the hand is lost, `seen_at` stays behind.

        A blurred hand is too faint to report, but still shows where to look in the next frame.
        """
        seconds = frame.time - self._placed_at
        flow = self._keyframe.flow(frame.image, self._shift + self.velocity * seconds)
        region = self._keyframe.region(flow.shift)
        if self._can_carry(flow, frame.time):
            hand = self._carry(flow)
        elif reading := _read_again(frame.image, region, widen=not self._is_lost):
            hand = self._adopt(frame, reading)
        else:
            self._is_lost = True
            return
        self.velocity = (hand.palm - self._placed.palm) / seconds
        self._placed, self._placed_at, self._is_lost = hand, frame.time, False
        if hand.confidence >= MIN_PRESENCE:
            self.hand, self.seen_at = hand, frame.time

    def _can_carry(self, flow: Flow, time: float) -> bool:
        age = time - self._read_at
        doubt = max(
            flow.deformation / MAX_DEFORMATION,
            flow.mismatch / MAX_MISMATCH,
            math.hypot(*flow.shift) / self._read.size / MAX_SHIFT,
        )
        is_like = doubt * (1 + age / DOUBT_SECONDS) < 1
        return is_like and age < MAX_CARRY_SECONDS and not self._is_in_doubt

    def _carry(self, flow: Flow) -> Hand:
        self._shift = flow.shift
        landmarks = self._read.landmarks.copy()
        landmarks[:, :2] += flow.moves
        return Hand(landmarks, self._read.confidence)

    def _adopt(self, frame: Frame, reading: Reading) -> Hand:
        self._read, self._read_at = reading.hand, frame.time
        self._keyframe, self._shift = Keyframe(frame.image, reading), np.zeros(2)
        is_faint = reading.hand.confidence < MIN_PRESENCE
        self._is_in_doubt = is_faint or self.handedness.rules_out(reading)
        if not is_faint:
            self.handedness.add(reading)
        return reading.hand


def _read_again(image: np.ndarray, region: Square, *, widen: bool) -> Reading | None:
    """The hand in or near a square where it is expected, if it may still be there."""
    reading = read_hand(image, region)
    if reading.hand.confidence < MIN_PRESENCE:
        again = reading
        if reading.hand.confidence >= NEAR_MISS_PRESENCE and reading.well_framed:
            again = read_hand(image, reading.region, enhance=True)
        elif widen:
            again = read_hand(image, replace(region, side=WIDER * region.side))
        reading = max(reading, again, key=lambda each: each.hand.confidence)
    if reading.hand.confidence >= MIN_PRESENCE and not reading.well_framed:
        reading = read_hand(image, reading.region)
    return reading if reading.hand.confidence >= NEAR_MISS_PRESENCE else None
