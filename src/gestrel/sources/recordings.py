"""Finding labelled recordings: clips in gesture folders, and long recordings with tables."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gestrel.core.errors import DataError
from gestrel.core.span import Span
from gestrel.sources.tables import clean_label, read_spans

# fmt: off
VIDEO_SUFFIXES = frozenset({
    ".3gp", ".3g2", ".asf", ".avi", ".divx", ".dv", ".f4v", ".flv", ".gif", ".h264", ".h265",
    ".hevc", ".m2t", ".m2ts", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg",
    ".mts", ".mxf", ".nut", ".ogv", ".qt", ".ts", ".vob", ".webm", ".wmv", ".y4m",
})
COMPANION_SUFFIXES = frozenset({
    ".aae", ".bak", ".bmp", ".db", ".doc", ".docx", ".eaf", ".gestrel", ".heic", ".html", ".ini",
    ".jpeg", ".jpg", ".json", ".jsonl", ".lnk", ".log", ".md", ".numbers", ".ods", ".pdf", ".png",
    ".py", ".rtf", ".sh", ".srt", ".thm", ".toml", ".txt", ".vtt", ".xls", ".xlsx", ".xml",
    ".xmp", ".yaml", ".yml", ".zip",
})
"""Notes, thumbnails and settings, which are kept beside videos and are certainly not videos."""
# fmt: on

TABLE_SUFFIXES = frozenset({".csv", ".tsv"})

SYSTEM_NAMES = frozenset({"__MACOSX", "__pycache__", "@eaDir", "$RECYCLE.BIN", "Icon\r"})
"""What archivers and file servers leave in folders, besides names that start with a dot."""

LAYOUT = "Put clips in <label>/<person>_<take>.mp4, or a start,end,label table beside a recording"


@dataclass(frozen=True, slots=True)
class Recording:
    """A video and what is performed in it. Exactly one of `label` and `spans` is set.

    Attributes:
        path: The video.
        label: The name of its folder, if the whole clip is one example.
        spans: From the table of the same name beside it. Empty if nothing is performed.
        person: The file's name up to the first underscore.
        take: The rest of the name, without the extension.
    """

    path: Path
    label: str | None
    spans: tuple[Span, ...] | None
    person: str
    take: str


def find_recordings(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
) -> list[Recording]:
    """List the recordings at or under each path, once each, in natural order. Nothing is decoded.

    Raises:
        DataError: A path has no recordings, or it is unclear what one of them shows.
    """
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    found: dict[tuple[Path, str | None], Recording] = {}
    for given in paths:
        for recording in _at(Path(given)):
            found.setdefault((recording.path.resolve(), recording.label), recording)
    if not found:
        raise DataError("DATA", "names no folder or recording", LAYOUT)
    recordings = list(found.values())
    _check_spelling(recordings)
    return recordings


def _at(path: Path) -> list[Recording]:
    try:
        if not path.exists():
            raise DataError(path, "does not exist", "Check the path")
        recordings = list(_in_folder(path, above=()) if path.is_dir() else _in_file(path))
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise DataError(error.filename or path, cause, "Check the path and permissions") from error
    if not recordings:
        raise DataError(path, "holds no examples", LAYOUT)
    return recordings


def _in_file(path: Path) -> Iterator[Recording]:
    """A video that is named outright, or the videos that a table describes."""
    files = [entry for entry in _entries(path.parent) if not entry.is_dir()]
    if _is_table(path):
        videos = [file for file in files if _may_be_video(file) and _stem(file) == _stem(path)]
        if not videos:
            raise _orphan(path)
        yield from (_recording(video, path) for video in videos)
    else:
        yield _recording(path, _tables(files).get(_stem(path)))


def _in_folder(folder: Path, *, above: tuple[Path, ...]) -> Iterator[Recording]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that is being read
        return
    entries = _entries(folder)
    files = [entry for entry in entries if not entry.is_dir()]
    videos, tables = [file for file in files if _may_be_video(file)], _tables(files)
    stems = set(map(_stem, videos))
    for stem, table in tables.items():
        if stem not in stems and _holds_spans(table):
            raise _orphan(table)

    below = [
        recording
        for entry in entries
        if entry.is_dir()
        for recording in _in_folder(entry, above=(*above, real))
    ]
    clips = [video for video in videos if _stem(video) not in tables]
    # A folder's name is a label only if the folder is plainly one gesture's.
    if clips and below:
        cause = f"has no label, as it lies beside the folder of {below[0].path}"
        remedy = (
            f"Move it into a gesture's folder, describe it in {clips[0].stem}.csv, or remove it"
        )
        raise DataError(clips[0], cause, remedy)
    if clips and len(clips) < len(videos):
        cause = "has no table, unlike the recordings beside it"
        remedy = f"Add {clips[0].stem}.csv (the line start,end,label alone means no gestures)"
        raise DataError(clips[0], cause, remedy)
    yield from (_recording(video, tables.get(_stem(video))) for video in videos)
    yield from below


def _recording(video: Path, table: Path | None) -> Recording:
    person, _, take = unicodedata.normalize("NFC", video.stem).partition("_")
    if table is not None:
        return Recording(video, None, tuple(read_spans(table)), person, take)
    # A link's own folder gives its label, so the path is not resolved.
    label = clean_label(Path(os.path.abspath(video)).parent.name)  # noqa: PTH100
    if not label:
        raise DataError(video, "has no label", LAYOUT)
    return Recording(video, label, None, person, take)


def _check_spelling(recordings: list[Recording]) -> None:
    """Refuse `Wave` beside `wave`: learned as two gestures, each would reject the other."""
    first: dict[str, tuple[str, Path]] = {}
    for recording in recordings:
        labels = [recording.label] if recording.label else [s.label for s in recording.spans or ()]
        for label in labels:
            spelling, path = first.setdefault(label.casefold(), (label, recording.path))
            if spelling != label:
                cause = f"is labelled {label!r}, but {path} is labelled {spelling!r}"
                raise DataError(recording.path, cause, "Use one spelling, or two different names")


def _entries(folder: Path) -> list[Path]:
    visible = (
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith((".", "~$")) and entry.name not in SYSTEM_NAMES
    )
    return sorted(visible, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    """Sort 2 before 10, whatever the letter case."""
    parts = re.split(r"([0-9]+)", _stem(path))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _stem(path: Path) -> str:
    return unicodedata.normalize("NFC", path.stem).casefold()


def _may_be_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES


def _tables(files: list[Path]) -> dict[str, Path]:
    return {_stem(file): file for file in files if _is_table(file)}


def _holds_spans(table: Path) -> bool:
    """Tell a span table from, say, a list of participants."""
    try:
        read_spans(table)
    except DataError:
        return False
    return True


def _orphan(table: Path) -> DataError:
    remedy = f"Put the video beside it under the same name, such as {table.stem}.mp4"
    return DataError(table, "has no recording", remedy)
