"""Spotting poses: a dwell that matches one is held until the hand gives it up."""

from dataclasses import dataclass

from gestrel.hands.keyframes import DWELL, Keyframe, Trail
from gestrel.hands.match import HandMatch
from gestrel.hands.recogniser import HandRecogniser
from gestrel.hands.segments import LEVEL, Segment, height_above

HYSTERESIS = 0.2
"""The margin by which a held pose may fall short of the threshold, or of another pose."""
CHANGED, GONE, FLICKERING = 0.04, 0.17, 0.45
"""Seconds after which a pose is released: if the hand shows another shape, if it is not seen, and
if it is not seen but has already been lost and found again while holding it."""
IDLE = 1.5
"""Seconds for which the other hand must have been still before, to be no part of a pose."""


@dataclass(slots=True, eq=False)
class Hold:
    """A pose that is being held. One that merely ends a movement is not reported."""

    match: HandMatch
    trail: Trail
    is_reported: bool
    missed: float | None = None
    flickers: bool = False


class PoseSpotter:
    """For one person's two hands."""

    def __init__(self, recogniser: HandRecogniser, bar: float) -> None:
        self._recogniser, self._bar = recogniser, bar
        self.holds: list[Hold] = []

    def look(self, trail: Trail, other: Trail, *, explained: float) -> list[HandMatch]:
        """The pose that this hand begins to hold, unless it is where a movement left it."""
        is_busy = any(h.trail is trail or h.match.segment.others is not None for h in self.holds)
        if is_busy or trail.still_for < DWELL or not (segment := _presented(trail, other)):
            return []
        margins = self._recogniser.margins(segment, bar=self._bar)
        gesture = int(margins.argmax())
        if margins[gesture] < self._bar:
            return []
        match = HandMatch(gesture, float(margins[gesture]), segment, segment.start, trail.seen)
        self.holds.append(Hold(match, trail, is_reported=match.start > explained + DWELL))
        return [match] if self.holds[-1].is_reported else []

    def release(self, now: float, trails: list[Trail]) -> None:
        """Let go of the poses that are given up."""
        self.holds = [hold for hold in self.holds if self._goes_on(hold, now, trails)]

    def _goes_on(self, hold: Hold, now: float, trails: list[Trail]) -> bool:
        trail, other = hold.trail, trails[hold.trail is trails[0]]
        is_pair = hold.match.segment.others is not None
        is_seen = trail.seen == now and (other.seen == now or not is_pair)
        if is_seen:
            latest = Keyframe(now, now, trails.index(trail), trail.steady, None, 0)
            margins = self._recogniser.margins(
                Segment([latest], other.steady[None] if is_pair else None)
            )
            if margins[hold.match.gesture] >= max(self._bar, margins.max()) - HYSTERESIS:
                hold.flickers, hold.missed = hold.flickers or hold.missed is not None, None
                return True
        hold.missed = now if hold.missed is None else hold.missed
        return now - hold.missed < (CHANGED if is_seen else FLICKERING if hold.flickers else GONE)


def _presented(trail: Trail, other: Trail) -> Segment | None:
    """The hand's dwell, with the other hand if that is up too; None if that one is shown."""
    keyframe = trail.keyframes[-1]
    if keyframe.other is None or not other.keyframes:
        return Segment([keyframe])
    if other.keyframes[-1].start < keyframe.start - IDLE:
        return Segment([keyframe])
    beside = other.keyframes[-1].hand
    if abs(height := height_above(beside, keyframe.hand)) <= LEVEL:
        return Segment([keyframe], beside[None]) if other.still_for >= DWELL else None
    return None if height > 0 else Segment([keyframe])
