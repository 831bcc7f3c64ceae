"""Changing a folder only by moving files, so that every change can be undone."""

import json
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gestrel.core.errors import DataError, OutputError
from gestrel.core.files import replacing

HIDDEN = ".studio"
"""Training passes over names that start with a dot."""
MOST_STEPS = 100
"""Changes that can be undone. What an older one deleted is then gone for good."""
JOURNAL = "moves.json"


class Change:
    """One step of the history. New files are written in `drafts`, and then moved into place."""

    def __init__(self, home: Path) -> None:
        self.home, self.drafts = home, home / "drafts"
        self.moves: list[tuple[Path, Path]] = []

    def move(self, source: Path, target: Path) -> None:
        _move(source, target)
        self.moves.append((source, target))

    def discard(self, path: Path) -> None:
        self.move(path, self.home / f"discarded-{len(self.moves)}" / path.name)

    def replace(self, path: Path, draft: Path) -> None:
        if path.exists():
            self.discard(path)
        self.move(draft, path)


class History:
    """The changes to one folder. They are kept inside it, and so outlive the program."""

    def __init__(self, root: Path) -> None:
        self._root, self._home = root, root / HIDDEN
        self._lock = threading.RLock()

    @property
    def last(self) -> str | None:
        """What `undo` would take back."""
        with self._lock:
            steps = self._steps()
            return self._read(steps[-1])[0] if steps else None

    @contextmanager
    def change(self, title: str) -> Iterator[Change]:
        """Make one change. If the block fails, whatever it moved is put back."""
        with self._lock, self._reporting():
            steps = self._steps()
            number = int(steps[-1].name.partition("-")[0]) + 1 if steps else 1
            change = Change(self._home / f"{number:08}-{secrets.token_hex(2)}")
            change.drafts.mkdir(parents=True)
            try:
                yield change
                moves = [[p.relative_to(self._root).as_posix() for p in m] for m in change.moves]
                with replacing(change.home / JOURNAL) as draft:
                    draft.write_text(json.dumps({"title": title, "moves": moves}))
            except BaseException:
                self._reverse(change.home, change.moves)
                raise
            for step in steps[: -(MOST_STEPS - 1)]:
                shutil.rmtree(step, ignore_errors=True)

    def undo(self) -> str:
        """Take back the last change, and return its title."""
        with self._lock, self._reporting():
            if not (steps := self._steps()):
                raise DataError("Undo", "there is nothing to take back", "Make a change first")
            title, moves = self._read(steps[-1])
            self._reverse(steps[-1], moves)
            return title

    def _reverse(self, home: Path, moves: list[tuple[Path, Path]]) -> None:
        for source, target in reversed(moves):
            if target.exists():  # unless someone has since removed it
                _move(target, source)
            if target.parent != self._root:
                with suppress(OSError):  # an empty gesture folder would stop training
                    target.parent.rmdir()
        shutil.rmtree(home)

    def _steps(self) -> list[Path]:
        return sorted(journal.parent for journal in self._home.glob(f"{'[0-9]' * 8}-*/{JOURNAL}"))

    def _read(self, step: Path) -> tuple[str, list[tuple[Path, Path]]]:
        """A journal that is damaged, or that points outside the folder, moves nothing."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            journal = json.loads((step / JOURNAL).read_bytes())
            moves = [(Path(source), Path(target)) for source, target in journal["moves"]]
            if not any(path.anchor or ".." in path.parts for move in moves for path in move):
                return str(journal["title"]), [(self._root / a, self._root / b) for a, b in moves]
        return "a change whose record is damaged", []

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = "Check that it is writable and that the disk has room"
            raise OutputError(
                self._root, f"cannot be changed ({error.strerror})", remedy
            ) from error


def _move(source: Path, target: Path) -> None:
    if target.exists() and not target.samefile(source):  # the same, if only the case changes
        raise DataError(target, "exists already", "Move it out of the way")
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
