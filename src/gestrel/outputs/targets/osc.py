"""Sending Open Sound Control messages over UDP."""

import re
import select
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import ClassVar

from gestrel.controls import Level
from gestrel.core.errors import OutputError
from gestrel.core.extras import require
from gestrel.outputs.fields import MESSAGE_FIELDS, check_placeholders, filled, message_fields
from gestrel.outputs.table import Table
from gestrel.outputs.targets.address import address_in
from gestrel.outputs.targets.scales import Scale
from gestrel.outputs.targets.target import Send, SetLevel

EXAMPLE = "osc://127.0.0.1:9000/gesture"
REFUSAL_WAIT = 0.02
"""Seconds in which a machine on the local network says that nothing listens on a port."""


class _OscMessage:
    """An address, and arguments with placeholders."""

    def __init__(self, table: Table, fields: Iterable[str], usual: list[str]) -> None:
        self._address = address_in(table, "osc", {"osc": None}, EXAMPLE)
        if not re.fullmatch(r"/[!-~]*", self._address.path):
            cause = "osc needs a path of ASCII characters without spaces"
            raise table.error(cause, f'Write it like osc = "{EXAMPLE}"')
        self._arguments = table.get("arguments", list, f'["{usual[0]}", 1]', usual)
        if not all(map(_fits_osc, self._arguments)):
            raise table.error("OSC cannot carry these arguments", "Use text and 32-bit numbers")
        check_placeholders(self._arguments, fields, table)

    def __str__(self) -> str:
        return f"send OSC {self._address.path} to {self._address}"

    @contextmanager
    def _sender(self, refusal_wait: float) -> Iterator[Callable[[Mapping[str, str | float]], None]]:
        library = require("pythonosc.osc_message_builder", package="python-osc", subject=self)
        host, port = self._address.host, self._address.port
        is_connected = False

        def send(fields: Mapping[str, str | float]) -> None:
            nonlocal is_connected
            message = library.OscMessageBuilder(self._address.path)
            for argument in filled(self._arguments, fields):
                message.add_arg(argument)
            try:
                if not is_connected:  # a name is looked up again after a failure
                    link.connect((host, port))
                    is_connected = True
                link.send(message.build().dgram)
                if select.select([link], [], [], refusal_wait)[0]:
                    link.recv(65535)  # raises if the port is closed
            except OSError as error:
                is_connected = False
                remedy = "Check the address, and that the receiver is running"
                raise OutputError(self, f"failed ({error.strerror})", remedy) from error

        with socket.socket(
            socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM
        ) as link:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
            link.settimeout(REFUSAL_WAIT)
            yield send


class Osc(_OscMessage):
    """`osc = "osc://127.0.0.1:9000/gesture"`"""

    settings: ClassVar[tuple[str, ...]] = ("arguments",)

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        second = "{held}" if table.values.get("hold") else "{confidence}"
        super().__init__(table, MESSAGE_FIELDS, ["{label}", second])

    @contextmanager
    def connect(self) -> Iterator[Send]:
        with self._sender(REFUSAL_WAIT) as send:
            yield lambda event, held: send(message_fields(event, held))


class OscLevel(_OscMessage):
    """`osc = "osc://127.0.0.1:9000/volume"`"""

    settings: ClassVar[tuple[str, ...]] = ("arguments", "each_person", *Scale.settings)
    interval = 0.0

    def __init__(self, table: Table) -> None:
        usual = ["{person}", "{value}"] if table.values.get("each_person") else ["{value}"]
        super().__init__(table, ("value", "person", "hand", "following"), usual)
        self._scale = Scale(table)

    @contextmanager
    def connect(self) -> Iterator[SetLevel]:
        with self._sender(0) as send:  # a refusal shows at the next level
            yield lambda level: send(self._fields(level))

    def _fields(self, level: Level) -> dict[str, str | float]:
        value, following = self._scale(level.value), int(level.is_following)
        return {"value": value, "person": level.person, "hand": level.side, "following": following}


def _fits_osc(value: object) -> bool:
    if isinstance(value, str):
        return "\0" not in value
    return isinstance(value, int | float) and abs(value) < 2**31
