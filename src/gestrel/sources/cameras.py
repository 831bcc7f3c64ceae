"""Listing the cameras that are plugged in, and finding one by its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gestrel.core.errors import SourceError
from gestrel.core.extras import require


@dataclass(frozen=True, slots=True)
class Camera:
    """A device. `source` is what opens it, and `name` is what its maker calls it."""

    source: str
    name: str


def list_webcams() -> list[Camera]:
    """The webcams, numbered as OpenCV opens them. None is switched on."""
    from cv2_enumerate_cameras import enumerate_cameras

    # Each camera comes once for each driver, whose number is in the hundreds of the index.
    names: dict[int, str] = {}
    for found in enumerate_cameras():
        names.setdefault(found.index % 100, found.name)
    return [Camera(f"camera:{number}", name) for number, name in sorted(names.items())]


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
    if len(found) == 1:
        return found[0]
    choices = ", ".join(f"{camera.source} ({camera.name})" for camera in found or cameras)
    remedy = f"Choose from {choices}" if choices else "Plug one in, then run `gestrel cameras`"
    raise SourceError(source, "names several cameras" if found else "names no camera", remedy)
