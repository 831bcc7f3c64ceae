"""The one place where a raw array becomes a Frame."""

import math
from functools import lru_cache
from numbers import Real

import cv2
import numpy as np

from gestrel.core.errors import SettingError, SourceError
from gestrel.core.frame import Frame, Intrinsics
from gestrel.sources.settings import CameraSettings

MAX_SIDE = 8192
MAX_PIXELS = 8192 * 4320
"""The largest frame is 8K, either way up."""

MIN_SIDE = 8
"""Pixels. A thinner array is not a picture, but has its channels first."""

FIELD_OF_VIEW = math.radians(58.5)
"""Across the longer side, for want of intrinsics: a Kinect's, and close to most webcams'."""

MILLIMETRE = 0.001

SATURATED = 65535
"""Some cameras mark a missing reading with the largest 16-bit value instead of 0."""

BLACK = 12
"""8-bit depth up to this level is no reading, because lossy codecs do not keep black at 0."""

MAX_PLAUSIBLE_DEPTH = 100.0
"""Metres. Float depth that is mostly beyond this is in some smaller unit."""

MAX_TINT = 5
"""Levels by which a grey picture's channels may differ on average, after a lossy codec."""

SAMPLE_STEP = 8
"""Pixels between those that the checks of a whole picture look at."""

_TO_RGB = {
    ("bgr", 3): cv2.COLOR_BGR2RGB,
    ("bgr", 4): cv2.COLOR_BGRA2RGB,
    ("rgb", 4): cv2.COLOR_RGBA2RGB,
}


def make_frame(
    image: np.ndarray,
    time: float,
    settings: CameraSettings,
    *,
    channel_order: str | None = None,
) -> Frame:
    """Check and convert an upright picture. The frame shares no memory with `image`.

    Args:
        image: Colour as (height, width, 3 or 4) uint8. Depth as (height, width): wider integers
            (millimetres) or floats (metres), unless `settings.depth_scale` says otherwise; or
            uint8, grey or in equal channels, with `settings.depth_range`.
        time: Seconds.
        settings: All but `fps` apply.
        channel_order: "rgb" or "bgr". Required for colour, since a wrong guess fails silently.
    """
    if not (isinstance(time, Real) and math.isfinite(time)):
        raise SourceError("time", f"cannot be {time!r}", "Give the frame's time in seconds")
    image = _checked(image)
    if image.dtype != np.uint8:
        picture = _scaled_depth(image, settings.depth_scale)
    elif settings.depth_range is not None:
        picture = _ranged_depth(image, settings.depth_range)
    else:
        picture = _colour(image, channel_order)

    height, width = picture.shape[:2]
    fx, fy, cx, cy = settings.intrinsics or _usual_intrinsics(width, height)
    if settings.mirrored:
        in_place = None if picture is image else picture
        picture, cx = cv2.flip(picture, 1, in_place), width - 1 - cx
    elif picture is image:
        picture = picture.copy()
    return Frame(float(time), picture, Intrinsics(fx, fy, cx, cy), bool(settings.mirrored))


def check_size(subject: str, width: int, height: int) -> None:
    """Refuse frames past the size limit."""
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        cause = f"is {width}×{height} pixels, past the limit of 8K (8192×4320)"
        raise SourceError(subject, cause, "Scale it down; 640×480 is plenty")


def check_grey(subject: str, image: np.ndarray) -> None:
    """Refuse a colourful picture that `depth_range` says is depth."""
    sample = image[::SAMPLE_STEP, ::SAMPLE_STEP, :3]
    if np.ptp(sample, axis=2).mean() > MAX_TINT:
        cause = "is in colour, but a depth range marks it as grey 8-bit depth"
        raise SourceError(subject, cause, "Leave out --depth-range, or depth_range in camera.json")


def _checked(image: object) -> np.ndarray:
    """Return a picture as (height, width) numbers, or as (height, width, 3 or 4) uint8."""
    if not isinstance(image, np.ndarray):
        cause = "is None" if image is None else f"is a {type(image).__name__}"
        raise SourceError("image", cause, "Check that the camera gave a frame, as a NumPy array")
    if image.ndim == 3 and image.shape[2] == 1:
        image = image[:, :, 0]
    single = image.ndim == 2 and image.dtype.kind in "uif"
    colour = image.ndim == 3 and image.shape[2] in (3, 4) and image.dtype == np.uint8
    if not (single or colour) or min(image.shape[:2]) < MIN_SIDE:
        raise SourceError(
            "image",
            f"is {image.dtype} of shape {image.shape}",
            "Give colour as (height, width, 3) uint8, or depth as (height, width) uint16 or float",
        )
    check_size("image", image.shape[1], image.shape[0])
    return image


def _colour(image: np.ndarray, channel_order: str | None) -> np.ndarray:
    if image.ndim == 2:
        raise SourceError(
            "image",
            "has one 8-bit channel, so it could be depth or grey",
            "Give depth_range if it is depth; otherwise convert it to three channels",
        )
    if channel_order not in ("rgb", "bgr"):
        cause = f"cannot be {channel_order!r} for a colour image"
        raise SettingError("channel_order", cause, 'Give "bgr" for OpenCV\'s images, or "rgb"')
    conversion = _TO_RGB.get((channel_order, image.shape[2]))
    return image if conversion is None else cv2.cvtColor(image, conversion)


def _scaled_depth(image: np.ndarray, scale: float | None) -> np.ndarray:
    floating = image.dtype.kind == "f"
    unit = scale or (1.0 if floating else MILLIMETRE)
    with np.errstate(over="ignore"):
        metres = np.multiply(image, unit, dtype=np.float32, order="C")
    if image.dtype != np.uint16:
        metres[~((metres > 0) & (metres < np.inf)) | (image == np.float32(SATURATED))] = 0
    elif image.max() == SATURATED:
        metres[image == SATURATED] = 0
    if floating and scale is None:
        _check_metres(metres)
    return metres


def _check_metres(depth: np.ndarray) -> None:
    sample = depth[::SAMPLE_STEP, ::SAMPLE_STEP]
    # Nothing is nearer than 100 mm, while open sky can fill most of a simulator's picture.
    readings = sample[sample > 0]
    if readings.size and np.mean(readings > MAX_PLAUSIBLE_DEPTH) > 0.99:
        raise SourceError(
            "image",
            f"holds depths around {np.median(readings):.0f}, and float depth is taken as metres",
            "Give depth_scale=0.001 (--depth-scale 0.001) for millimetres",
        )


def _ranged_depth(image: np.ndarray, depth_range: tuple[float, float]) -> np.ndarray:
    levels = image
    if image.ndim == 3:
        check_grey("image", image)
        levels = cv2.extractChannel(image, 1)
    # A lossy codec smears black into the pixels around it, which would pass for something near.
    _, readings = cv2.threshold(levels, BLACK, 255, cv2.THRESH_BINARY)
    sound = cv2.erode(readings, np.ones((3, 3), np.uint8))
    return cv2.LUT(cv2.bitwise_and(levels, sound), _metres_by_level(*depth_range))


@lru_cache(maxsize=8)
def _metres_by_level(near: float, far: float) -> np.ndarray:
    metres = np.linspace(near * MILLIMETRE, far * MILLIMETRE, 256, dtype=np.float32)
    metres[0] = 0
    return metres


def _usual_intrinsics(width: int, height: int) -> tuple[float, float, float, float]:
    focal = max(width, height) / 2 / math.tan(FIELD_OF_VIEW / 2)
    return focal, focal, (width - 1) / 2, (height - 1) / 2
