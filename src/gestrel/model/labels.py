"""Checking the labels that a user names."""

import unicodedata
from collections.abc import Iterable, Sequence

from gestrel.core.errors import SettingError


def known_labels(named: str | Iterable[str], labels: Sequence[str]) -> tuple[str, ...]:
    """The labels that are `named`, in any letter case. One string may list several with commas."""
    by_key = {_key(label): label for label in labels}
    if isinstance(named, str):
        named = [named] if _key(named) in by_key else [n for n in named.split(",") if n.strip()]
    names = list(named)
    for name in names:
        if _key(name) not in by_key:
            raise SettingError(name, "no such gesture", f"Choose from {', '.join(labels)}")
    return tuple(dict.fromkeys(by_key[_key(name)] for name in names))


def spelled_as(label: str, labels: Sequence[str]) -> str:
    """The label as `labels` spell it, if they have it in any letter case."""
    return next((known for known in labels if _key(known) == _key(label)), label)


def _key(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold()
