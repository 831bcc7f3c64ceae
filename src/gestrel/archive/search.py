"""Spotting in one file, in a form that can be sent to another process or machine."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from gestrel.core.errors import GestrelError, NetworkError, SourceError, is_interruption
from gestrel.core.event import Event
from gestrel.model.model import Model, load
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings


@dataclass(frozen=True, slots=True)
class Findings:
    """What one file holds. If it broke midway, it has both events and an error.

    Attributes:
        start: Seconds on a player's clock at the first frame.
    """

    source: str
    events: tuple[Event, ...] = ()
    error: GestrelError | None = None
    start: float = 0.0


@dataclass(frozen=True, slots=True)
class Search:
    """A model and its options. It carries the model's bytes, as a worker may not see its file."""

    model: bytes = field(repr=False)
    options: Mapping[str, Any]

    @classmethod
    def of(cls, model: Model, options: Mapping[str, Any]) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            model.save(path)
            return cls(path.read_bytes(), options)

    def __call__(self, source: str) -> Findings:
        model, events, start = _unpacked(self.model), [], 0.0
        camera = {f.name: self.options.get(f.name) for f in fields(CameraSettings)}
        failure: GestrelError | None = None
        try:
            with one_core(), model.open(source, **camera) as frames:
                spotter, start = model.spotter(**self.options), frames.start
                for frame in frames:
                    events += spotter.push_frame(frame)
                events += spotter.flush()
        except NetworkError:
            raise  # every file would fail alike
        except GestrelError as error:
            failure = error
        except Exception as error:  # such as running out of memory: the other files go on
            if is_interruption(error):
                raise
            cause = f"failed ({type(error).__name__}: {error})"
            failure = SourceError(source, cause, "Try it on its own")
        return Findings(source, tuple(events), failure, start)


@lru_cache(maxsize=1)
def _unpacked(content: bytes) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(content)
        return load(path)
