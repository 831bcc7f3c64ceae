"""Reading a webcam without falling behind it."""

import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.frames import make_frame
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source

PATIENCE = 10.0
"""Seconds to wait for a frame. Some cameras take several to wake."""

RELEASE_WAIT = 1.0
"""Seconds that closing waits for the device, so that a hung driver cannot hang the program."""

MIN_INTERVAL = 1e-4
"""Seconds. Keeps times increasing when a driver hands over buffered frames in a burst."""

SIZE = (640, 480)
"""Asked of the camera. Every webcam offers it at full rate, and more pixels only cost time."""


class Webcam(Source):
    """`camera:N`. A thread reads the device and keeps only the newest picture."""

    live = True

    def __init__(self, name: str, settings: CameraSettings) -> None:
        self.name, self._settings = name, settings
        self.kind = Kind.DEPTH if settings.depth_range else Kind.COLOUR
        self._changed = threading.Condition()
        self._newest: tuple[np.ndarray, float] | None = None
        self._closed = self._ended = False
        self._start: float | None = None
        capture = _open_device(name, settings)
        self._reader = threading.Thread(target=self._read, args=[capture], name=name, daemon=True)
        self._reader.start()
        if self._take() is None:
            self.close()
            remedy = "Close any other program that uses it, and allow access to the camera"
            raise SourceError(name, "gives no picture", remedy)

    def __iter__(self) -> Iterator[Frame]:
        elapsed = 0.0
        while (taken := self._take()) is not None:
            image, moment = taken
            self._start = moment if self._start is None else self._start
            elapsed = moment - self._start
            yield make_frame(image, elapsed, self._settings, channel_order="bgr")
        if not self._closed:
            cause = f"stopped giving pictures at {elapsed:.2f} s"
            raise SourceError(self.name, cause, "Check its cable, then start again")

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._reader.join(RELEASE_WAIT)

    def _take(self) -> tuple[np.ndarray, float] | None:
        """Wait for a picture that has not been taken yet. None means that there will be no more."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._ended or self._closed, PATIENCE)
            taken, self._newest = self._newest, None
            return None if self._closed else taken

    def _read(self, capture: cv2.VideoCapture) -> None:
        moment = 0.0
        try:
            while not self._closed:
                success, image = capture.read()
                if not success:
                    break
                moment = max(time.perf_counter(), moment + MIN_INTERVAL)
                with self._changed:
                    self._newest = image, moment
                    self._changed.notify_all()
        except cv2.error:
            pass  # some drivers raise where others return False; iteration reports either
        finally:
            capture.release()
            with self._changed:
                self._ended = True
                self._changed.notify_all()


def _open_device(name: str, settings: CameraSettings) -> cv2.VideoCapture:
    # OpenCV reads the hundreds of an index as the number of a driver.
    number = re.fullmatch(r"camera:([0-9]{1,2})", name)
    if number is None:
        remedy = "Give its number, from 0 to 99; the first is camera:0"
        raise SourceError(name, "does not name a camera", remedy)
    with _stderr_silenced():
        capture = cv2.VideoCapture(int(number[1]))
        if not capture.isOpened():
            raise SourceError(
                name,
                "is absent, busy or not allowed",
                "Plug it in, close any other program that uses it, or try another number",
            )
        if settings.intrinsics is None:  # given ones describe the camera's own size
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        if settings.fps is not None:
            capture.set(cv2.CAP_PROP_FPS, settings.fps)
    return capture


@contextmanager
def _stderr_silenced() -> Iterator[None]:
    """Hide the complaints of each driver that OpenCV tries. Some ignore its log level."""
    sys.stderr.flush()
    stderr, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
        os.close(nowhere)
