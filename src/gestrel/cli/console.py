"""What commands print: results on stdout; messages, warnings and errors on stderr."""

import errno
import json
import logging
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from gestrel.core.errors import DataError, GestrelError, ModelError, OutputError, SourceError
from gestrel.core.records import plain

if TYPE_CHECKING:
    from rich.progress import Progress

UNPRINTABLE = frozenset({"Cc", "Cs", "Zl", "Zp"})
"""Unicode categories that move the cursor, break the line or cannot be encoded."""
CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)
"""What writing raises once the reader has gone. The second is how Windows says it."""

_FAILED, _BAR = "gestrel.failed", "gestrel.bar"


def show(line: str = "") -> None:
    """Print a line of results, at once."""
    _echo(printable(line), err=False)


def show_json(record: Mapping[str, Any]) -> None:
    """Print one object on one line, at once. Numbers are rounded, and NaN becomes null."""
    _echo(json.dumps(plain(record), allow_nan=False), err=False)


def show_table(rows: Iterable[Sequence[str]]) -> None:
    """Print rows of results in aligned columns."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        show("  ".join(map(str.ljust, row, widths)).rstrip())


def say(message: object) -> None:
    """Print a line for the person at the keyboard."""
    _echo(printable(str(message)), err=True)


def warn(message: object) -> None:
    say(f"warning: {message}")


def report(error: GestrelError) -> None:
    """Print an error and go on. The command will exit with a failure."""
    if _state().get(_FAILED) != str(error):  # a bad camera.json fails each file below it alike
        say(f"error: {error}")
    _state()[_FAILED] = str(error)


def has_failed() -> bool:
    return _FAILED in _state()


@contextmanager
def carrying_on() -> Iterator[None]:
    """Around the work on one source of many: its fault is reported, and the rest go on."""
    try:
        yield
    except (SourceError, DataError, ModelError) as error:
        report(error)


@contextmanager
def showing_warnings() -> Iterator[None]:
    """Print what the library logs."""
    log, handler = logging.getLogger("gestrel"), _Handler()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.setLevel(level)
        log.removeHandler(handler)


@contextmanager
def showing_bar(bar: "Progress") -> Iterator[None]:
    """Keep a progress bar below whatever is printed meanwhile."""
    _state()[_BAR] = bar
    try:
        with bar:
            yield
    finally:
        del _state()[_BAR]


def printable(text: str) -> str:
    """Spell out control characters, so that a label or a file name cannot drive the terminal."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in UNPRINTABLE else c for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        (warn if record.levelno >= logging.WARNING else say)(record.getMessage())


def _state() -> dict[str, Any]:
    """What lasts for one run of a command."""
    context = click.get_current_context(silent=True)
    return context.meta if context else {}


def _echo(line: str, *, err: bool) -> None:
    bar = _state().get(_BAR)
    if bar:
        bar.stop()
    try:
        click.echo(line, err=err)
    except UnicodeEncodeError:
        click.echo(line.encode("ascii", "backslashreplace").decode(), err=err)
    except OSError as error:
        if error.errno in CLOSED_PIPE:
            # What is still in the buffer would fail again as Python exits.
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), (sys.stderr if err else sys.stdout).fileno())
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error  # Click ends quietly
        cause = f"cannot be written ({error.strerror})"
        raise OutputError("The output", cause, "Check that the disk has room") from error
    if bar:
        bar.start()
