"""Files, folders and cameras in; frames and labelled spans out."""

from importlib import import_module
from typing import TYPE_CHECKING

from gestrel.sources.addresses import shown_name
from gestrel.sources.cameras import Camera, list_realsenses, list_webcams
from gestrel.sources.elan import write_elan
from gestrel.sources.opening import open_source
from gestrel.sources.recordings import Recording, find_recordings
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source
from gestrel.sources.tables import read_spans, write_spans

if TYPE_CHECKING:
    from gestrel.sources.frames import make_frame
    from gestrel.sources.takes import TakeWriter
    from gestrel.sources.writer import VideoWriter

__all__ = [
    "Camera",
    "CameraSettings",
    "Recording",
    "Source",
    "TakeWriter",
    "VideoWriter",
    "find_recordings",
    "list_realsenses",
    "list_webcams",
    "make_frame",
    "open_source",
    "read_spans",
    "shown_name",
    "write_elan",
    "write_spans",
]

# These load OpenCV and FFmpeg, which `gestrel --help` should not wait for.
_ON_FIRST_USE = {"make_frame": "frames", "TakeWriter": "takes", "VideoWriter": "writer"}


def __getattr__(name: str) -> object:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
