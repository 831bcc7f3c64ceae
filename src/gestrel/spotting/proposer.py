"""Proposing the segments of one unbroken track that may be a gesture."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from gestrel.core.track import Sample, Track
from gestrel.motion.activity import moving_part
from gestrel.spotting.glimpses import TICK, Glimpser
from gestrel.spotting.matcher import Matcher
from gestrel.spotting.rests import DWELL, LONG_LULL, Rests, State
from gestrel.spotting.templates import Templates

SLOWEST = 2.0
"""A performance with rests in it may take this many times as long as the longest example."""
MEMORY = 15.0
"""Seconds kept at least, so that a long wave or hold is still seen whole."""
STARTS_TRIED = 4
"""A gesture may contain rests of its own, so it may have begun this many rests ago."""
SAME_START = 0.4
"""Seconds by which a longer gesture may seem to begin later than a segment that it contains."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A segment, with the time of the last rest before it. `whole` if it ends in a rest or hold."""

    segment: Track
    rest: float
    whole: bool


class Proposer:
    """Finds ends in two ways: where movement stops, and where a template's stroke is complete."""

    def __init__(self, templates: Templates, first: Sample, *, longest: float) -> None:
        self._reach = SLOWEST * longest
        self._samples: deque[Sample] = deque()
        self._glimpser, self._matcher, self._rests = Glimpser(), Matcher(templates), Rests(first)
        self._state = State.HOLDING
        self._rested = self._proposed = first.time
        self._starts = deque([first.time], maxlen=STARTS_TRIED)

    def update(self, sample: Sample, *, after: float) -> list[Proposal]:
        """The segments that end about now. All movement until `after` is already explained."""
        self._samples.append(sample)
        while sample.time - self._samples[0].time > max(MEMORY, self._reach):
            self._samples.popleft()
        strokes = filter(None, map(self._matcher.update, self._glimpser.update(sample)))
        segments = [self._between(stroke.start - TICK, stroke.end) for stroke in strokes]
        proposals = [Proposal(s, self._rested, whole=False) for s in segments if len(s) > 2]
        before, self._state = self._state, self._rests.update(sample)
        if self._state is State.MOVING:
            if self._rests.busy > self._rested > self._starts[-1]:
                self._starts.append(self._rested)
            return proposals
        self._rested = sample.time
        # In a hold the fingers may go on moving, so it is looked at again now and then.
        if self._state is not before or sample.time - self._proposed > LONG_LULL:
            proposals += self.ending_now(after=after)
        return proposals

    def ending_now(self, *, after: float) -> list[Proposal]:
        """The latest movement, from each rest at which it may have begun, the shortest first."""
        now, latest = self._samples[-1].time, self._starts[-1]
        if max(self._rests.busy, self._rests.restless) <= max(self._proposed, latest):
            return []
        self._proposed = now
        starts = [
            s for s in self._starts if s == latest or max(after - DWELL, now - self._reach) < s
        ]
        if now - self._rests.busy > self._reach:
            return []
        recent = self._between(starts[0], now)
        proposals: list[Proposal] = []
        for start in reversed(starts):
            segment = moving_part(recent.between(start, np.inf))
            if segment and not (proposals and len(proposals[-1].segment) == len(segment)):
                proposals.append(Proposal(segment, start, whole=True))
        return proposals

    def may_grow(self, start: float, *, retracted: bool) -> bool:
        """Whether a gesture that was under way at `start` may still be going on.

        Args:
            retracted: The hands are already back, so a template's retraction is not waited for.
        """
        pause = self._matcher.longest_pause(start + SAME_START, retracted=retracted)
        if pause is None:
            return False
        lull = self._samples[-1].time - self._rests.busy
        return self._state is State.MOVING or lull <= DWELL + 1.5 * pause

    def _between(self, start: float, end: float) -> Track:
        return Track.of([sample for sample in self._samples if start <= sample.time <= end])
