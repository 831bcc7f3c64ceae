"""Landmarks from another tracker, and teaching a model more."""

from dataclasses import asdict

import gestrel
from benchmarks.bench import CAMERAS, Bench
from benchmarks.findings import Case, Findings
from benchmarks.papers import BUILTIN_IN_UTD, iri_as_builtin
from benchmarks.protocols import accuracy, by_person, classified, loss, strangers
from gestrel.sources import CameraSettings


def skeleton_strangers(bench: Bench) -> Findings:
    """`depth-strangers` on Kinect's joints."""
    yield from accuracy(strangers(bench, bench.clips("utd-skeleton")), 0.98)


def builtin_skeleton(bench: Bench) -> Findings:
    """`builtin-depth` on Kinect's joints."""
    model = gestrel.load("builtin")
    clips = bench.clips("utd-skeleton", BUILTIN_IN_UTD)
    answers = [(c, model.classify(c.path, only=BUILTIN_IN_UTD, fps=20)) for c in clips]
    yield from accuracy(answers)


def builtin_taught_more(bench: Bench) -> Findings:
    """`builtin-depth` and `builtin-colour`, after one of their people adds a gesture."""
    builtin = gestrel.load("builtin")
    for folder, added, clips in (
        ("utd-depth", "draw-triangle", bench.clips("utd-depth", BUILTIN_IN_UTD)),
        ("iri", "shrug", iri_as_builtin(bench)),
    ):
        teacher, *others = (own for own, _ in by_person(bench.clips(folder, [added])))
        camera = asdict(CAMERAS.get(folder, CameraSettings()))
        more = gestrel.train([builtin, {added: [clip.path for clip in teacher]}], **camera)
        only = {clip.label for clip in clips}
        before = classified(bench, builtin, clips, only)
        yield from loss(before, classified(bench, more, clips, {*only, added}), 1, f"with {added}")
        strangers_own = [clip for own in others for clip in own]
        yield from accuracy(classified(bench, more, strangers_own), name=f"{added} by the others")


CASES: dict[str, Case] = {
    "skeleton-strangers": skeleton_strangers,
    "builtin-skeleton": builtin_skeleton,
    "builtin-taught-more": builtin_taught_more,
}
