"""Changing a folder only by moving files, so that a change can be undone and survives a kill."""

import json
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gestrel.core.errors import DataError, OutputError
from gestrel.core.files import replacing
from gestrel.sources.names import folded

HIDDEN = ".studio"
"""Training passes over names that start with a dot."""
MOST_STEPS = 100
"""Changes that can be undone. What an older one deleted is then gone for good."""
ABANDONED_AFTER = 3600
"""Seconds after which a draft is a killed studio's, and not another's that is still running."""
IN_USE_PATIENCE = 30
"""Seconds to wait for a take that is being read, which Windows will not move."""
IN_USE_ERRORS = (5, 32)
"""Windows' codes for a folder that holds an open file, and for the file itself."""
JOURNAL = "moves.json"
PLANNED, DOING, DONE, UNDOING, UNDONE = ".planned", ".doing", ".done", ".undoing", ".undone"
"""A step's state is its folder's suffix, since a full disk still allows a rename."""


@dataclass(slots=True)
class Change:
    """The plan of one step. Paths are relative to the gesture folder, or to `home` if kept there.

    Attributes:
        written: The modification time of each file that it writes and that people also edit.
    """

    root: Path
    home: Path
    title: str
    moves: list[list[str]] = field(default_factory=list)
    written: dict[str, int] = field(default_factory=dict)

    @property
    def step(self) -> int:
        return int(self.home.stem)

    def move(self, source: Path, target: Path) -> None:
        if folded(str(source)) == folded(str(target)):  # some file systems would do nothing
            self.discard(source)
            self.moves.append([self.moves[-1][1], self._name(target)])
        else:
            self.moves.append([self._name(source), self._name(target)])

    def add(self, draft: Path, target: Path) -> None:
        draft.rename(self.home / str(len(self.moves)))
        self.moves.append([f"{HIDDEN}/{len(self.moves)}", self._name(target)])

    def discard(self, path: Path) -> None:
        self.moves.append([self._name(path), f"{HIDDEN}/{len(self.moves)}/{path.name}"])

    def write(self, name: str, text: str) -> None:
        """Replace a file at the top of the folder."""
        path, draft = self.root / name, self.home / name
        draft.touch(0o600)  # an action's address may hold a password
        draft.write_text(text, "utf-8")
        if path.exists():
            self.discard(path)
        self.written[name] = draft.stat().st_mtime_ns
        self.add(draft, path)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


class History:
    """The changes to one folder. They are kept inside it, and so outlive the program.

    Attributes:
        lock: Held while files move, so that its holder never sees half of a change.
    """

    def __init__(self, root: Path) -> None:
        self._root, self._home = root, root / HIDDEN
        self.lock = threading.RLock()
        with self._reporting():
            self._recover()

    def overview(self) -> dict[str, Any]:
        """The titles of what `undo` and `redo` would do, and the number of the last step."""
        with self.lock:
            done, undone = self._steps(DONE), self._steps(UNDONE)
            return {
                "step": int(done[-1].stem) if done else 0,
                "undo": self._read(done[-1]).title if done else None,
                "redo": self._read(undone[0]).title if undone else None,
            }

    def is_done(self, step: int) -> bool:
        return (self._home / f"{step:08}{DONE}").exists()

    @contextmanager
    def drafts(self) -> Iterator[Path]:
        """A folder on the same disk, in which to write what a change will then `add`."""
        with self._reporting():
            self._home.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(prefix="drafts-", dir=self._home) as folder:
                yield Path(folder)

    @contextmanager
    def change(self, title: str) -> Iterator[Change]:
        """Plan one change. It is made as the block ends: all of it, or none."""
        with self.lock, self._reporting():
            number = max((int(step.stem) for step in self._steps(".*")), default=0) + 1
            change = Change(self._root, self._home / f"{number:08}{PLANNED}", title)
            change.home.mkdir(parents=True)
            try:
                yield change
                journal = {"title": title, "moves": change.moves, "written": change.written}
                with replacing(change.home / JOURNAL) as draft:
                    draft.write_text(json.dumps(journal))
                self._shift(change.home, DOING)
            finally:
                shutil.rmtree(change.home, ignore_errors=True)  # gone, unless it failed
            for step in self._steps(UNDONE) + self._steps(DONE)[:-MOST_STEPS]:
                shutil.rmtree(step, ignore_errors=True)

    def undo(self, step: int = 0) -> str:
        """Take back the last change, and return its title. `step` says which one is meant."""
        with self.lock, self._reporting():
            if not (steps := self._steps(DONE)):
                raise DataError("Undo", "there is nothing to take back", "Make a change first")
            if step not in (0, int(steps[-1].stem)):
                raise DataError("That change", "is no longer the last", "Use Undo at the top")
            change = self._read(steps[-1])
            for name, modified in change.written.items():
                if (path := self._root / name).exists() and path.stat().st_mtime_ns != modified:
                    shutil.rmtree(steps[-1])
                    cause = f"has been edited since, so Undo passes over “{change.title}”"
                    raise DataError(name, cause, "Change it back yourself")
            self._shift(steps[-1], UNDOING)
            return change.title

    def redo(self) -> str:
        """Make again the change that was last undone, and return its title."""
        with self.lock, self._reporting():
            if not (steps := self._steps(UNDONE)):
                raise DataError("Redo", "nothing has been undone", "Use it after Undo")
            title = self._read(steps[0]).title
            self._shift(steps[0], DOING)
            return title

    def _shift(self, step: Path, state: str) -> None:
        """Make a step's moves, forwards or backwards. If one fails, the others are put back."""
        busy, moved = step.rename(step.with_suffix(state)), []
        try:
            for source, target in self._moves(busy):
                if source.exists():  # unless someone has since removed it
                    self._move(source, target)
                    moved.append((source, target))
        except (OSError, DataError):
            for source, target in reversed(moved):
                self._move(target, source)
            busy.rename(step)
            raise
        busy.rename(busy.with_suffix(DONE if state == DOING else UNDONE))

    def _recover(self) -> None:
        """Finish what a kill interrupted."""
        for state, finished in ((DOING, DONE), (UNDOING, UNDONE)):
            for step in self._steps(state):
                for source, target in self._moves(step):
                    if source.exists() and not target.exists():
                        self._move(source, target)
                    self._tidy(source.parent)
                step.rename(step.with_suffix(finished))
        for leftover in (*self._home.glob("drafts-*"), *self._steps(PLANNED)):
            if time.time() - leftover.stat().st_mtime > ABANDONED_AFTER:
                shutil.rmtree(leftover, ignore_errors=True)

    def _move(self, source: Path, target: Path) -> None:
        if target.exists() and not target.samefile(source):  # the same, if only the case changes
            raise DataError(target, "exists already", "Move it out of the way")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            _rename_when_closed(source, target)
        finally:
            self._tidy(source.parent)
            self._tidy(target.parent)

    def _tidy(self, folder: Path) -> None:
        """An empty gesture folder would stop training."""
        if folder != self._root:
            with suppress(OSError):
                folder.rmdir()

    def _steps(self, state: str) -> list[Path]:
        return sorted(self._home.glob("[0-9]" * 8 + state))

    def _moves(self, step: Path) -> list[list[Path]]:
        def path(name: str) -> Path:
            first, _, rest = name.partition("/")
            return step / rest if first == HIDDEN else self._root / name

        moves = [[path(name) for name in move] for move in self._read(step).moves]
        return moves if step.suffix == DOING else [move[::-1] for move in reversed(moves)]

    def _read(self, step: Path) -> Change:
        """A journal that is damaged, or that points outside the folder, moves nothing."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            journal = json.loads((step / JOURNAL).read_bytes())
            moves = [[source, target] for source, target in journal["moves"]]
            paths = [Path(name.removeprefix(f"{HIDDEN}/")) for m in moves for name in map(str, m)]
            if not any(path.anchor or ".." in path.parts for path in paths):
                title, written = str(journal["title"]), dict(journal["written"])
                return Change(self._root, step, title, [list(map(str, m)) for m in moves], written)
        return Change(self._root, step, "a change whose record is damaged")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Errors name the gesture folder, and not a draft that the user has never seen."""
        remedy = "Check that it is writable and that the disk has room"
        try:
            yield
        except OSError as error:
            cause = f"cannot be written ({error.strerror})"
            raise OutputError(self._root, cause, remedy) from error
        except OutputError as error:
            raise OutputError(self._root, error.cause, remedy) from error


def _rename_when_closed(source: Path, target: Path) -> None:
    deadline = time.monotonic() + IN_USE_PATIENCE
    while True:
        try:
            source.rename(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in IN_USE_ERRORS or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
