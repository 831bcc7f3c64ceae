"""What a file cannot say about the camera that made it, from options and `camera.json`."""

import json
import math
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from numbers import Real
from pathlib import Path
from typing import Any

from gestrel.core.errors import SettingError, SourceError
from gestrel.sources.skeletons import skeleton_name

SETTINGS_FILE = "camera.json"

MAX_BYTES = 100_000
"""A real file has about a hundred."""

FPS_LIMITS = (0.1, 1000.0)
"""From a time-lapse to a high-speed camera."""

DEPTH_SCALE_LIMITS = (1e-6, 1.0)
"""Metres per unit. More than 1 is units per metre, the other common convention."""

MIN_FAR = 100.0
"""Millimetres. A depth range that ends nearer than this was given in metres."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CameraSettings:
    """How to read a source's pictures. None means unset.

    Attributes:
        mirrored: The source is a mirror image, to be flipped back.
        fps: Frames a second, in place of a file's own timestamps. A camera is asked for it.
        depth_scale: Metres per unit of depth. Unset, integers are millimetres and floats metres.
        depth_range: Millimetres at black and at white. Marks 8-bit pictures as depth.
        intrinsics: fx, fy, cx and cy in pixels, of the upright picture before any flip.
        skeleton: The layout of landmarks, where their number does not settle it.
    """

    mirrored: bool | None = None
    fps: float | None = None
    depth_scale: float | None = None
    depth_range: tuple[float, float] | None = None
    intrinsics: tuple[float, float, float, float] | None = None
    skeleton: str | None = None

    def __post_init__(self) -> None:
        for name, check in _CHECKS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, check(value))

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "CameraSettings":
        """From keywords, which may be misspelt."""
        for name in given.keys() - _CHECKS.keys():
            raise SettingError(name, "is not a camera setting", f"Choose from {', '.join(_CHECKS)}")
        return cls(**given)

    def over(self, other: "CameraSettings") -> "CameraSettings":
        """Return these settings, with `other` filling in what they leave unset."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return replace(other, **given)


def settings_for(path: str | os.PathLike[str], explicit: CameraSettings) -> CameraSettings:
    """Fill in `explicit` from each `camera.json` above `path`, the nearest first."""
    settings = explicit
    # Links are not followed: a folder of links to clips has settings of its own.
    for folder in Path(os.path.abspath(path)).parents:  # noqa: PTH100
        if os.path.isfile(folder / SETTINGS_FILE):  # noqa: PTH113 (False if unsearchable)
            settings = settings.over(_read_settings(folder / SETTINGS_FILE))
    return settings


def _read_settings(path: Path) -> CameraSettings:
    example = 'Write it like {"mirrored": true, "depth_range": [800, 2000]}'
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SourceError(path, f"is past the limit of {MAX_BYTES // 1000} KB", example)
        written = json.loads(path.read_bytes())
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise SourceError(path, cause, "Check its permissions") from error
    except (ValueError, RecursionError) as error:
        raise SourceError(path, f"is not valid JSON ({error})", example) from error
    if not isinstance(written, dict):
        raise SourceError(path, "is not a JSON object", example)

    valid = [field.name for field in fields(CameraSettings)]
    # The options spell the same names with hyphens.
    given = {key.replace("-", "_"): value for key, value in written.items()}
    if unknown := [repr(key) for key in given if key not in valid]:
        cause = f"has no setting called {' or '.join(unknown)}"
        raise SourceError(path, cause, f"Use {', '.join(valid)}")
    try:
        return CameraSettings(**given)
    except SettingError as error:
        raise SourceError(path, f"{error.subject} {error.cause}", error.remedy) from error


def _mirrored(value: Any) -> bool:
    if not isinstance(value, bool):
        raise SettingError("mirrored", f"cannot be {value!r}", "Give true or false")
    return value


def _fps(value: Any) -> float:
    low, high = FPS_LIMITS
    if not (_is_number(value) and low <= value <= high):
        remedy = f"Give frames a second as a number from {low:g} to {high:g}"
        raise SettingError("fps", f"cannot be {value!r}", remedy)
    return float(value)


def _depth_scale(value: Any) -> float:
    low, high = DEPTH_SCALE_LIMITS
    if not (_is_number(value) and low <= value <= high):
        remedy = "Give metres per unit as a number, such as 0.001 for millimetres"
        raise SettingError("depth_scale", f"cannot be {value!r}", remedy)
    return float(value)


def _depth_range(value: Any) -> tuple[float, ...]:
    match _numbers(value):
        case (near, far) if 0 <= near < far and far >= MIN_FAR:
            return near, far
    remedy = "Give two numbers, near then far, in millimetres, such as 800 and 2000"
    raise SettingError("depth_range", f"cannot be {value!r}", remedy)


def _intrinsics(value: Any) -> tuple[float, ...]:
    match _numbers(value):
        case (fx, fy, cx, cy) if fx > 0 and fy > 0:
            return fx, fy, cx, cy
    remedy = "Give four numbers in pixels: the focal lengths fx and fy, then the centre cx and cy"
    raise SettingError("intrinsics", f"cannot be {value!r}", remedy)


def _numbers(value: Any) -> tuple[float, ...]:
    """Return a sequence of finite numbers as floats, and anything else as nothing."""
    items = tuple(value) if isinstance(value, Iterable) else ()
    return tuple(map(float, items)) if all(map(_is_number, items)) else ()


def _is_number(value: Any) -> bool:
    if isinstance(value, int):
        return not isinstance(value, bool) and abs(value) <= sys.maxsize
    return isinstance(value, Real) and math.isfinite(value)


_CHECKS = {
    "mirrored": _mirrored,
    "fps": _fps,
    "depth_scale": _depth_scale,
    "depth_range": _depth_range,
    "intrinsics": _intrinsics,
    "skeleton": skeleton_name,
}
