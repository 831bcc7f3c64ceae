"""`gestrel record`."""

import math
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import click

from gestrel.cli import console
from gestrel.cli.options import source_options
from gestrel.core.errors import SettingError, SourceError

if TYPE_CHECKING:
    from gestrel.core.frame import Frame
    from gestrel.sources import TakeWriter

MAX_COUNTDOWN = 600.0
"""Seconds."""


@click.command("record")
@click.argument("name", metavar="SOURCE")
@click.option("--label", required=True, help="The gesture, or _other for movement that is none.")
@click.option("-o", "--folder", default="gestures", show_default=True, help="The gesture folder.")
@click.option("--person", default="me", show_default=True, help="Who performs.")
@click.option("--takes", type=click.IntRange(min=1), default=5, show_default=True, help="How many.")
@click.option("--seconds", default=3.0, show_default=True, help="The length of each take.")
@click.option("--countdown", default=3.0, show_default=True, help="Seconds before each take.")
@click.option("--colour", is_flag=True, help="Record colour from a source that also has depth.")
@source_options
def command(
    name: str,
    label: str,
    folder: str,
    person: str,
    takes: int,
    seconds: float,
    countdown: float,
    colour: bool,
    camera: dict[str, Any],
) -> None:
    """Record examples of a gesture into a gesture folder.

    SOURCE is camera:0, realsense:0, a stream's URL or a file. Perform once in each take. The path
    of each is printed, and no earlier take is overwritten.
    """
    from gestrel.core.frame import Kind
    from gestrel.sources import CameraSettings, TakeWriter, open_source
    from gestrel.sources.takes import recording_settings

    _check_lengths(label, seconds, countdown)
    # This also refuses a bad name or folder before the camera opens.
    label_folder = TakeWriter(folder, label, person=person).folder
    settings = recording_settings(name, label_folder, CameraSettings(**camera))
    prefer = Kind.COLOUR if colour else None
    with open_source(name, settings, prefer=prefer) as source:
        frames = iter(source)
        for number in range(1, takes + 1):
            first = _count_down(frames, countdown, f"Take {number} of {takes}: {label}")
            if first is None:
                remedy = "Ask for fewer or shorter takes, or a shorter --countdown"
                raise SourceError(source.name, f"ended before take {number} of {takes}", remedy)
            take = TakeWriter(folder, label, person=person, depth_unit=source.depth_unit)
            _record(take, first, frames, seconds)


def _check_lengths(label: str, seconds: float, countdown: float) -> None:
    from gestrel.model.examples import longest_clip
    from gestrel.sources.names import clean_label

    longest = longest_clip(clean_label(label))
    if not 0 < seconds < longest:
        remedy = f"Give more than 0 and less than {longest:g}"
        raise SettingError("--seconds", f"cannot be {seconds:g}", remedy)
    if not 0 <= countdown <= MAX_COUNTDOWN:
        remedy = f"Give 0 to {MAX_COUNTDOWN:g}"
        raise SettingError("--countdown", f"cannot be {countdown:g}", remedy)


def _count_down(frames: Iterator["Frame"], seconds: float, title: str) -> "Frame | None":
    """Return the take's first frame. Time is the source's, so nothing starts during an outage."""
    end = shown = None
    for frame in frames:
        end = frame.time + seconds if end is None else end
        left = math.ceil(round(end - frame.time, 6))
        if left <= 0:
            console.say(f"{title}. Go!")
            return frame
        if left != shown:
            console.say(f"{title} in {left}")
            shown = left
    return None


def _record(take: "TakeWriter", first: "Frame", frames: Iterator["Frame"], seconds: float) -> None:
    from gestrel.motion.sampler import LONGEST_INTERVAL

    longest_gap = 0.0
    try:
        with take:
            take.write(first)
            for before, frame in pairwise(chain([first], frames)):
                longest_gap = max(longest_gap, frame.time - before.time)
                if frame.time - first.time >= seconds:
                    break
                take.write(frame)
    finally:
        if take.path:
            console.show(str(take.path))
    if longest_gap > LONGEST_INTERVAL:
        console.warn(f"{take.path}: has no pictures for {longest_gap:.1f} s. Check or delete it.")
