"""Whether the thumb and the index finger have met."""

import math

CLOSES, OPENS = 0.88, 0.72
"""Values of `pinch`, far enough apart that a trembling finger does not click twice."""
CURLED_INDEX = 1.05
"""Palm lengths from the wrist. In a fist the two also touch, but the fingertip is nearer."""
CONFIRM_SECONDS = 0.05
"""For which a pinch must last, since a hand passes through one as it closes or opens."""


class Pinching:
    """Of one hand."""

    def __init__(self) -> None:
        self.is_on = False
        self._since = math.inf

    def update(self, time: float, pinch: float, index_reach: float) -> None:
        if self.is_on:
            self.is_on, self._since = pinch > OPENS, math.inf
        else:
            is_closed = pinch > CLOSES and index_reach > CURLED_INDEX
            self._since = min(self._since, time) if is_closed else math.inf
            self.is_on = time - self._since >= CONFIRM_SECONDS
