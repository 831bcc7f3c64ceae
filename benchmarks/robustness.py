"""Models taught on the original clips and tested on what other set-ups would record."""

from benchmarks import edits
from benchmarks.bench import Bench
from benchmarks.clips import Clip, filmed
from benchmarks.findings import COUNT, Case, Failure, Figure, Findings
from benchmarks.protocols import TWELVE, loss, silence, strangers
from gestrel.core.frame import Kind
from gestrel.synth import Scene, perform

GESTURES = ("wave", "clap", "throw", "swipe-left", "swipe-right")
"""Those of `utd-colour`."""
OUTLINE = {"room": False, "noise": 0}


def half_rate(bench: Bench) -> Findings:
    """`depth-strangers` with every other frame of the test clips."""
    clips = bench.clips("utd-depth")
    halved = strangers(bench, clips, tested_as=lambda clip: clip.edited(edits.at_half_rate))
    yield from loss(strangers(bench, clips), halved, 3, "at half the rate")


def depth_units(bench: Bench) -> Findings:
    """`depth-strangers` with the test clips stored in units of 0.25 mm."""
    clips = bench.clips("utd-depth")
    fine = strangers(bench, clips, tested_as=lambda clip: clip.edited(edits.in_quarter_millimetres))
    pairs = zip(strangers(bench, clips), fine, strict=True)
    labels = [(clip, a.label, b.label) for (clip, a), (_, b) in pairs]
    changed = [Failure(clip.name, f"{a} became {b}") for clip, a, b in labels if a != b]
    yield Figure(f"answers that change ({len(clips)} clips)", len(changed), COUNT, most=0)
    yield from changed


def sideways(bench: Bench) -> Findings:
    """`colour-utd` with the test clips stored sideways, and at half the rate from midway."""
    clips = bench.clips("utd-colour")
    turned = strangers(bench, clips, tested_as=lambda clip: clip.edited(edits.from_a_phone))
    yield from loss(strangers(bench, clips), turned, 5, "sideways")


def passer_by_depth(bench: Bench) -> Findings:
    """`depth-strangers` with a synthetic person walking behind."""
    clips = bench.clips("utd-depth")
    passed = strangers(bench, clips, tested_as=lambda c: c.edited(edits.with_passer_by, c))
    yield from loss(strangers(bench, clips), passed, 3, "with a passer-by")
    model = bench.teach([clip for clip in clips if clip.label in TWELVE])
    yield from silence(bench, [(model, c) for c in _passed_by(bench, Kind.DEPTH)], "standing")


def passer_by_colour(bench: Bench) -> Findings:
    """The same in colour, all synthetic: real clips have no outline to walk behind."""
    clips = bench.figures(GESTURES, Kind.COLOUR, people=5, takes=2)
    outlines = bench.figures(GESTURES, Kind.DEPTH, people=5, takes=2, **OUTLINE)
    edited = {c: c.edited(edits.with_passer_by, o) for c, o in zip(clips, outlines, strict=True)}
    passed = strangers(bench, clips, tested_as=edited.get)
    yield from loss(strangers(bench, clips), passed, 3, "with a passer-by, synthetic")
    model = bench.teach(clips)
    yield from silence(bench, [(model, c) for c in _passed_by(bench, Kind.COLOUR)], "standing")


def _passed_by(bench: Bench, kind: Kind) -> list[Clip]:
    """Figures who only stand, so that any event comes from the person behind them."""
    clips = []
    for seed in range(1 if bench.quick else 6):
        name, standing = f"standing {seed}", perform("stand", seed=seed, margin=2)
        clip = filmed(name, standing, Scene.random(seed, room=kind is Kind.COLOUR), kind)
        outline = filmed(name, standing, Scene.random(seed, **OUTLINE), Kind.DEPTH)
        clips.append(clip.edited(edits.with_passer_by, outline))
    return clips


CASES: dict[str, Case] = {
    "half-rate": half_rate,
    "depth-units": depth_units,
    "sideways": sideways,
    "passer-by-depth": passer_by_depth,
    "passer-by-colour": passer_by_colour,
}
