"""Running a spotter over one source: with progress, actions, a rendered copy, and a clean stop."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from gestrel.cli import console
from gestrel.cli.progress import progress, timed
from gestrel.core.errors import SettingError
from gestrel.core.event import Event
from gestrel.draw.annotated import Annotator
from gestrel.model.labels import known_labels
from gestrel.model.one_core import one_core
from gestrel.model.spotter import Spotter
from gestrel.outputs import Actions, Dispatcher, Outcome, Report, load_actions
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


def acting(
    path: str | None, labels: Sequence[str], *, only: str | None, dry_run: bool
) -> Dispatcher:
    """The dispatcher for an actions file. Without one, it does nothing."""
    actions = Actions(()) if path is None else load_actions(path, labels)
    if path is not None and not actions.actions:
        raise SettingError(path, "holds no actions", "Start each one with [[action]]")
    if only and actions.arming and actions.arming.gesture not in known_labels(only, labels):
        cause = "leaves out the arming gesture, so nothing would act"
        raise SettingError("--only", cause, f"Add {actions.arming.gesture}")
    return Dispatcher(actions, dry_run=dry_run, on_report=_say)


def _say(report: Report) -> None:
    # Failures are logged already.
    if report.outcome not in (Outcome.SENT, Outcome.FAILED, Outcome.DROPPED):
        console.say(report.text)


@contextmanager
def ending_on_sigterm() -> Iterator[None]:
    """Treat a service manager's stop like Ctrl-C, so that files are finished."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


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
