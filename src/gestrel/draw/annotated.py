"""A copy of a source that shows the body, and each gesture's name while it is performed."""

from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from gestrel.core.body import Body
from gestrel.core.event import Event
from gestrel.core.frame import Frame
from gestrel.draw.marks import backdrop, mark_body, mark_captions
from gestrel.sources import VideoWriter

HINDSIGHT = 6.0
"""Seconds for which a picture waits to be named: a slow gesture, and the decision after it."""
LINGER = 0.6
"""Seconds for which a name outlasts its gesture, so that a quick one can be read."""


class Annotator:
    """Writes frames a little late, since a gesture is known only once it is over."""

    def __init__(self, writer: VideoWriter) -> None:
        self._writer = writer
        self._waiting: deque[tuple[float, np.ndarray]] = deque()
        self._events: list[Event] = []

    def add(self, frame: Frame, body: Body | None, events: Iterable[Event]) -> None:
        """Take a frame, who is in it, and the events that it decided."""
        picture = backdrop(frame)
        if body:
            mark_body(picture, body)
        if frame.mirrored:
            picture = cv2.flip(picture, 1)
        # Waiting as JPEG, six seconds of 4K take a hundred megabytes instead of four thousand.
        self._waiting.append((frame.time, cv2.imencode(".jpg", picture)[1]))
        self._events += events
        while self._waiting[0][0] < frame.time - HINDSIGHT:
            self._write_oldest()

    def finish(self, events: Iterable[Event] = ()) -> None:
        """Take the stream's last events, and write the pictures that still wait."""
        self._events += events
        while self._waiting:
            self._write_oldest()

    def _write_oldest(self) -> None:
        time, packed = self._waiting.popleft()
        picture = cv2.imdecode(packed, cv2.IMREAD_COLOR)
        assert picture is not None
        self._events = [event for event in self._events if time <= event.end + LINGER]
        begun = [event for event in self._events if event.start <= time]
        mark_captions(picture, [f"{event.label}  {event.confidence:.2f}" for event in begun])
        self._writer.write(picture, time)
