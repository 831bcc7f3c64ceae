"""Writing events as CSV, JSON Lines, WebVTT or ELAN."""

import csv
import html
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.core.output import GrowingOutput
from gestrel.core.records import record_of
from gestrel.outputs.fields import fields_of, sample_event
from gestrel.sources.elan import write_events
from gestrel.sources.tables import FORMULA_STARTS

Add = Callable[[str, Event], object]


class EventFile(GrowingOutput):
    """A context manager that writes events in the format that the path's extension names."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        sources: Sequence[str],
        *,
        inputs: Iterable[str | os.PathLike[str]] = (),
        force: bool = False,
    ) -> None:
        suffix = Path(path).suffix.lower()
        if suffix not in _FORMATS:
            raise OutputError(path, "is of no known format", f"End it in {', '.join(_FORMATS)}")
        if suffix in (".vtt", ".eaf") and len(sources) > 1:
            cause = f"can describe one source, not {len(sources)}"
            raise OutputError(path, cause, "Write .csv or .jsonl, or spot in each on its own")
        super().__init__(path, "list of events", inputs=[*sources, *inputs], force=force)
        self._format, self._sources = _FORMATS[suffix], sources
        self._add: Add | None = None

    def begin(self, start: float = 0.0) -> None:
        """Say that a source has opened, so that even a file with no events is a result.

        Args:
            start: Seconds on a player's clock at the source's first frame.
        """
        if self._add is None:
            media = _Media(next(filter(os.path.isfile, self._sources), None), start)
            self._add = self._open(lambda draft: self._format(draft, media))

    def add(self, source: str, event: Event) -> None:
        self.begin()
        assert self._add is not None
        with self._dropping_on_failure():
            self._add(source, event)


@dataclass(frozen=True, slots=True)
class _Media:
    """The video that subtitles and annotations are played with."""

    path: str | None
    start: float


def _text(draft: Path) -> TextIO:
    """Written line by line, so that even a kill leaves the events in the draft."""
    return draft.open("w", 1, encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def _csv(draft: Path, _: _Media) -> Iterator[Add]:
    with _text(draft) as file:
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
def _json_lines(draft: Path, _: _Media) -> Iterator[Add]:
    with _text(draft) as file:
        yield lambda source, event: file.write(
            json.dumps({"source": source, **record_of(event)}) + "\n"
        )


@contextmanager
def _webvtt(draft: Path, media: _Media) -> Iterator[Add]:
    events: list[Event] = []
    yield lambda source, event: events.append(event)
    several = len({event.person for event in events}) > 1
    with _text(draft) as file:
        file.write("WEBVTT\n")
        for number, event in enumerate(sorted(events, key=lambda event: event.start), 1):
            start = max(round((media.start + event.start) * 1000), 0)
            end = max(round((media.start + event.end) * 1000), start + 1)
            # Players do not show a cue's identifier, but scripts can read it.
            name = "{} person {} at {:.0f},{:.0f}".format(number, event.person, *event.position)
            voice = f"<v person {event.person}>" if several else ""
            text = html.escape(" ".join(event.label.split()), quote=False)
            file.write(f"\n{name}\n{_timestamp(start)} --> {_timestamp(end)}\n{voice}{text}\n")


def _timestamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"


@contextmanager
def _elan(draft: Path, media: _Media) -> Iterator[Add]:
    events: list[Event] = []
    yield lambda source, event: events.append(event)
    write_events(draft, events, media=media.path, start=media.start)


_FORMATS = {".csv": _csv, ".jsonl": _json_lines, ".vtt": _webvtt, ".eaf": _elan}
