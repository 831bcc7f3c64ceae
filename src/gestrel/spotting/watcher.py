"""Watching one unbroken track: proposing segments, and deciding when a match is final."""

from collections import deque

import numpy as np

from gestrel.core.track import Sample, Track
from gestrel.motion.activity import LEAD, movement, moving_part
from gestrel.spotting.arbiter import Arbiter, Match
from gestrel.spotting.glimpses import TICK, Glimpser
from gestrel.spotting.matcher import Matcher, Stroke
from gestrel.spotting.recogniser import Recogniser
from gestrel.spotting.rests import DWELL, Rests, State

SLOWEST = 2.5
"""A performance may take this many times as long as the longest example."""
MEMORY = 15.0
"""Seconds kept at least, so that a long wave or hold is still seen whole."""
STARTS_TRIED = 3
"""A gesture may contain rests of its own, so it may have begun this many rests ago."""
SMALLEST = 0.2
"""A performance moves at least this share of what the least moving example did."""
SAME_START = 0.4
"""Seconds by which a longer gesture may seem to begin later than a match that it contains."""
LONGEST_WAIT = 2.0
"""Seconds past the longest example after which a match is reported even if the movement goes on."""


class Watcher:
    """Takes the samples of one stint, and returns each match once nothing can overturn it."""

    def __init__(self, recogniser: Recogniser, first: Sample, *, bar: float) -> None:
        self._recogniser, self._bar = recogniser, bar
        self._longest = float(recogniser.traits.durations.max())
        self._samples: deque[Sample] = deque()
        self._glimpser, self._matcher = Glimpser(), Matcher(recogniser.templates)
        self._rests, self._arbiter = Rests(first), Arbiter(recogniser.traits.repeats, bar)
        self._state = State.HOLDING
        self._rested = first.time
        self._starts = deque([first.time], maxlen=STARTS_TRIED)

    def update(self, sample: Sample) -> list[Match]:
        self._samples.append(sample)
        while sample.time - self._samples[0].time > max(MEMORY, SLOWEST * self._longest):
            self._samples.popleft()
        for glimpse in self._glimpser.update(sample):
            if stroke := self._matcher.update(glimpse):
                self._propose_stroke(stroke)
        before, self._state = self._state, self._rests.update(sample)
        if self._state is not State.MOVING:
            if self._state is not before and self._rests.busy > self._starts[-1]:
                self._propose_whole()
            self._rested = sample.time
        elif self._rests.busy > self._rested > self._starts[-1]:
            self._starts.append(self._rested)
        released = []
        while self._arbiter.waiting and self._is_final(self._arbiter.waiting[0], sample.time):
            released.append(self._arbiter.release())
        return released

    def finish(self, *, ended: bool) -> list[Match]:
        """Release what is waiting. If the stream `ended`, its last movement is judged as it stands."""
        if ended and self._state is State.MOVING:
            self._propose_whole()
        return [self._arbiter.release() for _ in list(self._arbiter.waiting)]

    def _propose_whole(self) -> None:
        """Judge the movement that has just stopped, from each rest at which it may have begun."""
        recent = self._since(self._starts[0] - LEAD)
        matches, tried = [], None
        for start in reversed(self._starts):
            if tried and recent.times[-1] - start > SLOWEST * self._longest:
                break
            segment = moving_part(recent.between(start - TICK / 2, np.inf))
            if segment is None or len(segment) == tried:
                continue
            if not tried and segment.times[-1] < self._starts[-1]:
                continue
            tried = len(segment)
            if movement(segment) < SMALLEST * self._recogniser.traits.movements.min():
                continue
            gesture, margin = self._recogniser.rank(segment, bar=self._bar)[0]
            if LOG is not None:
                LOG.append(("whole", segment.times[0], segment.times[-1], gesture, margin))
            matches.append(self._match(gesture, margin, segment, start, whole=True))
        if best := max(filter(None, matches), key=lambda match: match.margin, default=None):
            self._arbiter.offer(best)

    def _propose_stroke(self, stroke: Stroke) -> None:
        segment = self._since(stroke.start - TICK).between(-np.inf, stroke.end)
        if len(segment) > 2:
            gesture, margin = self._recogniser.match_stroke(segment)
            if LOG is not None:
                LOG.append(("stroke", segment.times[0], segment.times[-1], gesture, margin))
            if match := self._match(gesture, margin, segment, self._rested, whole=False):
                self._arbiter.offer(match)

    def _match(
        self, gesture: int, margin: float, segment: Track, rest: float, *, whole: bool
    ) -> Match | None:
        least = SMALLEST * self._recogniser.traits.movements[gesture] * (1 if whole else 0.5)
        if margin < self._bar or movement(segment) < least:
            return None
        return Match(gesture, margin, segment, float(segment.times[0]), rest, whole)

    def _is_final(self, match: Match, now: float) -> bool:
        """A match waits while a gesture that began no later than it is still under way."""
        if now - match.start > self._longest + LONGEST_WAIT:
            return True
        patience = self._matcher.patience(match.start + SAME_START)
        if patience is None:
            return True
        return self._state is not State.MOVING and now - self._rests.busy > DWELL + 1.5 * patience

    def _since(self, start: float) -> Track:
        return Track.of([sample for sample in self._samples if sample.time >= start])


LOG = None
