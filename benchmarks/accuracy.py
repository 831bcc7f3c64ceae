"""How well the default method classifies clips and spots in streams."""

from collections.abc import Sequence
from functools import partial

import numpy as np

import gestrel
from benchmarks import edits
from benchmarks.bench import Bench
from benchmarks.clips import Clip, filmed, joined
from benchmarks.findings import Case, Findings
from benchmarks.protocols import (
    ARMS,
    IRI,
    IRI_RECIPE,
    TWELVE,
    accuracy,
    by_person,
    classified,
    loss,
    silence,
    spotting,
    strangers,
)
from gestrel import Model
from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.core.span import OTHER
from gestrel.synth import Performance, Scene, perform

PASTIMES = ("sway", "type", "drink", "touch-face", "sit-down", "walk-past")
IDLE_SCENES = {
    "empty room, drifting light": Scene.random(101, nobody=True, light="changing"),
    "empty room, switched light": Scene.random(102, nobody=True, light="switched"),
    **{f"standing {n}": Scene.random(110 + n) for n in range(1, 6)},
    **{f"at a desk {n}": Scene.random(120 + n, desk=True) for n in range(1, 4)},
}
"""A minute of each makes ten for a camera."""


def depth_strangers(bench: Bench) -> Findings:
    """27 UTD actions, leaving one person out."""
    yield from accuracy(strangers(bench, bench.clips("utd-depth")), 0.97)


def depth_one_shot(bench: Bench) -> Findings:
    """Each person teaches take 1, and is tested on the rest."""
    answers = []
    for own, _ in by_person(bench.clips("utd-depth")):
        model = bench.teach([clip for clip in own if clip.take == "1"])
        answers += classified(bench, model, [clip for clip in own if clip.take != "1"])
    yield from accuracy(answers, 0.99)


def depth_room(bench: Bench) -> Findings:
    """`depth-strangers`, with the test clips set in a furnished room."""
    clips = bench.clips("utd-depth")
    furnished = strangers(bench, clips, tested_as=lambda clip: clip.edited(edits.in_room))
    yield from loss(strangers(bench, clips), furnished, 2, "in a room")


def depth_stream_own(bench: Bench) -> Findings:
    """Each person teaches takes 1–2 of 12 gestures; spot in takes 3–4 of all 27."""
    trials = []
    for own, _ in by_person(bench.clips("utd-depth")):
        model = bench.teach([c for c in own if c.take in ("1", "2") and c.label in TWELVE])
        trials.append((model, shuffled([c for c in own if c.take in ("3", "4")])))
    yield from spotting(bench, trials, 0.95)


def depth_stream_strangers(bench: Bench) -> Findings:
    """Three people teach 12 gestures; spot in all the fourth's clips."""
    trials = [
        (bench.teach([clip for clip in others if clip.label in TWELVE]), shuffled(own))
        for own, others in by_person(bench.clips("utd-depth"))
    ]
    yield from spotting(bench, trials, 0.90)


def shuffled(clips: Sequence[Clip]) -> Clip:
    order = clips[0].random().permutation(len(clips))
    return joined(f"{clips[0].person}'s stream", [clips[place] for place in order])


def colour_strangers(bench: Bench) -> Findings:
    """13 IRI gestures, leaving one person out."""
    yield from accuracy(strangers(bench, bench.clips("iri", IRI), IRI_RECIPE), 0.80)


def colour_arms(bench: Bench) -> Findings:
    """The six IRI gestures that are made with the arms."""
    yield from accuracy(strangers(bench, bench.clips("iri", ARMS), IRI_RECIPE), 0.96)


def colour_utd(bench: Bench) -> Findings:
    """Five UTD actions in colour, leaving one person out."""
    yield from accuracy(strangers(bench, bench.clips("utd-colour")), 0.99)


def colour_desk(bench: Bench) -> Findings:
    """`colour-utd`, cropped like a laptop's view."""
    clips = bench.clips("utd-colour")
    cropped = {clip: clip.edited(edits.at_desk) for clip in clips}
    yield from accuracy(strangers(bench, list(cropped.values())), 0.95, "taught cropped")
    yield from accuracy(strangers(bench, clips, tested_as=cropped.get), 0.85, "taught uncropped")


def chalearn(bench: Bench, kind: Kind) -> Findings:
    """One example each of ten signals; spot in continuous video."""
    model = bench.teach(bench.clips(f"chalearn-{kind}/teach"))
    trials = [(model, stream) for stream in bench.clips(f"chalearn-{kind}/streams")]
    yield from spotting(bench, trials, 0.96, longest_delay=0.3)


def colour_open(bench: Bench) -> Findings:
    """ChaLearn with some signals untaught: each half of them in turn, then each one alone."""
    signals, streams = bench.clips("chalearn-colour/teach"), bench.clips("chalearn-colour/streams")
    middle = len(signals) // 2
    lessons = {"half": [signals[:middle], signals[middle:]], "one": [[s] for s in signals]}
    for name, sets in lessons.items():
        trials = [(model, stream) for model in map(bench.teach, sets) for stream in streams]
        yield from spotting(bench, trials, 0.93, f"F1, {name} taught")


def colour_untaught(bench: Bench) -> Findings:
    """Four people teach the `colour-arms` six; spot in the fifth's `_other` clips."""
    trials = []
    for own, others in by_person(bench.clips("iri", (*ARMS, OTHER))):
        model = bench.teach([clip for clip in others if clip.label != OTHER], IRI_RECIPE)
        trials += [(model, clip) for clip in own if clip.label == OTHER]
    yield from silence(bench, [(m, c) for m, c in trials if "static" in c.take], "still")
    yield from silence(bench, [(m, c) for m, c in trials if "random" in c.take], "random", most=2)


def idle(bench: Bench) -> Findings:
    """Ten synthetic minutes a camera with no gesture. Taught: the UTD 12, and `colour-arms`."""
    yield from _idle(bench, bench.teach(bench.clips("utd-depth", TWELVE)), Kind.DEPTH)
    yield from _idle(bench, bench.teach(bench.clips("iri", ARMS), IRI_RECIPE), Kind.COLOUR)


def idle_builtin(bench: Bench) -> Findings:
    """The footage of `idle`, with the built-in model."""
    for kind in VIDEO_KINDS:
        yield from _idle(bench, gestrel.load("builtin"), kind)


def _idle(bench: Bench, model: Model, kind: Kind) -> Findings:
    seconds = 2 if bench.quick else 60
    clips = [filmed(name, _pastimes(s.seed, seconds), s, kind) for name, s in IDLE_SCENES.items()]
    yield from silence(bench, [(model, clip) for clip in clips], kind)


def _pastimes(seed: int, seconds: float) -> Performance:
    random = np.random.default_rng(seed)
    rounds = [name for _ in range(3) for name in random.permutation(PASTIMES).tolist()]
    return Performance(seconds, [], perform(rounds, seed=seed, style=seed).movement)


CASES: dict[str, Case] = {
    "depth-strangers": depth_strangers,
    "depth-one-shot": depth_one_shot,
    "depth-room": depth_room,
    "depth-stream-own": depth_stream_own,
    "depth-stream-strangers": depth_stream_strangers,
    "colour-strangers": colour_strangers,
    "colour-arms": colour_arms,
    "colour-utd": colour_utd,
    "colour-desk": colour_desk,
    "chalearn-depth": partial(chalearn, kind=Kind.DEPTH),
    "chalearn-colour": partial(chalearn, kind=Kind.COLOUR),
    "colour-open": colour_open,
    "colour-untaught": colour_untaught,
    "idle": idle,
    "idle-builtin": idle_builtin,
}
