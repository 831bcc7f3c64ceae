"""`gestrel cameras`."""

from dataclasses import asdict

import click

from gestrel.cli import console
from gestrel.cli.options import json_option
from gestrel.core.errors import GestrelError


@click.command("cameras")
@json_option
def command(as_json: bool) -> None:
    """List the webcams and RealSense cameras that are plugged in.

    Each line starts with the SOURCE that opens it. Part of a name works too, as in camera:brio.
    """
    from gestrel.sources import list_realsenses, list_webcams

    cameras = list_webcams()
    try:
        cameras += list_realsenses()
    except GestrelError as error:  # most people have neither the camera nor its library
        console.say(f"Not searched: {error}")
    if not cameras:
        console.say("No camera was found. Plug one in, or give a stream's rtsp:// or http:// URL.")
    elif as_json:
        for camera in cameras:
            console.show_json(asdict(camera))
    else:
        console.show_table((camera.source, camera.name) for camera in cameras)
