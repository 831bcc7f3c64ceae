"""The URL of a network target."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from gestrel.outputs.table import Table


@dataclass(frozen=True, slots=True)
class Address:
    """`path` is all that follows the port, as it was written."""

    scheme: str
    host: str
    port: int
    path: str = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def address_in(table: Table, name: str, ports: Mapping[str, int | None], example: str) -> Address:
    """Read the setting `name`. `ports` holds each scheme that is allowed, with its usual port."""
    text = table.get(name, str, f'"{example}"').strip()
    remedy = f'Write it like {name} = "{example}", with %2F, %3F and %23 for /, ? and # in a login'
    wrong = table.error(f"{name} is not a usable address", remedy)
    try:
        url = urlsplit(text)
        host = (url.hostname or "").encode("idna").decode()
        port = ports[url.scheme] if url.port is None else url.port
    except (ValueError, KeyError):
        raise wrong from None  # their messages quote the address
    if url.scheme not in ports or not host or not port or " " in host or not text.isprintable():
        raise wrong
    path = text[len(f"{url.scheme}://{url.netloc}") :]
    if url.username is None and "@" in path and (url.port or url.netloc.endswith(":")):
        raise table.error(
            f"{name} may have a / in its password", "Write / as %2F, or else @ as %40"
        )
    login = None if url.username is None else (unquote(url.username), unquote(url.password or ""))
    return Address(url.scheme, host, port, path, login)
