"""Span tables, `start,end,label`, as spreadsheets save them and as people type them."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice, pairwise
from pathlib import Path

from gestrel.core.errors import DataError
from gestrel.core.files import replacing
from gestrel.core.span import Span
from gestrel.sources.elan import read_elan, write_elan
from gestrel.sources.names import clean_label, has_controls

COLUMNS = ("start", "end", "label")
LABEL_FIRST = ("label", "start", "end")
HEADINGS = {
    "start": ("start", "begin", "onset", "from"),
    "end": ("end", "stop", "finish", "offset", "to"),
    "label": ("label", "gesture", "behavior", "behaviour", "annotation", "class", "action"),
    "recording": ("recording", "observation id", "media file", "file", "filename", "video"),
}
"""What each column may be headed. Its own name is preferred, where a table has several."""
DELIMITERS = (",", ";", "\t", "|", " ")

MAX_CHARACTERS = 5_000_000
"""About 200,000 spans: days of gestures."""

MAX_SECONDS = 1e9
"""Thirty years. A larger time is a mistake, or is counted from 1970."""

LONGEST_TIME = 40
"""Characters. The patterns below take the square of a cell's length."""

SNIFFED_BYTES = 65_536
"""How much of a file is read to tell whether it is a table."""

FORMULA_STARTS = ("=", "+", "-", "@", "'")
"""A spreadsheet runs a cell that starts so, unless an apostrophe comes first."""

_HEADING = re.compile(
    rf"[#\s]*({'|'.join(word for words in HEADINGS.values() for word in words)})"
    r"(?:[ _-]?(?:time|name))?[ _-]*[(\[]?(?:s|secs?|seconds)?[)\]]?"
)
_SECONDS = re.compile(r"(\+?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,2})?)\s*(?:s|secs?|seconds?)?")
_CLOCK = re.compile(r"(?:(\d{1,3}):(?=[0-5]?\d:))?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_WORD = re.compile(r"(?<![0-9])[a-z]", re.IGNORECASE)  # not the e of 1e-3
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '])\d{3}(?!\1)[.,]\d+")  # 1,200.5 or 1.200,5


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class _Table:
    columns: Sequence[str]
    rows: list[_Row]
    delimiter: str
    headed: bool


def read_spans(path: str | os.PathLike[str]) -> list[Span]:
    """Read a table's spans, in order of time. A header alone means that nothing was performed.

    A name that ends in `.eaf` is read as ELAN.

    Raises:
        DataError: The table is wrong or ambiguous. The message names the line and the value.
    """
    if _is_elan(path):
        return read_elan(path)
    text = _read_text(path)
    table = _find_table(path, text)
    if table is None:
        first = text.strip().partition("\n")[0][:60]
        cause = (
            f"has no columns start, end and label (it begins {first!r})" if first else "is empty"
        )
        raise DataError(path, cause, "Begin it with the line start,end,label; times are seconds")
    if repeated := [name for name in COLUMNS if table.columns.count(name) > 1]:
        raise DataError(path, f"has more than one {repeated[0]} column", "Rename all but one")
    if not table.headed:
        _check_evident(path, table)
    rows = {f"{path}, line {row.line}": row.cells for row in table.rows}
    records = {place: _record(place, table, cells) for place, cells in rows.items()}
    if len({record.get("recording") for record in records.values()} - {None, ""}) > 1:
        raise DataError(path, "has rows for more than one recording", "Save a table for each")
    _check_decimal_marks(records, table.delimiter)
    spans = [_span(place, record) for place, record in records.items()]
    return sorted(spans, key=lambda span: (span.start, span.end))


def is_span_table(path: Path) -> bool:
    """Tell a span table, even a wrong one, from notes, a list of people or a matrix of numbers."""
    if _is_elan(path):
        return True
    try:
        with path.open("rb") as file:
            # Headings and times are ASCII, so this finds them in a file of the wrong encoding too.
            text = file.read(SNIFFED_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
        text = "\n".join(text.splitlines())
        table = _find_table(path, text)
        if table and table.headed:
            return True
        # Under headings that are unknown here, a program's export still has its tabs.
        rows = table.rows[:1] if table else islice(_rows(text, "\t"), 2)
        return any(_is_span(row, tabbed=not table or table.delimiter == "\t") for row in rows)
    except (OSError, DataError, csv.Error):
        return False


def write_spans(path: str | os.PathLike[str], spans: Iterable[Span]) -> None:
    """Write CSV, or ELAN if the name ends in `.eaf`, with times to the millisecond."""
    if _is_elan(path):
        write_elan(path, spans)
        return
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for span in spans:
            guard = "'" if span.label.startswith(FORMULA_STARTS) else ""
            table.writerow([f"{span.start:.3f}", f"{span.end:.3f}", guard + span.label])


def _is_elan(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".eaf"


def _read_text(path: str | os.PathLike[str]) -> str:
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise DataError(path, f"cannot be read ({error.strerror})", "Check the path") from error
    except UnicodeDecodeError as error:
        raise DataError(path, "is not UTF-8 text", 'Save it as "CSV UTF-8"') from error
    if len(text) > MAX_CHARACTERS:
        cause = f"is past the limit of {MAX_CHARACTERS // 10**6} MB for a table"
        raise DataError(path, cause, "Give a table with one row for each gesture")
    return text


def _find_table(path: str | os.PathLike[str], text: str) -> _Table | None:
    """Find the delimiter that reveals a header, or else a first row of two times and a label."""
    try:
        for find in (_under_header, _without_header):
            for delimiter in DELIMITERS:
                if table := find(text, delimiter):
                    return table
    except csv.Error as error:
        raise DataError(path, f"is not a table ({error})", "Save it as CSV") from error
    return None


def _under_header(text: str, delimiter: str) -> _Table | None:
    for header in _rows(text, delimiter):
        columns = _columns(header.cells)
        if set(COLUMNS) <= set(columns):
            # Above it are titles, unless a spreadsheet has sorted the header in with the rest.
            rows = [
                row
                for row in _rows(text, delimiter)
                if _has_times(row, columns)
                or (row.line > header.line and not _is_note(row, header))
            ]
            return _Table(columns, rows, delimiter, headed=True)
    return None


def _without_header(text: str, delimiter: str) -> _Table | None:
    rows = list(dropwhile(_is_title, _rows(text, delimiter)))
    for columns in (COLUMNS, LABEL_FIRST):
        if rows and _has_times(rows[0], columns):
            rows = [row for row in rows if not _is_note(row, None)]
            if len(rows[0].cells) >= len(COLUMNS) or delimiter == "\t":
                return _Table(columns, rows, delimiter, headed=False)
    return None


def _check_evident(path: str | os.PathLike[str], table: _Table) -> None:
    """Without a header, a tier's name, a row's number or a duration could pass for the label."""
    remedy = "Add a first line that heads every column, with start, end and label among them"
    for row in table.rows:
        if table.delimiter not in ", " and len(row.cells) > len(COLUMNS):
            cause = f"has no header to say which of {row.cells} is the label"
            raise DataError(f"{path}, line {row.line}", cause, remedy)
    labels = [" ".join(row.cells[2:]) for row in table.rows] if table.columns == COLUMNS else []
    timed = [label for label in labels if _seconds(label.partition(" ")[0]) is not None]
    if timed and len(timed) == len(labels) and not all(map(str.isdecimal, timed)):
        cause = f"has no header to say whether {timed[0]!r} is a label or holds a time"
        raise DataError(path, cause, remedy)


def _is_span(row: _Row, *, tabbed: bool) -> bool:
    """Two times in order and a word. In Audacity's layout, the label may be a number or missing."""
    times = list(map(_seconds, row.cells))
    ordered = [a is not None and b is not None and a <= b for a, b in pairwise(times)]
    worded = any(_WORD.search(cell) for cell in row.cells)
    return any(ordered) if worded else tabbed and len(times) <= len(COLUMNS) and any(ordered[:1])


def _has_times(row: _Row, columns: Sequence[str]) -> bool:
    record = dict(zip(columns, row.cells, strict=False))
    return all(_seconds(record.get(name, "")) is not None for name in ("start", "end"))


def _is_title(row: _Row) -> bool:
    return _is_note(row, None) or (len(row.cells) == 1 and row.cells[0][0].isalpha())


def _is_note(row: _Row, header: _Row | None) -> bool:
    """A comment, Audacity's range of frequencies, or the header again where tables were joined."""
    if header is not None and row.cells == header.cells:
        return True
    # Only these shapes, since a spreadsheet's errors (#N/A) and some labels also start with #.
    first = row.cells[0]
    comment = first.split()[:1] == ["#"] or (first.startswith("#") and len(row.cells) == 1)
    return first == "\\" or (comment and not _has_times(row, LABEL_FIRST))


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    """Yield the rows that hold anything, without their empty last cells."""
    if delimiter == " ":
        text = text.replace("\t", " ")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for written in reader:
        cells = [cell.strip() for cell in written]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield _Row(line, cells)
        line = reader.line_num + 1


def _columns(headings: list[str]) -> list[str]:
    """What each heading stands for, or "" for a column that is not read."""
    words = [known[1] if (known := _HEADING.fullmatch(h.casefold())) else "" for h in headings]
    meanings = {
        word: column
        for column, synonyms in HEADINGS.items()
        for word in ([column] if column in words else synonyms)
    }
    return [meanings.get(word, "") for word in words]


def _record(place: str, table: _Table, cells: list[str]) -> dict[str, str]:
    """Name a row's cells, and make sure that it has all three."""
    columns = table.columns
    last = len(columns) - 1
    if table.delimiter == " " and columns[last] == "label":
        cells = [*cells[:last], " ".join(cells[last:])]
    if table.delimiter in ", " and len(cells) > len(columns):
        raise DataError(
            place,
            f"has {len(cells)} values for {len(columns)} columns: {cells}",
            "Write decimals with a point, quote a label that holds a comma, and head every column",
        )
    record = dict(zip(columns, cells, strict=False))
    if missing := [name for name in COLUMNS if not record.get(name)]:
        cause = f"has no {' or '.join(missing)}: {cells}"
        raise DataError(place, cause, "Complete the row or delete it")
    if any("\n" in record[name] for name in COLUMNS):
        cause = f"has a value that runs on into the next line: {str(cells)[:60]}"
        raise DataError(place, cause, "Close the quotes, or remove the line break")
    return record


def _check_decimal_marks(records: dict[str, dict[str, str]], delimiter: str) -> None:
    """Refuse 1,234 or 1.234 where the rest of the table suggests that it is over a thousand."""
    times = [(place, record[name]) for place, record in records.items() for name in COLUMNS[:2]]
    marks = {mark for _, text in times for mark in ".," if mark in text}
    if len(marks) < 2 and delimiter != ",":
        return
    plain = [_ungrouped(text) for _, text in times if not _THOUSANDS.fullmatch(text)]
    certain = {mark for text in plain for mark in marks if mark in text}
    for place, text in times:
        doubtful = _THOUSANDS.fullmatch(text)
        if doubtful and doubtful[1] not in certain and (len(marks) == 2 or doubtful[1] == ","):
            cause = f"has the time {text!r}, whose {doubtful[1]!r} may mark decimals or thousands"
            raise DataError(place, cause, "Write all decimals with a point, and no thousands mark")


def _span(place: str, row: dict[str, str]) -> Span:
    start, end = _time(place, "start", row["start"]), _time(place, "end", row["end"])
    if end <= start:
        cause = f"ends at {row['end']}, which is not after its start at {row['start']}"
        raise DataError(place, cause, "Give the time at which the gesture ends, not its length")
    label = row["label"]
    if label.startswith("'") and label[1:].startswith(FORMULA_STARTS):
        label = label[1:]
    label = clean_label(label)
    if has_controls(label):
        raise DataError(place, f"has control characters in the label {label!r}", "Type it again")
    return Span(start, end, label)


def _time(place: str, column: str, text: str) -> float:
    seconds = _seconds(text)
    if seconds is None or seconds >= MAX_SECONDS:
        remedy = "Give seconds from the first frame, such as 75.5 or 1:15.5"
        raise DataError(place, f"has the {column} {text!r}, which is not a time", remedy)
    return seconds


def _seconds(text: str) -> float | None:
    if len(text) > LONGEST_TIME:
        return None
    text = _ungrouped(unicodedata.normalize("NFKC", text).casefold())
    if plain := _SECONDS.fullmatch(text):
        return float(plain[1].replace(",", "."))
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = clock.groups(default="0")
        return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
    return None


def _ungrouped(text: str) -> str:
    grouped = _GROUPED.fullmatch(text)
    return text.replace(grouped[1], "") if grouped else text
