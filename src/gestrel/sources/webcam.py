"""Reading a webcam through OpenCV."""

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import cv2
import numpy as np

from gestrel.core.errors import SourceError
from gestrel.sources.cameras import find_camera, list_webcams, webcam_backend
from gestrel.sources.frames import make_frame
from gestrel.sources.live import PATIENCE, USUAL_INTERVAL, Feed, LiveSource
from gestrel.sources.permission import ask_for_camera
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source

SIZE = (640, 480)
"""Asked of the camera. Every webcam offers it at full rate, and more pixels only cost time."""

COMMON_SIZES = (
    *((320, 240), (640, 360), SIZE, (800, 600), (848, 480), (960, 540), (1024, 768)),
    *((1280, 720), (1280, 960), (1600, 1200), (1920, 1080), (2560, 1440), (3840, 2160)),
)

MAX_DECENTRING = 0.08
"""Of a picture's side. A lens's centre is nearer the middle; the next size's centre is not."""

PI_MODULE_NAMES = ("unicam", "rp1-cfe", "bcm2835-isp", "pispbe")
"""How the nodes of a Raspberry Pi's camera module begin. Only libcamera gets pictures from them."""


def open_webcam(name: str, settings: CameraSettings) -> Source:
    """Open `camera:N` or `camera:NAME`."""
    ask_for_camera(name)
    try:
        return LiveSource(
            name,
            lambda: _pictures(name, settings),
            lambda image, time: make_frame(image, time, settings, channel_order="bgr"),
        )
    except SourceError:
        _check_not_pi_module(name)
        raise


def _pictures(name: str, settings: CameraSettings) -> Feed[np.ndarray]:
    capture = _open_device(name, settings)
    try:
        with suppress(cv2.error):  # some drivers raise where others return False
            while (image := _next_picture(capture)) is not None:
                _check_size(name, image, settings)
                yield cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image, None
    finally:
        capture.release()


def _next_picture(capture: cv2.VideoCapture) -> np.ndarray | None:
    """Not `read`, which passes off the blank that a stalled DirectShow camera leaves."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline and capture.grab():
        retrieved, image = capture.retrieve()
        if retrieved:
            return image
        time.sleep(USUAL_INTERVAL)
    return None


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
    with _opencv_silenced():
        capture = cv2.VideoCapture(number, webcam_backend())
        if not capture.isOpened():
            raise SourceError(
                name,
                "is absent, busy or not allowed",
                "Plug it in, close any other program that uses it, or see `gestrel cameras`",
            )
        width, height = _size_for(*settings.intrinsics[2:]) if settings.intrinsics else SIZE
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        if settings.fps is not None:
            capture.set(cv2.CAP_PROP_FPS, settings.fps)
    return capture


def _size_for(cx: float, cy: float) -> tuple[int, int]:
    """The size of picture that intrinsics with this centre were measured at."""
    nearest = min(COMMON_SIZES, key=lambda size: math.dist(size, (2 * cx, 2 * cy)))
    return nearest if _is_central(cx, cy, *nearest) else (round(2 * cx), round(2 * cy))


def _is_central(cx: float, cy: float, width: int, height: int) -> bool:
    return max(abs(cx / width - 0.5), abs(cy / height - 0.5)) <= MAX_DECENTRING


def _check_size(name: str, image: np.ndarray, settings: CameraSettings) -> None:
    """A camera that lacks the size asked for gives another without a word."""
    height, width = image.shape[:2]
    if settings.intrinsics and not _is_central(*settings.intrinsics[2:], width, height):
        wanted = "{}×{}".format(*_size_for(*settings.intrinsics[2:]))
        cause = f"gives {width}×{height} pixels, but the intrinsics are for {wanted}"
        raise SourceError(name, cause, f"Give --intrinsics for {width}×{height}, or none")


def _check_not_pi_module(name: str) -> None:
    source = f"camera:{_number(name)}"
    if any(c.source == source and c.name.startswith(PI_MODULE_NAMES) for c in list_webcams()):
        cause = "is a Raspberry Pi camera module, which gives pictures only through libcamera"
        remedy = "Serve it over RTSP, as MediaMTX does, and give that address; or use a USB webcam"
        raise SourceError(name, cause, remedy)


@contextmanager
def _opencv_silenced() -> Iterator[None]:
    """Hide a driver's complaints, for which we have a message of our own."""
    log = cv2.utils.logging
    level = log.getLogLevel()
    log.setLogLevel(log.LOG_LEVEL_SILENT)
    try:
        yield
    finally:
        log.setLogLevel(level)
