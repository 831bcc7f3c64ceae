"""Sending Open Sound Control messages over UDP."""

import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.core.extras import require
from gestrel.outputs.fields import check_placeholders, filled
from gestrel.outputs.table import Table
from gestrel.outputs.targets.address import address_in
from gestrel.outputs.targets.target import Send

EXAMPLE = "osc://127.0.0.1:9000/gesture"
REFUSAL_WAIT = 0.02
"""Seconds in which a machine on the local network says that nothing listens on a port."""


class Osc:
    """`osc = "osc://127.0.0.1:9000/gesture"`"""

    settings: ClassVar[tuple[str, ...]] = ("arguments",)

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        self._address = address_in(table, "osc", {"osc": None}, EXAMPLE)
        if not re.fullmatch(r"/[!-~]*", self._address.path):
            cause = "osc needs a path of ASCII characters without spaces"
            raise table.error(cause, f'Write it like osc = "{EXAMPLE}"')
        self._arguments = table.get(
            "arguments", list, '["{label}", 1]', ["{label}", "{confidence}"]
        )
        if not all(map(_fits_osc, self._arguments)):
            raise table.error("OSC cannot carry these arguments", "Use text and 32-bit numbers")
        check_placeholders(self._arguments, table)

    def __str__(self) -> str:
        return f"send OSC {self._address.path} to {self._address}"

    @contextmanager
    def connect(self) -> Iterator[Send]:
        library = require("pythonosc.osc_message_builder", package="python-osc", subject=self)

        def send(event: Event) -> None:
            message = library.OscMessageBuilder(self._address.path)
            for argument in filled(self._arguments, event):
                message.add_arg(argument)
            try:
                self._transmit(message.build().dgram)
            except OSError as error:
                remedy = "Check the address, and that the receiver is running"
                raise OutputError(self, f"failed ({error.strerror})", remedy) from error

        yield send

    def _transmit(self, datagram: bytes) -> None:
        host, port = self._address.host, self._address.port
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.socket(family, socket.SOCK_DGRAM) as link:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
            link.settimeout(REFUSAL_WAIT)
            link.connect((host, port))
            link.send(datagram)
            try:
                link.recv(65535)  # raises if the port is closed
            except TimeoutError:
                return


def _fits_osc(value: object) -> bool:
    if isinstance(value, str):
        return "\0" not in value
    return isinstance(value, int | float) and abs(value) < 2**31
