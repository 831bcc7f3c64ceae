"""Asking macOS for the camera. OpenCV asks too, but fails without waiting for the answer."""

import logging
import sys
import threading
from importlib import import_module

from gestrel.core.errors import SourceError
from gestrel.sources.live import POLL

NOT_DETERMINED, AUTHORIZED = 0, 3
"""Values of AVAuthorizationStatus."""

ANSWER_WAIT = 120.0
"""Seconds. With nobody at the screen, the question is never answered."""

_log = logging.getLogger(__name__)


def ask_for_camera(name: str) -> None:
    """Return once this program may use cameras. Call it on the main thread."""
    if sys.platform == "darwin" and not _is_granted(name):
        remedy = "Allow your terminal in System Settings > Privacy & Security > Camera"
        raise SourceError(name, "is not allowed by macOS", remedy)


def _is_granted(name: str) -> bool:
    system = import_module("AVFoundation")  # comes with cv2-enumerate-cameras
    device, video = system.AVCaptureDevice, system.AVMediaTypeVideo
    if device.authorizationStatusForMediaType_(video) == NOT_DETERMINED:
        _log.warning("%s: waiting for you to allow the camera.", name)
        answered = threading.Event()
        device.requestAccessForMediaType_completionHandler_(video, lambda _: answered.set())
        for _ in range(round(ANSWER_WAIT / POLL)):
            system.NSRunLoop.currentRunLoop().runUntilDate_(system.NSDate.date())
            if answered.wait(POLL):
                break
    return bool(device.authorizationStatusForMediaType_(video) == AUTHORIZED)
