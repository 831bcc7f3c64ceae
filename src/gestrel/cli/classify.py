"""`gestrel classify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from gestrel.cli import console
from gestrel.cli.options import json_option, only_option, source_options
from gestrel.cli.progress import progress
from gestrel.core.event import Verdict


@click.command("classify")
@click.argument("model_path", metavar="MODEL")
@click.argument("clips", metavar="CLIP...", nargs=-1, required=True)
@only_option
@json_option
@source_options
def command(
    model_path: str, clips: tuple[str, ...], only: str | None, as_json: bool, camera: dict[str, Any]
) -> None:
    """Say which gesture each short clip shows.

    MODEL is a file from 'gestrel train', or builtin.
    """
    import gestrel
    from gestrel.sources import shown_name

    model = gestrel.load(model_path)
    with progress("Classifying") as advance:
        for done, clip in enumerate(clips):
            advance(done, len(clips))
            with console.carrying_on():
                verdict = model.classify(clip, only=only, **camera)
                if as_json:
                    console.show_json({"source": shown_name(clip), **asdict(verdict)})
                else:
                    console.show(f"{shown_name(clip)}: {_in_words(verdict, clip)}")


def _in_words(verdict: Verdict, clip: str) -> str:
    from gestrel.sources.pictures import is_picture

    if verdict.label is None:
        return "no pose" if is_picture(Path(clip)) else "nobody moved"
    if verdict.accepted:
        return f"{verdict.label} ({verdict.confidence:.2f})"
    return f"no gesture (nearest: {verdict.label}, {verdict.confidence:.2f})"
