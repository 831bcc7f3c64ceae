"""`gestrel darts`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from gestrel.cli import console
from gestrel.cli.options import json_option, source_options

if TYPE_CHECKING:
    from gestrel import Model
    from gestrel.darts.calibration import Calibration
    from gestrel.sources import Source

SYNTHETIC_THROWS = 6
"""Two turns, so that `--json` comes to an end."""


@click.command("darts")
@click.argument("source", required=False)
@click.option(
    "--model",
    "model_path",
    default="builtin",
    metavar="MODEL",
    help="A model with a gesture named throw.  [default: builtin]",
)
@click.option("--synthetic", is_flag=True, help="Watch a synthetic player, even with a camera.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@json_option
@source_options
def command(
    source: str | None,
    model_path: str,
    synthetic: bool,
    port: int,
    no_browser: bool,
    as_json: bool,
    camera: dict[str, Any],
) -> None:
    """Play darts with an empty hand, in a browser.

    SOURCE is a camera or a video. The default is the first webcam, or a synthetic player if there
    is none. With --json there is no browser: each throw is printed, until the video ends.
    """
    if synthetic and source is not None:
        raise click.UsageError("--synthetic takes no SOURCE")

    import gestrel
    from gestrel.darts.calibration import Calibration
    from gestrel.darts.memory import Memory

    model = gestrel.load(model_path)
    if source is None and not synthetic:
        source = _first_webcam()
    if source is None:
        from gestrel.darts.figure import SCENE, SyntheticPlayer, calibration_of

        memory = Memory(calibration=calibration_of(SCENE))
        throws = SYNTHETIC_THROWS if as_json else None
        connect: Callable[[], Source] = partial(SyntheticPlayer, throws)
    else:
        memory, connect = Memory.recall(), partial(model.open, source, **camera)
    if as_json:
        with connect() as frames:
            _print_throws(model, frames, memory.calibration or Calibration())
        return

    from gestrel.darts.app import App

    app = App(model, connect, memory, port=port)
    if source is None:
        app.evening.start("practice", ["Synthetic player"], warm_up=True)
    with app.running():
        console.say(f"Darts is at {app.server.url}  Ctrl-C stops.")
        if not no_browser:
            app.server.open_browser()
        app.camera.wait()


def _first_webcam() -> str | None:
    from gestrel.sources import list_webcams

    if webcams := list_webcams():
        return webcams[0].source
    console.say("There is no webcam, so a synthetic player will throw.")
    return None


def _print_throws(model: "Model", source: "Source", calibration: "Calibration") -> None:
    from gestrel.core.frame import Kind
    from gestrel.darts.dart import unpractised
    from gestrel.darts.thrower import Thrower

    thrower, estimated = Thrower(model, source.kind, calibration), source.kind is Kind.COLOUR
    if estimated:
        console.say(f"{source.name} has no depth, so the forward speed is estimated.")
    for dart in unpractised(thrower.watch(source)):
        console.show_json({**dart.record(), "estimated": estimated})
