"""Choosing the reader for a source's name."""

import os

from gestrel.sources.settings import CameraSettings, settings_for
from gestrel.sources.source import Source


def open_source(source: str | os.PathLike[str], settings: CameraSettings | None = None) -> Source:
    """Open a video file, or the webcam `camera:N`.

    A path object is always a file. What `settings` leaves unset comes from the `camera.json` files
    in the folders above it.

    Raises:
        SourceError: Not even a first frame can be read.
    """
    settings = settings or CameraSettings()
    # Each reader is imported only when it is needed, because each loads a large library.
    if isinstance(source, str) and source.startswith("camera:"):
        from gestrel.sources.webcam import Webcam

        return Webcam(source, settings)

    from gestrel.sources.video import VideoFile

    return VideoFile(os.fspath(source), settings_for(source, settings))
