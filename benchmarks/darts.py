"""How well the dart game notices a throw, how well it measures one, and where darts land."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

import gestrel
from benchmarks.accuracy import shuffled
from benchmarks.bench import Bench
from benchmarks.findings import COUNT, SHARE, Case, Failure, Figure, Findings
from benchmarks.protocols import by_person
from gestrel import Model
from gestrel.core.frame import Kind
from gestrel.darts.board import MISS
from gestrel.darts.calibration import Calibration
from gestrel.darts.dart import Dart, unpractised
from gestrel.darts.figure import FPS, Manner, calibration_of, stage
from gestrel.darts.flight import Launch
from gestrel.darts.release import Release
from gestrel.darts.thrower import Thrower
from gestrel.synth import Scene, render

OTHER_SPORTS = (
    "pickup-throw", "tennis-serve", "tennis-swing", "baseball-swing", "basketball-shoot",
    "bowling", "boxing",
)  # fmt: skip
CAMERA_HEIGHTS = {"above": 0.45, "below": -0.6}
"""Metres above the shoulders."""
WAYS = (
    {},
    {"pace": 0.5, "aim": 1.5},
    {"pace": 1.2, "lowers": False},
    {"pace": 0.7, "aim": 0.5, "lowers": False},
)
"""Ordinary; slow and careful; hard; and straight after the last, without lowering the arm."""
ERRORS = (("release", "{:.1f} frames", 2), ("direction", "{:.1f}°", 5), ("speed", SHARE, 0.15))
"""With the form and the goal of each."""
SAME_THROW = 0.5
"""Seconds from a true release within which a reported one is that throw."""
TURNED = 10
"""Degrees by which a throw is turned, to see whether aim matters."""
CENTIMETRES = "{:.1f} cm"


def throws(bench: Bench, folder: str, goals: tuple[int, int] | tuple[None, None]) -> Findings:
    """`darts` on each UTD person's stream: `throw` against all but the other sports."""
    model, found, missed, false = gestrel.load("builtin"), 0, [], []
    clips = [clip for clip in bench.clips(folder) if clip.label not in OTHER_SPORTS]
    thrown: dict[str, list[Release]] = {}
    for own, _ in by_person(clips):
        stream = shuffled(own)
        unclaimed = [span for span in stream.spans if span.label == "throw"]
        releases = list(Thrower(model, stream.kind, Calibration()).watch(stream.frames()))
        thrown[own[0].person] = releases
        for release in releases:
            span = next(span for span in stream.spans if release.time < span.end)
            if span in unclaimed:
                unclaimed.remove(span)
                found += 1
            else:
                false.append(Failure(stream.name, f"false at {release.time:.1f} s in {span.label}"))
        missed += [Failure(stream.name, f"missed at {span.start:.1f} s") for span in unclaimed]
    yield Figure(f"{folder}: throws found, of {found + len(missed)}", found, COUNT, least=goals[0])
    yield Figure("false throws", len(false), COUNT, most=goals[1])
    yield from missed + false
    *chosen_on, kept_apart = sorted(thrown)
    yield from _landings(", ".join(chosen_on), [thrown[person] for person in chosen_on])
    yield from _landings(f"{kept_apart}, kept apart", [thrown[kept_apart]])


def _landings(people: str, streams: Sequence[Sequence[Release]]) -> Findings:
    """Where `--json` puts their darts, with no warm-up and no calibration."""
    darts = [dart for releases in streams for dart in unpractised(releases)]
    if not darts:
        return
    firsts = [next(unpractised([dart.release])) for dart in darts]
    yield Figure(f"{people}: on the board, of {len(darts)}", _on_board(darts), least=0.8)
    yield Figure("  if each were their first dart", _on_board(firsts), least=0.8)
    misses = [100 * np.hypot(*dart.flight.landing) for dart in darts]
    yield Figure("  median distance from the bull", np.median(misses), CENTIMETRES)
    shifts = [_shift(releases[: n + 1]) for releases in streams for n in range(len(releases))]
    yield Figure(f"  median shift for {TURNED}° of aim", 100 * np.median(shifts), CENTIMETRES)


def _on_board(darts: Sequence[Dart]) -> float:
    return sum(dart.bed != MISS for dart in darts) / len(darts)


def _shift(releases: Sequence[Release]) -> float:
    """Metres to the right that the last dart moves, if that throw alone is turned."""
    *earlier, last = releases
    turned = replace(last, hand=replace(last.hand, azimuth=last.hand.azimuth + TURNED))
    before, after = ([*unpractised([*earlier, throw])][-1] for throw in (last, turned))
    return after.flight.landing[0] - before.flight.landing[0]


def throws_release(bench: Bench) -> Findings:
    """Synthetic throws with a known release, in depth, with the camera above and below."""
    model, people = gestrel.load("builtin"), range(201, 202 if bench.quick else 211)
    for position, height in CAMERA_HEIGHTS.items():
        trials = [trial for person in people for trial in _visit(model, person, height)]
        errors = {name: _errors(*trial) for name, *trial in trials if trial[-1]}
        yield Figure(f"camera {position}: throws found, of {len(trials)}", len(errors), COUNT)
        yield from (Failure(name, "missed") for name, *_ in trials if name not in errors)
        for column, (what, form, goal) in enumerate(ERRORS):
            values = np.array([row[column] for row in errors.values()] or [np.nan])
            yield Figure(f"  {what}: mean error", values.mean(), form, most=goal)
            yield Figure("    worst", values.max(), form, most=goal)
            yield Figure("    throws within the goal", np.mean(values <= goal))
        for (name, row), (column, (what, form, goal)) in product(errors.items(), enumerate(ERRORS)):
            if row[column] > goal:
                yield Failure(name, f"{what} off by {form.format(row[column])}")


def _visit(
    model: Model, person: int, camera_height: float
) -> Iterator[tuple[str, float, Launch, Release | None]]:
    """Each throw's name, true time and true hand, and what was reported of it."""
    scene = Scene.random(person, viewpoint=0, offset=0, camera_height=camera_height)
    calibration, rng = calibration_of(scene), np.random.default_rng(person)
    manners = [Manner(*rng.normal(0, 5, 2), **way) for way in WAYS]
    visit = stage(*manners, seed=person, side=int(person % 4 > 0))
    frames = render(visit.performance, scene, kind=Kind.DEPTH, fps=FPS)
    releases = list(Thrower(model, Kind.DEPTH, calibration).watch(frames))
    for number, (time, hand) in enumerate(
        zip(visit.times, visit.truth(scene, calibration), strict=True)
    ):
        near = (release for release in releases if abs(release.time - time) < SAME_THROW)
        yield f"figure{person}, throw {number + 1}", time, hand, next(near, None)


def _errors(time: float, true: Launch, release: Release) -> Sequence[float]:
    hand = release.hand
    alike = min(hand.velocity @ true.velocity / hand.speed / true.speed, 1)
    late = (release.time - time) * FPS
    return abs(late), np.degrees(np.arccos(alike)), abs(hand.speed / true.speed - 1)


CASES: dict[str, Case] = {
    "throws": partial(throws, folder="utd-depth", goals=(15, 2)),
    "throws-colour": partial(throws, folder="utd-colour", goals=(None, None)),
    "throws-release": throws_release,
}
