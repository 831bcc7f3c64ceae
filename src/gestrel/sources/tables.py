"""Span tables, `start,end,label`, as spreadsheets save them and as people type them."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gestrel.core.errors import DataError
from gestrel.core.files import replacing
from gestrel.core.span import OTHER, Span

COLUMNS = ("start", "end", "label")
DELIMITERS = (",", ";", "\t", "|", " ")

MAX_BYTES = 10_000_000
"""About half a million spans."""

FORMULA_STARTS = ("=", "+", "-", "@", "'")
"""A spreadsheet runs a cell that starts so, unless an apostrophe comes first."""

_HEADING = re.compile(
    r"[#\s]*(start|end|label)(?:[ _-]?time)?[ _-]*[(\[]?(?:s|secs?|seconds)?[)\]]?"
)
_SECONDS = re.compile(r"(\+?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,2})?)\s*(?:s|secs?|seconds?)?")
_CLOCK = re.compile(r"(?:(\d{1,3}):(?=[0-5]?\d:))?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: list[str]


def clean_label(text: str) -> str:
    """Spell a label one way, whether a keyboard or a file system wrote it."""
    label = " ".join(unicodedata.normalize("NFC", text).split())
    return OTHER if label.casefold() == OTHER else label


def read_spans(path: str | os.PathLike[str]) -> list[Span]:
    """Read a table's spans, in order of time. A header alone means that nothing was performed.

    Raises:
        DataError: The table is wrong or ambiguous. The message names the line and the value.
    """
    text = _read_text(path)
    try:
        header, rows = _find_table(path, text)
    except csv.Error as error:
        raise DataError(path, f"is not a table ({error})", "Save it as CSV") from error
    spans = [_span(f"{path}, line {row.line}", header, row.cells) for row in rows]
    return sorted(spans, key=lambda span: (span.start, span.end))


def write_spans(path: str | os.PathLike[str], spans: Iterable[Span]) -> None:
    """Write a table that `read_spans` and spreadsheets read, with times to the millisecond."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for span in spans:
            guard = "'" if span.label.startswith(FORMULA_STARTS) else ""
            table.writerow([f"{span.start:.3f}", f"{span.end:.3f}", guard + span.label])


def _read_text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DataError(path, f"cannot be read ({error.strerror})", "Check the path") from error
    except UnicodeDecodeError as error:
        raise DataError(path, "is not UTF-8 text", 'Save it as "CSV UTF-8"') from error
    if len(text) > MAX_BYTES:
        cause = f"is past the limit of {MAX_BYTES // 10**6} MB for a table"
        raise DataError(path, cause, "Give a table with one row for each gesture")
    return text


def _find_table(path: str | os.PathLike[str], text: str) -> tuple[list[str], list[_Row]]:
    """Return the columns' names and the rows under them.

    The delimiter is the one that reveals a header, or else a first row of two times and a label.
    """
    for delimiter in DELIMITERS:
        rows = _rows(text, delimiter)
        for row in rows:
            header = [_column(cell) for cell in row.cells]
            if set(COLUMNS) <= set(header):
                if repeated := [name for name in COLUMNS if header.count(name) > 1]:
                    cause = f"has more than one {repeated[0]} column"
                    raise DataError(f"{path}, line {row.line}", cause, "Rename all but one")
                return header, [below for below in rows if below.cells != row.cells]
    for delimiter in DELIMITERS:
        match next(_rows(text, delimiter), _Row(0, [])).cells:
            case [start, end, _] if _seconds(start) is not None and _seconds(end) is not None:
                return list(COLUMNS), list(_rows(text, delimiter))
    remedy = "Begin it with the line start,end,label and give the times in seconds"
    if not text.strip():
        raise DataError(path, "is empty", remedy)
    first = text.strip().splitlines()[0][:60]
    raise DataError(path, f"has no columns start, end and label (it begins {first!r})", remedy)


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    """Yield the rows that hold anything, without their empty last cells."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for written in reader:
        cells = [cell.strip() for cell in written]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield _Row(line, cells)
        line = reader.line_num + 1


def _column(heading: str) -> str:
    known = _HEADING.fullmatch(heading.casefold())
    return known[1] if known else ""


def _span(place: str, header: list[str], cells: list[str]) -> Span:
    if len(cells) > len(header):
        raise DataError(
            place,
            f"has {len(cells)} values for {len(header)} columns: {cells}",
            "Write decimals with a point, and put quotes around a label that holds the separator",
        )
    row = dict(zip(header, cells, strict=False))
    if missing := [name for name in COLUMNS if not row.get(name)]:
        cause = f"has no {' or '.join(missing)}: {cells}"
        raise DataError(place, cause, "Complete the row or delete it")
    start, end = _time(place, "start", row["start"]), _time(place, "end", row["end"])
    if end <= start:
        cause = f"ends at {row['end']}, which is not after its start at {row['start']}"
        raise DataError(place, cause, "Give the time at which the gesture ends, not its length")
    label = row["label"]
    if label.startswith("'") and label[1:].startswith(FORMULA_STARTS):
        label = label[1:]
    return Span(start, end, clean_label(label))


def _time(place: str, column: str, text: str) -> float:
    seconds = _seconds(text)
    if seconds is None:
        remedy = "Give seconds from the first frame, such as 75.5 or 1:15.5"
        raise DataError(place, f"has the {column} {text!r}, which is not a time", remedy)
    return seconds


def _seconds(text: str) -> float | None:
    if plain := _SECONDS.fullmatch(text.casefold()):
        return float(plain[1].replace(",", "."))
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = clock.groups(default="0")
        return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
    return None
