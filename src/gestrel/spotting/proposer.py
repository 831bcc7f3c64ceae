"""Proposing the segments of one unbroken track that may be a gesture."""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from gestrel.core.track import Sample, Track
from gestrel.motion.activity import activity, activity_of, moving_part
from gestrel.motion.descriptors import TICK, Describer
from gestrel.spotting.cycles import repetition
from gestrel.spotting.matcher import Matcher
from gestrel.spotting.rests import DWELL, LONG_LULL, Dips, Rests, State, are_down
from gestrel.spotting.templates import Templates

SLOWEST = 2.0
"""A performance with rests in it may take this many times as long as the longest example."""
MEMORY = 15.0
"""Seconds kept at least, so that a long wave or hold is still seen whole."""
STARTS_TRIED = 4
"""A gesture may contain rests of its own, so it may have begun this many rests ago."""
LONG_REPETITION = 3.0
"""Seconds of unbroken movement after which it is judged, if it repeats."""
LEAD_IN, CROWDED = 0.5, 0.5
"""A segment is crowded if the seconds before it hold this share of its own activity."""
SAME_START = 0.4
"""Seconds by which a longer gesture may seem to begin later than a segment that it contains."""


class Ending(Enum):
    """What closes a segment."""

    REST = auto()
    """A rest, a hold, or a dip of the hands."""
    STROKE = auto()
    """A template's stroke is complete."""
    NOTHING = auto()
    """A repeated motion goes on and on."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A segment, with the last times before it at which the hands were still, and were down."""

    segment: Track
    ending: Ending
    rested: float
    lowered: float
    crowded: bool


@dataclass(frozen=True, slots=True)
class _Moment:
    sample: Sample
    rested: float
    lowered: float


class Proposer:
    """Finds ends in two ways: where movement stops, and where a template's stroke is complete."""

    def __init__(self, templates: Templates, first: Sample, *, longest: float) -> None:
        self._reach = SLOWEST * longest
        self._moments: deque[_Moment] = deque()
        self._describer, self._matcher = Describer(), Matcher(templates)
        self._rests, self._dips, self._state = Rests(first), Dips(), State.HOLDING
        self._rested = self._lowered = self._proposed = self._checked = first.time
        self._starts = deque([first.time], maxlen=STARTS_TRIED)

    def update(self, sample: Sample, *, after: float) -> list[Proposal]:
        """The segments that end about now. All movement until `after` is already explained."""
        now, proposals = sample.time, []
        before, self._state = self._state, self._rests.update(sample)
        if (dip := self._dips.update(sample)) and dip > self._lowered + DWELL:
            proposals += self._ending_at(dip, after=after)
            self._rested = self._lowered = dip
        if self._state is not State.MOVING:
            self._rested = now
            self._lowered = now if are_down(sample) else self._lowered
        self._moments.append(_Moment(sample, self._rested, self._lowered))
        while now - self._moments[0].sample.time > max(MEMORY, self._reach):
            self._moments.popleft()
        for stroke in filter(None, map(self._matcher.update, self._describer.update(sample))):
            proposals += self._proposal(stroke.start - TICK, stroke.end, Ending.STROKE)
        if self._state is State.MOVING:
            if self._rests.busy > self._rested > self._starts[-1]:
                self._starts.append(self._rested)
            return proposals + self._going_on(now)
        # In a hold the fingers may go on moving, so it is looked at again now and then.
        if self._state is not before or now - self._proposed > LONG_LULL:
            proposals += self.ending_now(after=after)
        return proposals

    @property
    def is_moving(self) -> bool:
        return self._state is State.MOVING

    def ending_now(self, *, after: float) -> list[Proposal]:
        """The latest movement, from each rest at which it may have begun, the shortest first."""
        return self._ending_at(self._moments[-1].sample.time, after=after)

    def _ending_at(self, end: float, *, after: float) -> list[Proposal]:
        latest = self._starts[-1]
        if max(self._rests.busy, self._rests.restless) <= max(self._proposed, latest):
            return []
        self._proposed = end
        if end - self._rests.busy > self._reach:
            return []
        earliest = max(after - DWELL, end - self._reach)
        starts = [s for s in reversed(self._starts) if s == latest or earliest < s]
        by_length: dict[int, Proposal] = {}  # two starts may be trimmed to the same movement
        for start in starts:
            for proposal in self._proposal(start, end, Ending.REST):
                by_length.setdefault(len(proposal.segment), proposal)
        return list(by_length.values())

    def _going_on(self, now: float) -> list[Proposal]:
        """People wave until something happens, so a long repetition is judged before it ends."""
        if now - self._rested < LONG_REPETITION or now - self._checked < LONG_LULL:
            return []
        self._checked = now
        found = self._proposal(self._rested, now, Ending.NOTHING)
        return [p for p in found if (r := repetition(p.segment)) and now - r.end < r.period]

    def _proposal(self, start: float, end: float, ending: Ending) -> list[Proposal]:
        """One, or none if nobody moves in that time."""
        moments = [moment for moment in self._moments if start <= moment.sample.time <= end]
        track = Track.of([moment.sample for moment in moments])
        segment = track if ending is Ending.STROKE else moving_part(track)
        if segment is None or len(segment) < 3:
            return []
        # A dip is only known a little later.
        known = next((m for m in moments if m.sample.time > start + DWELL), moments[-1])
        rested = known.rested if ending is Ending.STROKE else start
        crowded = ending is not Ending.STROKE and self._is_crowded(segment)
        return [Proposal(segment, ending, rested, known.lowered, crowded)]

    def _is_crowded(self, segment: Track) -> bool:
        samples = (moment.sample for moment in self._moments)
        before = [activity_of(s) for s in samples if 0 < segment.times[0] - s.time < LEAD_IN]
        return bool(before) and bool(np.mean(before) > CROWDED * activity(segment).mean())

    def between(self, start: float, end: float) -> Track:
        return Track.of([m.sample for m in self._moments if start <= m.sample.time <= end])

    def may_grow(self, start: float, *, retracted: bool) -> bool:
        """Whether a gesture that was under way at `start` may still be going on.

        Args:
            retracted: The hands are already back, so a template's retraction is not waited for.
        """
        pause = self._matcher.longest_pause(start + SAME_START, retracted=retracted)
        if pause is None:
            return False
        lull = self._moments[-1].sample.time - self._rests.busy
        return self._state is State.MOVING or lull <= DWELL + 1.5 * pause
