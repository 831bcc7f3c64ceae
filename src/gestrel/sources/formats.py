"""Telling from a path alone which kind of recording it is."""

import os
from pathlib import Path

IMAGE_SUFFIXES = (
    ".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm",
)  # fmt: skip
UNREADABLE_PHOTO_SUFFIXES = (".heic", ".heif", ".avif")
UNREADABLE_PHOTO = (
    "is a kind of photo that cannot be read",
    "Export it as JPEG; an iPhone takes those if its camera format is Most Compatible",
)
"""The cause and the remedy."""
STACK_SUFFIXES = (".npy", ".mat")
BAG_SUFFIXES = (".bag", ".db3", ".mcap")


def is_bag(path: Path) -> bool:
    """A ROS 1 bag is a file; a ROS 2 bag is a folder, or one of the files in it."""
    return path.suffix.lower() in BAG_SUFFIXES or os.path.isfile(path / "metadata.yaml")  # noqa: PTH113 (False if unsearchable)


def split_part(name: str) -> tuple[str, str | None]:
    """Split `clip.mat#variable` or `walk.bag#/topic`, unless a file has the whole name."""
    path, _, part = name.rpartition("#")
    has_parts = Path(path).suffix.lower() == ".mat" or (path and is_bag(Path(path)))
    return (path, part) if has_parts and not os.path.exists(name) else (name, None)  # noqa: PTH110
