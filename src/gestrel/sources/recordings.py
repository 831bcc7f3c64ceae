"""Finding labelled recordings: clips in gesture folders, and long recordings with tables."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gestrel.core.errors import DataError
from gestrel.core.span import OTHER, Span
from gestrel.sources.addresses import is_address, shown_name
from gestrel.sources.formats import BAG_SUFFIXES, IMAGE_SUFFIXES, STACK_SUFFIXES, is_bag
from gestrel.sources.names import (
    absolute,
    clean_label,
    folded,
    natural_order,
    unescaped,
    visible_entries,
)
from gestrel.sources.tables import is_span_table, read_spans

VIDEO_SUFFIXES = frozenset({
    ".3gp", ".3g2", ".asf", ".avi", ".divx", ".dv", ".f4v", ".flv", ".gif", ".h264", ".h265",
    ".hevc", ".m2t", ".m2ts", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg",
    ".mts", ".mxf", ".nut", ".ogv", ".qt", ".ts", ".vob", ".webm", ".wmv", ".y4m",
    *BAG_SUFFIXES, *STACK_SUFFIXES,
})  # fmt: skip

MIN_IMAGES = 5
"""A folder with fewer holds a picture or two, not the frames of a clip."""

TABLE_SUFFIXES = (".csv", ".tsv", ".eaf")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")

COMPANION_SUFFIXES = (
    *WORKBOOK_SUFFIXES, ".json", ".txt", ".md", ".db", ".ini", ".gestrel", ".html", ".jpg",
    ".jpeg", ".png", ".heic", ".avif", ".m4a", ".lrv", ".bak", ".part", ".tmp", ".pfsx",
)  # fmt: skip
"""Notes, pictures, previews and backups: never examples, even if built like a video."""

VIDEO_SIGNATURE = re.compile(rb"....ftyp|RIFF....AVI |\x1a\x45\xdf\xa3", re.DOTALL)
"""How MP4, AVI and Matroska begin, for a clip that has lost its extension."""

LAYOUT = "Put clips in <label>/<person>_<take>.mp4, or a start,end,label table beside a recording"


@dataclass(frozen=True, slots=True)
class Recording:
    """A video and what is performed in it. Exactly one of `label` and `spans` is set.

    Attributes:
        path: The video, bag, depth stack or folder of images.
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
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    folders: dict[Path, _Folder] = {}
    found: dict[tuple[Path, str | None], Recording] = {}
    for path in given:
        for recording in _at(path, folders):
            found.setdefault((recording.path.resolve(), recording.label), recording)
    if not found:
        raise DataError(
            given[0] if given else "DATA", "is not a video, a table or a folder", LAYOUT
        )
    recordings = sorted(found.values(), key=lambda recording: natural_order(recording.path))
    _check_spelling(recordings)
    return recordings


class _Folder:
    """What one folder holds, and what that says about its videos."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.label = clean_label(unescaped(absolute(path).name))
        entries = visible_entries(path)
        self.videos = list(filter(_is_video, entries))
        self.subfolders = [e for e in entries if e.is_dir() and e not in self.videos]
        files = [entry for entry in entries if not entry.is_dir()]
        self.tables = [file for file in files if file.suffix.lower() in TABLE_SUFFIXES]
        self._workbooks = {_stem(f): f for f in files if f.suffix.lower() in WORKBOOK_SUFFIXES}
        self._tables_by_stem: dict[str, list[Path]] = {}
        for table in self.tables:
            self._tables_by_stem.setdefault(_stem(table), []).append(table)

    def recording(self, video: Path) -> Recording:
        person, _, take = unicodedata.normalize("NFC", _bare_name(video)).partition("_")
        person = unescaped(person)
        match self._tables_by_stem.get(_stem(video), []):
            case [table]:
                return Recording(video, None, tuple(read_spans(table)), person, take)
            case [one, other, *_]:
                raise DataError(video, f"has two tables, {one.name} and {other.name}", "Keep one")
        if workbook := self._workbooks.get(_stem(video)):
            raise DataError(workbook, "is a workbook", f"Save it as {_bare_name(video)}.csv")
        if self._why_not_a_label:
            remedy = (
                f"Move it into a gesture's folder, or add a table {_bare_name(video)}.csv "
                "(the line start,end,label alone means no gestures)"
            )
            raise DataError(video, f"has no label: {self._why_not_a_label}", remedy)
        return Recording(video, self.label, None, person, take)

    def described_by(self, table: Path) -> list[Path]:
        """Return the videos that share a table's name. A span table must have one."""
        videos = [video for video in self.videos if _stem(video) == _stem(table)]
        if not videos and is_span_table(table):
            remedy = "Put its video beside it, under the same name apart from the extension"
            raise DataError(table, "has no recording", remedy)
        return videos

    @cached_property
    def _why_not_a_label(self) -> str | None:
        """Why this folder's name should not be learned as a gesture, if there is a reason."""
        if not self.label:
            return "its folder has no name"
        for subfolder in self.subfolders:
            if os.access(subfolder, os.R_OK) and _Folder(subfolder).videos:
                return f"it lies beside {subfolder.name}/, which looks like a gesture's folder"
        tables = [t for v in self.videos for t in self._tables_by_stem.get(_stem(v), [])]
        labels = {span.label.casefold() for table in tables for span in read_spans(table)}
        if tables and self.label.casefold() not in labels | {OTHER}:
            return "it has no table, unlike the recordings beside it"
        return None


def _at(path: Path, folders: dict[Path, _Folder]) -> list[Recording]:
    """List what one path names. `folders` saves listing a folder again for each of its files."""
    try:
        if is_address(str(path)):
            remedy = "Record examples from it with `gestrel record`"
            raise DataError(shown_name(path), "is an address, not a recording", remedy)
        if not path.exists():
            raise DataError(path, "does not exist", "Check the path")
        if path.is_dir() and not _is_video(path):
            if recordings := list(_under(path, above=())):
                return recordings
            raise DataError(path, "holds no examples", LAYOUT)
        path = absolute(path) if path.name in ("", "..") else path
        if path.parent not in folders:
            folders[path.parent] = _Folder(path.parent)
        folder = folders[path.parent]
        if path.suffix.lower() in TABLE_SUFFIXES:
            return [folder.recording(video) for video in folder.described_by(path)]
        # `gestures/*` also names camera.json and the like.
        return [] if path.suffix.lower() in COMPANION_SUFFIXES else [folder.recording(path)]
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise DataError(error.filename or path, cause, "Check the path and permissions") from error


def _under(path: Path, *, above: tuple[Path, ...]) -> Iterator[Recording]:
    folder = _Folder(path)
    stems = set(map(_stem, folder.videos))
    for table in folder.tables:
        if _stem(table) not in stems:
            folder.described_by(table)
    for recording in map(folder.recording, folder.videos):
        # In wave/ann/1.mp4 and in monday/wave/1.mp4, nothing says which name is the gesture.
        if recording.label and len(above) > 1:
            remedy = f"Give {path.parent} if {folder.label!r} is a gesture, or move the clip up"
            raise DataError(recording.path, "is too deep for its label to be clear", remedy)
        yield recording

    above = (*above, path.resolve())
    below = {
        subfolder: list(_under(subfolder, above=above))
        for subfolder in folder.subfolders
        if subfolder.resolve() not in above  # a link back to a folder that is being read
    }
    holds_gestures = any(found and found[0].label for found in below.values())
    for subfolder, recordings in below.items():
        if holds_gestures and not recordings and clean_label(subfolder.name) != OTHER:
            raise DataError(subfolder, "holds no examples", "Add clips to it, or remove it")
        yield from recordings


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


def _is_video(path: Path) -> bool:
    if path.is_dir():
        return os.access(path, os.R_OK) and (is_bag(path) or _holds_frames(path))
    suffix = path.suffix.lower()
    if suffix in VIDEO_SUFFIXES:
        return True
    if suffix in COMPANION_SUFFIXES + TABLE_SUFFIXES:
        return False
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return VIDEO_SIGNATURE.match(file.read(12)) is not None


def _holds_frames(folder: Path) -> bool:
    entries = visible_entries(folder)
    others = [entry for entry in entries if entry.suffix.lower() not in IMAGE_SUFFIXES]
    enough = len(entries) - len(others) >= MIN_IMAGES
    return enough and not any(entry.is_dir() or _is_video(entry) for entry in others)


def _bare_name(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _stem(path: Path) -> str:
    return folded(_bare_name(path))
