"""`gestrel track`."""

from typing import Any

import click

from gestrel.cli import console
from gestrel.cli.options import json_option, region_option, source_options
from gestrel.cli.outputs import force_option
from gestrel.core.region import Region


@click.command("track")
@click.argument("name", metavar="SOURCE")
@json_option
@click.option("--render", metavar="VIDEO", help="Write a copy that shows what the tracker sees.")
@force_option
@region_option
@source_options
def command(
    name: str,
    as_json: bool,
    render: str | None,
    force: bool,
    region: Region,
    camera: dict[str, Any],
) -> None:
    """Print where everyone's head and hands are in every frame.

    Places are pixels of SOURCE, which is a video, or camera:0 for the first webcam. Left and right
    are the performer's.
    """
    from gestrel.cli.reading import Rendering, reading
    from gestrel.cli.track_rows import lines_of, row_of
    from gestrel.model.following import hand_tracker
    from gestrel.sources import CameraSettings, open_source

    rendering = None
    if render is not None:
        rendering = Rendering(render, inputs=[name], force=force)
        from gestrel.draw.parts import tracking_picture

    with (
        open_source(name, CameraSettings(**camera)) as source,
        reading(source, "Tracking", rendering) as frames,
    ):
        tracker = hand_tracker(source.kind, region)
        for frame in frames:
            people = tracker.observe(frame)
            row = row_of(frame, people)
            if as_json:
                console.show_json(row)
            for line in () if as_json else lines_of(row):
                console.show(line)
            if rendering:
                rendering.write(tracking_picture(frame, people, tracker), frame.time)
