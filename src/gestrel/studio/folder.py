"""The gesture folder, as takes that can be added, trimmed, relabelled and deleted."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from gestrel.core.errors import DataError, OutputError, SettingError
from gestrel.core.frame import Frame
from gestrel.core.span import OTHER
from gestrel.sources import Recording, TakeWriter, find_recordings, open_source
from gestrel.sources.names import clean_label, escaped, folded, unescaped, visible_entries
from gestrel.sources.settings import SETTINGS_FILE
from gestrel.studio.history import Change, History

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
        return _label_of(self._home_of(label))

    def add(
        self, change: Change, label: str, frames: Iterable[Frame], *, person: str, depth_unit: float
    ) -> None:
        self.place(change, _written(change, frames, depth_unit), label, person=person)

    def place(self, change: Change, clip: Path, label: str, *, person: str) -> None:
        """Move a clip into a gesture's folder, under the person's next number."""
        home = self._home_of(self.label(label))
        taken = {folded(entry.stem) for entry in home.iterdir()} if home.exists() else set()
        stem = next(s for n in count(1) if folded(s := f"{escaped(person)}_{n}") not in taken)
        change.move(clip, home / f"{stem}{'' if clip.is_dir() else clip.suffix}")

    def trim(self, take: str, start: float, end: float) -> None:
        with self.history.change(f"trim {take}") as change:
            path = self.clip(take).path
            if path.suffix != ".mkv" and path.with_suffix(".mkv").exists():
                raise DataError(take, "has a namesake that ends in .mkv", "Rename one of them")
            with open_source(path) as source:
                draft = _written(change, _between(source, start, end), source.depth_unit)
            change.discard(path)
            change.move(draft, path.with_suffix(".mkv"))

    def relabel(self, take: str, label: str) -> None:
        with self.history.change(f"move {take} to {shown(label)}") as change:
            recording = self.clip(take)
            self.place(change, recording.path, label, person=recording.person)
            _tidy(change, recording.path.parent)

    def delete(self, take: str) -> None:
        with self.history.change(f"delete {take}") as change:
            path = self.clip(take).path
            change.discard(path)
            _tidy(change, path.parent)

    def delete_gesture(self, label: str) -> None:
        with self.history.change(f"delete {shown(label)}") as change:
            change.discard(self._existing(label))

    def rename(self, change: Change, label: str, name: str) -> str:
        """Rename a gesture, and return its new label."""
        home, known = self._existing(label), self._home_of(self.label(name))
        if known != home and known.exists():
            remedy = "Choose another name, or move the takes there one by one"
            raise SettingError(name, "is already in the folder", remedy)
        change.move(home, self.root / escaped(clean_label(name)))
        return clean_label(name)

    def _existing(self, label: str) -> Path:
        home = self._home_of(self.label(label))
        if not home.is_dir():
            raise DataError(label, "has no folder of takes", "Choose a gesture from the list")
        return home

    def _home_of(self, label: str) -> Path:
        homes = (e for e in visible_entries(self.root) if folded(_label_of(e)) == folded(label))
        return next(homes, self.root / escaped(label))


def shown(label: str) -> str:
    return "anything else" if label == OTHER else label


def _label_of(home: Path) -> str:
    return clean_label(unescaped(home.name))


def _written(change: Change, frames: Iterable[Frame], depth_unit: float) -> Path:
    with TakeWriter(change.drafts, "new", person="take", depth_unit=depth_unit) as writer:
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


def _tidy(change: Change, home: Path) -> None:
    """A gesture's folder without a take would stop training."""
    if all(entry.name == SETTINGS_FILE for entry in visible_entries(home)):
        change.discard(home)
