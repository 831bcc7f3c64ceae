"""The gesture folder, as takes that can be added, trimmed, relabelled and deleted."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import Any

from gestrel.core.errors import DataError, OutputError, SettingError
from gestrel.core.frame import Frame
from gestrel.core.span import OTHER
from gestrel.sources import CameraSettings, Recording, TakeWriter, open_source
from gestrel.sources.formats import is_bag
from gestrel.sources.names import clean_label, escaped, folded, visible_entries
from gestrel.sources.settings import SETTINGS_FILE, settings_for
from gestrel.studio.choices import CHOICES_FILE, Choices
from gestrel.studio.history import Change, History
from gestrel.studio.listing import Listing, label_of, list_folder

ACTIONS_FILE = "actions.toml"
RESERVED = (ACTIONS_FILE, CHOICES_FILE, SETTINGS_FILE)
OWNER = "me"
"""The person in the name of a take from the camera."""
OTHER_NAME = "anything else"
LONGEST_NAME = 48
"""Characters. Even at four bytes each, every file system holds them."""
SHORTEST_TAKE = 0.3
"""Seconds. Less holds too few frames to show a movement."""


class Folder:
    """Takes are named by their path inside it, such as `wave/me_1.mkv`.

    Only a name that the folder itself lists ever becomes a path.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        try:
            self.root.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"cannot be made a folder ({error.strerror})"
            raise OutputError(root, cause, "Choose a place that is writable") from error
        self.history = History(self.root)

    def recordings(self) -> dict[str, Recording]:
        """What `gestrel train` would read, in its order."""
        return self.listing().recordings

    def listing(self) -> Listing:
        with self.history.lock:
            return list_folder(self.root)

    def clip(self, take: str) -> Recording:
        recording = self.recordings().get(take)
        if recording is None or recording.label is None:
            raise DataError(take, "is not a take in this folder", "Choose one from the list")
        return recording

    def label(self, name: str) -> str:
        """Check a gesture's name, and spell it as the folder already does."""
        label = clean_label(name)
        if not (0 < len(label) <= LONGEST_NAME and label.isprintable()):
            remedy = f"Use 1 to {LONGEST_NAME} printable characters"
            raise SettingError("A gesture's name", f"cannot be {label[:60]!r}", remedy)
        home = self._home_of(OTHER if folded(label) == OTHER_NAME else label)
        if folded(label) in RESERVED or is_bag(home) or home.is_file():
            raise SettingError(label, "would be taken for a file", "Choose another name")
        return label_of(home)

    def record(self, title: str, label: str, frames: Iterable[Frame], depth_unit: float) -> int:
        """Add a take from the camera, and return the history's step."""
        with self.history.drafts() as drafts:
            draft = _written(drafts, frames, depth_unit)
            with self.history.change(title) as change:
                change.add(draft, self._free_path(label, _numbered(OWNER), draft.suffix))
        return change.step

    def adopt(self, label: str, draft: Path, name: str) -> None:
        """Add a file from the history's drafts, under its own name if that is free."""
        stem = escaped(clean_label(PurePosixPath(name).stem)[:LONGEST_NAME])
        stem = stem if stem and stem.isprintable() and ".bag" not in folded(stem) else "upload"
        with self.history.change(f"add {name} to {shown(label)}") as change:
            change.add(draft, self._free_path(label, chain([stem], _numbered(stem)), draft.suffix))

    def choose(self, title: str, **chosen: Any) -> None:
        """Set fields of the folder's `Choices`."""
        with self.history.change(title) as change:
            replace(Choices.of(self.root), **chosen).write(change)

    def trim(self, take: str, start: float, end: float) -> None:
        with self.history.drafts() as drafts, self.history.change(f"trim {take}") as change:
            recording = self.clip(take)
            if recording.is_photo:
                raise DataError(take, "is a photo, which has no length", "Choose a clip to trim")
            path = recording.path
            if path.suffix != ".mkv" and path.with_suffix(".mkv").exists():
                raise DataError(take, "has a namesake that ends in .mkv", "Rename one of them")
            with open_source(path) as source:
                draft = _written(drafts, _between(source, start, end), source.depth_unit)
            change.discard(path)
            change.add(draft, path.with_suffix(".mkv"))

    def relabel(self, take: str, label: str) -> None:
        title = f"move {take} to {shown(label)}"
        with self.history.drafts() as drafts, self.history.change(title) as change:
            recording = self.clip(take)
            if recording.label == self.label(label):
                raise SettingError(take, "is there already", "Choose another gesture")
            path, person = recording.path, escaped(recording.person)
            target = self._free_path(label, _numbered(person), "" if path.is_dir() else path.suffix)
            if settings_for(path, CameraSettings()) == settings_for(target, CameraSettings()):
                change.move(path, target)
            else:  # it leaves a camera.json behind, so it must carry its own settings
                with open_source(path) as source:
                    draft = _written(drafts, source, source.depth_unit)
                change.add(draft, self._free_path(label, _numbered(person), draft.suffix))
                change.discard(path)
            self._discard_if_last(change, path)

    def delete(self, take: str) -> None:
        with self.history.change(f"delete {take}") as change:
            path = self.clip(take).path
            change.discard(path)
            self._discard_if_last(change, path)

    def delete_gesture(self, label: str) -> None:
        with self.history.change(f"delete {shown(label)}") as change:
            if (home := self._existing(label)).exists():
                change.discard(home)
            self._move_builtin(change, self.label(label), None)

    def rename(self, change: Change, label: str, name: str) -> str:
        """Rename a gesture, and return its new label."""
        home, known = self._existing(label), self._home_of(self.label(name))
        name = OTHER if self.label(name) == OTHER else clean_label(name)
        if (known != home and known in self._homes()) or name == label_of(home):
            remedy = "Choose another name, or move the takes there one by one"
            raise SettingError(name, "is already in the folder", remedy)
        if home.exists():
            change.move(home, self.root / escaped(name))
        self._move_builtin(change, label_of(home), None if name == OTHER else name)
        return name

    def _move_builtin(self, change: Change, label: str, name: str | None) -> None:
        """Give a gesture's built-in examples to another name, or to none."""
        choices = Choices.of(self.root)
        builtin = dict(choices.builtin)
        if lent := builtin.pop(label, None):
            replace(choices, builtin=builtin | ({name: lent} if name else {})).write(change)

    def _free_path(self, label: str, stems: Iterable[str], suffix: str) -> Path:
        """In a gesture's folder, under the first stem that is not taken."""
        home = self._home_of(self.label(label))
        taken = {folded(entry.stem) for entry in home.glob("*")}
        return home / (next(stem for stem in stems if folded(stem) not in taken) + suffix)

    def _discard_if_last(self, change: Change, path: Path) -> None:
        """A gesture's folder without a take would stop training."""
        if sum(path.parent in r.path.parents for r in self.recordings().values()) == 1:
            change.discard(path.parent)

    def _existing(self, label: str) -> Path:
        home = self._home_of(self.label(label))
        if home not in self._homes():
            raise DataError(label, "has no folder of takes", "Choose a gesture from the list")
        return home

    def _home_of(self, label: str) -> Path:
        homes = (e for e in self._homes() if folded(label_of(e)) == folded(label))
        return next(homes, self.root / escaped(label))

    def _homes(self) -> list[Path]:
        """The folder's entries, and those that its built-in gestures get with their first take."""
        builtin = Choices.of(self.root).builtin
        return [*visible_entries(self.root), *(self.root / escaped(label) for label in builtin)]


def shown(label: str) -> str:
    return OTHER_NAME if label == OTHER else label


def _numbered(stem: str) -> Iterator[str]:
    return (f"{stem}_{number}" for number in count(1))


def _written(drafts: Path, frames: Iterable[Frame], depth_unit: float) -> Path:
    with TakeWriter(drafts, "new", person="take", depth_unit=depth_unit) as writer:
        for frame in frames:
            writer.write(frame)
    assert writer.path is not None
    return writer.path


def _between(frames: Iterable[Frame], start: float, end: float) -> Iterator[Frame]:
    times = []
    for frame in frames:
        if start <= round(frame.time, 4) <= end:
            times.append(frame.time)
            yield frame
    if not times or times[-1] - times[0] < SHORTEST_TAKE:
        cause = f"would leave less than {SHORTEST_TAKE:g} s"
        raise SettingError("That trim", cause, "Keep the whole movement")
