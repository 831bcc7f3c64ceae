"""Spotting in one file, in a form that can be sent to another process or machine."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from gestrel.core.errors import GestrelError, NetworkError, SourceError, is_interruption
from gestrel.core.event import Event
from gestrel.model.model import Model, load
from gestrel.parallel.one_core import one_core


@dataclass(frozen=True, slots=True)
class Findings:
    """What one file holds. If it broke midway, it has both events and an error."""

    source: str
    events: tuple[Event, ...] = ()
    error: GestrelError | None = None


@dataclass(frozen=True, slots=True)
class Search:
    """A model and its options. It carries the model's bytes, as a worker may not see its file."""

    model: bytes = field(repr=False)
    options: Mapping[str, Any]

    @classmethod
    def of(cls, model: Model, options: Mapping[str, Any]) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            replace(model, examples=()).save(path)  # they are large, and spotting needs none
            return cls(path.read_bytes(), options)

    def __call__(self, source: str) -> Findings:
        model, events = _unpacked(self.model), []
        try:
            with one_core():
                for event in model.spot(source, **self.options):
                    events.append(event)
        except NetworkError:
            raise  # every file would fail alike
        except GestrelError as error:
            return Findings(source, tuple(events), error)
        except Exception as error:  # such as running out of memory: the other files go on
            if is_interruption(error):
                raise
            cause = f"failed ({type(error).__name__}: {error})"
            return Findings(source, tuple(events), SourceError(source, cause, "Try it on its own"))
        return Findings(source, tuple(events))


@lru_cache(maxsize=1)
def _unpacked(content: bytes) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(content)
        return load(path)
