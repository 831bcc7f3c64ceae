"""Checking arrays that were stored, since compiled code reads them without checking."""

from collections.abc import Mapping
from typing import Any

import numpy as np

_TYPES = {
    "real": (np.float32, np.float64),
    "whole": (np.int8, np.int32, np.int64),
    "bool": (np.bool_,),
}


def check_shapes(
    arrays: Mapping[str, Any], forms: Mapping[str, str], **sizes: int
) -> dict[str, int]:
    """Raise ValueError unless each array has its form. Returns the length of each named axis.

    Args:
        forms: A type and then the axes, as in "real examples 3". An axis is a length, or a name
            whose length must agree wherever it is used.
        sizes: The lengths that are already known.
    """
    for name, form in forms.items():
        array, (kind, *axes) = arrays.get(name), form.split()
        if not (isinstance(array, np.ndarray) and array.dtype in _TYPES[kind]):
            raise ValueError(f"{name} is not an array of {kind} numbers")
        for axis, length in zip(axes, array.shape, strict=True):
            if length != (int(axis) if axis.isdigit() else sizes.setdefault(axis, length)):
                raise ValueError(f"{name} has the shape {array.shape}, not ({', '.join(axes)})")
    return sizes


def check_within(values: Any, least: Any, most: Any = np.inf) -> None:
    """Raise ValueError unless every value is from `least` to `most`."""
    if not np.all((least <= values) & (values <= most)):
        raise ValueError("a value is out of its range")
