"""Reading a camera without falling behind it, and getting it back when it is lost."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Generic, TypeVar

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame
from gestrel.sources.clock import Clock
from gestrel.sources.source import Source

PATIENCE = 10.0
"""Seconds to wait for a picture. Some cameras take several to wake."""

RETRY_WAIT = 1.0
"""Seconds between attempts to reconnect, and so the least gap in time. It must break a track."""

RELEASE_WAIT = 1.0
"""Seconds that closing waits for the device, so that a hung driver cannot hang the program."""

POLL = 0.25
"""Seconds. On Windows, Ctrl+C cannot interrupt a wait that has no end."""

MIN_INTERVAL = 1e-4
"""Seconds. Keeps times increasing when a driver hands over buffered frames in a burst."""

USUAL_INTERVAL = 1 / 30
"""Seconds between pictures whose timestamps are of no use."""

Raw = TypeVar("Raw")
Feed = Generator[tuple[Raw, float | None], None, None]
"""One connection's pictures, each with the camera's timestamp if it has one."""

_log = logging.getLogger(__name__)


class LiveSource(Source, Generic[Raw]):
    """A thread reads the camera and keeps only its newest picture.

    Args:
        name: Without any password.
        connect: Opens the camera. Its feed ends, or raises SourceError, when the camera is lost.
        convert: Makes a frame of a picture and its time. Dropped pictures are spared this cost.
    """

    live = True

    def __init__(
        self, name: str, connect: Callable[[], Feed[Raw]], convert: Callable[[Raw, float], Frame]
    ) -> None:
        self.name, self._connect, self._convert = name, connect, convert
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._newest: tuple[Raw, float] | None = None
        self._failure: Exception | None = None
        self._start: float | None = None
        self._moment: float | None = None
        self._last_arrival = 0.0
        self._reader = threading.Thread(target=self._read, name=name, daemon=True)
        self._reader.start()
        try:
            first = self._take(patience=2 * PATIENCE)
            if first is None:
                raise self._no_picture()
            self.kind = convert(first[0], 0.0).kind
        except BaseException:
            self.close()
            raise

    def __iter__(self) -> Iterator[Frame]:
        while not self._closed.is_set():
            if taken := self._take(patience=POLL):
                picture, moment = taken
                self._start = moment if self._start is None else self._start
                yield self._convert(picture, moment - self._start)

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
        self._reader.join(RELEASE_WAIT)

    def _take(self, *, patience: float) -> tuple[Raw, float] | None:
        """Wait for a picture that has not been taken yet."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._newest or self._failure or self._closed.is_set(), patience
            )
            taken, self._newest = self._newest, None
        if self._failure:
            raise self._failure
        return None if self._closed.is_set() else taken

    def _read(self) -> None:
        try:
            if not self._relay():
                raise self._no_picture()
            while not self._closed.is_set():
                _log.warning("%s: stopped giving pictures. Reconnecting.", self.name)
                while not self._closed.wait(RETRY_WAIT) and not self._relay():
                    pass
        except Exception as error:  # raised again in the thread that iterates
            with self._changed:
                self._failure = error
                self._changed.notify_all()

    def _relay(self) -> bool:
        """Pass on the pictures of one connection, and return whether there were any."""
        clock, origin, arrived = Clock(USUAL_INTERVAL), None, 0.0
        try:
            with closing(self._connect()) as feed:
                for picture, stamp in feed:
                    now = time.perf_counter()
                    if origin is None:
                        origin = 0.0 if self._moment is None else self._resume(now)
                        arrived = now
                    elapsed = now - arrived if stamp is None else clock.tick(stamp)
                    self._offer(picture, origin + elapsed, now)
                    if self._closed.is_set():
                        break
        except SourceError:
            if self._moment is None:  # a camera that never worked is a mistake, not an outage
                raise
        return origin is not None

    def _resume(self, now: float) -> float:
        assert self._moment is not None
        _log.warning("%s: reconnected.", self.name)
        return self._moment + max(now - self._last_arrival, RETRY_WAIT)

    def _offer(self, picture: Raw, moment: float, now: float) -> None:
        self._moment = max(moment, (self._moment or 0.0) + MIN_INTERVAL)
        self._last_arrival = now
        with self._changed:
            self._newest = picture, self._moment
            self._changed.notify_all()

    def _no_picture(self) -> SourceError:
        remedy = "Close any other program that uses it, and allow access to the camera"
        return SourceError(self.name, "gives no picture", remedy)
