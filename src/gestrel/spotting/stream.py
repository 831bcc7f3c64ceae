"""Everyone's samples in, events out, across losses of tracking."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from gestrel.core.event import Event, Measures, Verdict
from gestrel.core.track import Sample, Track
from gestrel.motion.sampler import LONGEST_INTERVAL
from gestrel.spotting.attention import Attention
from gestrel.spotting.judge import confidence, least_margin


class Found(Protocol):
    """A match that is final. `strength` is its margin, allowing for what lies around it."""

    @property
    def gesture(self) -> int: ...
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...
    @property
    def strength(self) -> float: ...
    @property
    def measures(self) -> Measures: ...


class Watching(Protocol):
    """Follows one person's unbroken track."""

    judged: Track | None

    @property
    def held(self) -> Sequence[Found]: ...
    def update(self, sample: Sample) -> Sequence[Found]: ...
    def wait(self, time: float) -> Sequence[Found]: ...
    def finish(self, *, ended: bool) -> Sequence[Found]: ...


class Recognising(Protocol):
    """All that was learned."""

    def rank(self, segment: Track, *, bar: float, is_clip: bool) -> list[tuple[int, float]]: ...
    def watch(self, bar: float) -> Watching: ...


@dataclass(slots=True)
class _Person:
    watcher: Watching
    last: Sample
    held: dict[Found, Event] = field(default_factory=dict)


class EventStream:
    """Spots gestures in each person's samples. Only `wanted` labels are reported; all compete.

    Attributes:
        judged: The last movement that was judged, accepted or not, of someone who would be heard.
        performer: Whose it was.
    """

    def __init__(
        self,
        recogniser: Recognising,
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

    @property
    def held(self) -> list[Event]:
        """The events of the poses and raised arms that are still being held."""
        return [event for person in self._people.values() for event in person.held.values()]

    def verdicts(self, segment: Track, *, is_clip: bool = False) -> list[Verdict]:
        """How a segment, or a whole clip, fares as each wanted gesture, best first."""
        return [
            Verdict(self._labels[gesture], margin >= self._bar, confidence(margin))
            for gesture, margin in self._recogniser.rank(segment, bar=self._bar, is_clip=is_clip)
            if self._labels[gesture] in self._wanted
        ]

    def update(
        self, time: float, samples: Sequence[Sample], *, sampled: bool = False
    ) -> list[Event]:
        """Take the frame at `time`, with its samples if it has any.

        Args:
            sampled: The frame was not skipped, so whoever has no sample was not seen.
        """
        self._now, events = time, []
        tracklets = {sample.person: sample.tracklet for sample in samples}
        for person in list(self._people.values()):
            last = person.last
            is_lost = last.person not in tracklets and time - last.time > LONGEST_INTERVAL
            if is_lost or tracklets.get(last.person, last.tracklet) != last.tracklet:
                events += self._finish(last.person, ended=False)
            elif sampled and last.person not in tracklets:
                events += self._events(person.watcher.wait(time), person)
        for sample in samples:
            events += self._watch(sample)
        return events

    def flush(self) -> list[Event]:
        """End the stream: each movement in progress is judged as it stands."""
        return [event for who in list(self._people) for event in self._finish(who, ended=True)]

    def _watch(self, sample: Sample) -> list[Event]:
        if sample.person not in self._people:
            self._people[sample.person] = _Person(self._recogniser.watch(self._bar), sample)
        person = self._people[sample.person]
        person.last, judged = sample, person.watcher.judged
        matches = person.watcher.update(sample)
        if person.watcher.judged is not judged and self._attention.admits(sample.person, self._now):
            self.judged, self.performer = person.watcher.judged, sample.person
        return self._events(matches, person)

    def _finish(self, who: int, *, ended: bool) -> list[Event]:
        person = self._people.pop(who)
        events = self._events(person.watcher.finish(ended=ended), person)
        self._attention.release(who)
        if who == self.performer:
            self.judged = self.performer = None
        return events

    def _events(self, matches: Sequence[Found], person: _Person) -> list[Event]:
        last = person.last
        events = {
            match: Event(
                label,
                match.start,
                match.end,
                self._now,
                confidence(match.strength),
                match.measures,
                last.person,
                last.position,
            )
            for match in matches
            if (label := self._labels[match.gesture]) in self._wanted
            and self._attention.claim(last.person, self._now)
        }
        known = person.held | events
        person.held = {match: known[match] for match in person.watcher.held if match in known}
        if person.held:
            self._attention.claim(last.person, self._now)
        return list(events.values())
