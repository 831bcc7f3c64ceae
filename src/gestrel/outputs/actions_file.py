"""Reading and checking the TOML file that maps gestures to actions."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gestrel.core.errors import SettingError
from gestrel.model.labels import known_labels
from gestrel.outputs.actions import Action, Actions, Arming
from gestrel.outputs.table import Table
from gestrel.outputs.targets import TARGETS
from gestrel.outputs.targets.mqtt import Mqtt

COOLDOWN = 0.5
"""Seconds. Shorter than a person takes to repeat a gesture on purpose."""
ARMED_FOR = 5.0
"""Seconds. Time to lower the arm and make an unhurried gesture."""
LARGEST_FILE = 1_000_000
"""Bytes. A real one has a few hundred."""
MOST_ACTIONS = 200
"""Each has a thread of its own."""
EVERY_GESTURE = "*"


def load_actions(path: str | os.PathLike[str], labels: Sequence[str]) -> Actions:
    """Read an actions file, and check all of it against a model's labels."""
    return check_actions(read_actions(path), labels, name=os.fspath(path))


def read_actions(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The plain values of an actions file, unchecked. They include any passwords."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise SettingError(path, "is over 1 MB", "Name a TOML file of actions")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise SettingError(path, f"cannot be read ({error.strerror})", "Check the path") from error
    except UnicodeDecodeError as error:
        raise SettingError(path, "is not UTF-8 text", "Save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise SettingError(path, f"is not valid TOML: {error}", "Correct that line") from error


def check_actions(
    values: Mapping[str, Any], labels: Sequence[str], *, name: str = "The actions"
) -> Actions:
    """Make actions from plain values, laid out as in the file. Nothing is contacted.

    >>> actions = check_actions({"action": [{"gesture": "wave", "keys": "space"}]}, ["wave"])
    >>> str(actions.actions[0].target)
    'press space'
    """
    file = Table(values, name)
    file.allow_only(["cooldown", "arming", "action"])
    cooldown = file.seconds("cooldown", COOLDOWN)
    entries = values.get("action", [])
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise file.error("action is not a list of tables", "Start each one with [[action]]")
    if len(entries) > MOST_ACTIONS:
        raise file.error(f"has more than {MOST_ACTIONS} actions", "List several gestures in one")
    actions = tuple(
        _action(Table(entry, f"{name}, action {number}"), labels, cooldown)
        for number, entry in enumerate(entries, start=1)
    )
    entities = [a.target.entity for a in actions if isinstance(a.target, Mqtt) and a.target.entity]
    if len(set(entities)) < len(entities):
        cause = "announces one topic to Home Assistant twice"
        raise file.error(cause, "List the gestures in one action, or give each its own topic")
    return Actions(actions, _arming(file, labels) if "arming" in values else None)


def _action(table: Table, labels: Sequence[str], cooldown: float) -> Action:
    kinds = [kind for kind in TARGETS if kind in table.values]
    if len(kinds) > 1:
        raise table.error(f"has {' and '.join(kinds)}", "Give each an [[action]] of its own")
    if not kinds:
        table.allow_only(["gesture", *TARGETS, "cooldown"])
        raise table.error("does nothing", f"Add one of {', '.join(TARGETS)}")
    make = TARGETS[kinds[0]]
    table.allow_only(["gesture", *kinds, *make.settings, "cooldown"])
    named = table.values.get("gesture")
    if named == EVERY_GESTURE and named not in labels:
        named = list(labels)
    gestures = _gestures(table, named if isinstance(named, list) else [named], labels)
    return Action(gestures, make(table, gestures), table.seconds("cooldown", cooldown))


def _arming(file: Table, labels: Sequence[str]) -> Arming:
    table = Table(file.get("arming", dict, '{ gesture = "wave" }'), f"{file.place}, arming")
    table.allow_only(["gesture", "seconds"])
    (gesture,) = _gestures(table, [table.values.get("gesture")], labels)
    seconds = table.seconds("seconds", ARMED_FOR)
    if not seconds:
        raise table.error("lasts no time, so nothing would act", "Write it like seconds = 5")
    return Arming(gesture, seconds)


def _gestures(table: Table, names: list[Any], labels: Sequence[str]) -> tuple[str, ...]:
    if not names or not all(isinstance(name, str) for name in names):
        remedy = f'Write gesture = "NAME", and choose from {", ".join(labels)}'
        raise table.error("names no gesture", remedy)
    try:
        return known_labels(names, labels)
    except SettingError as error:
        raise table.error(f"the model has no gesture {error.subject!r}", error.remedy) from error
