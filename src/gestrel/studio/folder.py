"""The gesture folder, as takes that can be added, trimmed, relabelled and deleted."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from gestrel.core.errors import DataError, OutputError, SettingError
from gestrel.core.frame import Frame
from gestrel.core.span import OTHER
from gestrel.sources import CameraSettings, Recording, TakeWriter, find_recordings, open_source
from gestrel.sources.formats import is_bag
from gestrel.sources.names import clean_label, escaped, folded, unescaped, visible_entries
from gestrel.sources.settings import SETTINGS_FILE, settings_for
from gestrel.studio.history import Change, History

ACTIONS_FILE = "actions.toml"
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
        try:
            with self.history.lock:
                found = find_recordings(self.root)
        except DataError as error:
            if (error.subject, error.cause) == (str(self.root), "holds no examples"):
                return {}
            raise
        if any(r.label and self.root in (r.path, r.path.parent) for r in found):
            remedy = "Open the folder above it, or move them into a folder for their gesture"
            raise DataError(self.root, "holds clips, not folders of clips", remedy)
        return {r.path.relative_to(self.root).as_posix(): r for r in found}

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
        if folded(label) in (ACTIONS_FILE, SETTINGS_FILE) or is_bag(home) or home.is_file():
            raise SettingError(label, "would be taken for a file", "Choose another name")
        return _label_of(home)

    def add(
        self,
        title: str,
        label: str,
        takes: Iterable[Iterable[Frame]],
        *,
        person: str,
        depth_unit: float,
    ) -> None:
        """Write takes, and then add them all in one change."""
        with self.history.drafts() as drafts:
            clips = [_written(drafts, frames, depth_unit) for frames in takes]
            self.adopt(title, label, clips, person=person)

    def adopt(self, title: str, label: str, clips: Iterable[Path], *, person: str) -> None:
        """Add clips from the history's drafts."""
        with self.history.change(title) as change:
            for clip in clips:
                change.add(clip, self._next_path(change, label, person, clip.suffix))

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
            path, person = recording.path, recording.person
            target = self._next_path(change, label, person, "" if path.is_dir() else path.suffix)
            if settings_for(path, CameraSettings()) == settings_for(target, CameraSettings()):
                change.move(path, target)
            else:  # it leaves a camera.json behind, so it must carry its own settings
                with open_source(path) as source:
                    draft = _written(drafts, source, source.depth_unit)
                change.add(draft, self._next_path(change, label, person, draft.suffix))
                change.discard(path)
            self._discard_if_last(change, path)

    def delete(self, take: str) -> None:
        with self.history.change(f"delete {take}") as change:
            path = self.clip(take).path
            change.discard(path)
            self._discard_if_last(change, path)

    def delete_gesture(self, label: str) -> None:
        with self.history.change(f"delete {shown(label)}") as change:
            change.discard(self._existing(label))

    def rename(self, change: Change, label: str, name: str) -> str:
        """Rename a gesture, and return its new label."""
        home, known = self._existing(label), self._home_of(self.label(name))
        name = OTHER if self.label(name) == OTHER else clean_label(name)
        if (known != home and known.exists()) or name == _label_of(home):
            remedy = "Choose another name, or move the takes there one by one"
            raise SettingError(name, "is already in the folder", remedy)
        change.move(home, self.root / escaped(name))
        return name

    def _next_path(self, change: Change, label: str, person: str, suffix: str) -> Path:
        """In a gesture's folder, under the person's first free number."""
        home = self._home_of(self.label(label))
        taken = {folded(entry.stem) for entry in (*home.glob("*"), *change.fills(home))}
        stem = next(s for n in count(1) if folded(s := f"{escaped(person)}_{n}") not in taken)
        return home / f"{stem}{suffix}"

    def _discard_if_last(self, change: Change, path: Path) -> None:
        """A gesture's folder without a take would stop training."""
        if sum(path.parent in r.path.parents for r in self.recordings().values()) == 1:
            change.discard(path.parent)

    def _existing(self, label: str) -> Path:
        home = self._home_of(self.label(label))
        if not home.is_dir():
            raise DataError(label, "has no folder of takes", "Choose a gesture from the list")
        return home

    def _home_of(self, label: str) -> Path:
        homes = (e for e in visible_entries(self.root) if folded(_label_of(e)) == folded(label))
        return next(homes, self.root / escaped(label))


def shown(label: str) -> str:
    return OTHER_NAME if label == OTHER else label


def _label_of(home: Path) -> str:
    return clean_label(unescaped(home.name))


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
