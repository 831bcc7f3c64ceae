"""The methods by name, with their settings."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib import import_module
from typing import Any

from gestrel.core.errors import SettingError
from gestrel.methods.protocol import Method

METHODS = {
    "elastic": "elastic",
    "pgse": "pgse",
    "hmm": "graphical",
    "mrf": "graphical",
    "crf": "graphical",
    "hcrf": "graphical",
    "primitives": "primitives",
}
"""Each method's package. Only the one in use is loaded."""

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
_TRUTHS |= {"false": False, "no": False, "off": False, "0": False}


def method_named(name: str, settings: Mapping[str, object] | None = None) -> Method:
    """A method with these settings, given as values or as text such as "0.5", "off" or "1,4"."""
    if name.lower() not in METHODS:
        raise SettingError(name, "no such method", f"Choose from {', '.join(METHODS)}")
    kind = getattr(import_module(f"gestrel.methods.{METHODS[name.lower()]}"), name.capitalize())
    defaults = settings_of(kind())
    for key in settings or ():
        if key not in defaults:
            raise SettingError(key, f"{name} has no such setting", f"Use {', '.join(defaults)}")
    return kind(**{key: _like(defaults[key], v, key) for key, v in (settings or {}).items()})


def settings_of(method: Method) -> dict[str, Any]:
    return asdict(method)  # type: ignore[call-overload]


def _like(default: object, value: object, key: str) -> object:
    """`value` as the type of `default`."""
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    try:
        if isinstance(default, bool):
            return _TRUTHS[text.strip().lower()]
        if isinstance(default, tuple):
            return tuple(float(part) for part in text.split(","))
        return int(text) if isinstance(default, int) else float(text)
    except (KeyError, ValueError):
        example = ",".join(map(str, default)) if isinstance(default, tuple) else default
        raise SettingError(key, f"cannot be {text!r}", f"Give a value like {example}") from None
