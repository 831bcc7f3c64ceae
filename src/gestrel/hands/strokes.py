"""Spotting movements: each run of strokes is scored, and of those that overlap the best stays."""

import math
from collections.abc import Iterator, Sequence

from gestrel.hands.keyframes import DETOUR, DWELL, PAUSE, Keyframe, Trail, is_corner, step_between
from gestrel.hands.match import HandMatch
from gestrel.hands.recogniser import HandRecogniser
from gestrel.hands.segments import Segment, is_jump, movement

LEAST_TRAVEL = 0.4
"""Palm lengths below which a hand has only shifted."""
MOST_CORNERS = 6
"""At which a segment may begin without a pause, the latest first."""
CONTEXT, CROWDING = 0.5, 0.3
"""Seconds before a segment in which other movement counts against it, and the most it costs."""
UNSTOPPED = 0.12
"""The cost of each end at which the hand only turns. There are many such to match by luck."""
RETURN = 1.5
"""Seconds after a gesture within which a move to where it began is the way back."""
RETURN_DOUBT = 0.45
"""The cost of such a move after a stop: it must match as well as a typical performance does."""
WIND_UP = 0.75
"""The share of a stroke's speed below which the move before it, the other way, only prepared it."""
SETTLE = 0.25
"""Seconds for which a match waits for a better one that overlaps it."""
REST = 0.7
"""Seconds of stillness after which no longer gesture is under way."""
SLACK = 1.3
"""How many times as long as its example such a gesture is waited for."""
LENGTH_CREDIT = 0.1
"""Added to two rivals' margins, so that a whole that is barely accepted beats a small part."""


class StrokeSpotter:
    """For one person's two hands.

    Attributes:
        reported: The time up to which their movement is spent on events.
        explained: The time up to which it is a match, or the way back from one.
    """

    def __init__(self, recogniser: HandRecogniser, bar: float) -> None:
        self._recogniser, self._bar = recogniser, bar
        self._waiting: list[HandMatch] = []
        self._last: list[HandMatch] = []
        self._judged: dict[Trail, Keyframe] = {}
        self.reported = self.explained = -math.inf

    def look(self, trail: Trail, other: Trail, *, is_last: bool = False) -> None:
        """Score what ends where the hand has just paused or turned."""
        keyframes = trail.keyframes
        if is_last or keyframes[-1].duration >= PAUSE:
            end = len(keyframes) - 1
        elif len(keyframes) > 2 and is_corner(keyframes, len(keyframes) - 2):
            end = len(keyframes) - 2
        else:
            return
        if self._recogniser.is_movement.any() and self._judged.get(trail) is not keyframes[end]:
            self._judged[trail] = keyframes[end]
            begin = next((row for row in range(end, 0, -1) if is_jump(keyframes, row)), 0)
            for segment in self._segments(keyframes[begin : end + 1]):
                self._judge(segment, keyframes[begin + 1 :], other.keyframes)

    def release(self, now: float, moved: float) -> list[HandMatch]:
        """The matches that nothing can overturn. A hand last `moved` at that time."""
        released = []
        while self._waiting and self._is_final(self._waiting[0], now, moved):
            released.append(self._waiting.pop(0))
            self._last, self.reported = released[-1:], max(self.reported, released[-1].end)
        return released

    def _segments(self, keyframes: Sequence[Keyframe]) -> Iterator[Segment]:
        """Those that end at the last keyframe. None begins with the hand coming into view."""
        corners = 0
        for row in reversed(range(len(keyframes) - 1)):
            first = keyframes[row]
            if first.end < self.reported:
                return
            if first.duration < PAUSE:
                is_start = is_corner(keyframes, row) if row else first.samples > 1
                corners += is_start
                if not is_start or corners > MOST_CORNERS:
                    continue
            if (segment := movement(keyframes[row:])).travel >= LEAST_TRAVEL:
                yield segment
            if first.duration > max(self._recogniser.longest, REST):  # no example stops so long
                return

    def _judge(self, segment: Segment, own: Sequence[Keyframe], other: Sequence[Keyframe]) -> None:
        returning = self._way_back_from(segment)
        wind_up = None
        if returning and returning.segment.speed < WIND_UP * segment.speed:
            wind_up, returning = returning, None
        if returning and segment.start - returning.end < DWELL:
            self.explained = max(self.explained, segment.end)
            return
        since = max(segment.start - CONTEXT, self.explained)
        stray = sum(k.step for k in own if since < k.start <= segment.start)
        if segment.others is None:
            stray += sum(k.step for k in other if since < k.start)
        doubt = CROWDING * min(stray / segment.travel, 1)
        doubt += UNSTOPPED * sum(
            k.duration < PAUSE for k in (segment.keyframes[0], segment.keyframes[-1])
        )
        margins = self._recogniser.margins(segment, bar=self._bar + doubt) - doubt
        gesture = int(margins.argmax())
        is_match = margins[gesture] >= self._bar and self._recogniser.is_movement[gesture]
        if returning and not (is_match and margins[gesture] >= self._bar + RETURN_DOUBT):
            self.explained = max(self.explained, segment.end)
        elif is_match:
            strength = float(margins[gesture])
            self._waiting = [match for match in self._waiting if match is not wind_up]
            self._offer(HandMatch(gesture, strength, segment, segment.start, segment.end))

    def _way_back_from(self, segment: Segment) -> HandMatch | None:
        """The gesture that this segment undoes, if any. One that forms a new pose does more."""
        before = [match for match in self._last + self._waiting if match.end <= segment.start]
        if not before or segment.start - before[-1].end > RETURN:
            return None
        home, *_, away = (keyframe.hand for keyframe in before[-1].segment.keyframes)
        way, ends = step_between(home, away), step_between(home, segment.keyframes[-1].hand)
        begins = step_between(away, segment.keyframes[0].hand)
        undoes = ends < way and begins < ends + way / 2 and segment.travel < DETOUR * way
        if not undoes:
            return None
        outcome = Segment([before[-1].segment.keyframes[0], segment.keyframes[-1]])
        return None if self._recogniser.poses_changed(outcome)[1].any() else before[-1]

    def _offer(self, match: HandMatch) -> None:
        """Non-maximum suppression. Evidence grows with the length of the movement explained."""
        rivals = [m for m in self._waiting if m.end > match.start and match.end > m.start]
        if all(self._evidence(match) > self._evidence(rival) for rival in rivals):
            self._waiting = [m for m in self._waiting if m not in rivals] + [match]
            self.explained = max(self.explained, match.end)

    def _evidence(self, match: HandMatch) -> float:
        return (match.strength - self._bar + LENGTH_CREDIT) * match.segment.travel

    def _is_final(self, match: HandMatch, now: float, moved: float) -> bool:
        is_overdue = now - match.start > SLACK * self._recogniser.patience[match.gesture]
        if match.segment.speed < WIND_UP * self._recogniser.speeds[match.gesture]:
            is_overdue &= now - match.end > RETURN
        return now - match.end >= SETTLE and (is_overdue or now - moved >= REST)
