"""Everyone's samples in, events out, across losses of tracking."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from gestrel.core.event import Event, Verdict
from gestrel.core.track import Sample, Track
from gestrel.motion.sampler import LONGEST_INTERVAL
from gestrel.spotting.attention import Attention
from gestrel.spotting.judge import confidence, least_margin
from gestrel.spotting.match import Match
from gestrel.spotting.measures import measure
from gestrel.spotting.recogniser import Recogniser
from gestrel.spotting.watcher import Watcher


@dataclass(slots=True)
class _Person:
    watcher: Watcher
    last: Sample


class EventStream:
    """Spots gestures in each person's samples. Only `wanted` labels are reported; all compete.

    Attributes:
        judged: The last movement that was judged, accepted or not, of someone who would be heard.
        performer: Whose it was.
    """

    def __init__(
        self,
        recogniser: Recogniser,
        labels: Sequence[str],
        *,
        wanted: Collection[str],
        sensitivity: float,
        people: int,
    ) -> None:
        self._recogniser, self._labels, self._wanted = recogniser, labels, wanted
        self._bar = least_margin(sensitivity)
        self._attention = Attention(people)
        self._people: dict[int, _Person] = {}
        self._now = 0.0
        self.judged: Track | None = None
        self.performer: int | None = None

    def verdicts(self, segment: Track) -> list[Verdict]:
        """How a segment fares as each wanted gesture, best first."""
        return [
            Verdict(self._labels[gesture], margin >= self._bar, confidence(margin))
            for gesture, margin in self._recogniser.rank(segment, bar=self._bar)
            if self._labels[gesture] in self._wanted
        ]

    def update(self, time: float, samples: Sequence[Sample]) -> list[Event]:
        """Take the frame at `time`, with its samples if it has any."""
        self._now, events = time, []
        tracklets = {sample.person: sample.tracklet for sample in samples}
        for last in [person.last for person in self._people.values()]:
            is_lost = last.person not in tracklets and time - last.time > LONGEST_INTERVAL
            if is_lost or tracklets.get(last.person, last.tracklet) != last.tracklet:
                events += self._finish(last.person, ended=False)
        for sample in samples:
            events += self._watch(sample)
        return events

    def flush(self) -> list[Event]:
        """End the stream: each movement in progress is judged as it stands."""
        return [event for who in list(self._people) for event in self._finish(who, ended=True)]

    def _watch(self, sample: Sample) -> list[Event]:
        if sample.person not in self._people:
            watcher = Watcher(self._recogniser, sample, bar=self._bar)
            self._people[sample.person] = _Person(watcher, sample)
        person = self._people[sample.person]
        person.last, judged = sample, person.watcher.judged
        matches = person.watcher.update(sample)
        if person.watcher.judged is not judged and self._attention.admits(sample.person, self._now):
            self.judged, self.performer = person.watcher.judged, sample.person
        return self._events(matches, sample)

    def _finish(self, who: int, *, ended: bool) -> list[Event]:
        person = self._people.pop(who)
        events = self._events(person.watcher.finish(ended=ended), person.last)
        self._attention.release(who)
        if who == self.performer:
            self.judged = self.performer = None
        return events

    def _events(self, matches: list[Match], last: Sample) -> list[Event]:
        return [
            Event(
                label,
                match.start,
                match.end,
                self._now,
                confidence(match.strength),
                measure(match.segment),
                last.person,
                last.position,
            )
            for match in matches
            if (label := self._labels[match.gesture]) in self._wanted
            and self._attention.claim(last.person, self._now)
        ]
