"""Videos and photos that are dropped onto the page."""

import asyncio
import os
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, BinaryIO

from aiohttp import web

from gestrel.core.errors import DataError, SourceError
from gestrel.model.examples import longest_clip
from gestrel.sources import Recording, open_source

if TYPE_CHECKING:
    from gestrel.studio.studio import Studio

LARGEST_UPLOAD = 500_000_000
"""Bytes. A minute of a phone's 4K is about 400 MB."""
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".3gp", ".wmv", ".ogv")
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png")


def offer(studio: "Studio", name: str, size: int, label: str) -> None:
    """Refuse an upload beforehand: a browser that is cut off while sending hides the reason."""
    _suffix(name, size)
    studio.accept(label)


async def upload(studio: "Studio", request: web.Request) -> web.Response:
    """The body is the file, and the query gives its `name` and its `label`."""
    name = request.query.get("name", "The upload")
    suffix = _suffix(name, request.content_length)
    label = await asyncio.to_thread(studio.accept, request.query.get("label", ""))
    with studio.folder.history.drafts() as drafts, (drafts / f"upload{suffix}").open("wb") as file:
        async for chunk in request.content.iter_any():
            if file.tell() + len(chunk) > LARGEST_UPLOAD:  # it came compressed
                _suffix(name, None)
            file.write(chunk)
        await asyncio.to_thread(_adopt, studio, file, name, label)
    return web.json_response(None)


def _suffix(name: str, size: int | None) -> str:
    suffix, known = PurePosixPath(name).suffix.lower(), VIDEO_SUFFIXES + PHOTO_SUFFIXES
    if suffix not in known:
        raise DataError(name, "is not a video or a photo", f"Give one of {', '.join(known)}")
    if size is None or size > LARGEST_UPLOAD:
        cause = f"is past the limit of {LARGEST_UPLOAD / 1e6:.0f} MB"
        raise DataError(name, cause, "Trim it to one performance")
    return suffix


def _adopt(studio: "Studio", file: BinaryIO, name: str, label: str) -> None:
    file.flush()
    os.fsync(file.fileno())
    file.close()
    path = Path(file.name)
    _check(studio, path, name, label)
    with studio.changing():
        studio.folder.adopt(label, path, name)


def _check(studio: "Studio", path: Path, name: str, label: str) -> None:
    """Read it as training will, so that nothing useless enters the folder."""
    limit = longest_clip(label)
    try:
        with open_source(path) as source:
            kind, duration = source.kind, source.duration
    except SourceError as error:
        raise DataError(name, error.cause, "Give a whole video or photo") from error
    if kind is not studio.kind:
        cause = f"is {kind}, but the camera gives {studio.kind}"
        raise DataError(name, cause, "Keep each kind in a folder of its own")
    if (duration or 0) > limit:
        cause = f"is longer than the {limit:g} s that one take may last"
        raise DataError(name, cause, "Trim it to one performance")
    dataset = studio.teacher.read_draft(Recording(path, label, None, "", ""))
    for fault in dataset.errors:
        raise DataError(name, fault.cause, "Give a whole video of one performance")
    for _, fault in dataset.unusable:
        raise DataError(name, fault.cause, "It was not added. Give one that shows the gesture")
