"""A copy of a source that shows everyone in it, and each gesture's name while it is performed."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Self

import cv2
import numpy as np

from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.draw.marks import (
    backdrop,
    mark_captions,
    mark_name,
    mark_people,
)

HINDSIGHT = 6.0
"""Seconds for which a picture waits to be named: a slow gesture, and the decision after it."""
LINGER = 0.6
"""Seconds for which a name outlasts its gesture, so that a quick one can be read."""


class Annotator:
    """A context manager that writes frames a little late, as a gesture is known once it is over."""

    def __init__(self, write: Callable[[np.ndarray, float], None]) -> None:
        self._write = write
        self._waiting: deque[tuple[float, np.ndarray]] = deque()
        self._events: list[Event] = []
        self._numbered = False  # until a second person shows, numbers would say nothing

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._waiting:
            self._write_oldest()

    def name(self, events: Iterable[Event]) -> None:
        """Take events as they are decided."""
        self._events += events

    def add(self, frame: Frame, people: Sequence[Observation]) -> None:
        """Take a frame, and who is in it."""
        picture = backdrop(frame)
        mark_people(picture, people)
        if frame.mirrored:
            picture = cv2.flip(picture, 1)
        self._numbered |= len(people) > 1
        if self._numbered:
            for observation in people:
                mark_name(picture, str(observation.person), observation.position)
        # Waiting as JPEG, six seconds of 4K take a hundred megabytes instead of four thousand.
        self._waiting.append((frame.time, cv2.imencode(".jpg", picture)[1]))
        while self._waiting[0][0] < frame.time - HINDSIGHT:
            self._write_oldest()

    def _caption(self, event: Event) -> str:
        who = f"{event.person}: " if self._numbered else ""
        return f"{who}{event.label}  {event.confidence:.2f}"

    def _write_oldest(self) -> None:
        time, packed = self._waiting.popleft()
        picture = cv2.imdecode(packed, cv2.IMREAD_COLOR)
        assert picture is not None
        self._events = [event for event in self._events if time <= event.end + LINGER]
        begun = [event for event in self._events if event.start <= time]
        mark_captions(picture, list(map(self._caption, begun)))
        try:
            self._write(picture, time)
        except OutputError:
            self._waiting.clear()  # there is nowhere left to write them
            raise
