"""Events as JSON values, and back."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from gestrel.core.event import Event, Measures, Quantity

DECIMALS = 3
"""Milliseconds and millimetres: finer than any camera."""


def record_of(event: Event, *, decimals: int | None = DECIMALS) -> dict[str, Any]:
    """The event as `spot --json` prints it."""
    return plain(asdict(event), decimals)


def event_of(record: Mapping[str, Any]) -> Event:
    """The inverse of `record_of`."""
    measures: dict[str, Any] = {
        name: Quantity(_number(part["value"]), part["unit"]) if isinstance(part, dict) else part
        for name, part in record["measures"].items()
    }
    position = tuple(map(_number, record["position"]))
    return Event(**{**record, "measures": Measures(**measures), "position": position})


def plain(value: Any, decimals: int | None = DECIMALS) -> Any:
    """Any nest of values as JSON can hold it. NaN becomes None; `decimals=None` rounds nothing."""
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(item, decimals) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, decimals) for item in value]
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return None
    return value if decimals is None else round(value, decimals) + 0.0  # + 0.0 drops a −0


def _number(value: float | None) -> float:
    return math.nan if value is None else value
