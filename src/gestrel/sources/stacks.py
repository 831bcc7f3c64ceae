"""Reading a stack of depth pictures from NumPy's `.npy` or MATLAB's `.mat`, or of landmarks."""

import math
from pathlib import Path

import numpy as np

from gestrel.core.errors import SourceError
from gestrel.sources.files import check_file
from gestrel.sources.frames import MIN_SIDE
from gestrel.sources.landmarks import LandmarkSequence, is_landmarks
from gestrel.sources.sequence import Picture, PictureSequence
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source

SENSOR_SIZES = (
    {120, 160}, {240, 320}, {288, 320}, {424, 512}, {480, 640}, {576, 640}, {480, 848}, {720, 1280},
)  # fmt: skip
"""Sides of depth cameras' pictures. They tell which axis is time when a stack breaks its custom."""

MAX_MATLAB_VALUES = 2**30
"""A `.mat` is loaded whole. This is two minutes of 640×480, and all that MATLAB would save."""


def open_stack(name: str, path: Path, variable: str | None, settings: CameraSettings) -> Source:
    """Open (frames, height, width) from NumPy, or (height, width, frames) from MATLAB."""
    check_file(name, path)
    matlab = path.suffix.lower() == ".mat"
    stack = _load_matlab(name, path, variable) if matlab else _load_numpy(name, path)
    is_depth = matlab or stack.ndim < 3 or set(stack.shape[:2]) in SENSOR_SIZES
    if not is_depth and len(stack) and is_landmarks(stack[0], settings):
        return LandmarkSequence(name, stack, settings)
    if stack.ndim == 4 and 1 in stack.shape[1:]:
        stack = stack.squeeze(stack.shape.index(1, 1))
    if stack.ndim != 3 or stack.size == 0 or stack.dtype.kind not in "uif":
        cause = f"holds {stack.dtype} of shape {stack.shape}, not a depth stack"
        remedy = "Save depth as (frames, height, width), or landmarks as (frames, joints, 2 or 3)"
        raise SourceError(name, cause, remedy)
    if stack.dtype == np.uint8 and not settings.depth_range:
        remedy = "Give --depth-range NEAR FAR, the millimetres at 0 and at 255"
        raise SourceError(name, "holds 8-bit depth", remedy)
    if _time_is_last(stack.shape, by_custom=matlab):
        stack = np.moveaxis(stack, 2, 0)
    native = stack.dtype.newbyteorder("=")
    pictures = (
        Picture(np.array(image, native, order="C"), f"frame {number}")
        for number, image in enumerate(stack, 1)
    )
    return PictureSequence(name, pictures, settings, count=len(stack))


def _time_is_last(shape: tuple[int, ...], *, by_custom: bool) -> bool:
    last, first = set(shape[:2]) in SENSOR_SIZES, set(shape[1:]) in SENSOR_SIZES
    return by_custom if last == first else last


def _load_numpy(name: str, path: Path) -> np.ndarray:
    try:
        return np.lib.format.open_memmap(path, mode="r")
    except Exception as error:  # a damaged header fails in many ways
        cause = "is cut off, damaged or not an array of numbers"
        raise SourceError(name, cause, "Save it again with numpy.save") from error


def _load_matlab(name: str, path: Path, variable: str | None) -> np.ndarray:
    from scipy.io import loadmat, whosmat

    try:
        chosen = _choose(name, path, {key: shape for key, shape, _ in whosmat(path)}, variable)
        return np.asarray(loadmat(path, variable_names=[chosen])[chosen])
    except SourceError:
        raise
    except Exception as error:  # SciPy has no one error for a damaged file
        newer = isinstance(error, NotImplementedError)
        cause = "is a version 7.3 file" if newer else "is cut off, damaged or not a MATLAB file"
        raise SourceError(name, cause, "Save it again with save(…, '-v7')") from error


def _choose(name: str, path: Path, shapes: dict[str, tuple[int, ...]], variable: str | None) -> str:
    """Name the variable to read: the one asked for, or the only stack."""
    stacks = [key for key, shape in shapes.items() if _could_be_pictures(shape)]
    found = [key for key in stacks if variable in (None, key)]
    if len(found) == 1:
        if math.prod(shapes[found[0]]) > MAX_MATLAB_VALUES:
            cause = f"is past the limit of {MAX_MATLAB_VALUES:,} values for a .mat"
            raise SourceError(name, cause, "Save it as .npy, which may be of any length")
        return found[0]
    listed = [f"{key} ({'×'.join(map(str, shapes[key]))})" for key in stacks or shapes]
    if not stacks:
        cause = f"has no depth stack, only {', '.join(listed)}" if listed else "has no variables"
        raise SourceError(name, cause, "Save depth as one height×width×frames array")
    cause = "has several depth stacks" if found else f"has no depth stack called {variable!r}"
    raise SourceError(name, cause, f"Choose from {', '.join(listed)}, as in {path}#{stacks[0]}")


def _could_be_pictures(shape: tuple[int, ...]) -> bool:
    """Joints over time and a colour picture have three axes too, but one of them is 3."""
    sides = [side for side in shape if side != 1]
    if len(sides) != 3 or sides[2] == 3:
        return False
    return min(sides[:2]) >= MIN_SIDE or set(sides[1:]) in SENSOR_SIZES
