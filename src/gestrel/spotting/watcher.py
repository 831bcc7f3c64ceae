"""Watching one unbroken track: the proposer, the judges and the arbiter, wired together."""

import math
from dataclasses import replace

import numpy as np

from gestrel.core.track import Sample, Track
from gestrel.motion.activity import movement
from gestrel.motion.phases import returns
from gestrel.spotting.arbiter import TRANSITION, Arbiter
from gestrel.spotting.cycles import folded
from gestrel.spotting.match import Match, Setting
from gestrel.spotting.proposer import LEAD_IN, SLOWEST, Ending, Proposal, Proposer
from gestrel.spotting.recogniser import Recogniser
from gestrel.spotting.rests import lulled

SMALLEST = 0.15
"""A performance moves at least this share of what its least moving example did."""
DAWDLE_DOUBT = 0.12
"""Gaps taken off for each second of lull past the examples', up to two. Typing is no clap."""
LONGEST_WAIT = 1.0
"""Seconds past the longest example after which a match is reported even if the movement goes on."""


class Watcher:
    """Takes samples, and returns each match once nothing can overturn it.

    Attributes:
        judged: The last movement that came to an end and was judged, accepted or not.
    """

    def __init__(self, recogniser: Recogniser, first: Sample, *, bar: float) -> None:
        self._recogniser, self._bar = recogniser, bar
        self._longest = float(recogniser.traits.durations.max())
        self._proposer = Proposer(recogniser.templates, first, longest=self._longest)
        self._arbiter = Arbiter(recogniser.traits, bar)
        self.judged: Track | None = None

    def update(self, sample: Sample) -> list[Match]:
        self._consider(self._proposer.update(sample, after=self._explained))
        released = []
        while (match := self._arbiter.waiting) and self._is_final(match, sample.time):
            released.append(self._release())
        return released

    @property
    def is_undecided(self) -> bool:
        """Whether the movement so far may yet be reported."""
        return self._proposer.is_moving or self._arbiter.waiting is not None

    def finish(self, *, ended: bool) -> list[Match]:
        """Release what is waiting. If the stream `ended`, judge its last movement as it stands."""
        if ended:
            self._consider(self._proposer.ending_now(after=self._explained))
        released = []
        while self._arbiter.waiting:
            released.append(self._release())
        return released

    def _release(self) -> Match:
        """The waiting match, with its whole performance as its segment.

        Whether that or only a stroke of it matched is chance, which must not decide its measures.
        """
        explained, match = self._explained, self._arbiter.release()
        start = match.start
        if explained <= match.rested and start - match.rested <= TRANSITION:
            start = max(min(start, match.rested) - LEAD_IN, explained)
        return replace(match, segment=self._proposer.between(start, match.end))

    @property
    def _explained(self) -> float:
        return self._arbiter.reported.end if self._arbiter.reported else -math.inf

    def _consider(self, proposals: list[Proposal]) -> None:
        matches = [match for proposal in proposals if (match := self._judge(proposal))]
        wholes = [match for match in matches if match.setting is Setting.WHOLE]
        best = max(wholes, key=lambda match: match.margin, default=None)
        self.judged = best.segment if best else self.judged
        for match in matches:
            if match is best or match.setting is not Setting.WHOLE:
                self._arbiter.offer(match)

    def _judge(self, proposal: Proposal) -> Match | None:
        segment, least = proposal.segment, SMALLEST * self._recogniser.traits.movements
        moved = movement(segment)
        if moved < least.min():
            return None
        if proposal.ending is Ending.STROKE:
            (gesture, margin), setting = self._recogniser.match_stroke(segment), Setting.LONE
        else:
            gesture, margin = self._recogniser.rank(segment, bar=self._bar)[0]
            dawdling = lulled(folded(segment)) - SLOWEST * self._recogniser.traits.lulls[gesture]
            margin, setting = margin - DAWDLE_DOUBT * np.clip(dawdling, 0, 2), Setting.WHOLE
        may_end = proposal.ending is not Ending.NOTHING or self._recogniser.traits.repeats[gesture]
        if moved < least[gesture] or not may_end:
            return None
        start = float(segment.times[0])
        return Match(
            gesture,
            margin,
            segment,
            start,
            proposal.rested,
            proposal.lowered,
            proposal.crowded,
            setting,
        )

    def _is_final(self, match: Match, now: float) -> bool:
        if now - match.start > self._longest + LONGEST_WAIT:
            return True
        retracted = match.setting is Setting.WHOLE and returns(match.segment)
        return not self._proposer.may_grow(match.start, retracted=retracted)
