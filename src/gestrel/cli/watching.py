"""Running a spotter over one source: with progress, actions, a rendered copy, and a clean stop."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from gestrel.cli import console
from gestrel.cli.progress import progress, timed
from gestrel.cli.stopping import deferring_stops
from gestrel.core.errors import SettingError
from gestrel.core.event import Event
from gestrel.core.frame import Kind
from gestrel.draw.annotated import Annotator
from gestrel.model.labels import known_labels
from gestrel.model.spotter import Spotter
from gestrel.outputs import FAILURES, Actions, Dispatcher, Outcome, Report, load_actions
from gestrel.parallel.one_core import one_core
from gestrel.sources import Source, VideoWriter

NOBODY = {
    Kind.COLOUR: "The face and shoulders must be in view",
    Kind.DEPTH: "If someone is there, check --depth-scale and --intrinsics",
}


def watch(
    source: Source, spotter: Spotter, on_event: Callable[[Event], None], *, render: str | None
) -> None:
    """Pass on each event as it is decided. A source that breaks is reported, and its start kept."""
    with ExitStack() as stack:
        stack.enter_context(one_core())
        stops = stack.enter_context(deferring_stops(source)) if source.live and render else []
        annotator = Annotator(stack.enter_context(VideoWriter(render))) if render else None
        advance = stack.enter_context(progress(f"Spotting in {source.name}"))
        last: list[Event] = []
        seen = False
        with console.carrying_on():
            for frame in timed(source, source.duration, advance):
                events = spotter.push_frame(frame)
                seen |= spotter.body is not None
                for event in events:
                    on_event(event)
                if annotator:
                    annotator.add(frame, spotter.body, events)
                if stops:
                    break
            if not stops:
                last = spotter.flush()
                if not seen:
                    console.say(f"{source.name}: nobody was found. {NOBODY[source.kind]}")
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
    if report.outcome not in (Outcome.SENT, *FAILURES):
        console.say(report.text)
