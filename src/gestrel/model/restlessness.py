"""Asking more of someone whose hands keep moving to no purpose, as they do in talk."""

import math
from collections import deque

import numpy as np

from gestrel.core.track import Sample
from gestrel.model.precedence import LIFT
from gestrel.motion.posture import are_raised, hands
from gestrel.spotting.arbiter import CROWDED_DOUBT, TRANSITION
from gestrel.spotting.stream import Found

MEMORY = 5.0
"""Seconds before a match that tell whether its performer is talking or signalling."""
MIN_SPEED = 0.7
"""Body units a second. A hand that only holds a pose, or waits, is slower."""


class Restlessness:
    """Remembers when one person's raised hands moved, and no gesture explained it."""

    def __init__(self) -> None:
        self._moves: deque[tuple[float, float]] = deque()  # when, and for how many seconds
        self._last: Sample | None = None
        self._explained = -math.inf

    def note(self, sample: Sample) -> None:
        last, self._last = self._last, sample
        if last is None or sample.time <= self._explained:
            return
        joints, seconds = sample.values["joints"], sample.time - last.time
        moves = np.linalg.norm(hands(joints) - hands(last.values["joints"]), axis=1)
        if (are_raised(joints) & (moves > MIN_SPEED * seconds)).any():
            self._moves.append((sample.time, seconds))
        while self._moves and sample.time - self._moves[0][0] > 2 * MEMORY:
            self._moves.popleft()

    def allows(self, match: Found, bar: float) -> bool:
        """Whether the match still passes. Either way it explains its movement, and the way back."""
        began = match.start - LIFT
        self._moves = deque(move for move in self._moves if move[0] < began)
        self._explained = match.end + TRANSITION
        restless = sum(seconds for time, seconds in self._moves if time > began - MEMORY)
        return match.strength - CROWDED_DOUBT * min(restless / TRANSITION, 1) >= bar
