"""`gestrel studio`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from gestrel.cli import console
from gestrel.cli.options import source_options
from gestrel.cli.stopping import ending_on_sigterm


@click.command("studio")
@click.argument("folder", metavar="DIR")
@click.option(
    "--source",
    default="camera:0",
    show_default=True,
    help="A camera, a stream's URL, or a file that stands in for one.",
)
@click.option("--colour", is_flag=True, help="Use colour from a source that also has depth.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="On this machine.  [default: any free]"
)
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print where.")
@source_options
def command(
    folder: str, source: str, colour: bool, port: int, browser: bool, camera: dict[str, Any]
) -> None:
    """Record, test and correct gestures in the browser.

    DIR is an ordinary gesture folder, and is made if need be. The studio runs until Ctrl-C.
    """
    from gestrel.core.frame import Kind
    from gestrel.sources import CameraSettings, open_source
    from gestrel.sources.takes import recording_settings
    from gestrel.studio import Studio
    from gestrel.web import Camera

    prefer = Kind.COLOUR if colour else None
    settings = recording_settings(source, Path(folder), CameraSettings(**camera))
    feed = Camera(
        partial(open_source, source, settings, prefer=prefer),
        on_frame=lambda frame: studio.see(frame),
        on_trouble=lambda trouble: studio.explain(trouble),
    )
    with feed.source:
        studio = Studio(folder, feed.source.kind, depth_unit=feed.source.depth_unit, port=port)
        with ending_on_sigterm(), studio, feed:
            console.show(studio.server.url)
            console.say("The studio is at that address. Keep it to yourself. Ctrl-C stops.")
            if browser:
                studio.server.open_browser()
            feed.wait()
