"""Live testing: what the newest model makes of each movement."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

from gestrel.analysis.description import Ruler, describe, is_hand_seen
from gestrel.analysis.differences import differences
from gestrel.core.event import Event, Verdict
from gestrel.core.frame import Kind
from gestrel.core.track import Sample, Track
from gestrel.draw.entity_plots import block_plot
from gestrel.model.model import Model
from gestrel.motion.changes import change_sequences
from gestrel.motion.entities import salience_entities
from gestrel.spotting.stream import EventStream

MOST_MOMENTS = 30
"""Rows of the log."""
CATCH_UP = 6.0
"""Seconds that a new model is shown first, so that it loses no gesture that is under way."""
SETTLING = 0.6
"""Seconds for which a movement that is not reported may still grow, before it is listed."""


@dataclass(frozen=True, slots=True)
class Moment:
    """One movement that was judged, and its event if it was reported as a gesture."""

    id: int
    start: float
    end: float
    matches: list[Verdict]
    segment: Track | None
    event: Event | None = None


class Watch:
    """The spotter's last stage alone, so that a new model does not make the tracker start afresh.

    Attributes:
        moments: Oldest first. A new list whenever it changes.
    """

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._model: Model | None = None
        self._stream: EventStream | None = None
        self._judged: Track | None = None
        self._unlisted: Track | None = None
        self._tail: deque[Sample] = deque()
        self._reported = -math.inf
        self._count = 0
        self.moments: list[Moment] = []

    def update(self, model: Model | None, time: float, samples: list[Sample]) -> list[Event]:
        """Take the next frame's samples. Without a model, nothing is spotted."""
        if model is not self._model:
            self._take_up(model)
        if self._stream is None:
            return []
        self._tail.extend(samples)
        while self._tail and time - self._tail[0].time > CATCH_UP:
            self._tail.popleft()
        events = [event for event in self._stream.update(time, samples) if self._is_new(event)]
        if (segment := self._stream.judged) and segment is not self._judged:
            if self._unlisted and self._unlisted.times[-1] <= segment.times[0]:
                self._list()
            self._judged = self._unlisted = segment
        if self._unlisted and (events or time - self._unlisted.times[-1] > SETTLING):
            self._list()
        for event in events:
            self._note(event.start, event.end, [], None, event)
        return events

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"id": m.id, "start": m.start, "end": m.end, "matches": m.matches, "event": m.event}
            for m in self.moments
        ]

    def explain(self, moment: Moment, model: Model | None) -> dict[str, Any]:
        """A movement in words, its entity blocks, and why it fell short of the nearest gesture."""
        track = moment.segment
        if track is None or len(track) < 3:
            return {"words": [], "differences": [], "blocks": None}
        nearest, unlike, blocks = moment.matches[0], None, None
        if model and not nearest.accepted:
            examples = [e.track for e in model.examples if e.label == nearest.label]
            unlike = differences(track, examples, either_hand=False)
        if is_hand_seen(track):
            track = Track(track.times - track.times[0], track.channels)
            blocks = block_plot(change_sequences(track), salience_entities(track), Ruler.of(track))
        return {"words": describe(track), "differences": unlike or [], "blocks": blocks}

    def _take_up(self, model: Model | None) -> None:
        self._list()
        self._model, self._stream = model, model.event_stream(self._kind) if model else None
        self._reported = max((m.event.end for m in self.moments if m.event), default=-math.inf)
        if self._stream is None:
            self._tail.clear()
            return
        for sample in self._tail:
            self._stream.update(sample.time, [sample])
        self._judged = self._stream.judged

    def _is_new(self, event: Event) -> bool:
        """Not one that the model before has already reported."""
        return (event.start + event.end) / 2 > self._reported

    def _list(self) -> None:
        segment, self._unlisted = self._unlisted, None
        if segment and self._stream:
            start, end = segment.times[[0, -1]].tolist()
            self._note(start, end, self._stream.verdicts(segment), segment)

    def _note(
        self,
        start: float,
        end: float,
        matches: list[Verdict],
        segment: Track | None,
        event: Event | None = None,
    ) -> None:
        """A movement is judged again as it grows and once more when reported, but gets one row."""
        same = [m for m in self.moments if m.start < end and start < m.end]
        if event is None and any(m.event for m in same):
            return
        same = [m for m in same if m.event is None]
        if event:
            own = Verdict(event.label, True, event.confidence)
            rivals = [v for m in same[-1:] for v in m.matches if v.label != event.label]
            matches, segment = [own, *rivals], same[-1].segment if same else None
        self._count += 1
        moment = Moment(same[0].id if same else self._count, start, end, matches, segment, event)
        others = [m for m in self.moments if all(m is not s for s in same)]
        self.moments = [*others, moment][-MOST_MOMENTS:]
