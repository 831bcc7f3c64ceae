"""From the page's forms to entries of the actions file, for someone who has never seen that."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from gestrel.core.errors import SettingError
from gestrel.studio.entries import ACTION, CONTROL, Entry
from gestrel.studio.folder import ACTIONS_FILE

Value = TypeVar("Value")

TYPED = ("keys", "webhook", "osc", "mqtt", "midi")
"""The targets of an action. A command is set only in the file."""
MANNERS: dict[str, dict[str, Any]] = {"once": {}, "hold": {"hold": True}, "repeat": {"repeat": 0.2}}
READY_MADE: dict[str, dict[str, Any]] = {
    "volume": {"keys": ["media_volume_down", "media_volume_up"]},
    "scroll": {"scroll": "vertical"},
    "pointer": {"pointer": True},
}
"""The targets of a control for which nothing need be typed."""


def action_form(gesture: str, kind: str, target: str, manner: str) -> Entry:
    targets = {name: {name: target.strip()} for name in TYPED}
    return Entry(ACTION, {"gesture": gesture, **_chosen(kind, targets), **_chosen(manner, MANNERS)})


def control_form(value: str, clutch: str, kind: str, target: str) -> Entry:
    """Without a `clutch` it follows whenever a hand is up."""
    targets: dict[str, dict[str, Any]] = {n: {n: target.strip()} for n in ("osc", "mqtt", "midi")}
    targets |= {"keys": {"keys": target.split()}, **READY_MADE}
    values = {} if kind == "pointer" else {"value": value}
    if clutch:
        needs_fingers = kind == "pointer" or value == "pinch"
        values |= {"clutch": clutch} | ({"clutch_hand": "other"} if needs_fingers else {})
    return Entry(CONTROL, values | _chosen(kind, targets))


def check_form(entry: Entry, labels: Sequence[str]) -> None:
    """Raise as `Entry.checked` does, but with the remedy as it would be typed into the field."""
    try:
        entry.checked(labels)
    except SettingError as error:
        setting = re.match(r'Write (?:it like )?(\w+) = (".*?"|\[.*\])(.*)', error.remedy)
        if setting is None:
            raise
        name, example, about_logins = setting.groups()
        typed = " ".join(re.findall('"(.*?)"', example))
        remedy = f"Write it like {typed}{about_logins if '@' in str(entry.values) else ''}"
        raise SettingError("What you typed", error.cause.removeprefix(f"{name} "), remedy) from None


def _chosen(name: str, choices: Mapping[str, Value]) -> Value:
    if name not in choices:
        remedy = f"Choose from {', '.join(choices)}, or write it in {ACTIONS_FILE}"
        raise SettingError(name, "cannot be set from the page", remedy)
    return choices[name]
