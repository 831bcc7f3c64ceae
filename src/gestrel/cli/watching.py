"""Running a spotter over one source, and acting on its events."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext

from gestrel.cli import console
from gestrel.cli.reading import Rendering, reading
from gestrel.controls import Level
from gestrel.core.errors import SettingError
from gestrel.core.event import Event
from gestrel.core.region import Region
from gestrel.draw.annotated import Annotator
from gestrel.model.examples import why_unseen
from gestrel.model.labels import known_labels
from gestrel.model.spotter import Spotter
from gestrel.outputs import FAILURES, Actions, Control, Dispatcher, Outcome, Report, load_actions
from gestrel.sources import Source


def watch(
    source: Source,
    spotter: Spotter,
    on_event: Callable[[Event], None],
    rendering: Rendering | None,
    dispatcher: Dispatcher | None = None,
) -> None:
    """Act on each frame, and pass on each event as it is decided."""
    annotator = Annotator(rendering.write) if rendering else None
    with reading(source, "Spotting", rendering) as frames, annotator or nullcontext():

        def pass_on(events: Sequence[Event]) -> None:
            if annotator:
                annotator.name(events)
            if dispatcher and dispatcher.needs_frames:
                dispatcher.follow(spotter.state)
            for event in events:
                if dispatcher:
                    dispatcher.dispatch(event)
                on_event(event)

        seen, count = False, 0
        for frame in frames:
            count += 1
            pass_on(spotter.push_frame(frame))
            seen |= bool(spotter.observations)
            if annotator:
                annotator.add(frame, spotter.observations)
        sampler = spotter.sampler
        pass_on(spotter.flush())
        if not seen:
            cause, remedy = why_unseen(source, sampler)
            if sampler and sampler.tracker.region != Region():
                cause, remedy = f"{cause} in the region", "Widen --region, or leave it out"
            console.say(f"{source.name}: {cause}. {remedy}")
        elif count == 1 and not source.live:
            console.say(f"{source.name}: is only one picture. Judge it with gestrel classify")


def acting(
    path: str | None, labels: Sequence[str], *, only: str | None, dry_run: bool
) -> Dispatcher:
    """The dispatcher for an actions file. Without one, it does nothing."""
    actions = Actions(()) if path is None else load_actions(path, labels)
    if path is not None and not (actions.actions or actions.controls):
        raise SettingError(
            path, "holds no actions", "Start each one with [[action]] or [[control]]"
        )
    if only and actions.arming and actions.arming.gesture not in known_labels(only, labels):
        cause = "leaves out the arming gesture, so nothing would act"
        raise SettingError("--only", cause, f"Add {actions.arming.gesture}")
    for clutch in actions.clutches:
        if only and clutch not in known_labels(only, labels):
            raise SettingError("--only", "leaves out the clutch of a control", f"Add {clutch}")
    return Dispatcher(
        actions, dry_run=dry_run, on_report=_say, on_level=_say_level if dry_run else None
    )


def _say_level(control: Control, level: Level) -> None:
    if control.rule.value:
        where = f"{level.value:.2f}"
    else:
        where = f"{level.value:.2f} {level.y:.2f}{level.is_pressed * ', pressed'}"
    console.say(f"{control} at {where}{'' if level.is_following else ', let go'} (dry run)")


def _say(report: Report) -> None:
    # Failures are logged already.
    if report.outcome not in (Outcome.SENT, *FAILURES):
        console.say(report.text)
