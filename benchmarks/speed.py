"""Ratios of CPU time on the real recordings: both sides in one run, warm, decoding included."""

import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import edits
from benchmarks.bench import CAMERAS, Bench
from benchmarks.clips import Clip
from benchmarks.findings import MILLISECONDS, RATIO, Case, Figure, Findings
from benchmarks.landmarks import landmarks
from benchmarks.papers import using
from benchmarks.protocols import IRI, IRI_RECIPE, TWELVE, by_person
from benchmarks.timing import (
    cpu_seconds,
    decoding,
    mediapipe,
    output_of,
    race,
    spotting_with,
    tracking,
)
from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.core.span import OTHER
from gestrel.methods.registry import METHODS
from gestrel.model.dataset import read_dataset
from gestrel.model.training import learn
from gestrel.sources import find_recordings
from gestrel.synth import Scene, perform, render

FIRST_FRAME = """
import sys, gestrel
model = gestrel.load(sys.argv[1])
model.spotter().push_frame(next(iter(model.open(sys.argv[2]))))
"""
STARTS = 5
"""The quickest of this many starts counts, so the disk's cache is warm."""


def spot_colour(bench: Bench) -> Findings:
    """13 IRI gestures taught by four people; the fifth's clips, beside MediaPipe's pose."""
    own, others = next(by_person(bench.clips("iri", IRI)))
    yield from _beside_mediapipe(bench, others, own, 4)


def spot_still(bench: Bench) -> Findings:
    """The same model, on the IRI clips in which nobody moves."""
    _, others = next(by_person(bench.clips("iri", IRI)))
    still = [clip for clip in bench.clips("iri", [OTHER]) if "static" in clip.take]
    yield from _beside_mediapipe(bench, others, still, 12)


def _beside_mediapipe(bench: Bench, taught: list[Clip], clips: list[Clip], goal: int) -> Findings:
    results = mediapipe(bench, clips)
    theirs = 1e3 * sum(r["cpu_seconds"] for r in results) / sum(r["frames"] for r in results)
    (ours,) = race(clips, spotting_with(bench.teach(taught, IRI_RECIPE), "iri"))
    yield Figure("MediaPipe, a frame", theirs, MILLISECONDS)
    yield Figure("spot, a frame", ours, MILLISECONDS)
    yield Figure("faster by", theirs / ours, RATIO, least=goal)


def spot_depth(bench: Bench) -> Findings:
    """27 gestures taught by three people; the fourth's clips, beside decoding them."""
    own, others = next(by_person(bench.clips("utd-depth")))
    work = spotting_with(bench.teach(others), "utd-depth")
    yield from _beside_decoding("spot", *race(own, work, decoding), goal=3)


def spot_primitives(bench: Bench) -> Findings:
    """`primitives` with a fixed reference point on `utd-colour`, beside decoding."""
    clips = bench.clips("utd-colour")
    own, others = next(by_person(clips))
    x, y, _ = edits.first_body(own[0]).neck.tolist()
    width = next(own[0].frames()).image.shape[1]
    # The reference is a pixel of the file, which is a mirror image.
    model = bench.teach(others, replace(using("primitives"), reference=(width - 1 - x, y)))
    work = spotting_with(model, "utd-colour")
    yield from _beside_decoding("spot", *race(clips, work, decoding), goal=2)


def track_depth(bench: Bench) -> Findings:
    """Following the body through one person's depth clips, beside decoding them."""
    own, _ = next(by_person(bench.clips("utd-depth")))
    yield from _beside_decoding("track", *race(own, tracking, decoding), goal=3)


def _beside_decoding(name: str, ours: float, decoded: float, *, goal: float) -> Findings:
    yield Figure("decode, a frame", decoded, MILLISECONDS)
    yield Figure(f"{name}, a frame", ours, MILLISECONDS)
    yield Figure(f"{name} over decode", ours / decoded, RATIO, most=goal)


def train(bench: Bench) -> Findings:
    """Each method on all of `utd-depth`, beside tracking the same clips and spotting in them."""
    clips = bench.clips("utd-depth")
    recordings = find_recordings([clip.path for clip in clips])
    cpu_seconds(tracking, clips[0])
    tracked = sum(cpu_seconds(tracking, clip) for clip in clips)
    yield Figure(f"track ({len(clips)} clips)", tracked, "{:.1f} s")
    datasets = {}
    for method in METHODS:
        recipe = using(method)
        bench.teach([clips[0], clips[-1]], recipe)  # loads the compiled kernels
        # Training is reading and then learning. Methods with the same channels read alike.
        if (channels := recipe.method.channels) not in datasets:
            start = time.process_time()
            dataset = read_dataset(recordings, recipe.sampler, CAMERAS["utd-depth"])
            datasets[channels] = [e for _, e in dataset.examples], time.process_time() - start
        examples, reading = datasets[channels]
        start = time.process_time()
        model = learn(examples, Kind.DEPTH, recipe)
        trained = reading + time.process_time() - start
        yield Figure(f"{method} over track", trained / tracked, RATIO, most=2)
        if method == "elastic":
            spotted = sum(cpu_seconds(spotting_with(model, "utd-depth"), clip) for clip in clips)
            yield Figure(f"{method} over spot", trained / spotted, RATIO, most=1.5)


def many_gestures(bench: Bench) -> Findings:
    """5 and 50 gestures of 5 examples each. Past 27, they are the actions played backwards."""
    own, others = next(by_person(bench.clips("utd-depth")))
    others += [replace(c.edited(edits.backwards), label=f"{c.label} backwards") for c in others]
    labels = list(dict.fromkeys(clip.label for clip in others))
    examples = [[clip for clip in others if clip.label == label][::2][:5] for label in labels]
    models = (bench.teach([c for clips in examples[:count] for c in clips]) for count in (5, 50))
    few, many = race(own[::2], *(spotting_with(model, "utd-depth") for model in models))
    yield Figure("5 gestures, a frame", few, MILLISECONDS)
    yield Figure("50 gestures, a frame", many, MILLISECONDS)
    yield Figure("50 over 5", many / few, RATIO, most=1.5)


def start_up(bench: Bench) -> Findings:
    """`--help`, and the way to a first frame, beside importing NumPy, OpenCV and PyAV."""
    imports = _start(["import numpy, cv2, av"])
    yield Figure("imports", imports, "{:.2f} s")
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.gestrel")
        for kind in VIDEO_KINDS:
            clips, _ = next(by_person(bench.clips(f"utd-{kind}", TWELVE)))
            bench.teach(clips).save(path)
            ratio = _start([FIRST_FRAME, path, clips[0].path]) / imports
            yield Figure(f"first frame over imports, {kind}", ratio, RATIO, most=4)
    helping = _start(["from gestrel.cli import main; main()", "--help"])
    yield Figure("--help over imports", helping / imports, RATIO, most=1)


def _start(program: Sequence[object]) -> float:
    """The CPU seconds of a new Python that runs this code with these arguments."""
    import resource  # Windows has none, and can still run the other cases

    spent = []
    for _ in range(STARTS):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output_of([sys.executable, "-c", *program])
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        spent.append(sum(after[:2]) - sum(before[:2]))
    return min(spent)


def synth(bench: Bench) -> Findings:
    """Rendering the figure at 320×240 and 20 frames a second."""
    performance = perform(["wave", "drink", "clap"] * (1 if bench.quick else 4), seed=1)
    for kind in VIDEO_KINDS:
        frames = render(performance, Scene.random(1), kind=kind, fps=20, size=(320, 240))
        next(frames)
        pace = performance.duration / cpu_seconds(iter, frames)
        yield Figure(f"faster than real time, {kind}", pace, RATIO, least=3)


CASES: dict[str, Case] = {
    "spot-colour": spot_colour,
    "spot-still": spot_still,
    "spot-depth": spot_depth,
    "spot-primitives": spot_primitives,
    "track-depth": track_depth,
    "train": train,
    "many-gestures": many_gestures,
    "start-up": start_up,
    "synth": synth,
    "landmarks": landmarks,
}
