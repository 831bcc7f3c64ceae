"""Finding labelled recordings: clips and photos in gesture folders, and videos with tables."""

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
from gestrel.sources.formats import (
    BAG_SUFFIXES,
    STACK_SUFFIXES,
    UNREADABLE_PHOTO,
    UNREADABLE_PHOTO_SUFFIXES,
    is_bag,
)
from gestrel.sources.names import (
    absolute,
    clean_label,
    folded,
    natural_order,
    unescaped,
    visible_entries,
)
from gestrel.sources.pictures import MIN_FRAMES, are_clips, is_picture
from gestrel.sources.tables import is_span_table, read_spans

VIDEO_SUFFIXES = frozenset({
    ".3gp", ".3g2", ".asf", ".avi", ".divx", ".dv", ".f4v", ".flv", ".gif", ".h264", ".h265",
    ".hevc", ".m2t", ".m2ts", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg",
    ".mts", ".mxf", ".nut", ".ogv", ".qt", ".ts", ".vob", ".webm", ".wmv", ".y4m",
    *BAG_SUFFIXES, *STACK_SUFFIXES,
})  # fmt: skip

TABLE_SUFFIXES = (".csv", ".tsv", ".eaf")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")

COMPANION_SUFFIXES = (
    *WORKBOOK_SUFFIXES, *UNREADABLE_PHOTO_SUFFIXES, ".json", ".txt", ".md", ".db", ".ini",
    ".gestrel", ".html", ".m4a", ".lrv", ".bak", ".part", ".tmp", ".pfsx",
)  # fmt: skip
"""Notes, previews and backups: never examples, even if built like a video."""

VIDEO_SIGNATURE = re.compile(rb"....ftyp|RIFF....AVI |\x1a\x45\xdf\xa3", re.DOTALL)
"""How MP4, AVI and Matroska begin, for a clip that has lost its extension."""

LAYOUT = "Put clips in <label>/<person>_<take>.mp4, or a start,end,label table beside a recording"


@dataclass(frozen=True, slots=True)
class Recording:
    """A video or a photo, and what is performed in it. Exactly one of `label` and `spans` is set.

    Attributes:
        path: The video, bag, stack of depth or landmarks, folder of frames, or photo.
        label: The name of its folder, if all of it is one example.
        spans: From the table of the same name beside it. Empty if nothing is performed.
        person: The file's name up to the first underscore.
        take: The rest of the name, without the extension.
    """

    path: Path
    label: str | None
    spans: tuple[Span, ...] | None
    person: str
    take: str

    @property
    def is_photo(self) -> bool:
        """Whether it is a single picture, and so an example of a pose."""
        return is_picture(self.path)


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
    """What one folder holds, and what that says about its videos and photos.

    Args:
        given: It is where the search began, so it may be one gesture's folder or hold several.
    """

    def __init__(self, path: Path, *, given: bool) -> None:
        self.path = path
        self.label = clean_label(unescaped(absolute(path).name))
        self._given = given
        self._entries = visible_entries(path)
        self._files = [entry for entry in self._entries if not entry.is_dir()]
        self.tables = list(filter(_is_table, self._files))
        self._workbooks = {_stem(f): f for f in self._with_suffix(WORKBOOK_SUFFIXES)}
        self._tables_by_stem: dict[str, list[Path]] = {}
        for table in self.tables:
            self._tables_by_stem.setdefault(_stem(table), []).append(table)

    @cached_property
    def videos(self) -> list[Path]:
        """Files, bags and folders of frames."""
        videos = set(filter(_is_video, self._entries))
        folders = [e for e in self._entries if e.is_dir() and e not in videos]
        frames = list(filter(_holds_frames, folders))
        unclear = self._given and frames and not any(map(self._has_table, frames))
        if unclear and not are_clips(
            frames,
            beside_clips=not all(map(self._has_table, videos)),
            beside_folders=any(map(_holds_examples, set(folders) - set(frames))),
        ):
            frames = []
        return sorted(videos.union(frames), key=natural_order)

    @cached_property
    def subfolders(self) -> list[Path]:
        return [entry for entry in self._entries if entry.is_dir() and entry not in self.videos]

    @cached_property
    def photos(self) -> dict[Path, Recording]:
        """None, unless this is a gesture's folder: a picture elsewhere is an illustration."""
        pictures = list(filter(is_picture, self._files))
        unreadable = self._with_suffix(UNREADABLE_PHOTO_SUFFIXES)
        if not (pictures or unreadable) or self._why_not_a_label:
            return {}
        # A phone's live photo comes with its video, and an exported one lies beside its original.
        readable = set(map(_stem, (*self.videos, *pictures)))
        if lost := [photo for photo in unreadable if _stem(photo) not in readable]:
            raise DataError(lost[0], *UNREADABLE_PHOTO)
        return {
            path: Recording(path, self.label, None, *_person_and_take(path)) for path in pictures
        }

    def recording(self, video: Path) -> Recording:
        match self._tables_by_stem.get(_stem(video), []):
            case [table]:
                return Recording(video, None, tuple(read_spans(table)), *_person_and_take(video))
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
        if stray := self._table_meant_for(video):
            remedy = f"Save it as {_bare_name(video)}.csv if so, or else move it away"
            raise DataError(stray, f"may hold the labels of {video.name}", remedy)
        return Recording(video, self.label, None, *_person_and_take(video))

    def described_by(self, table: Path) -> list[Path]:
        """Return the videos that share a table's name. A span table must have one."""
        videos = [video for video in self.videos if _stem(video) == _stem(table)]
        if not videos and is_span_table(table):
            remedy = "Put its video beside it, under the same name apart from the extension"
            raise DataError(table, "has no recording", remedy)
        return videos

    def _with_suffix(self, suffixes: tuple[str, ...]) -> list[Path]:
        return [file for file in self._files if file.suffix.lower() in suffixes]

    def _has_table(self, video: Path) -> bool:
        return _stem(video) in self._tables_by_stem or _stem(video) in self._workbooks

    def _table_meant_for(self, video: Path) -> Path | None:
        """A table without a recording that holds spans, or is named like `monday_events.csv`."""
        name = re.compile(rf"(?<![^\W_]){re.escape(_stem(video))}(?![^\W_])")
        strays = self._stray_tables.items()
        return next((table for table, spans in strays if spans or name.search(_stem(table))), None)

    @cached_property
    def _stray_tables(self) -> dict[Path, bool]:
        """Those that share no video's name, and whether each holds spans."""
        stems = set(map(_stem, self.videos))
        tables = (*self.tables, *self._workbooks.values())
        return {table: is_span_table(table) for table in tables if _stem(table) not in stems}

    @cached_property
    def _why_not_a_label(self) -> str | None:
        """Why this folder's name should not be learned as a gesture, if there is a reason."""
        if not self.label:
            return "its folder has no name"
        for subfolder in self.subfolders:
            if _holds_examples(subfolder, photos=self._given):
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
        if path.is_dir() and not (_is_video(path) or _holds_frames(path)):
            return _inside(path)
        path = absolute(path) if path.name in ("", "..") else path
        if path.parent not in folders:
            folders[path.parent] = _Folder(path.parent, given=True)
        folder = folders[path.parent]
        if path.is_dir() and path not in folder.videos:
            return _inside(path)
        if path in folder.tables:
            return [folder.recording(video) for video in folder.described_by(path)]
        if is_picture(path):
            return [folder.photos[path]] if path in folder.photos else []
        # `gestures/*` also names camera.json and the like.
        return [] if path.suffix.lower() in COMPANION_SUFFIXES else [folder.recording(path)]
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise DataError(error.filename or path, cause, "Check the path and permissions") from error


def _inside(path: Path) -> list[Recording]:
    if recordings := list(_under(path, above=())):
        return recordings
    raise DataError(path, "holds no examples", LAYOUT)


def _under(path: Path, *, above: tuple[Path, ...]) -> Iterator[Recording]:
    folder = _Folder(path, given=not above)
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
    if len(above) <= 1:
        yield from folder.photos.values()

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
        return os.access(path, os.R_OK) and is_bag(path)
    suffix = path.suffix.lower()
    if suffix in VIDEO_SUFFIXES:
        return True
    if suffix in COMPANION_SUFFIXES + TABLE_SUFFIXES or is_picture(path):
        return False
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return VIDEO_SIGNATURE.match(file.read(12)) is not None


def _is_table(file: Path) -> bool:
    """Audacity and ELAN export to `.txt`, but notes end so too."""
    suffix = file.suffix.lower()
    return suffix in TABLE_SUFFIXES or (suffix == ".txt" and is_span_table(file))


def _holds_frames(folder: Path) -> bool:
    """Whether it could be a clip: enough pictures, and no video or folder."""
    entries = _readable_entries(folder)
    others = [entry for entry in entries if not is_picture(entry)]
    enough = len(entries) - len(others) >= MIN_FRAMES
    return enough and not any(entry.is_dir() or _is_video(entry) for entry in others)


def _holds_examples(folder: Path, *, photos: bool = True) -> bool:
    return any(
        _is_video(entry) or (photos and is_picture(entry)) or _holds_frames(entry)
        for entry in _readable_entries(folder)
    )


def _readable_entries(folder: Path) -> list[Path]:
    return visible_entries(folder) if folder.is_dir() and os.access(folder, os.R_OK) else []


def _person_and_take(path: Path) -> tuple[str, str]:
    person, _, take = unicodedata.normalize("NFC", _bare_name(path)).partition("_")
    return unescaped(person), take


def _bare_name(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _stem(path: Path) -> str:
    return folded(_bare_name(path))
