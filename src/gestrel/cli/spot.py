"""`gestrel spot`."""

from contextlib import nullcontext
from dataclasses import astuple
from functools import partial
from typing import Any

import click

from gestrel.cli import console
from gestrel.cli.jobs import jobs_option
from gestrel.cli.options import json_option, only_option, region_option, source_options
from gestrel.cli.outputs import force_option
from gestrel.core.event import Event, Measures
from gestrel.core.records import record_of
from gestrel.core.region import Region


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
@click.option(
    "--people", type=int, default=1, metavar="N", help="Report up to this many people at once."
)
@region_option
@click.option("--render", metavar="VIDEO", help="Write a copy that shows the body and the events.")
@click.option(
    "-o", "--output", metavar="FILE", help="Write the events: .csv, .jsonl, .vtt or .eaf."
)
@force_option
@click.option(
    "--actions",
    "actions_path",
    metavar="FILE",
    help="Act on gestures, and follow hands, as this TOML says.",
)
@click.option("--dry-run", is_flag=True, help="Say what --actions would do, and do nothing.")
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Spread the files over this Dask cluster.")
@source_options
def command(
    model_path: str,
    sources: tuple[str, ...],
    only: str | None,
    as_json: bool,
    sensitivity: float,
    people: int,
    region: Region,
    render: str | None,
    output: str | None,
    force: bool,
    actions_path: str | None,
    dry_run: bool,
    jobs: int,
    scheduler: str | None,
    camera: dict[str, Any],
) -> None:
    """Report gestures as they happen, in videos or live.

    MODEL is a file from 'gestrel train', or builtin. SOURCE is a video, or camera:0 for the first
    webcam, which runs until Ctrl-C.
    """
    spread = scheduler is not None or (jobs > 1 and len(sources) > 1)
    if render is not None and len(sources) > 1:
        raise click.UsageError(f"--render takes one source, not {len(sources)}")
    if dry_run and actions_path is None:
        raise click.UsageError("--dry-run needs --actions")
    if spread and (render is not None or actions_path is not None):
        raise click.UsageError("--render and --actions cannot be used with --jobs or --scheduler")
    if scheduler is not None and (jobs > 1 or not scheduler):
        raise click.UsageError("--scheduler takes a cluster's address, in place of --jobs")

    import gestrel
    from gestrel.archive import is_live
    from gestrel.cli.archives import spot_in_archive
    from gestrel.cli.reading import Rendering
    from gestrel.cli.stopping import ending_on_sigterm
    from gestrel.cli.watching import acting, watch
    from gestrel.outputs import EventFile
    from gestrel.sources import shown_name

    inputs = [model_path, *sources]
    rendering = None if render is None else Rendering(render, inputs=inputs, force=force)
    file = None if output is None else EventFile(output, sources, inputs=inputs, force=force)
    model = gestrel.load(model_path)
    heard: dict[str, Any] = {"only": only, "sensitivity": sensitivity, "people": people}
    heard["region"] = astuple(region)

    def tell(name: str, event: Event) -> None:
        if file:
            file.add(name, event)
        if as_json:
            _show_json(name, event)
        else:
            who = f"  by person {event.person}" if people > 1 else ""
            _show_line(f"{name}: " if len(sources) > 1 else "", event, who)

    resumable = file and len(sources) > 1 and actions_path is None
    if spread or (resumable and not any(map(is_live, sources))):
        options = {"jobs": jobs, "scheduler": scheduler, **heard}
        with ending_on_sigterm():
            spot_in_archive(model, sources, tell, file, **options, **camera)
        return

    with (
        ending_on_sigterm(),
        acting(actions_path, model.labels, only=only, dry_run=dry_run) as dispatcher,
        file or nullcontext(),
    ):
        for given in sources:
            name = shown_name(given)
            spotter = model.spotter(**heard, controls=bool(dispatcher.actions.controls))
            dispatcher.restart()
            with console.carrying_on(), model.open(given, **camera) as source:
                if file:
                    file.live |= source.live
                    file.begin(source.start)
                if source.live:
                    console.say(f"Watching {name}. Ctrl-C stops.")
                model.warn_of_unspottable(dispatcher.actions.gestures, source.kind)
                watch(source, spotter, partial(tell, name), rendering, dispatcher)
            if file:
                file.partial = console.has_failed()


def _show_json(source: str, event: Event) -> None:
    console.show_json({"source": source, **record_of(event)})


def _show_line(heading: str, event: Event, who: str) -> None:
    line = f"{event.start:6.2f} to {event.end:6.2f} s  {event.label} ({event.confidence:.2f})"
    console.show(heading + line + who + _in_words(event.measures))


def _in_words(measures: Measures) -> str:
    if not measures.extent.value:  # no joint was seen to move, as with --reference
        return ""
    mover = {None: "body", "both": "both hands"}.get(measures.hand, f"{measures.hand} hand")
    return (
        f"  {mover}, moving {measures.heading},"
        f" {measures.extent.value:.2f} {measures.extent.unit}"
        f" at up to {measures.peak_speed.value:.1f} {measures.peak_speed.unit}"
    )
