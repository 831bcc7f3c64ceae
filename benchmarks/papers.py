"""The papers' own methods, on real recordings."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import gestrel
from benchmarks import edits
from benchmarks.bench import Bench
from benchmarks.clips import Clip
from benchmarks.findings import Case, Findings
from benchmarks.hog3d import hog3d
from benchmarks.parts import parts
from benchmarks.protocols import accuracy, classified, strangers
from gestrel.methods.registry import method_named
from gestrel.model.recipe import Recipe

GRAPHICAL_GOALS = {"hmm": 0.60, "mrf": 0.60, "crf": 0.60, "hcrf": 0.80}
FIHL, FIHL_WITH_NOISE = 0.887, 0.855
"""The accuracies in the paper."""
BUILTIN_IN_UTD = ("wave", "clap", "throw", "push", "knock")
BUILTIN_IN_IRI = {
    "attention": "raise-arm",
    "right": "point-right",
    "left": "point-left",
    "greeting": "wave",
}


def using(method: str, **settings: object) -> Recipe:
    return Recipe(method_named(method, settings))


def pgse(bench: Bench) -> Findings:
    """`depth-strangers` with Hu's histogram, with and without sparseness."""
    clips = bench.clips("utd-depth")
    yield from accuracy(strangers(bench, clips, using("pgse")), 0.70, "with sparseness")
    yield from accuracy(strangers(bench, clips, using("pgse", sparseness=False)), name="without")


def graphical(bench: Bench) -> Findings:
    """`depth-strangers` with Hu's four graphical models."""
    clips = bench.clips("utd-depth")
    for method, goal in GRAPHICAL_GOALS.items():
        yield from accuracy(strangers(bench, clips, using(method)), goal, method)


def primitives(bench: Bench) -> Findings:
    """`colour-utd` with Fihl's motion primitives."""
    yield from accuracy(strangers(bench, bench.clips("utd-colour"), using("primitives")), FIHL)


def primitives_noise(bench: Bench) -> Findings:
    """The same, with half of a random action before and after each test clip."""
    clips = bench.clips("utd-colour")
    answers = strangers(bench, clips, using("primitives"), tested_as=with_noise_from(clips))
    yield from accuracy(answers, FIHL_WITH_NOISE)


def with_noise_from(clips: Sequence[Clip]) -> Callable[[Clip], Clip]:
    def noisy(clip: Clip) -> Clip:
        own = [other for other in clips if other.person == clip.person]
        before, after = clip.random().spawn(1)[0].integers(len(own), size=2)
        return clip.edited(edits.between_halves, own[before], own[after])

    return noisy


def builtin_depth(bench: Bench) -> Findings:
    """The built-in model on five UTD actions."""
    model, clips = gestrel.load("builtin"), bench.clips("utd-depth", BUILTIN_IN_UTD)
    yield from accuracy(classified(bench, model, clips, BUILTIN_IN_UTD), FIHL)


def builtin_colour(bench: Bench) -> Findings:
    """The built-in model on four IRI gestures."""
    model, only = gestrel.load("builtin"), list(BUILTIN_IN_IRI.values())
    yield from accuracy(classified(bench, model, iri_as_builtin(bench), only), FIHL)


def iri_as_builtin(bench: Bench) -> list[Clip]:
    return [replace(c, label=BUILTIN_IN_IRI[c.label]) for c in bench.clips("iri", BUILTIN_IN_IRI)]


CASES: dict[str, Case] = {
    "parts": parts,
    "pgse": pgse,
    "hog3d": hog3d,
    "graphical": graphical,
    "primitives": primitives,
    "primitives-noise": primitives_noise,
    "builtin-depth": builtin_depth,
    "builtin-colour": builtin_colour,
}
