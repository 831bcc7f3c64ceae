"""Time and memory with many people, in colour."""

import mmap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import disturbances
from benchmarks.bench import Bench
from benchmarks.clips import Clip
from benchmarks.findings import COUNT, MILLISECONDS, RATIO, Case, Figure, Findings
from benchmarks.protocols import by_person
from benchmarks.scale import FLAT, GESTURES, MEGABYTES
from benchmarks.scenes import stream
from benchmarks.timing import cpu_seconds
from gestrel.core.frame import Frame, Kind
from gestrel.sources import VideoWriter
from gestrel.synth import Look, Scene, perform, render

FRAMES = 450
"""Half a minute of `utd-colour`."""
SIZE, FPS = (480, 360), 10
LOOKS = 10
"""Visitors repeat after so many, by when the tracker has forgotten them."""
STAY, ARRIVALS = 15, 10
"""Frames for which a visitor stays, and between two arrivals: half the time there are two."""


def four_people(bench: Bench) -> Findings:
    """The four people of `utd-colour` gesture side by side, against one in a picture as large."""
    clips = bench.clips("utd-colour")
    model, streams = bench.teach(clips), [stream(own) for own, _ in by_person(clips)]
    first, *rest = (streams * 4)[:4]
    casts = {1: [clip.edited(_blank) for clip in rest], 4: rest}
    length, milliseconds = FRAMES // 15 if bench.quick else FRAMES, {}
    with TemporaryDirectory() as folder:
        for count, others in casts.items():
            path = Path(folder, f"{count}.mp4")
            with VideoWriter(path) as writer:
                for frame in islice(disturbances.side_by_side(first, *others), length):
                    writer.write(frame.image, frame.time)
            spot = partial(model.spot, people=count)
            heard = sum(1 for _ in spot(path))  # and warms up
            milliseconds[count] = 1e3 * cpu_seconds(spot, path) / length
            yield Figure(f"{count} in view: a frame", milliseconds[count], MILLISECONDS)
            yield Figure(f"{count} in view: events", heard, COUNT)
    yield Figure("four over one", milliseconds[4] / milliseconds[1], RATIO, most=3)


def hundred_people(bench: Bench) -> Findings:
    """A hundred synthetic visitors come and go, up to two at a time."""
    visitors = 5 if bench.quick else 100
    model = bench.teach(bench.figures(GESTURES, Kind.COLOUR, people=1, takes=1))
    spotter, seen, memory = model.spotter(people=2), set(), []
    for frame in _visits(visitors):
        spotter.push_frame(frame)
        seen.update(observation.person for observation in spotter.observations)
        memory.append(_resident_megabytes())
    yield Figure(f"ids for {visitors} visitors", len(seen), COUNT)
    yield Figure("memory", memory[-1], MEGABYTES)
    growth = memory[-1] / memory[len(memory) // 5]
    yield Figure("memory, at the end over after a fifth", growth, "{:.3f}×", most=FLAT)


def _blank(clip: Clip) -> Iterator[Frame]:
    return (replace(frame, image=np.full_like(frame.image, 128)) for frame in clip.frames())


def _visits(visitors: int) -> Iterator[Frame]:
    """Each appears in the left or the right half by turns, walks a little, and vanishes."""
    room = _photo(Scene(nobody=True))
    figures = [_cut_out(Look.random(np.random.default_rng(seed))) for seed in range(LOOKS)]
    for step in range(visitors * ARRIVALS):
        image = room.image.copy()
        for visitor in range(max(step - STAY + ARRIVALS, 0) // ARRIVALS, step // ARRIVALS + 1):
            rows, columns, colours = figures[visitor % LOOKS]
            shift = (-1) ** visitor * (SIZE[0] // 4 - (step - visitor * ARRIVALS))
            image[rows, columns + shift] = colours
        yield replace(room, image=image, time=step / FPS)


def _cut_out(look: Look) -> Sequence[np.ndarray]:
    """The rows, columns and colours of a figure's pixels."""
    alone = Scene(look=look, room=False, noise=0)
    figure, empty = _photo(alone).image, _photo(replace(alone, nobody=True)).image
    rows, columns = np.nonzero((figure != empty).any(axis=2))
    return rows, columns, figure[rows, columns]


def _photo(scene: Scene) -> Frame:
    return next(render(perform("stand", seed=0), scene, kind=Kind.COLOUR, size=SIZE))


def _resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


CASES: dict[str, Case] = {"four-people": four_people, "hundred-people": hundred_people}
