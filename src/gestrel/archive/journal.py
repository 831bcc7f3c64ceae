"""The record of finished files, from which an interrupted run resumes."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from gestrel.archive.search import Findings, Search
from gestrel.core.errors import GestrelError, OutputError
from gestrel.core.records import event_of, record_of
from gestrel.sources.formats import split_part
from gestrel.sources.settings import CameraSettings, settings_for


class Journal:
    """A line for each finished file. It counts while the model, settings and file stay the same."""

    def __init__(self, path: str | os.PathLike[str], search: Search) -> None:
        self._path = Path(path)
        settings = repr((version("gestrel"), sorted(search.options.items())))
        self._search = hashlib.sha256(search.model + settings.encode()).hexdigest()
        self._keys: dict[str, str] = {}
        self._offsets: dict[str, int] = {}  # an archive's events may not fit in memory
        with self._open() as file:
            offset = file.seek(0)
            for line in file:
                with suppress(ValueError, LookupError, TypeError):  # a kill may cut a line short
                    self._offsets[json.loads(line)["key"]] = offset
                offset += len(line)

    def __contains__(self, source: str) -> bool:
        return self._key(source) in self._offsets

    def recall(self, source: str) -> Findings:
        with self._open() as file:
            file.seek(self._offsets[self._key(source)])
            entry = json.loads(file.readline())
        return Findings(source, tuple(map(event_of, entry["events"])), start=entry["start"])

    def note(self, findings: Findings) -> None:
        events = [record_of(event, decimals=None) for event in findings.events]
        entry = {"key": self._key(findings.source), "events": events, "start": findings.start}
        with self._open() as file:
            file.write(b"\n" + json.dumps(entry).encode())

    def _key(self, source: str) -> str:
        """Worked out once, before the file is read, in case it is still growing."""
        if source not in self._keys:
            facts: list[object] = [self._search, str(Path.cwd() / source)]
            path = Path(split_part(source)[0])
            with suppress(OSError, GestrelError):  # perhaps only the workers can see it
                facts += [_state_of(path), repr(settings_for(path, CameraSettings()))]
            self._keys[source] = hashlib.sha256(json.dumps(facts).encode()).hexdigest()
        return self._keys[source]

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            with self._path.open("a+b") as file:
                yield file
        except OSError as error:
            remedy = "Check that its folder is writable and has room"
            raise OutputError(
                self._path, f"cannot be written ({error.strerror})", remedy
            ) from error


def _state_of(path: Path) -> list[tuple[str, int, int]]:
    """Each file's name, size and time. A folder's own time misses a frame that is saved again."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [(str(file), (status := file.stat()).st_size, status.st_mtime_ns) for file in files]
