"""Telling the frames of a clip from photos of a pose, where a folder of pictures may be either."""

import re
from collections.abc import Sequence
from pathlib import Path

from gestrel.core.errors import DataError
from gestrel.sources.formats import IMAGE_SUFFIXES
from gestrel.sources.names import absolute, visible_entries

MIN_FRAMES = 5
"""A folder with fewer holds a picture or two, not the frames of a clip."""

MIN_EVIDENT_FRAMES = 15
"""Half a second of video, and more photos than people take of one pose."""

_TAKE_NAME = re.compile(r".+_[0-9]+")  # ann_1
_COUNTED_NAME = re.compile(r".*[^0-9][0-9]+")  # also take1, but not the label 1


def pictures_in(folder: Path) -> list[Path]:
    return [entry for entry in visible_entries(folder) if is_picture(entry)]


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES and not path.is_dir()


def are_clips(folders: Sequence[Path], *, beside_clips: bool, beside_folders: bool) -> bool:
    """Whether sibling folders of pictures are one gesture's clips, or each a pose's photos.

    `gestures/palm/1.jpg` and `wave/ann_1/1.jpg` have the same shape, and either `gestures` or
    `wave` may be the path that was given.

    Args:
        beside_clips: Videos without a table lie beside them.
        beside_folders: So do folders of something other than pictures.

    Raises:
        DataError: The evidence is missing, or points both ways.
    """
    takes = [f for f in folders if _COUNTED_NAME.fullmatch(f.name) and _is_numbered(f)]
    for_photos = beside_folders or len(takes) < len(folders)
    for_clips = any(map(_is_evident_clip, takes)) or (beside_clips and not for_photos)
    if for_clips == for_photos:
        parent = absolute(takes[0]).parent
        remedy = (
            f"If {parent.name!r} is the gesture, give the folder above it; "
            "otherwise give this one a name that does not end in a number"
        )
        raise DataError(takes[0], "may hold the frames of a clip, or photos of a pose", remedy)
    return for_clips


def _is_evident_clip(folder: Path) -> bool:
    named = _TAKE_NAME.fullmatch(folder.name) is not None
    return named and len(pictures_in(folder)) >= MIN_EVIDENT_FRAMES


def _is_numbered(folder: Path) -> bool:
    """Whether its pictures' names differ only in a number. Depth and colour may be two series."""
    return len({re.sub("[0-9]+", "0", picture.name) for picture in pictures_in(folder)}) <= 2
