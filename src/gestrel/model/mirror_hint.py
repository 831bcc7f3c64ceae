"""Noticing a source that is mirrored the other way from a model's examples."""

import logging
import math
from collections.abc import Sequence

from gestrel.core.event import Event
from gestrel.core.track import Track
from gestrel.motion.edits import mirrored
from gestrel.spotting.stream import EventStream

MIRRORED_MATCHES = 2
"""Movements that match only as their mirror image. One may be someone trying the other hand."""
ENOUGH_EVENTS = 10
"""After so many, the source is surely the right way round, and checking only costs time."""

log = logging.getLogger("gestrel")


class MirrorHint:
    """Warns once for a model, however many sources it is run on."""

    def __init__(self) -> None:
        self._events = self._matches = 0
        self._checked: Track | None = None
        self._counted: tuple[EventStream | None, float] = None, -math.inf

    def check(self, stream: EventStream, events: Sequence[Event]) -> None:
        """Look at the stream's last judged movement, after an update that gave `events`."""
        self._events += len(events)
        segment, is_settled = stream.judged, self._matches >= MIRRORED_MATCHES
        if is_settled or self._events >= ENOUGH_EVENTS or segment in (None, self._checked):
            return
        assert segment is not None
        self._checked, (counted_in, counted_until) = segment, self._counted
        if events or (stream is counted_in and segment.times[0] < counted_until):
            return  # a movement is judged again as it grows
        if _is_accepted(stream, mirrored(segment)) and not _is_accepted(stream, segment):
            self._matches, self._counted = self._matches + 1, (stream, segment.times[-1])
            if self._matches == MIRRORED_MATCHES:
                log.warning(
                    "Movements keep matching only as their mirror image. If this source or the "
                    "examples were mirrored, give or drop --mirrored; if the other hand is "
                    "used, train with --either-hand"
                )


def _is_accepted(stream: EventStream, segment: Track) -> bool:
    return any(verdict.accepted for verdict in stream.verdicts(segment)[:1])
