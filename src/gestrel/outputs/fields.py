"""An event as plain values, under the names that files and actions use."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from gestrel.core.event import Event, Measures, Quantity
from gestrel.core.records import DECIMALS, record_of
from gestrel.outputs.table import Table

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fields_of(event: Event) -> dict[str, str | float]:
    """The event in one row."""
    measures = event.measures
    numbers = {
        "start": event.start,
        "end": event.end,
        "decided": event.decided,
        "confidence": event.confidence,
        "direction": measures.direction.value,
        "extent": measures.extent.value,
        "speed": measures.peak_speed.value,
    }
    return {
        "label": event.label,
        **{name: round(float(value), DECIMALS) for name, value in numbers.items()},
        "unit": measures.extent.unit,
        "hand": measures.hand or "",
        "heading": measures.heading or "",
        "person": event.person,
        "x": round(float(event.position[0]), DECIMALS),
        "y": round(float(event.position[1]), DECIMALS),
    }


def sample_event(label: str) -> Event:
    """A made-up event, for trying an action out."""
    measures = Measures(
        "right", Quantity(1.0, "m/s"), Quantity(0.5, "m"), Quantity(0.0, "°"), "right"
    )
    return Event(label, 0.0, 1.0, 1.0, 1.0, measures)


def message_fields(event: Event, held: bool | None) -> dict[str, str | float]:
    """What an action's placeholders stand for."""
    return {**fields_of(event), "held": int(held is not False)}


MESSAGE_FIELDS = tuple(message_fields(sample_event(""), None))


def check_placeholders(arguments: list[Any], names: Iterable[str], table: Table) -> None:
    """A placeholder is a whole argument, so that a label is never spliced into a script."""
    known = [f"{{{name}}}" for name in names]
    for argument in arguments:
        if not isinstance(argument, str) or argument in known:
            continue
        if _PLACEHOLDER.fullmatch(argument):
            raise table.error(f"{argument} is not known", f"Choose from {', '.join(known)}")
        for name in filter(argument.__contains__, known):
            raise table.error(f"{name} is inside other text", "Make it an argument of its own")


def filled(arguments: list[Any], fields: Mapping[str, str | float]) -> list[Any]:
    """The arguments, with the fields' values in place of such ones as "{label}"."""
    values = {f"{{{name}}}": value for name, value in fields.items()}
    return [values.get(argument, argument) for argument in arguments]


class Payload:
    """The text of an action's message: the user's own, or else the event as JSON."""

    settings = ("payload", "release_payload")

    def __init__(self, table: Table) -> None:
        self.start, self._release = (
            table.get(name, str, '"ON"') if name in table.values else None for name in self.settings
        )
        is_needed = self.start is not None and table.values.get("hold") is True
        if is_needed and self._release is None:
            raise table.error("holds, but has one payload", 'Add release_payload = "OFF"')
        if self._release is not None and not is_needed:
            raise table.error("has a release_payload alone", "Add payload and hold = true")

    def text(self, event: Event, held: bool | None, **extra: str) -> str:
        own = self._release if held is False else self.start
        phase = {} if held is None else {"held": held}
        return json.dumps({**extra, **record_of(event), **phase}) if own is None else own
