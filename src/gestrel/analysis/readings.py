"""Going through one long recording, as a piece of work that another process can do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from gestrel.analysis.material import Moment, moments_of
from gestrel.core.errors import SourceError
from gestrel.core.event import Event
from gestrel.core.frame import Kind
from gestrel.model.model import Model
from gestrel.model.recipe import Recipe
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings, Recording, open_source


@dataclass(slots=True)
class Reading:
    """A recording as far as it could be read. What lies beyond an error will be missed."""

    kind: Kind | None = None
    seconds: float = 0.0
    moments: list[Moment] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    error: SourceError | None = None


def read_through(
    recording: Recording,
    *,
    recipe: Recipe,
    camera: Mapping[str, Any],
    model: Model | None,
    progress: Callable[[float], None] | None,
) -> Reading:
    """Keep the moments; or, given a model, only its events. `progress` gets the share done."""
    try:
        source = (
            model.open(recording.path, **camera)
            if model
            else open_source(recording.path, CameraSettings(**camera))
        )
    except SourceError as error:
        return Reading(error=error)
    reading = Reading(source.kind)

    def moments() -> Iterator[Moment]:
        try:
            for moment in moments_of(source, (model or recipe).sampler(source.kind)):
                reading.seconds = moment[0]
                if progress and source.duration:
                    progress(min(reading.seconds / source.duration, 1))
                yield moment
        except SourceError as error:
            reading.error = error

    with source, one_core():
        if model:
            reading.events = events_in(moments(), model, source.kind)
        else:
            reading.moments = list(moments())
    return reading


def events_in(moments: Iterable[Moment], model: Model, kind: Kind) -> list[Event]:
    stream = model.event_stream(kind)
    return [event for moment in moments for event in stream.update(*moment)] + stream.flush()
