"""Running a spotter over one source: with progress, a rendered copy, and a clean stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from gestrel.cli import console
from gestrel.cli.progress import progress, timed
from gestrel.core.event import Event
from gestrel.draw.annotated import Annotator
from gestrel.model.one_core import one_core
from gestrel.model.spotter import Spotter
from gestrel.sources import Source, VideoWriter


def watch(
    source: Source, spotter: Spotter, on_event: Callable[[Event], None], *, render: str | None
) -> None:
    """Pass on each event as it is decided. A source that breaks is reported, and its start kept."""
    with ExitStack() as stack:
        stack.enter_context(one_core())
        stops = stack.enter_context(_deferring_stops()) if source.live and render else []
        annotator = Annotator(stack.enter_context(VideoWriter(render))) if render else None
        advance = stack.enter_context(progress(f"Spotting in {source.name}"))
        last: list[Event] = []
        with console.carrying_on():
            for frame in timed(source, source.duration, advance):
                events = spotter.push_frame(frame)
                for event in events:
                    on_event(event)
                if annotator:
                    annotator.add(frame, spotter.body, events)
                if stops:
                    break
            else:
                last = spotter.flush()
        for event in last:
            on_event(event)
        if annotator:
            annotator.finish(last)


@contextmanager
def _deferring_stops() -> Iterator[list[int]]:
    """Note Ctrl-C in the list, and act on it after the block. A camera has no other end."""
    stops: list[int] = []

    def note(number: int, _: object) -> None:
        if stops:  # asked twice
            raise KeyboardInterrupt
        stops.append(number)

    before = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stops
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stops:
        raise KeyboardInterrupt
