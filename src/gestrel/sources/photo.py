"""Reading one photo as a source of one frame."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gestrel.core.errors import SourceError
from gestrel.sources.files import check_file
from gestrel.sources.formats import UNREADABLE_PHOTO, UNREADABLE_PHOTO_SUFFIXES
from gestrel.sources.images import decode_image
from gestrel.sources.sequence import Picture, PictureSequence
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source

LONGEST_SIDE = 1920
"""Pixels. A larger photo is reduced to this, which still leaves a hand more than a network sees."""


def open_photo(name: str, path: Path, settings: CameraSettings) -> Source:
    """The photo, turned upright as its EXIF says."""
    check_file(name, path)
    if path.suffix.lower() in UNREADABLE_PHOTO_SUFFIXES:
        raise SourceError(name, *UNREADABLE_PHOTO)
    image = decode_image(path.read_bytes())
    if image is None:
        raise SourceError(name, "is damaged or not an image", "Copy it again, or save it as JPEG")
    if image.dtype == np.uint8 and (scale := LONGEST_SIDE / max(image.shape)) < 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        settings = replace(settings, intrinsics=None)
    return PictureSequence(name, (p for p in [Picture(image, "it")]), settings, count=1)
