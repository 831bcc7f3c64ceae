"""Choosing among overlapping matches, so that one performance gives one event."""

from dataclasses import dataclass, replace

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.activity import drift

CHAINED_DOUBT = 0.25
"""Gaps more that a stroke needs with no rest around it: other movements contain such pieces."""
OVERLAP = 0.35
"""Two matches are rivals if they share this much of the shorter one."""
LONGER_BONUS = 0.3
"""Gaps in favour of a match that explains twice as much time as its rival."""
SEAM = 0.3
"""Seconds. The same gesture again within this, with no rest, is the same performance."""
RETURN_WINDOW = 0.8
"""Seconds after a stroke in which the opposite stroke is only the arm coming back."""
OPPOSED = -0.1
"""The product of two drifts below which they are straight and opposite."""


@dataclass(frozen=True, slots=True)
class Match:
    """A segment that a judge accepted.

    Attributes:
        rest: The time of the last rest before it.
        whole: It runs from one rest to another, or to a hold; else it is a stroke in mid-movement.
    """

    gesture: int
    margin: float
    segment: Track
    start: float
    rest: float
    whole: bool

    @property
    def end(self) -> float:
        return float(self.segment.times[-1])

    @property
    def strength(self) -> float:
        return self.margin - (0 if self.whole else CHAINED_DOUBT)


class Arbiter:
    """Holds matches until they are released, and drops those that another one explains."""

    def __init__(self, repeats: np.ndarray, bar: float) -> None:
        self._repeats, self._bar = repeats, bar
        self._reported: Match | None = None
        self._last_stroke: Match | None = None
        self.waiting: list[Match] = []

    def offer(self, match: Match) -> None:
        if self._reported and self._continues(self._reported, match):
            self._reported = replace(match, start=self._reported.start)
            return
        if (self._reported and _rivals(self._reported, match)) or self._is_return(match):
            return
        if not (self._last_stroke and _rivals(self._last_stroke, match) and not match.whole):
            self._last_stroke = match
        if self.waiting and self._continues(self.waiting[-1], match) and not match.whole:
            earlier = self.waiting.pop()
            match = replace(match, start=earlier.start, margin=max(match.margin, earlier.margin))
        rivals = [other for other in self.waiting if _rivals(other, match)]
        if match.strength >= self._bar and _beats(match, rivals):
            self.waiting = [m for m in self.waiting if all(m is not r for r in rivals)] + [match]

    def release(self) -> Match:
        """The earliest waiting match, which from now on stands."""
        self._reported = self.waiting.pop(0)
        return self._reported

    def _continues(self, earlier: Match, later: Match) -> bool:
        if later.gesture != earlier.gesture or later.rest >= earlier.end - SEAM:
            return False
        return bool(self._repeats[later.gesture]) or later.start - earlier.end < SEAM

    def _is_return(self, match: Match) -> bool:
        last = self._last_stroke
        if last is None or last.gesture == match.gesture or _rivals(last, match):
            return False
        if match.start - last.end > RETURN_WINDOW:
            return False
        return bool(drift(last.segment) @ drift(match.segment) < OPPOSED)


def _rivals(a: Match, b: Match) -> bool:
    shared = min(a.end, b.end) - max(a.start, b.start)
    return shared > OVERLAP * min(a.end - a.start, b.end - b.start)


def _beats(match: Match, rivals: list[Match]) -> bool:
    if not rivals:
        return True
    if match.whole and len(rivals) == 1 and match.start <= rivals[0].start + SEAM:
        return True  # the whole gesture, of which the rival was a part
    ratio = (match.end - match.start) / sum(rival.end - rival.start for rival in rivals)
    return match.strength + LONGER_BONUS * np.log2(ratio) > max(rival.strength for rival in rivals)
