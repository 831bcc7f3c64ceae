"""`gestrel controls`."""

from typing import Any

import click

from gestrel.cli import console
from gestrel.cli.options import json_option, region_option, source_options
from gestrel.core.region import Region


@click.command("controls")
@click.argument("name", metavar="SOURCE")
@json_option
@region_option
@source_options
def command(name: str, as_json: bool, region: Region, camera: dict[str, Any]) -> None:
    """Print each hand's place, pinch and other values in every frame.

    SOURCE is a video, or camera:0 for the first webcam. Values are smoothed, and run from 0 to 1:
    x rises to the performer's right, and y upwards. To send them somewhere, write a [[control]]
    for 'gestrel spot --actions'.
    """
    from gestrel.cli.reading import reading
    from gestrel.cli.stopping import ending_on_sigterm
    from gestrel.controls import VALUES
    from gestrel.core.frame import Kind
    from gestrel.model.examples import nobody_advice
    from gestrel.model.following import hands_in
    from gestrel.model.model import open_clip

    with (
        ending_on_sigterm(),
        open_clip(name, camera, prefer=Kind.COLOUR) as source,
        reading(source, "Following hands", None) as frames,
    ):
        hand = None
        for hand in hands_in(frames, source.kind, region):
            if as_json:
                console.show_json(hand.record())
                continue
            seen = (f"{n} {value:.2f}" for n in VALUES if (value := getattr(hand, n)) is not None)
            console.show(
                f"{hand.time:6.2f} s  person {hand.person}  {hand.side:5}  {'  '.join(seen)}"
            )
        if hand is None:
            console.say(f"{source.name}: no hand was found. {nobody_advice(source)}")
