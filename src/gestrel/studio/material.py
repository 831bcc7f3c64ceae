"""Takes that do not come from the camera: videos that are dropped in, and the synthetic figure."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from gestrel.core.errors import DataError, SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.model.examples import longest_clip
from gestrel.sources import open_source
from gestrel.synth import Scene, perform, render

LARGEST_UPLOAD = 500_000_000
"""Bytes. A minute of a phone's 4K is about 400 MB."""
UPLOAD_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".3gp", ".wmv", ".ogv")
SYNTHETIC_PERSON = "synth"
SYNTHETIC_PEOPLE = 3
SYNTHETIC_FPS = 15


def upload_suffix(name: str, size: int | None) -> str:
    """The only part of an upload's name that is used. Refuses it before any of it is read."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in UPLOAD_SUFFIXES:
        raise DataError(name, "is not a video", f"Give one of {', '.join(UPLOAD_SUFFIXES)}")
    if size is None or size > LARGEST_UPLOAD:
        cause = f"is past the limit of {LARGEST_UPLOAD / 1e6:.0f} MB"
        raise DataError(name, cause, "Trim it to one performance")
    return suffix


def check_upload(path: Path, name: str, label: str, kind: Kind) -> None:
    """Read a video to its end, so that one that would stop training never enters the folder."""
    limit = longest_clip(label)
    try:
        with open_source(path) as source:
            if source.kind is not kind:
                cause = f"is {source.kind} video, but the camera gives {kind}"
                raise DataError(name, cause, "Keep each kind in a folder of its own")
            if (source.duration or 0) > limit or any(frame.time > limit for frame in source):
                cause = f"is longer than the {limit:g} s that one take may last"
                raise DataError(name, cause, "Trim it to one performance")
    except SourceError as error:
        raise DataError(name, error.cause, "Give a whole video that plays") from error


def synthetic_takes(gesture: str, kind: Kind) -> Iterator[Iterator[Frame]]:
    """A built-in gesture by a few people, each in their own room. The first does it by the book."""
    for person in range(SYNTHETIC_PEOPLE):
        performance = perform(gesture, seed=person, style=person, hand="right")
        yield iter(render(performance, Scene.random(person), kind=kind, fps=SYNTHETIC_FPS))
