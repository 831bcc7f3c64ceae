"""Telling a stream's address from a path, and showing it without its secrets."""

import os
import re

# A Path leaves one slash of an address's two, and on Windows turns it round.
_SCHEME = re.compile(r"\s*([a-z][a-z0-9+.-]+):[/\\]+", re.IGNORECASE)
_BARE_LOGIN = re.compile(r"(?!camera:)[^/\\:@]{2,}:[^/\\]*@")
_HARMLESS_QUERY = re.compile(r"[?&]((?:camera|channel|subtype)=[0-9]{1,3})(?=&|$)")


def is_address(source: str) -> bool:
    """Whether this is meant as a URL, even a wrong one."""
    return bool(_SCHEME.match(source) or _BARE_LOGIN.match(source)) and not os.path.exists(source)  # noqa: PTH110 (False if too long)


def shown_name(source: str | os.PathLike[str]) -> str:
    """The name to print or store for any source. A URL loses its login and its parameters.

    >>> shown_name("rtsp://ann:secret@camera.local/live?channel=2&token=abc")
    'rtsp://camera.local/live?channel=2'
    """
    name = os.fspath(source)
    if not is_address(name):
        return name
    name = name.replace("\\", "/")
    scheme = _SCHEME.match(name)
    prefix = f"{scheme[1].lower()}://" if scheme else ""
    # URL parsers are no help: people leave @, / and # unescaped in passwords.
    login, _, rest = name[scheme.end() if scheme else 0 :].rpartition("@")
    if re.search(r"[/?].*=|\?", login, re.DOTALL):  # the @ may as well be inside a token
        return f"{prefix}…"
    # Some cameras take their parameters in the path, as in /user=ann&password=secret.
    place = re.split(r"[?#;]|/[^/?#;]*=", rest, maxsplit=1)[0]
    query = "&".join(_HARMLESS_QUERY.findall(rest))
    return f"{prefix}{place}?{query}" if query else prefix + place
