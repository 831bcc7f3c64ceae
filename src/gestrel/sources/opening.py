"""Choosing the reader for a source's name."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from gestrel.core.errors import SourceError
from gestrel.sources.addresses import is_address
from gestrel.sources.formats import (
    IMAGE_SUFFIXES,
    STACK_SUFFIXES,
    UNREADABLE_PHOTO_SUFFIXES,
    is_bag,
    split_part,
)
from gestrel.sources.settings import CameraSettings, settings_for
from gestrel.sources.source import Source

if TYPE_CHECKING:
    from gestrel.core.frame import Kind

# Each reader is imported only when it is needed, because each loads a large library.


def open_source(
    source: str | os.PathLike[str],
    settings: CameraSettings | None = None,
    *,
    prefer: Kind | None = None,
) -> Source:
    """Open a file, a folder of images, a stream's URL, `camera:N` or `realsense:N`.

    Args:
        source: A path object is never a camera.
        settings: What they leave unset comes from the `camera.json` files in the folders above,
            and then from the file itself.
        prefer: Which to read if the source has both depth and colour. Depth, if None.

    Raises:
        SourceError: Not even a first frame can be read.
    """
    if not isinstance(source, str | os.PathLike):
        remedy = 'Give a path or an address as text; the first webcam is "camera:0"'
        what = repr(source) if isinstance(source, int | None) else f"a {type(source).__name__}"
        raise SourceError("source", f"cannot be {what}", remedy)
    settings = settings or CameraSettings()
    name = os.fspath(source)
    if isinstance(source, str) and name.startswith("camera:"):
        from gestrel.sources.webcam import open_webcam

        return open_webcam(name, settings)
    if isinstance(source, str) and name.startswith("realsense:"):
        from gestrel.sources.realsense import open_realsense

        return open_realsense(name, settings, prefer)
    if is_address(name):
        from gestrel.sources.stream import open_stream

        return open_stream(name, settings, prefer)
    return _open_path(name, settings, prefer)


def _open_path(name: str, settings: CameraSettings, prefer: Kind | None) -> Source:
    file, part = split_part(name)
    path = Path(file)
    if is_bag(path):
        from gestrel.sources.bags import open_bag

        return open_bag(name, path, part, settings_for(path, settings), prefer)
    if os.path.isdir(file):  # noqa: PTH112 (False if unsearchable or empty)
        from gestrel.sources.images import open_images

        return open_images(name, settings, prefer)
    if path.suffix.lower() in (*IMAGE_SUFFIXES, *UNREADABLE_PHOTO_SUFFIXES):
        from gestrel.sources.photo import open_photo

        return open_photo(name, path, settings_for(path, settings))
    if path.suffix.lower() in STACK_SUFFIXES:
        from gestrel.sources.stacks import open_stack

        return open_stack(name, path, part, settings_for(path, settings))

    from gestrel.sources.video import open_video_file

    return open_video_file(name, settings, prefer)
