"""Remembering which results Gestrel wrote, so that it replaces no other file.

An entry is an empty file in the user's state folder, named after a result's kind, size and SHA-256.
So results need no mark of their own, are still known after a move, and are unknown once edited.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import platformdirs

MAX_ENTRIES = 20_000
"""Past this, the older half is forgotten, and replacing those results takes --force."""


def note(path: Path, kind: str) -> None:
    """Remember the file as it is now. With no writable state folder, it just stays unknown."""
    with suppress(OSError):
        folder = _folder()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{_prefix(path, kind)}{_digest(path)}").touch()
        entries = list(folder.iterdir())
        if len(entries) > MAX_ENTRIES:
            for entry in sorted(entries, key=lambda e: e.stat().st_mtime)[: MAX_ENTRIES // 2]:
                entry.unlink()


def knows(path: Path, kind: str) -> bool:
    """Whether Gestrel wrote exactly these bytes as this kind of result."""
    try:
        folder, prefix = _folder(), _prefix(path, kind)
        # The size rules out a long recording without reading it.
        return any(folder.glob(f"{prefix}*")) and (folder / f"{prefix}{_digest(path)}").exists()
    except OSError:
        return False


def _folder() -> Path:
    return platformdirs.user_state_path("gestrel", appauthor=False) / "written"


def _prefix(path: Path, kind: str) -> str:
    return f"{kind.replace(' ', '-')}.{path.stat().st_size}."


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
