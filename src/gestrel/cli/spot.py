"""`gestrel spot`."""

from dataclasses import asdict
from functools import partial
from typing import Any

import click

from gestrel.cli import console
from gestrel.cli.options import json_option, only_option, source_options
from gestrel.cli.targets import check_target
from gestrel.core.event import Event


@click.command("spot")
@click.argument("model_path", metavar="MODEL")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@only_option
@json_option
@click.option(
    "--sensitivity",
    type=float,
    default=1.0,
    show_default=True,
    help="Multiplies the odds of every match: 2 accepts more, and 0.5 less.",
)
@click.option("--render", metavar="VIDEO", help="Write a copy that shows the body and the events.")
@source_options
def command(
    model_path: str,
    sources: tuple[str, ...],
    only: str | None,
    as_json: bool,
    sensitivity: float,
    render: str | None,
    camera: dict[str, Any],
) -> None:
    """Report gestures as they happen, in videos or live.

    MODEL is a file from 'gestrel train', or builtin. SOURCE is a video, or camera:0 for the first
    webcam, which runs until Ctrl-C.
    """
    if render is not None:
        if len(sources) > 1:
            raise click.UsageError(f"--render takes one source, not {len(sources)}")
        check_target(render, [model_path, *sources])

    import gestrel
    from gestrel.cli.watching import watch
    from gestrel.sources import shown_name

    model = gestrel.load(model_path)
    for given in sources:
        name = shown_name(given)
        spotter = model.spotter(only=only, sensitivity=sensitivity)
        heading = f"{name}: " if len(sources) > 1 else ""
        show = partial(_show_json, name) if as_json else partial(_show_line, heading)
        with console.carrying_on(), model.open(given, **camera) as source:
            if source.live:
                console.say(f"Watching {name}. Ctrl-C stops.")
            watch(source, spotter, show, render=render)


def _show_json(source: str, event: Event) -> None:
    console.show_json({"source": source, **asdict(event)})


def _show_line(heading: str, event: Event) -> None:
    measures = event.measures
    mover = {None: "body", "both": "both hands"}.get(measures.hand, f"{measures.hand} hand")
    console.show(
        f"{heading}{event.start:6.2f} to {event.end:6.2f} s  {event.label} ({event.confidence:.2f})"
        f"  {mover}, moving {measures.heading},"
        f" {measures.extent.value:.2f} {measures.extent.unit}"
        f" at up to {measures.peak_speed.value:.1f} {measures.peak_speed.unit}"
    )
