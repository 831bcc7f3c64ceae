"""Reading a webcam through OpenCV."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import cv2
import numpy as np

from gestrel.core.errors import SourceError
from gestrel.sources.cameras import find_camera, list_webcams
from gestrel.sources.frames import make_frame
from gestrel.sources.live import Feed, LiveSource
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source

SIZE = (640, 480)
"""Asked of the camera. Every webcam offers it at full rate, and more pixels only cost time."""


def open_webcam(name: str, settings: CameraSettings) -> Source:
    """Open `camera:N` or `camera:NAME`."""
    return LiveSource(
        name,
        lambda: _pictures(name, settings),
        lambda image, time: make_frame(image, time, settings, channel_order="bgr"),
    )


def _pictures(name: str, settings: CameraSettings) -> Feed[np.ndarray]:
    capture = _open_device(name, settings)
    try:
        with suppress(cv2.error):  # some drivers raise where others return False
            while (taken := capture.read())[0]:
                yield taken[1], None
    finally:
        capture.release()


def _number(name: str) -> int:
    """A name is looked up at each connection, since a camera may return under another number."""
    wanted = name.removeprefix("camera:")
    # OpenCV reads the hundreds of an index as the number of a driver.
    if re.fullmatch(r"[0-9]{1,2}", wanted):
        return int(wanted)
    if not wanted.strip("-0123456789 "):
        remedy = "Give its name, or its number from 0 to 99; the first is camera:0"
        raise SourceError(name, "does not name a camera", remedy)
    return _number(find_camera(name, list_webcams()).source)


def _open_device(name: str, settings: CameraSettings) -> cv2.VideoCapture:
    number = _number(name)
    with _stderr_silenced():
        capture = cv2.VideoCapture(number)
        if not capture.isOpened():
            raise SourceError(
                name,
                "is absent, busy or not allowed",
                "Plug it in, close any other program that uses it, or see `gestrel cameras`",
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
