"""Pressing keys in whichever window has the focus."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import ClassVar

from gestrel.controls import Level
from gestrel.core.event import Event
from gestrel.outputs.table import Table
from gestrel.outputs.targets.keyboards import Keyboard
from gestrel.outputs.targets.scales import Stepper, steps_in
from gestrel.outputs.targets.target import Send, SetLevel

NAMED_KEYS = (
    *("left", "right", "up", "down", "page_up", "page_down", "home", "end"),
    *("space", "enter", "tab", "esc", "backspace", "delete", "shift", "ctrl", "alt", "cmd"),
    *("media_play_pause", "media_next", "media_previous"),
    *("media_volume_up", "media_volume_down", "media_volume_mute"),
)
"""Those that pynput has on every system. Its own list cannot be read without a display."""
FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 21))
KEY_STEPS = 16
"""As many as the volume keys of most systems take from silence to full."""


class Keys:
    """`keys = "ctrl+right"`"""

    settings: ClassVar[tuple[str, ...]] = ()

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        self._names = _key_names(table, table.get("keys", str, '"ctrl+right"'))

    def __str__(self) -> str:
        return f"press {'+'.join(self._names)}"

    @contextmanager
    def connect(self) -> Iterator[Send]:
        def send(event: Event, held: bool | None) -> None:
            {None: keyboard.tap, True: keyboard.hold, False: keyboard.release}[held](chord)

        with closing(Keyboard(self)) as keyboard:
            chord = keyboard.chord(self._names)
            yield send


class SteppedKeys:
    """`keys = ["media_volume_down", "media_volume_up"]`"""

    settings: ClassVar[tuple[str, ...]] = ("steps",)
    interval = 0.0

    def __init__(self, table: Table) -> None:
        example = '["media_volume_down", "media_volume_up"]'
        chords = table.get("keys", list, example)
        if len(chords) != 2 or not all(isinstance(chord, str) for chord in chords):
            raise table.error(
                "keys is not a key for down and one for up", f"Write keys = {example}"
            )
        self._names = [_key_names(table, chord) for chord in chords]
        self._steps = steps_in(table, KEY_STEPS)

    def __str__(self) -> str:
        return f"press {' or '.join('+'.join(names) for names in self._names)}"

    @contextmanager
    def connect(self) -> Iterator[SetLevel]:
        stepper = Stepper(self._steps)

        def set_level(level: Level) -> None:
            steps = stepper.to(level.value)
            for _ in range(abs(steps)):
                keyboard.tap(up if steps > 0 else down)

        with closing(Keyboard(self)) as keyboard:
            down, up = map(keyboard.chord, self._names)
            yield set_level


def _key_names(table: Table, chord: str) -> list[str]:
    # A + that ends the chord is the key itself.
    names = [name.strip().lower() for name in re.split(r"\+(?!\s*$)", chord)]
    for name in names:
        if name not in NAMED_KEYS + FUNCTION_KEYS and not (len(name) == 1 and name.isprintable()):
            remedy = f"Choose one character, f1 to f20, or {', '.join(NAMED_KEYS)}"
            raise table.error(f"there is no key {name!r}", remedy)
    return names
