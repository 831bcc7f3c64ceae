"""JSON between the server and the page."""

import inspect
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from gestrel.core.errors import SettingError

DECIMALS = 4
"""A tenth of a millimetre, or of a pixel in a fraction of the picture."""


def encoded(value: Any) -> str:
    """JSON of plain values, dataclasses and arrays. Numbers are rounded, and NaN becomes null."""
    return json.dumps(_plain(value), separators=(",", ":"))


def arguments_for(handler: Callable[..., Any], body: bytes) -> dict[str, Any]:
    """A request's JSON object, if it fits the handler's names and its plain annotations."""
    signature = inspect.signature(handler)
    try:
        arguments = json.loads(body)
        signature.bind(**arguments)
        for name, value in arguments.items():
            parameter = signature.parameters.get(name)
            if parameter and not _fits(value, parameter.annotation):
                raise TypeError(f"{name} is not a {parameter.annotation.__name__}")
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise SettingError("The request", f"is malformed ({error})", "Reload the page") from None
    return dict(arguments)


def _fits(value: Any, annotation: Any) -> bool:
    if annotation is float:
        return type(value) in (int, float) and math.isfinite(value)
    if annotation == list[str]:
        return type(value) is list and all(type(item) is str for item in value)
    return annotation not in (str, int, bool, list, dict) or type(value) is annotation


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return round(float(value), DECIMALS) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return _plain(value.tolist()) if hasattr(value, "tolist") else value
