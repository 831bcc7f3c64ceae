"""Pressing keys in whichever window has the focus."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from gestrel.core.errors import GestrelError, OutputError
from gestrel.core.event import Event
from gestrel.outputs.table import Table
from gestrel.outputs.targets.keyboards import Keyboard
from gestrel.outputs.targets.target import Send

NAMED_KEYS = (
    *("left", "right", "up", "down", "page_up", "page_down", "home", "end"),
    *("space", "enter", "tab", "esc", "backspace", "delete", "shift", "ctrl", "alt", "cmd"),
    *("media_play_pause", "media_next", "media_previous"),
    *("media_volume_up", "media_volume_down", "media_volume_mute"),
)
"""Those that pynput has on every system. Its own list cannot be read without a display."""
FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 21))

_one_chord_at_a_time = threading.Lock()


class Keys:
    """`keys = "ctrl+right"`"""

    settings: ClassVar[tuple[str, ...]] = ()

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        chord = table.get("keys", str, '"ctrl+right"')
        # A + that ends the chord is the key itself.
        self._names = [name.strip().lower() for name in re.split(r"\+(?!\s*$)", chord)]
        for name in self._names:
            if name not in NAMED_KEYS + FUNCTION_KEYS and not (
                len(name) == 1 and name.isprintable()
            ):
                remedy = f"Choose one character, f1 to f20, or {', '.join(NAMED_KEYS)}"
                raise table.error(f"there is no key {name!r}", remedy)

    def __str__(self) -> str:
        return f"press {'+'.join(self._names)}"

    @contextmanager
    def connect(self) -> Iterator[Send]:
        keyboard = Keyboard(self)
        chord = keyboard.chord(self._names)

        def send(event: Event) -> None:
            try:
                with _one_chord_at_a_time:
                    keyboard.press(chord)
            except GestrelError:
                raise
            except Exception as error:  # each system's backend has errors of its own
                remedy = "Check that the desktop is running, and its keyboard has that key"
                raise OutputError(self, f"failed ({type(error).__name__})", remedy) from error

        yield send
