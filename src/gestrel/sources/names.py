"""Names in a folder: their order, and how any label can be one."""

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from gestrel.core.span import OTHER

SYSTEM_NAMES = frozenset({"__MACOSX", "__pycache__", "@eaDir", "$RECYCLE.BIN", "Icon\r"})
"""What archivers and file servers leave in folders, besides names that start with a dot."""

_UNSAFE = re.compile(
    r"""[<>:"/\\|?*] | %(?=[0-9a-f]{2}) | ^\. | \.$ | ^~(?=\$)
    | ^(?=(?:con|prn|aux|nul|conin\$|conout\$|com[0-9¹²³]|lpt[0-9¹²³])\ *(?:\.|$)).""",
    re.IGNORECASE | re.VERBOSE,
)
"""What some system refuses, hides or takes for a device, and what looks like an escape."""


def clean_label(text: str) -> str:
    """Spell a label one way, whether a keyboard or a file system wrote it."""
    label = " ".join(unicodedata.normalize("NFC", text).split())
    return OTHER if label.casefold() == OTHER else label


def has_controls(label: str) -> bool:
    """Whether it holds characters that a terminal would obey instead of showing."""
    return any(unicodedata.category(character) == "Cc" for character in label)


def escaped(text: str) -> str:
    """Spell text as one visible name that every file system accepts: `a/b` becomes `a%2Fb`."""
    unsafe = re.compile("^.") if text in SYSTEM_NAMES else _UNSAFE
    return unsafe.sub(lambda found: f"%{ord(found[0]):02X}", text)


def unescaped(name: str) -> str:
    """Undo `escaped`. A name that it would not have written, such as `a%20b`, stays as it is."""
    text = unquote(name)
    return text if escaped(text) == name else name


def visible_entries(folder: Path) -> list[Path]:
    """What a folder holds, in natural order, without what systems leave in it."""
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith((".", "~$"))]
    return sorted((e for e in entries if e.name not in SYSTEM_NAMES), key=natural_order)


def natural_order(path: Path) -> tuple[list[list[str | int]], str]:
    """Sort 2 before 10, whatever the letter case."""
    names = (*absolute(path).parent.parts, path.stem)
    pieces = [re.split(r"([0-9]+)", folded(name)) for name in names]
    return [[int(p) if i % 2 else p for i, p in enumerate(name)] for name in pieces], str(path)


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def absolute(path: Path) -> Path:
    """Links are not followed, since it is a link's own folder that gives its label."""
    return Path(os.path.abspath(path))  # noqa: PTH100
