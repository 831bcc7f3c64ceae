"""Reading and checking the TOML file that maps gestures to actions."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gestrel.core.errors import SettingError
from gestrel.core.hand import SIDES
from gestrel.outputs.actions import Action, Actions, Arming
from gestrel.outputs.controls_file import LIMITS, control_in, gestures_in, limits_in, target_in
from gestrel.outputs.table import Table
from gestrel.outputs.targets import TARGETS
from gestrel.outputs.targets.mqtt import MqttTopic

COOLDOWN = 0.5
"""Seconds. Shorter than a person takes to repeat a gesture on purpose."""
ARMED_FOR = 5.0
"""Seconds. Time to lower the arm and make an unhurried gesture."""
LARGEST_FILE = 1_000_000
"""Bytes. A real one has a few hundred."""
MOST_ACTIONS = 200
"""Each has a thread of its own."""
REPEAT_INTERVALS = (0.02, 3600)
"""The least seconds, about one frame of a fast camera, and the most."""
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
    file.allow_only(["cooldown", "arming", "action", "control"])
    cooldown = file.seconds("cooldown", COOLDOWN)
    actions = tuple(_action(table, labels, cooldown) for table in _tables(file, "action"))
    controls = tuple(control_in(table, labels) for table in _tables(file, "control"))
    targets = [*(action.target for action in actions), *(control.target for control in controls)]
    entities = [t.entity for t in targets if isinstance(t, MqttTopic) and t.entity]
    if len(set(entities)) < len(entities):
        cause = "announces one topic to Home Assistant twice"
        raise file.error(cause, "List the gestures in one action, or give each its own topic")
    return Actions(actions, _arming(file, labels) if "arming" in values else None, controls)


def _tables(file: Table, heading: str) -> list[Table]:
    entries = file.values.get(heading, [])
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise file.error(f"{heading} is not a list of tables", f"Start each one with [[{heading}]]")
    if len(entries) > MOST_ACTIONS:
        raise file.error(f"has more than {MOST_ACTIONS} {heading}s", "List several gestures in one")
    return [
        Table(entry, f"{file.place}, {heading} {n}") for n, entry in enumerate(entries, start=1)
    ]


def _action(table: Table, labels: Sequence[str], cooldown: float) -> Action:
    common = ["cooldown", "hold", "repeat", *LIMITS]
    make = TARGETS[target_in(table, TARGETS, "action", ["gesture"], common)]
    named = table.values.get("gesture")
    if named == EVERY_GESTURE and named not in labels:
        named = list(labels)
    gestures = gestures_in(table, named if isinstance(named, list) else [named], labels)
    hold = table.get("hold", bool, "true", False)
    repeat = table.number("repeat", 0.2, *REPEAT_INTERVALS) if "repeat" in table.values else None
    if hold and repeat:
        raise table.error("has hold and repeat", "Keep one of them")
    cooldown = table.seconds("cooldown", 0 if hold else cooldown)  # or a new hold would do nothing
    limits = limits_in(table, (*SIDES, "both"))
    return Action(gestures, make(table, gestures), cooldown, hold, repeat, limits)


def _arming(file: Table, labels: Sequence[str]) -> Arming:
    table = Table(file.get("arming", dict, '{ gesture = "wave" }'), f"{file.place}, arming")
    table.allow_only(["gesture", "seconds"])
    (gesture,) = gestures_in(table, [table.values.get("gesture")], labels)
    seconds = table.seconds("seconds", ARMED_FOR)
    if not seconds:
        raise table.error("lasts no time, so nothing would act", "Write it like seconds = 5")
    return Arming(gesture, seconds)
