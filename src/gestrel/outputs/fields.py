"""An event as plain values, under the names that files and actions use."""

import re
from typing import Any

from gestrel.core.event import Event, Measures, Quantity
from gestrel.core.records import DECIMALS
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


def check_placeholders(arguments: list[Any], table: Table) -> None:
    """A placeholder is a whole argument, so that a label is never spliced into a script."""
    known = [f"{{{name}}}" for name in fields_of(sample_event(""))]
    for argument in arguments:
        if not isinstance(argument, str) or argument in known:
            continue
        if _PLACEHOLDER.fullmatch(argument):
            raise table.error(f"{argument} is not known", f"Choose from {', '.join(known)}")
        for name in filter(argument.__contains__, known):
            raise table.error(f"{name} is inside other text", "Make it an argument of its own")


def filled(arguments: list[Any], event: Event) -> list[Any]:
    """The arguments, with the event's values in place of such ones as "{label}"."""
    values = {f"{{{name}}}": value for name, value in fields_of(event).items()}
    return [values.get(argument, argument) for argument in arguments]
