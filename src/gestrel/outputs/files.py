"""Writing events as CSV, JSON Lines, WebVTT or ELAN."""

import csv
import html
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self, TextIO

from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.core.files import replacing
from gestrel.core.span import Span
from gestrel.outputs.fields import fields_of, record_of, sample_event
from gestrel.sources import write_elan
from gestrel.sources.tables import FORMULA_STARTS

Add = Callable[[str, Event], None]


class EventFile:
    """A context manager that writes events in the format that the path's extension names.

    However the block ends, the file appears whole, with the events so far. If no source was ever
    begun, an earlier file of that name is left as it was.
    """

    def __init__(self, path: str | os.PathLike[str], sources: Sequence[str]) -> None:
        self.path, self._sources, self._suffix = path, sources, Path(path).suffix.lower()
        if self._suffix not in _FORMATS:
            raise OutputError(path, "is of no known format", f"End it in {', '.join(_FORMATS)}")
        if self._suffix in (".vtt", ".eaf") and len(sources) > 1:
            cause = f"can describe one source, not {len(sources)}"
            raise OutputError(path, cause, "Write .csv or .jsonl, or spot in each on its own")
        self._stack = ExitStack()
        self._add: Add | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()  # as if nothing was raised, so that the draft is kept

    def begin(self) -> None:
        """Say that a source has opened, so that even a file with no events is a result."""
        if self._add is None:
            self._add = self._stack.enter_context(_FORMATS[self._suffix](self.path, self._sources))

    def add(self, source: str, event: Event) -> None:
        self.begin()
        assert self._add is not None
        try:
            self._add(source, event)
        except OSError as error:  # `replacing` drops the draft, and words the error
            self._stack.__exit__(type(error), error, error.__traceback__)


@contextmanager
def _text(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Written line by line, so that even a kill leaves the events in the draft."""
    with (
        replacing(path) as draft,
        draft.open("w", 1, encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        yield file


@contextmanager
def _csv(path: str | os.PathLike[str], sources: Sequence[str]) -> Iterator[Add]:
    with _text(path) as file:
        table = csv.writer(file)
        table.writerow(["source", *fields_of(sample_event(""))])
        yield lambda source, event: table.writerow(
            map(_inert, [source, *fields_of(event).values()])
        )


def _inert(cell: str | float) -> str | float:
    """A leading ' keeps a spreadsheet from running text as a formula."""
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell
    )


@contextmanager
def _json_lines(path: str | os.PathLike[str], sources: Sequence[str]) -> Iterator[Add]:
    with _text(path) as file:
        yield lambda source, event: print(
            json.dumps({"source": source, **record_of(event)}), file=file
        )


@contextmanager
def _webvtt(path: str | os.PathLike[str], sources: Sequence[str]) -> Iterator[Add]:
    events: list[Event] = []
    yield lambda source, event: events.append(event)
    with _text(path) as file:
        file.write("WEBVTT\n")
        for event in sorted(events, key=lambda event: event.start):
            start = max(round(event.start * 1000), 0)
            end = max(round(event.end * 1000), start + 1)
            text = html.escape(" ".join(event.label.split()), quote=False)
            file.write(f"\n{_timestamp(start)} --> {_timestamp(end)}\n{text}\n")


def _timestamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"


@contextmanager
def _elan(path: str | os.PathLike[str], sources: Sequence[str]) -> Iterator[Add]:
    spans: list[Span] = []
    yield lambda source, event: spans.append(Span(event.start, event.end, event.label))
    write_elan(path, spans, media=next(filter(os.path.isfile, sources), None))


_FORMATS = {".csv": _csv, ".jsonl": _json_lines, ".vtt": _webvtt, ".eaf": _elan}
