"""Posting an event to a web address."""

import base64
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from string import punctuation
from typing import ClassVar
from urllib.parse import quote

from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.outputs.fields import Payload
from gestrel.outputs.table import Table
from gestrel.outputs.targets.address import address_in
from gestrel.outputs.targets.target import FRESH_FOR, PATIENCE, Send

PORTS = {"http": 80, "https": 443}


class Webhook:
    """`webhook = "http://127.0.0.1:8123/api/webhook/lamp"`"""

    settings: ClassVar[tuple[str, ...]] = ("headers", *Payload.settings)

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        self._address = address_in(table, "webhook", PORTS, "http://127.0.0.1:8000/hook")
        self._payload = Payload(table)
        self._headers = {"Content-Type": "application/json"}
        if self._address.login:
            login = base64.b64encode(":".join(self._address.login).encode()).decode()
            self._headers["Authorization"] = f"Basic {login}"
        example = '{ Authorization = "Bearer TOKEN" }'
        for name, value in table.get("headers", dict, example, {}).items():
            if not (
                isinstance(value, str) and re.fullmatch(r"[\w-]+\n[ -~]*", f"{name}\n{value}", re.A)
            ):
                raise table.error("a header is not plain ASCII text", f"Write headers = {example}")
            self._headers[name.title()] = value

    def __str__(self) -> str:
        return f"post to {self._address}"  # a webhook's path is often its password

    @contextmanager
    def connect(self) -> Iterator[Send]:
        yield self._send

    def _send(self, event: Event, held: bool | None) -> None:
        body = self._payload.text(event, held)
        try:
            status = self._post(body.encode())
        except (OSError, HTTPException) as error:
            reason = getattr(error, "strerror", None) or "no answer"
            remedy = "Check the address, and that the server is running"
            raise OutputError(self, f"failed ({reason})", remedy) from error
        if not 200 <= status < 300:  # a redirect is not followed: it would be handed the secrets
            raise OutputError(
                self, f"was answered with {status}", "Check the address and the login"
            )

    def _post(self, body: bytes) -> int:
        address = self._address
        kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
        path = "/" + quote(address.path.partition("#")[0].removeprefix("/"), safe=punctuation)
        with closing(kind(address.host, address.port, timeout=FRESH_FOR)) as connection:
            connection.connect()
            connection.sock.settimeout(PATIENCE)
            connection.request("POST", path, body, self._headers)
            with connection.getresponse() as response:
                return response.status
