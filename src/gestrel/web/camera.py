"""Reading a camera, or a file that stands in for one, in a thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Self

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame
from gestrel.parallel.one_core import one_core
from gestrel.sources import Source

GAP = 1.0
"""Seconds of the frames' time between two readings of a source. It must break a track."""
LOST_AFTER = 2.0
"""Seconds without a picture. A slow camera in the dark still gives several a second."""
POLL = 0.25
"""Seconds. On Windows, Ctrl+C cannot interrupt a wait that has no end."""


class Camera:
    """Passes a source's frames to `on_frame`, from a thread of its own, inside a `with` block.

    A file plays at its own speed, skips no frame, and starts again at its end. A source that
    breaks is opened again until it works. Frames' times always increase.

    Args:
        connect: Opens the source. It is first called here, so that a wrong name is an error.
        on_trouble: Gets a sentence when the pictures stop, and None when they are back.
        speed: How many times faster than life a file plays.

    Attributes:
        source: The one that is open, for its `name`, `kind` and `depth_unit`.
    """

    def __init__(
        self,
        connect: Callable[[], Source],
        *,
        on_frame: Callable[[Frame], None],
        on_trouble: Callable[[str | None], None],
        speed: float = 1.0,
    ) -> None:
        self._connect, self._on_frame, self._on_trouble = connect, on_frame, on_trouble
        self._speed = speed
        self.source = connect()
        self._stopped = threading.Event()
        self._failure: Exception | None = None
        self._trouble: str | None = None
        self._time = -GAP
        self._waiting_since: float | None = None
        self._threads = [threading.Thread(target=f, daemon=True) for f in (self._run, self._watch)]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped.set()
        if self.source.live:  # it may be waiting for a picture
            self.source.close()
        for thread in self._threads:
            thread.join(LOST_AFTER)

    def wait(self) -> None:
        """Block until Ctrl-C, or raise what `on_frame` raised."""
        while not self._stopped.wait(POLL):
            pass
        if self._failure:
            raise self._failure

    def _run(self) -> None:
        try:
            with one_core():
                while not self._stopped.is_set():
                    self._play()
                    self._reconnect()
        except Exception as error:  # raised again by `wait`
            self._failure = error
        finally:
            self._stopped.set()
            self.source.close()

    def _play(self) -> None:
        offset, origin = self._time + GAP, time.monotonic()
        try:
            with self.source:
                for frame in self.source:
                    early = origin + frame.time / self._speed - time.monotonic()
                    origin -= min(early + POLL, 0)  # after a stall, do not rush to catch up
                    if self._stopped.wait(0 if self.source.live else max(early, 0)):
                        return
                    self._waiting_since, self._time = None, offset + frame.time
                    self._report(None)
                    self._on_frame(replace(frame, time=self._time))
                    self._waiting_since = time.monotonic()
        except SourceError as error:
            self._report(str(error))
            self._stopped.wait(GAP)

    def _reconnect(self) -> None:
        while not self._stopped.is_set():
            try:
                self.source = self._connect()
                return
            except SourceError as error:
                self._report(str(error))
                self._stopped.wait(GAP)

    def _watch(self) -> None:
        """A live source keeps silent while it reconnects, so its silence is timed."""
        while not self._stopped.wait(POLL):
            since = self._waiting_since
            if since and time.monotonic() - since > LOST_AFTER and self._trouble is None:
                remedy = "Check its cable, and close any other program that uses it"
                self._report(f"{self.source.name} has stopped giving pictures. {remedy}.")

    def _report(self, trouble: str | None) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._on_trouble(trouble)
