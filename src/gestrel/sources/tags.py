"""Camera settings that a video file states itself: an Azure Kinect's, or a recorded take's."""

import json
from dataclasses import asdict

import av
from av.container import InputContainer
from av.stream import AttachmentStream

from gestrel.core.errors import SettingError, SourceError
from gestrel.sources.settings import CameraSettings

TAKE_TAG = "GESTREL_CAMERA"

KINECT_DEPTH_WINDOWS = {(640, 576): (1024, 192, 180), (320, 288): (512, 96, 90)}
"""For each narrow mode's size: the side of the whole sensor, and the left and top that it drops."""


def take_tags(settings: CameraSettings) -> dict[str, str]:
    return {TAKE_TAG: json.dumps(asdict(settings))}


def take_settings(name: str, container: InputContainer) -> CameraSettings | None:
    """The settings that a take was recorded with. None for any other video."""
    if TAKE_TAG not in container.metadata:
        return None
    try:
        return CameraSettings(**json.loads(container.metadata[TAKE_TAG]))
    except (ValueError, TypeError, SettingError) as error:
        raise SourceError(name, f"has a damaged {TAKE_TAG} tag", "Record it again") from error


def kinect_settings(name: str, container: InputContainer, track: av.VideoStream) -> CameraSettings:
    """The intrinsics of an Azure Kinect's track. Nothing, for any other video."""
    attached = [s for s in container.streams if isinstance(s, AttachmentStream)]
    calibrations = [s for s in attached if "K4A_CALIBRATION_FILE" in s.metadata]
    if not calibrations:
        return CameraSettings()
    stored = track.codec_context
    size = stored.width, stored.height
    if "K4A_COLOR_MODE" in track.metadata:
        purpose, width, height = "PhotoVideo", stored.width, stored.width * 3 // 4
        left, top = 0, (height - stored.height) // 2
    else:
        side, left, top = KINECT_DEPTH_WINDOWS.get(size, (stored.width, 0, 0))
        purpose, width, height = "Depth", side, side
    try:
        calibration = json.loads(calibrations[0].data.rstrip(b"\0"))["CalibrationInformation"]
        (camera,) = [c for c in calibration["Cameras"] if c["Purpose"].endswith(purpose)]
        # In fractions of the whole sensor, measured from the corner of its first pixel.
        cx, cy, fx, fy, *_ = camera["Intrinsics"]["ModelParameters"]
        centre = cx * width - left - 0.5, cy * height - top - 0.5
        return CameraSettings(intrinsics=(fx * width, fy * height, *centre))
    except (ValueError, LookupError, TypeError, SettingError) as error:
        raise SourceError(name, "has a damaged calibration", "Give --intrinsics") from error
