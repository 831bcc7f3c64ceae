"""Playing MIDI notes and turning MIDI controllers."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from gestrel.controls import Level
from gestrel.core.errors import SettingError
from gestrel.core.event import Event
from gestrel.core.extras import require
from gestrel.outputs.table import Table
from gestrel.outputs.targets.target import Send, SetLevel

OWN_PORT = "Gestrel"
"""The name that makes a new port, for other programs to connect to."""
GREATEST = 127
"""Of a note, a controller's number and its value."""
MIDDLE_C, MODULATION_WHEEL, FORTE = 60, 1, 100

_ports: dict[str, Any] = {}
_users: Counter[str] = Counter()
_ports_lock = threading.Lock()


class _MidiPort:
    def __init__(self, table: Table) -> None:
        self._name: str = table.get("midi", str, f'"{OWN_PORT}"').strip()
        if not (self._name and self._name.isprintable()):
            raise table.error("midi names no port", f'Write it like midi = "{OWN_PORT}"')
        self._channel = table.number("channel", 1, 1, 16) - 1

    @contextmanager
    def _sender(self) -> Iterator[Callable[..., None]]:
        """All that name one port share it, since Windows lets it be opened only once."""
        mido = require("mido", package="mido", subject=self)
        require("rtmidi", package="python-rtmidi", subject=self)
        with _ports_lock:
            port = _ports[self._name] = _ports.get(self._name) or self._open(mido)
            _users[self._name] += 1
        try:
            yield lambda kind, **parts: port.send(
                mido.Message(kind, channel=self._channel, **parts)
            )
        finally:
            with _ports_lock:
                _users[self._name] -= 1
                if not _users[self._name]:
                    _ports.pop(self._name).close()

    def _open(self, mido: Any) -> Any:
        try:
            names = mido.get_output_names()
            found = [name for name in names if self._name.casefold() in name.casefold()]
            if self._name in names or len(found) == 1:
                return mido.open_output(self._name if self._name in names else found[0])
            if self._name == OWN_PORT:
                return mido.open_output(OWN_PORT, virtual=True, client_name=OWN_PORT)
        except Exception as error:  # RtMidi has a class of error for each system
            remedy = "Check that MIDI works here. Windows needs a port from loopMIDI or a device"
            raise SettingError(self, f"cannot open the port ({error})", remedy) from error
        cause = f"{len(found) or 'no'} MIDI ports have that in their name"
        raise SettingError(self, cause, f"Choose from {', '.join([*names, OWN_PORT])}")


class MidiNote(_MidiPort):
    """`midi = "Gestrel"` and `note = 60`"""

    settings: ClassVar[tuple[str, ...]] = ("note", "velocity", "channel")

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        super().__init__(table)
        self._note = table.number("note", MIDDLE_C, 0, GREATEST)
        self._velocity = table.number("velocity", FORTE, 1, GREATEST)

    def __str__(self) -> str:
        return f"play MIDI note {self._note} on {self._name}"

    @contextmanager
    def connect(self) -> Iterator[Send]:
        holders = 0

        def play(event: Event, held: bool | None) -> None:
            nonlocal holders
            holders += {None: 0, True: 1, False: -1}[held]
            if held is not False:
                send("note_on", note=self._note, velocity=self._velocity)
            if not holders:
                send("note_off", note=self._note)

        with self._sender() as send:
            try:
                yield play
            finally:
                if holders:
                    send("note_off", note=self._note)


class MidiController(_MidiPort):
    """`midi = "Gestrel"` and `controller = 7`"""

    settings: ClassVar[tuple[str, ...]] = ("controller", "channel")
    interval = 0.0

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._number = table.number("controller", MODULATION_WHEEL, 0, GREATEST)

    def __str__(self) -> str:
        return f"turn MIDI controller {self._number} on {self._name}"

    @contextmanager
    def connect(self) -> Iterator[SetLevel]:
        sent = None

        def set_level(level: Level) -> None:
            nonlocal sent
            if (value := round(level.value * GREATEST)) != sent:
                send("control_change", control=self._number, value=value)
                sent = value

        with self._sender() as send:
            yield set_level
