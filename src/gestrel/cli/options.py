"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from gestrel.core.region import Region

Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
only_option = click.option("--only", metavar="LABEL,...", help="Report only these gestures.")
region_option = click.option(
    "--region",
    type=float,
    nargs=4,
    metavar="LEFT TOP RIGHT BOTTOM",
    callback=lambda _, __, edges: Region.of(edges),
    help="Ignore people outside this part of the picture, given as fractions.",
)

_SOURCE_OPTIONS = {
    "mirrored": click.option(
        "--mirrored/--no-mirrored", default=None, help="The picture is a mirror image."
    ),
    "fps": click.option("--fps", type=float, help="Frames a second, in place of the file's own."),
    "depth_scale": click.option(
        "--depth-scale", type=float, help="Metres per unit of depth.  [default: 0.001]"
    ),
    "depth_range": click.option(
        "--depth-range",
        type=float,
        nargs=2,
        metavar="NEAR FAR",
        help="Millimetres at black and at white. Marks 8-bit video as depth.",
    ),
    "intrinsics": click.option(
        "--intrinsics",
        type=float,
        nargs=4,
        metavar="FX FY CX CY",
        help="The camera's focal lengths and centre, in pixels.",
    ),
    "skeleton": click.option(
        "--skeleton",
        metavar="NAME",
        help="The layout of 25 landmarks: kinect2, openpose or webxr.",
    ),
}


def source_options(command: Command) -> Command:
    """Add the options for reading a source, which reach the command as the keywords `camera`."""

    @wraps(command)
    def with_camera(**arguments: Any) -> None:
        from gestrel.sources import CameraSettings

        camera = {name: arguments.pop(name) for name in _SOURCE_OPTIONS}
        CameraSettings(**camera)  # refuses a bad value before any work
        command(camera=camera, **arguments)

    return _stacked(with_camera, *_SOURCE_OPTIONS.values())


def recipe_options(command: Command) -> Command:
    """Add the options for learning: `method`, `settings`, `either_hand` and `reference`."""
    return _stacked(
        command,
        click.option(
            "--method",
            metavar="NAME",
            help="elastic (the default), pgse, hmm, mrf, crf, hcrf or primitives.",
        ),
        click.option(
            "--set",
            "settings",
            multiple=True,
            metavar="KEY=VALUE",
            callback=_settings,
            help="One of the method's own settings. May be repeated.",
        ),
        click.option(
            "--either-hand",
            default="",
            metavar="LABEL,...",
            help="Accept the mirror image of these gestures too.",
        ),
        click.option(
            "--reference",
            metavar="X,Y",
            callback=_pixel,
            help="The pixel of the neck, so that primitives need not find the body.",
        ),
    )


def _stacked(command: Command, *options: Callable[[Command], Command]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def _settings(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not KEY=VALUE")
        settings[key.strip().replace("-", "_")] = value
    return settings


def _pixel(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a pixel, such as 320,140") from None
    return x, y
