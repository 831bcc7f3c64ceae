"""Listing the cameras that are plugged in, and finding one by its name."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gestrel.core.errors import SourceError
from gestrel.core.extras import require
from gestrel.sources.v4l2 import is_colourless

NO_COLOUR = " (no colour)"
"""Ends the name of an infrared or depth node, to tell it from the same camera's colour node."""


@dataclass(frozen=True, slots=True)
class Camera:
    """A device. `source` is what opens it, and `name` is what its maker calls it."""

    source: str
    name: str


def webcam_backend() -> int:
    """OpenCV's driver for listing and for opening, since each numbers the cameras its own way."""
    import cv2

    # On Windows, headless OpenCV has no Media Foundation.
    backends = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
    return backends.get(sys.platform, cv2.CAP_ANY)


def list_webcams() -> list[Camera]:
    """The webcams, numbered as OpenCV opens them. None is switched on."""
    from cv2_enumerate_cameras import enumerate_cameras

    cameras = []
    for found in sorted(enumerate_cameras(webcam_backend()), key=lambda found: found.index):
        colourless = sys.platform == "linux" and is_colourless(found.path or "")
        cameras.append(Camera(f"camera:{found.index}", found.name + NO_COLOUR * colourless))
    return cameras


def list_realsenses() -> list[Camera]:
    """The RealSense cameras, each under its serial number."""
    sdk = realsense_sdk("realsense")
    try:
        return [
            Camera(
                f"realsense:{device.get_info(sdk.camera_info.serial_number)}",
                device.get_info(sdk.camera_info.name),
            )
            for device in sdk.context().query_devices()
        ]
    except RuntimeError as error:
        remedy = "Plug the camera in again, and allow access to USB devices"
        raise SourceError("realsense", f"cannot be listed ({error})", remedy) from error


def realsense_sdk(subject: str) -> Any:
    return require("pyrealsense2", package="pyrealsense2", subject=subject)


def find_camera(source: str, cameras: Sequence[Camera]) -> Camera:
    """The one camera that `source` names, by all or part of its name and in any letter case."""
    wanted = source.partition(":")[2].casefold()
    exact = [c for c in cameras if c.source == source or c.name.casefold() == wanted]
    # A number is never part of a name: realsense:1 must not open a D415.
    found = exact or [c for c in cameras if wanted in c.name.casefold() and not wanted.isdigit()]
    found = [c for c in found if not c.name.endswith(NO_COLOUR)] or found
    if len(found) == 1:
        return found[0]
    choices = ", ".join(f"{camera.source} ({camera.name})" for camera in found or cameras)
    remedy = f"Choose from {choices}" if choices else "Plug one in, then run `gestrel cameras`"
    raise SourceError(source, "names several cameras" if found else "names no camera", remedy)
