"""Telling a pinch that is meant from fingers that merely touch, as they often do in talk."""

import math
from collections import deque
from collections.abc import Mapping

import numpy as np

from gestrel.core.hand import Hand

CLOSES, OPENS = 0.88, 0.72
"""Values of `pinch`, far enough apart that a trembling finger does not click twice."""
CLOSING_SECONDS = 0.7
"""Within which the fingers were open. Ones that rest together, or arrive so, are no pinch."""
CURLED_INDEX = 1.0
"""Palm lengths from the wrist. In a fist the two also touch, but the fingertip is nearer."""
MAX_TILT = 0.4
"""Of `roll`, from upright. A hand that lies or hangs is not shown to the camera."""
STEADY_SECONDS, STEADY_DISTANCE = 0.2, 0.6
"""A hand that aims has lately moved no more palm lengths than this."""
CONFIRM_SECONDS = 0.05
"""For which all that must hold, since a hand passes through a pinch as it closes or opens."""


class Pinching:
    """Of one hand. Once it `is_on`, only parting the fingers ends it."""

    def __init__(self) -> None:
        self.is_on = False
        self._open_at, self._since = -math.inf, math.inf
        self._palms: deque[tuple[float, np.ndarray]] = deque()

    def update(self, time: float, hand: Hand, smooth: Mapping[str, np.ndarray]) -> None:
        """Take the hand in the next frame, with its smoothed readings."""
        self._palms.append((time, hand.palm))
        while time - self._palms[0][0] > STEADY_SECONDS:
            self._palms.popleft()
        if smooth["pinch"].item() < OPENS:
            self.is_on, self._open_at, self._since = False, time, math.inf
        elif not self.is_on:
            self._since = min(self._since, time) if self._is_meant(time, hand, smooth) else math.inf
            self.is_on = time - self._since >= CONFIRM_SECONDS

    def _is_meant(self, time: float, hand: Hand, smooth: Mapping[str, np.ndarray]) -> bool:
        return (
            smooth["pinch"].item() > CLOSES
            and time - self._open_at < CLOSING_SECONDS
            and smooth["fingers"][1] > CURLED_INDEX
            and abs(smooth["roll"].item() - 0.5) < MAX_TILT
            and math.dist(self._palms[0][1], hand.palm) < STEADY_DISTANCE * hand.size
        )
