"""Depth with people who are hard to see, or many: what is found, and at what cost."""

import gc
import tracemalloc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.bench import Bench
from benchmarks.clips import Clip, joined, read
from benchmarks.findings import (
    COUNT,
    MILLISECONDS,
    RATIO,
    Case,
    Figure,
    Findings,
    UnavailableError,
)
from benchmarks.protocols import by_person
from benchmarks.robustness import GESTURES
from benchmarks.room import NOISE
from benchmarks.scale import FLAT
from benchmarks.timing import cpu_seconds, decode
from gestrel.body.depth import DepthTracker
from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Frame
from gestrel.sources import CameraSettings, VideoWriter

PLACES = 4
"""Side by side in one picture, each as wide as half of a clip's."""
FPS = 20
WALL = 4.0
"""Metres away: about a metre behind the performers."""
VISIT, PAUSE = 4.0, 4.0
"""Seconds for which a visitor stays, and for which their place is then empty."""


def partly_seen(bench: Bench) -> Findings:
    """People whose chest has holes, or whose shoulder is out of the picture."""
    folder = bench.data.parent / "faults" / "depth"
    if not (paths := sorted(folder.glob("*.avi"))):
        raise UnavailableError(f"needs IsoGD's depth clips in {folder}")
    for path in paths:
        bodies = map(DepthTracker().update, read(path, CameraSettings(depth_range=(500, 2200))))
        heads = [bool(body and body.confidence[Joint.HEAD] >= SEEN) for body in bodies]
        yield Figure(f"{path.stem}: frames with a head", float(np.mean(heads)), least=0.9)


def four_people(bench: Bench) -> Findings:
    """Four UTD streams in one noisy picture, against one of them; and three who stand still."""
    clips = bench.clips("utd-depth", GESTURES)
    model, count = bench.teach(clips), (2 if bench.quick else 8) * FPS
    moving = list(islice(cycle(_stream(own, count) for own, _ in by_person(clips)), PLACES))
    still = [[frames[0]] * count for frames in moving]
    scenes = {"one": moving[:1], "four": moving, "one and three still": moving[:1] + still[1:]}
    costs, decoding = {}, {}
    with TemporaryDirectory() as folder:
        for name, streams in scenes.items():
            path = Path(folder, f"{name}.mkv")
            with VideoWriter(path) as writer:
                for frame in _before_a_wall(_in_a_row(streams)):
                    writer.write(frame.image, frame.time)
            options = {"people": PLACES, "intrinsics": astuple(frame.intrinsics)}
            if not costs:  # warm up
                cpu_seconds(partial(model.spot, path, **options))
            costs[name] = 1e3 * cpu_seconds(partial(model.spot, path, **options)) / count
            decoding[name] = 1e3 * cpu_seconds(decode, path) / count
    yield Figure("one person, a frame", costs["one"], MILLISECONDS)
    yield Figure("  of which decoding", decoding["one"], MILLISECONDS)
    for name, goal in (("four", 3), ("one and three still", None)):
        yield Figure(f"{name}, over one", costs[name] / costs["one"], RATIO, most=goal)
        ratio = (costs[name] - decoding[name]) / (costs["one"] - decoding["one"])
        yield Figure("  without decoding", ratio, RATIO)


def visitors(bench: Bench) -> Findings:
    """A hundred people come, gesture and go, four at a time."""
    clips, rounds = bench.clips("utd-depth", GESTURES), 2 if bench.quick else 100 // PLACES
    spotter = bench.teach(clips).spotter(people=PLACES)
    visits = [_stream(own, round(VISIT * FPS)) for own, _ in by_person(clips)]
    empty = [replace(visits[0][0], image=0 * visits[0][0].image)] * round(PAUSE * FPS)
    frames = list(_in_a_row([visit + empty for visit in islice(cycle(visits), PLACES)]))
    people, held = set(), []
    tracemalloc.start()
    for start in np.arange(rounds) * (VISIT + PAUSE):
        for frame in frames:
            spotter.push_frame(replace(frame, time=start + frame.time))
            people.update(seen.person for seen in spotter.observations)
        gc.collect()
        held.append(tracemalloc.get_traced_memory())
        tracemalloc.reset_peak()
    tracemalloc.stop()
    (_, early), (_, late) = held[1], held[-1]
    yield Figure(f"ids given to {rounds * PLACES} visitors", len(people), COUNT)
    yield Figure("peak memory, last four over second four", late / early, RATIO, most=FLAT)


def _stream(clips: Sequence[Clip], count: int) -> list[Frame]:
    """So many frames of the clips, end to end in a seeded order."""
    order = clips[0].random().permutation(len(clips))
    return list(islice(cycle(joined("", [clips[place] for place in order]).frames()), count))


def _in_a_row(streams: Iterable[Sequence[Frame]]) -> Iterator[Frame]:
    """The middle half of each stream's picture in a place of its own. Other places are empty."""
    for index, frames in enumerate(zip(*streams, strict=True)):
        half = frames[0].image.shape[1] // 2
        row = np.hstack([frame.image[:, half // 2 :][:, :half] for frame in frames])
        image = np.pad(row, ((0, 0), (0, PLACES * half - row.shape[1])))
        camera = replace(frames[0].intrinsics, cx=(image.shape[1] - 1) / 2)
        yield Frame(index / FPS, image, camera)


def _before_a_wall(frames: Iterable[Frame]) -> Iterator[Frame]:
    """With a sensor's noise, so that nobody is perfectly still."""
    random = np.random.default_rng(0)
    for frame in frames:
        depth = np.where(frame.image > 0, frame.image, np.float32(WALL))
        noise = NOISE * depth**2 * random.standard_normal(depth.shape, np.float32)
        yield replace(frame, image=depth + noise)


CASES: dict[str, Case] = {
    "partly-seen-depth": partly_seen,
    "four-people-depth": four_people,
    "visitors-depth": visitors,
}
