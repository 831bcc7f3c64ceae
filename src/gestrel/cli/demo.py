"""`gestrel demo`."""

from itertools import count, product
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gestrel.cli import console
from gestrel.cli.progress import progress
from gestrel.core.errors import OutputError
from gestrel.core.event import Event
from gestrel.core.span import Span

if TYPE_CHECKING:
    from gestrel.analysis.scoring import Score

TAUGHT = ("wave", "swipe-left", "clap", "point-right")
PERFORMED = ("wave", "drink", "clap", "swipe-left", "scratch-head", "point-right", "wave")
"""Drinking and scratching one's head are never taught, and should cause no event."""
TEACHERS, STRANGER = (1, 2, 3), 4
"""Seeds. Each gives a build, a room, a camera position and a pace."""


@click.command("demo")
def command() -> None:
    """See it work, with no camera, download or data.

    Films a synthetic person in depth, learns four gestures, and spots them as someone else performs
    in another room. Everything goes into a new folder, gestrel-demo.
    """
    import gestrel
    from gestrel import synth
    from gestrel.analysis.scoring import score_events
    from gestrel.cli.reading import Rendering
    from gestrel.cli.watching import watch

    folder = _new_folder()
    examples, stream = folder / "gestures", folder / "stream.mkv"
    model_path, video = folder / "demo.gestrel", folder / "spotted.mp4"

    console.say(f"1/4 Filming {len(TEACHERS)} synthetic people who show {', '.join(TAUGHT)}.")
    _film_examples(examples)

    console.say("2/4 Filming a stranger in another room, who also drinks and scratches their head.")
    performance = synth.perform(PERFORMED, seed=STRANGER)
    scene = synth.Scene.random(STRANGER)
    with progress("Filming") as advance:
        synth.write_stream(
            stream, performance, scene, kind="depth", progress=lambda share: advance(share, 1)
        )

    console.say(f"3/4 gestrel train {examples} -o {model_path}")
    with progress("Training") as advance:
        gestrel.train(examples, progress=advance).save(model_path)

    console.say(f"4/4 gestrel spot {model_path} {stream} --render {video}")
    model = gestrel.load(model_path)
    events: list[Event] = []
    with model.open(stream) as source:
        watch(source, model.spotter(), events.append, Rendering(video))

    _show(score_events(events, performance.spans, performance.duration))
    console.show(f"Watch it in {video}.")


def _new_folder() -> Path:
    for number in count(1):
        folder = Path("gestrel-demo" if number == 1 else f"gestrel-demo-{number}")
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
        except OSError as error:
            cause = f"cannot be made ({error.strerror})"
            raise OutputError(folder, cause, "Run the demo in a folder that is writable") from error
    return folder


def _film_examples(folder: Path) -> None:
    from gestrel import synth
    from gestrel.sources import VideoWriter

    clips = list(product(TAUGHT, TEACHERS))
    with progress("Filming") as advance:
        for done, (label, person) in enumerate(clips):
            advance(done, len(clips))
            (folder / label).mkdir(parents=True, exist_ok=True)
            performance, scene = synth.perform(label, seed=person), synth.Scene.random(person)
            with VideoWriter(folder / label / f"person{person}_1.mkv") as writer:
                for frame in synth.render(performance, scene, kind="depth"):
                    writer.write(frame.image, frame.time)


def _show(score: "Score") -> None:
    pairs: list[tuple[float, Span | None, Event | None]] = [
        *((span.start, span, event) for event, span in score.hits),
        *((span.start, span, None) for span in score.missed),
        *((event.start, None, event) for event in score.false),
    ]
    rows = [
        (*_cells(span), *_cells(event), f"{event.confidence:.2f}" if event else "")
        for _, span, event in sorted(pairs, key=lambda pair: pair[0])
    ]
    console.show()
    console.show_table([("Performed", "", "Spotted", "", "Confidence"), *rows])
    console.show()
    performed = console.counted(len(score.hits) + len(score.missed), "gesture")
    false = console.counted(len(score.false), "false event")
    console.show(f"Spotted {len(score.hits)} of {performed}, with {false}.")


def _cells(what: Span | Event | None) -> tuple[str, str]:
    return (what.label, f"{what.start:4.1f} to {what.end:4.1f} s") if what else ("-", "")
