"""One table of the actions file, and how the page puts it into words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from gestrel.controls import PINCH
from gestrel.core.errors import GestrelError, SettingError
from gestrel.outputs import Action, Control, check_actions
from gestrel.outputs.actions_file import EVERY_GESTURE
from gestrel.sources.names import folded

ACTION, CONTROL = HEADINGS = ("action", "control")
_TOKEN = re.compile(r"([\w-]{3})[\w-]{14,}([\w-]{3})")
"""A run of twenty characters in an address, which is more likely a password than a word."""


@dataclass(frozen=True, slots=True)
class Entry:
    """An `[[action]]` or a `[[control]]`, unchecked."""

    heading: str
    values: Mapping[str, Any]

    def checked(self, labels: Sequence[str]) -> Action | Control:
        try:
            actions = check_actions({self.heading: [self.values]}, labels)
        except SettingError as error:
            raise SettingError(f"This {self.heading}", error.cause, error.remedy) from error
        return actions.actions[0] if actions.actions else actions.controls[0]

    def described(self, labels: Sequence[str]) -> dict[str, Any]:
        """Its `trigger`, what it `does`, and its `fault` if it cannot."""
        gestures, known = gestures_in(self.values), {EVERY_GESTURE, *map(folded, labels)}
        unknown = [gesture for gesture in gestures if folded(gesture) not in known]
        row = {
            "heading": self.heading,
            "gestures": gestures,
            "keys": "keys" in self.values,
            "fixed": "command" in self.values,
        }
        try:
            checked = self.checked([*labels, *unknown])
        except GestrelError as error:
            return row | {"trigger": ", ".join(gestures), "fault": str(error)}
        if isinstance(checked, Control):
            clutch = f" during {checked.rule.clutch}" if checked.rule.clutch else ""
            row |= {"trigger": (checked.rule.value or "hand") + clutch}
            row |= {"endless": checked.rule.is_endless}
        else:
            manner = ", while held" if checked.hold else ", repeating" if checked.repeat else ""
            row |= {"trigger": ", ".join(gestures) + manner, "lasts": bool(manner)}
        fault = f"There is no gesture {unknown[0]} at present." if unknown else None
        return row | {"does": f"{checked.target}{self._path()}", "fault": fault}

    def _path(self) -> str:
        """What tells two webhooks on one host apart, without whatever looks like a password."""
        url = urlsplit(self.values.get("webhook", "").strip())
        return _TOKEN.sub(r"\1…\2", url.path + (url.query and f"?{url.query}"))


def gesture_setting(table: Mapping[str, Any]) -> str:
    """The name of the setting in which a table names gestures."""
    is_pinch = folded(str(table.get("clutch", PINCH))).strip() == PINCH
    return "gesture" if is_pinch else "clutch"


def gestures_in(table: Mapping[str, Any]) -> list[str]:
    named = table.get(gesture_setting(table), [])
    return list(map(str, named if isinstance(named, list) else [named]))
