"""Samples in, events out, across losses of tracking and changes of person."""

from collections.abc import Collection, Sequence

from gestrel.core.event import Event, Verdict
from gestrel.core.track import Sample, Track
from gestrel.motion.sampler import LONGEST_INTERVAL
from gestrel.spotting.judge import confidence, least_margin
from gestrel.spotting.match import Match
from gestrel.spotting.measures import measure
from gestrel.spotting.recogniser import Recogniser
from gestrel.spotting.watcher import Watcher


class EventStream:
    """Spots gestures in samples. Only `wanted` labels are reported; the others still compete."""

    def __init__(
        self,
        recogniser: Recogniser,
        labels: Sequence[str],
        *,
        wanted: Collection[str],
        sensitivity: float,
    ) -> None:
        self._recogniser, self._labels, self._wanted = recogniser, labels, wanted
        self._bar = least_margin(sensitivity)
        self._watcher: Watcher | None = None
        self._stint = 0
        self._seen = self._now = 0.0

    @property
    def judged(self) -> Track | None:
        """The last movement of the person in view that was judged, accepted or not."""
        return self._watcher.judged if self._watcher else None

    def verdicts(self, segment: Track) -> list[Verdict]:
        """How a segment fares as each wanted gesture, best first."""
        return [
            Verdict(self._labels[gesture], margin >= self._bar, confidence(margin))
            for gesture, margin in self._recogniser.rank(segment, bar=self._bar)
            if self._labels[gesture] in self._wanted
        ]

    def update(self, time: float, sample: Sample | None) -> list[Event]:
        """Take the frame at `time`, with its sample if it has one."""
        self._now, matches = time, []
        broken = sample.stint != self._stint if sample else time - self._seen > LONGEST_INTERVAL
        if self._watcher and broken:
            matches, self._watcher = self._watcher.finish(ended=False), None
        if sample:
            self._watcher = self._watcher or Watcher(self._recogniser, sample, bar=self._bar)
            self._stint, self._seen = sample.stint, time
            matches += self._watcher.update(sample)
        return self._events(matches)

    def flush(self) -> list[Event]:
        """End the stream: the movement in progress is judged as it stands."""
        watcher, self._watcher = self._watcher, None
        return self._events(watcher.finish(ended=True)) if watcher else []

    def _events(self, matches: list[Match]) -> list[Event]:
        return [
            Event(label, m.start, m.end, self._now, confidence(m.strength), measure(m.segment))
            for m in matches
            if (label := self._labels[m.gesture]) in self._wanted
        ]
