"""Live testing: what the newest model makes of each movement."""

import math
from dataclasses import dataclass
from itertools import count
from typing import Any

from gestrel.core.event import Event, Verdict
from gestrel.core.frame import Kind
from gestrel.core.track import Sample, Track
from gestrel.model.model import Model
from gestrel.motion.phases import returns
from gestrel.spotting.stream import EventStream
from gestrel.studio.folder import SHORTEST_TAKE
from gestrel.studio.interval import Interval
from gestrel.studio.recent import Recent

MOST_MOMENTS = 30
"""Rows of the log."""
CATCH_UP = 6.0
"""Seconds that a new model is shown first, so that it loses no gesture that is under way."""
SETTLING = 0.6
"""Seconds for which a movement that is not reported may still grow, before it is listed."""


@dataclass(frozen=True, slots=True)
class Moment:
    """One row of the log: a movement, and its event if it was reported as a gesture.

    Its `id` never comes to mean another. A movement that goes on to grow gets a second row.
    """

    id: int
    when: Interval
    track: Track
    matches: list[Verdict]
    event: Event | None = None


class Watch:
    """Spots with a model that may change at any time, and keeps the log.

    Attributes:
        moments: Oldest first. A new list whenever it changes.
        paused: The last time at which nothing was being spotted.
        ids: Numbers the rows, and any other movement that the page must be able to name.
    """

    def __init__(self, kind: Kind, recent: Recent) -> None:
        self._kind, self._recent = kind, recent
        self._model: Model | None = None
        self._people = 1
        self._stream: EventStream | None = None
        self._judged: Track | None = None
        self._unlisted: Interval | None = None
        self._inherited: list[Interval] = []  # what the models before this one reported
        self.paused = -math.inf
        self.ids = count(1)
        self.moments: list[Moment] = []
        self._logged = self.moments
        self._log: dict[str, Any] = {"moments": [], "oldestHeld": None}

    @property
    def held(self) -> list[Event]:
        return self._stream.held if self._stream else []

    def follow(self, model: Model | None, people: int) -> None:
        """Spot with this model from now on, or not at all."""
        if model is None:
            self.paused = self._recent.now
        if model is self._model and people == self._people:
            return
        self._list()
        self._model, self._people, self._stream = model, people, None
        self._inherited = [moment.when for moment in self.moments if moment.event]
        if model:
            self._stream = model.event_stream(self._kind, people=people)
            for time, samples in self._recent.since(max(self._recent.now - CATCH_UP, self.paused)):
                self._stream.update(time, samples)
            self._judged = self._stream.judged

    def update(self, time: float, samples: list[Sample], *, sampled: bool) -> list[Event]:
        """Take the next frame's samples, once `Recent` holds them."""
        if self._stream is None:
            return []
        decided = self._stream.update(time, samples, sampled=sampled)
        events = [e for e in decided if not any(map(_interval(e).coincides, self._inherited))]
        for event in events:
            if self._unlisted and not self._unlisted.coincides(_interval(event)):
                self._list()  # it came first
            self._add(_interval(event), event)
        segment, performer = self._stream.judged, self._stream.performer
        if segment and performer and segment is not self._judged:
            when = Interval.of(segment, performer)
            if self._unlisted and not self._unlisted.coincides(when):
                self._list()
            self._judged, self._unlisted = segment, when
        if self._unlisted and time - self._unlisted.end > SETTLING:
            self._list()
        return events

    def log(self) -> dict[str, Any]:
        """The rows, and the oldest of them that can still be corrected."""
        oldest = next((m.id for m in self.moments if m.when.start >= self._recent.start), None)
        if self._logged is not self.moments or oldest != self._log["oldestHeld"]:
            self._logged, self._log = self.moments, {"moments": self._rows(), "oldestHeld": oldest}
        return self._log

    def _rows(self) -> list[dict[str, Any]]:
        """A row is `spare` if its movement was then reported after all, in a row of its own."""
        return [
            {
                "id": moment.id,
                "when": moment.when,
                "matches": moment.matches,
                "spotted": moment.event is not None,
                "spare": not moment.event and self._is_reported(moment.when),
            }
            for moment in self.moments
        ]

    def _is_reported(self, when: Interval) -> bool:
        return any(moment.event and moment.when.coincides(when) for moment in self.moments)

    def _list(self) -> None:
        """Give a row to what is new in the movement that was last judged."""
        when, self._unlisted = self._unlisted, None
        if when is None or self._is_reported(when):
            return
        earlier = [moment for moment in self.moments if moment.when.coincides(when)]
        if when.end - max((m.when.end for m in earlier), default=when.start) >= SHORTEST_TAKE:
            # A movement that has not come back may be the first half of this one.
            start = max((m.when.end for m in earlier if returns(m.track)), default=when.start)
            self._add(Interval(start, when.end, when.person))

    def _add(self, when: Interval, event: Event | None = None) -> None:
        assert self._model
        track = self._recent.track(when)
        matches = self._model.matches(track or None, self._kind)
        if event:
            own = Verdict(event.label, True, event.confidence)
            matches = [own, *(match for match in matches if match.label != event.label)]
        if matches:
            moment = Moment(next(self.ids), when, track, matches, event)
            self.moments = [*self.moments, moment][-MOST_MOMENTS:]


def _interval(event: Event) -> Interval:
    return Interval(event.start, event.end, event.person)
