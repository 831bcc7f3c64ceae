"""The papers' experiments, repeated on the synthetic figure. They say little about real people."""

from dataclasses import replace

from benchmarks.bench import Bench
from benchmarks.findings import Case, Findings
from benchmarks.papers import iri_as_builtin, using, with_noise_from
from benchmarks.protocols import accuracy, classified, confusion, strangers
from gestrel.core.frame import Kind

FIHLS_FIVE = ("point-right", "move-left", "move-right", "move-closer", "raise-arm")
HUS_TEN = (
    "throw", "wave", "flip-palm", "knock", "pull-down",
    "push", "drive", "expand", "clap", "climb-rope",
)  # fmt: skip


def fihl(bench: Bench) -> Findings:
    """Fihl's five actions by 11 figures, 3 takes each (the paper has 10), leaving one out."""
    clips = bench.figures(FIHLS_FIVE, Kind.COLOUR, people=11, takes=3)
    for name, edit in {"clean": lambda clip: clip, "with noise": with_noise_from(clips)}.items():
        answers = strangers(bench, clips, using("primitives"), tested_as=edit)
        yield from accuracy(answers, name=f"synthetic, {name}")
        yield confusion(answers)


def hu(bench: Bench) -> Findings:
    """Hu's ten gestures by 5 figures in depth, 4 takes each, with `pgse`, leaving one out."""
    answers = strangers(bench, bench.figures(HUS_TEN, Kind.DEPTH, people=5, takes=4), using("pgse"))
    yield from accuracy(answers, name="synthetic")
    yield confusion(answers)


def primitives_transfer(bench: Bench) -> Findings:
    """`primitives` taught by 11 figures and tested on real clips, as in the paper."""
    for name, real, either_hand in (
        ("UTD", bench.clips("utd-colour"), ()),
        ("IRI", iri_as_builtin(bench), ("raise-arm", "wave")),
    ):
        labels = sorted({clip.label for clip in real})
        taught = bench.figures(labels, Kind.COLOUR, people=11, takes=1)
        model = bench.teach(taught, replace(using("primitives"), either_hand=either_hand))
        answers = classified(bench, model, real)
        yield from accuracy(answers, name=f"taught synthetic, tested on {name}")
        yield confusion(answers)


CASES: dict[str, Case] = {
    "synthetic-fihl": fihl,
    "synthetic-hu": hu,
    "primitives-transfer": primitives_transfer,
}
