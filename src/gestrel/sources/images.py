"""Reading a folder of images as a recording."""

import struct
from pathlib import Path

import cv2
import numpy as np

from gestrel.core.errors import SettingError, SourceError
from gestrel.core.frame import Kind
from gestrel.sources.formats import IMAGE_SUFFIXES
from gestrel.sources.frames import check_size
from gestrel.sources.names import visible_entries
from gestrel.sources.sequence import Picture, PictureSequence
from gestrel.sources.settings import CameraSettings, settings_for
from gestrel.sources.source import Source

INTRINSICS_FILE = "camera-intrinsics.txt"
"""A 3×3 camera matrix, as RGB-D data sets ship it."""

_PNG_HEADER = struct.Struct(">8s8xIIBB")
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def open_images(name: str, settings: CameraSettings, prefer: Kind | None) -> Source:
    """Open the images in a folder, in natural order. Of depth and colour, take only one."""
    folder = Path(name)
    try:
        paths = [p for p in visible_entries(folder) if p.suffix.lower() in IMAGE_SUFFIXES]
        depth = set(filter(_is_depth_png, paths))
    except OSError as error:
        raise _unreadable(error.filename or name, error) from error
    if not paths:
        remedy = "Give a folder of PNG or JPEG frames, or name the videos in it"
        raise SourceError(name, "is a folder without images", remedy)
    if 0 < len(depth) < len(paths):
        paths = [path for path in paths if (path in depth) != (prefer is Kind.COLOUR)]
    settings = settings_for(paths[0], settings)
    if settings.intrinsics is None and (folder / INTRINSICS_FILE).is_file():
        settings = settings.over(_read_intrinsics(folder / INTRINSICS_FILE))
    return PictureSequence(name, (_read(path) for path in paths), settings, count=len(paths))


def decode_image(encoded: bytes) -> np.ndarray | None:
    """Turn an image file's bytes into upright RGB, grey or depth. None if they are no image."""
    if encoded.startswith(_PNG_SIGNATURE) and encoded.rfind(b"IEND") < 0:
        return None  # cut off, which libpng would also complain of on stderr
    try:
        image = cv2.imdecode(
            np.frombuffer(encoded, np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR
        )
    except cv2.error:
        return None
    if image is None or image.ndim == 2:
        return image
    if image.dtype == np.uint16:
        image = (image // 256).astype(np.uint8)
    return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)


def _read(path: Path) -> Picture:
    try:
        image = decode_image(path.read_bytes())
    except OSError as error:
        raise _unreadable(path, error) from error
    if image is None:
        raise SourceError(path, "is damaged or not an image", "Copy it again, or remove it")
    return Picture(image, path.name)


def _is_depth_png(path: Path) -> bool:
    """Whether the header says 16-bit grey. Decoding a whole folder to sort it would take long."""
    with path.open("rb") as file:
        header = file.read(_PNG_HEADER.size).ljust(_PNG_HEADER.size)
    signature, width, height, bits, colours = _PNG_HEADER.unpack(header)
    if signature != _PNG_SIGNATURE:
        return False
    check_size(str(path), width, height)
    return (bits, colours) == (16, 0)


def _read_intrinsics(path: Path) -> CameraSettings:
    try:
        fx, _, cx, _, fy, cy, _, _, _ = map(float, path.read_text("utf-8-sig").split())
        return CameraSettings(intrinsics=(fx, fy, cx, cy))
    except (OSError, ValueError, SettingError) as error:
        remedy = "Write the rows fx 0 cx, 0 fy cy and 0 0 1, or give --intrinsics"
        raise SourceError(path, "is not a 3×3 camera matrix", remedy) from error


def _unreadable(path: object, error: OSError) -> SourceError:
    return SourceError(path, f"cannot be read ({error.strerror})", "Check its permissions")
