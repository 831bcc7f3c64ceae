"""The `[[control]]` tables of an actions file, and what they share with its actions."""

from collections.abc import Mapping, Sequence
from typing import Any

from gestrel.controls import PINCH, VALUES, Limits, Rule
from gestrel.core.errors import SettingError
from gestrel.core.hand import SIDES
from gestrel.core.region import Region
from gestrel.model.labels import known_labels
from gestrel.outputs.actions import Control
from gestrel.outputs.table import Table
from gestrel.outputs.targets import CONTROL_TARGETS

LIMITS = ("hand", "region")
CLUTCH_SETTINGS = ("clutch_hand", "start", "gain")
GREATEST_GAIN = 100


def control_in(table: Table, labels: Sequence[str]) -> Control:
    common = ["value", "clutch", *CLUTCH_SETTINGS, *LIMITS]
    kind = target_in(table, CONTROL_TARGETS, "control", [], common)
    target, is_pointer = CONTROL_TARGETS[kind](table), kind == "pointer"
    if is_pointer and "value" in table.values:
        raise table.error("has a value, but the pointer follows x and y", "Remove value")
    rule = Rule(
        None if is_pointer else table.choice("value", VALUES),
        _clutch(table, labels),
        table.choice("clutch_hand", ("other", "same"), "same") == "other",
        limits_in(table, SIDES),
        is_endless=kind in ("keys", "scroll"),
        start=table.number("start", 0.5, 0, 1),
        gain=table.number("gain", 1.0, -GREATEST_GAIN, GREATEST_GAIN),
    )
    clicks = is_pointer and table.get("click", bool, "false", True)
    if rule.clutch and not rule.clutch_by_other and (rule.value == "pinch" or clicks):
        cause = "cannot pinch with the hand that holds its clutch"
        raise table.error(cause, 'Add clutch_hand = "other"' + clicks * ", or click = false")
    return Control(rule, target, table.get("each_person", bool, "true", False), clicks)


def target_in(
    table: Table, targets: Mapping[str, Any], heading: str, first: list[str], last: list[str]
) -> str:
    """The name of the table's one target. Beside that one's settings, it may have those listed."""
    kinds = [kind for kind in targets if kind in table.values]
    if len(kinds) > 1:
        raise table.error(f"has {' and '.join(kinds)}", f"Give each its own [[{heading}]]")
    if not kinds:
        table.allow_only([*first, *targets, *last])
        raise table.error("does nothing", f"Add one of {', '.join(targets)}")
    table.allow_only([*first, *kinds, *targets[kinds[0]].settings, *last])
    return kinds[0]


def limits_in(table: Table, hands: Sequence[str]) -> Limits:
    hand = table.choice("hand", hands) if "hand" in table.values else None
    if "region" not in table.values:
        return Limits(hand)
    edges = table.numbers("region", [0, 0, 0.5, 1])
    try:
        return Limits(hand, Region.of(edges))
    except SettingError as error:
        remedy = "Give left, top, right and bottom: [0, 0, 0.5, 1] is the picture's left half"
        raise table.error(f"region {error.cause}", remedy) from error


def gestures_in(table: Table, names: list[Any], labels: Sequence[str]) -> tuple[str, ...]:
    if not names or not all(isinstance(name, str) for name in names):
        remedy = f'Write gesture = "NAME", and choose from {", ".join(labels)}'
        raise table.error("names no gesture", remedy)
    try:
        return known_labels(names, labels)
    except SettingError as error:
        raise table.error(f"the model has no gesture {error.subject!r}", error.remedy) from error


def _clutch(table: Table, labels: Sequence[str]) -> str | None:
    if "clutch" in table.values:
        name = table.get("clutch", str, '"fist"')
        return PINCH if name.strip().lower() == PINCH else gestures_in(table, [name], labels)[0]
    for name in filter(table.values.__contains__, CLUTCH_SETTINGS):
        raise table.error(f"has {name}, but no clutch", f'Add clutch = "pinch", or remove {name}')
    return None
