"""Watching one person's hands: their trails, and the spotters of poses and movements."""

import math
from collections import deque

from gestrel.core.track import Sample, Track
from gestrel.hands.holds import FLICKERING, PoseSpotter
from gestrel.hands.keyframes import DWELL, Trail, extend_trails
from gestrel.hands.match import HandMatch
from gestrel.hands.recogniser import HandRecogniser
from gestrel.hands.strokes import CONTEXT, REST, StrokeSpotter
from gestrel.motion.hands import HANDS

SLOWEST = 2.5
"""How many times as long as the longest example a movement may take."""


class HandWatcher:
    """Takes samples, and returns each match once nothing can overturn it.

    Attributes:
        judged: The samples of the last match, or of the way to the last dwell, accepted or not.
    """

    def __init__(self, recogniser: HandRecogniser, *, bar: float = 0.0) -> None:
        self._memory = SLOWEST * recogniser.longest + CONTEXT + REST
        self._strokes, self._poses = StrokeSpotter(recogniser, bar), PoseSpotter(recogniser, bar)
        self._trails = [Trail(), Trail()]
        self._samples: deque[Sample] = deque()
        self._dwelt = -math.inf
        self.judged: Track | None = None

    @property
    def held(self) -> list[HandMatch]:
        """The poses that were reported and are not yet released."""
        return [hold.match for hold in self._poses.holds if hold.is_reported]

    def update(self, sample: Sample) -> list[HandMatch]:
        now = sample.time
        self._forget(now)
        self._samples.append(sample)
        extend_trails(self._trails, now, sample.values[HANDS.name])
        left, right = self._trails
        seen = [pair for pair in ((left, right), (right, left)) if pair[0].seen == now]
        for trail, other in seen:
            self._strokes.look(trail, other)
        matches = self.wait(now)
        for trail, other in seen:
            if shown := self._poses.look(trail, other, explained=self._strokes.explained):
                matches += shown
                self._strokes.reported = shown[0].start
        self._note_judged(matches, [trail for trail, _ in seen])
        return matches

    def wait(self, now: float) -> list[HandMatch]:
        """Take a frame in which this person is not seen."""
        self._poses.release(now, self._trails)
        starts = (trail.keyframes[-1].start for trail in self._trails if trail.keyframes)
        return self._strokes.release(now, moved=max(starts, default=-math.inf))

    def finish(self, *, ended: bool) -> list[HandMatch]:
        """Release what is waiting. If the stream `ended`, judge its last movement as it stands."""
        for trail, other in (self._trails, self._trails[::-1]):
            if ended and trail.keyframes and trail.seen == self._samples[-1].time:
                self._strokes.look(trail, other, is_last=True)
        self._poses.holds = []
        return self._strokes.release(math.inf, moved=-math.inf)

    def _forget(self, now: float) -> None:
        while self._samples and self._samples[0].time < now - self._memory:
            self._samples.popleft()
        for trail in self._trails:
            if now - trail.seen > FLICKERING:
                trail.clear()
            trail.forget(now - self._memory)

    def _note_judged(self, matches: list[HandMatch], seen: list[Trail]) -> None:
        dwells = [trail.keyframes[-1].start for trail in seen if trail.still_for >= DWELL]
        if matches or max(dwells, default=-math.inf) > self._dwelt:
            start = (
                matches[-1].start - (0 if matches[-1].segment.is_dwell else DWELL)
                if matches
                else self._dwelt
            )
            self.judged = Track.of([sample for sample in self._samples if sample.time >= start])
        if dwells:
            self._dwelt = self._samples[-1].time
