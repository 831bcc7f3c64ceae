"""`gestrel synth`."""

import random
from pathlib import Path
from typing import Any

import click

from gestrel.cli import console
from gestrel.cli.progress import progress
from gestrel.core.span import OTHER

MOST = 1000
"""People, or takes. A typing slip should not fill the disk."""


@click.command("synth")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--kind", type=click.Choice(["depth", "colour"]), help="[default: depth; colour for fingers]"
)
@click.option(
    "--gestures",
    metavar="LABEL,...",
    help="What to perform; _other is everyday movement.  [default: every arm gesture, "
    "or with --hand-up every hand gesture, and _other]",
)
@click.option("--stream", is_flag=True, help="Write continuous recordings, each with its table.")
@click.option(
    "--bvh",
    "captures",
    multiple=True,
    metavar="FILE",
    help="Perform this motion capture, labelled with the file's name. May be repeated.",
)
@click.option(
    "--people", type=click.IntRange(1, MOST), help="Performers.  [default: 5; 1 with --stream]"
)
@click.option(
    "--takes",
    type=click.IntRange(1, MOST),
    default=2,
    show_default=True,
    help="Of each gesture, by each person.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Another gives other people.")
@click.option(
    "--viewpoint",
    type=float,
    metavar="DEGREES",
    help="How far round to the performer's left the camera is.  [default: about 0]",
)
@click.option(
    "--desk", is_flag=True, help="Seat the performer at a laptop, as for any hand gesture."
)
@click.option("--hand-up", is_flag=True, help="Keep a hand raised, and swipe from the wrist.")
@click.option("--lone-hand", is_flag=True, help="Show only that raised hand and its forearm.")
@click.option("--fps", type=float, default=20, show_default=True, help="Frames a second.")
@click.option(
    "--size", type=int, nargs=2, metavar="W H", help="[default: 320 240; 640 480 for fingers]"
)
def command(
    folder: Path,
    gestures: str | None,
    stream: bool,
    captures: tuple[str, ...],
    people: int | None,
    takes: int,
    seed: int,
    viewpoint: float | None,
    desk: bool,
    hand_up: bool,
    lone_hand: bool,
    **camera: Any,
) -> None:
    """Film a synthetic person performing gestures.

    DIR becomes a gesture folder, or holds recordings with their tables. Both suit 'gestrel train'
    and 'gestrel evaluate'. No file is ever overwritten.
    """
    hand_up = hand_up or lone_hand
    if captures and (gestures or stream or hand_up):
        raise click.UsageError(
            "--bvh cannot be combined with --gestures or --stream, nor with a raised hand"
        )

    from gestrel import synth
    from gestrel.synth.observing import WEBCAM_SIZE
    from gestrel.synth.rendering import SIZE
    from gestrel.synth.writing import SUFFIXES

    named = [label.strip() for label in (gestures or "").split(",") if label.strip()]
    labels = list(dict.fromkeys(named)) or [
        *(synth.HAND_GESTURES if hand_up else synth.GESTURES),
        OTHER,
    ]
    of_fingers = {*synth.HAND_GESTURES, *synth.IDLE_HANDS} - {*synth.GESTURES}
    shows_fingers = hand_up or not of_fingers.isdisjoint(labels)
    camera["kind"] = camera["kind"] or ("colour" if shows_fingers else "depth")
    camera["size"] = camera["size"] or (WEBCAM_SIZE if shows_fingers else SIZE)
    people = people or (1 if stream else 5)
    fixed: dict[str, Any] = {"desk": desk or shows_fingers, "lone_hand": lone_hand}
    if viewpoint is not None:
        fixed["viewpoint"] = viewpoint
    if not (stream or captures):
        with progress("Filming") as advance:
            clips = synth.write_gesture_folder(
                folder,
                labels,
                people=people,
                takes=takes,
                seed=seed,
                hand_up=hand_up,
                progress=lambda share: advance(share, 1),
                **camera,
                **fixed,
            )
        console.say(f"Wrote {console.counted(len(clips), 'clip')} in {folder}.")
        return

    captured = {Path(path).stem: synth.perform_bvh(path) for path in captures}
    dice = random.Random(seed)
    for person in range(1, people + 1):
        look = dice.getrandbits(32)
        scene = synth.Scene.random(look, **fixed)
        order = dice.sample(labels * takes, len(labels) * takes)
        performances = captured or {
            "stream": synth.perform(order, seed=look, style=look + 1, hand_up=hand_up)
        }
        for name, performance in performances.items():
            # The s keeps these people apart from those of a gesture folder with the same seed.
            video = folder / f"synth{seed}-s{person}_{name}{SUFFIXES[camera['kind']]}"
            with progress(f"Filming {video.name}") as advance:
                table = synth.write_stream(
                    video, performance, scene, progress=lambda share: advance(share, 1), **camera
                )
            console.say(f"Wrote {video} and {table.name}.")
