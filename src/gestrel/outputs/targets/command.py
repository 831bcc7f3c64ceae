"""Running a program, without a shell."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.outputs.fields import MESSAGE_FIELDS, check_placeholders, filled, message_fields
from gestrel.outputs.table import Table
from gestrel.outputs.targets.target import PATIENCE, Send

EXAMPLE = '["notify-send", "--", "{label}"]'
BATCH_SUFFIXES = (".bat", ".cmd")
STDERR = 2
"""Where a program's output goes, since stdout is for events."""


class Command:
    """`command = ["notify-send", "--", "{label}"]`"""

    settings: ClassVar[tuple[str, ...]] = ()

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        words = table.get("command", list, EXAMPLE)
        if not words or not all(isinstance(word, str) and "\0" not in word for word in words):
            raise table.error(
                "command is not a list of words", f"Write it like command = {EXAMPLE}"
            )
        self._program, *self._arguments = words
        if not (found := shutil.which(self._program)):
            # Only the first word is shown, in case this is a whole shell line with a secret in it.
            remedy = "Give its full path, and each argument as an item of its own"
            raise table.error(f"there is no program {self._program.split(' ')[0]!r}", remedy)
        check_placeholders(self._arguments, MESSAGE_FIELDS, table)
        self._path = found  # Windows would not find `npm.cmd` by the name `npm`
        if found.lower().endswith(BATCH_SUFFIXES) and "{label}" in self._arguments:
            cause = "a batch file could run its {label} as a command"
            raise table.error(cause, "Write an action for each gesture, or run a program")

    def __str__(self) -> str:
        return f"run {self._program}"

    @contextmanager
    def connect(self) -> Iterator[Send]:
        started: dict[bool | None, subprocess.Popen[bytes]] = {}  # a release may end its start

        def send(event: Event, held: bool | None) -> None:
            if held in started and started[held].poll() is None:
                raise OutputError(self, "is still running from before", "Wait for it to end")
            started[held] = self._start(filled(self._arguments, message_fields(event, held)))
            try:
                status = started[held].wait(PATIENCE)
            except subprocess.TimeoutExpired:
                return  # it may be a player, or anything else that is meant to last
            if status:
                raise OutputError(self, f"ended with status {status}", "Try it in a terminal")

        yield send

    def _start(self, arguments: list[object]) -> subprocess.Popen[bytes]:
        words = [self._path, *map(str, arguments)]
        try:
            return subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=STDERR)
        except OSError as error:
            raise OutputError(self, f"failed ({error.strerror})", "Try it in a terminal") from error
