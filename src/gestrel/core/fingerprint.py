"""A digest of what code does, which tells whether something made by it is still current."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


def fingerprint(function: FunctionType) -> str:
    """Covers the function, and every function and constant that it uses, in whichever file.

    Comments, line numbers and paths do not count. Of another library, only names count.
    """
    packages = {"gestrel", function.__module__.partition(".")[0]}
    return hashlib.sha256("\0".join(_words(function, packages, set())).encode()).hexdigest()


def _words(value: Any, packages: set[str], seen: set[FunctionType]) -> Iterator[str]:
    parts: Any = ()
    if hasattr(value, "py_func"):  # compiled by Numba
        parts = value.py_func, value.targetoptions
    elif isinstance(value, FunctionType):
        yield value.__qualname__
        if value.__module__.partition(".")[0] in packages and value not in seen:
            seen.add(value)
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = value.__code__, value.__defaults__, cells, _globals_of(value, packages)
    elif isinstance(value, CodeType):
        parts = value.co_code, value.co_names, value.co_consts
    elif isinstance(value, np.ndarray):
        parts = value.dtype.str, value.shape, value.tobytes()
    elif isinstance(value, EnumType):
        parts = value.__members__
    elif isinstance(value, type | ModuleType):
        parts = value.__name__, getattr(value, "_fields", ())
    elif is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, Mapping):
        parts = value.items()
    elif isinstance(value, set | frozenset):
        parts = sorted(value, key=repr)
    elif isinstance(value, tuple | list):
        parts = value
    else:
        yield repr(value)
    for part in parts.items() if isinstance(parts, Mapping) else parts:
        yield from _words(part, packages, seen)
    yield ")"


def _globals_of(function: FunctionType, packages: set[str]) -> dict[str, object]:
    """What the function's names stand for, including those reached as `module.name`."""
    names = sorted(_names(function.__code__))
    found = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for prefix, module in list(found.items()):
        if isinstance(module, ModuleType) and module.__name__.partition(".")[0] in packages:
            found |= {f"{prefix}.{n}": getattr(module, n) for n in names if hasattr(module, n)}
    return found


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
