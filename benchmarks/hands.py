"""Poses and movements of the hands: photos, clips, streams, talk, and how soon a pose is heard."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from benchmarks.bench import Bench
from benchmarks.clips import Clip, joined, recorded
from benchmarks.disturbances import held
from benchmarks.findings import COUNT, Case, Failure, Figure, Findings
from benchmarks.protocols import (
    ARMS,
    IRI_RECIPE,
    Answers,
    acceptance,
    accuracy,
    by_person,
    classified,
    share_right,
)
from gestrel import Event, Model
from gestrel.analysis.scoring import Score, score_events
from gestrel.core.frame import Frame
from gestrel.core.span import OTHER
from gestrel.sources import CameraSettings, Recording

DRAWS = 20
KEPT_APART = ("07", "08", "09")
"""The photos of each pose that no choice was made on."""
PAUSE, SHOWN, FPS = 1.0, 1.5, 15
"""Seconds between two clips of `desk`, and for which a photo is shown; and its frames a second."""
SECONDS = "{:.2f} s"


def poses(bench: Bench) -> Findings:
    """hagrid: teach 1, and 3, photos of each pose; test the rest; 20 draws."""
    photos = _shown(bench, "hagrid")
    for count, goal in ((1, 0.91), (3, 0.96)):
        answers: Answers = []
        for draw in range(1 if bench.quick else DRAWS):
            order = np.random.default_rng(draw).permutation(len(photos))
            answers += _one_shot(bench, [photos[row] for row in order], count)
        yield Figure(f"{count} of each ({len(answers)} tests)", share_right(answers), least=goal)
        yield from acceptance(answers)
        if apart := [(photo, said) for photo, said in answers if photo.name.endswith(KEPT_APART)]:
            yield Figure("  the third that is kept out of choices", share_right(apart))


def hands_own(bench: Bench) -> Findings:
    """hand-commands: each person teaches their first take."""
    people = by_person(bench.clips("hand-commands"))
    yield from accuracy([answer for own, _ in people for answer in _one_shot(bench, own)], 0.96)


def hands_strangers(bench: Bench) -> Findings:
    """hand-commands, leaving one person out."""
    answers: Answers = []
    for own, others in by_person(bench.clips("hand-commands")):
        answers += classified(bench, bench.teach(others), own)
    yield from accuracy(answers, 0.92)


def hands_stream(bench: Bench) -> Findings:
    """hand-commands: teach the first take of every second gesture; spot in all other clips."""
    clips = bench.clips("hand-commands")
    labels = sorted({clip.label for clip in clips})[::2]
    trials = []
    for own, _ in by_person(clips):
        taught = [clip for clip in _first(own, 1) if clip.label in labels]
        rest = _shuffled([clip for clip in own if clip not in taught])
        trials.append((bench.teach(taught), joined(own[0].person, rest)))
    yield from _spotting(bench, trials, 0.92, repeats=True)


def desk_own(bench: Bench) -> Findings:
    """desk: teach the first take of each gesture."""
    yield from accuracy(_one_shot(bench, bench.clips("desk")), 1.0)


def desk_stream(bench: Bench) -> Findings:
    """desk: teach two takes; spot in the rest, joined with pauses."""
    clips = bench.clips("desk")
    taught = _first(clips, 1 if bench.quick else 2)
    rest = [clip for clip in clips if clip not in taught]
    paused = [replace(c.edited(held, PAUSE), duration=c.duration + PAUSE) for c in _shuffled(rest)]
    yield from _spotting(bench, [(bench.teach(taught), joined("desk", paused))], 0.95)


def air_writing(bench: Bench) -> Findings:
    """air-writing: teach the first take, and the first three."""
    clips = _shown(bench, "air-writing")
    for count, goal in ((1, 0.98), (3, 0.99)):
        yield from accuracy(_one_shot(bench, clips, count), goal, f"{count} of each")


def talk_taught(bench: Bench) -> Findings:
    """False events in talk, for the models of hands-strangers, desk-own and colour-arms."""
    files = sorted((bench.data / "talk").glob("*.mp4"))[:: 12 if bench.quick else 1]
    talk = [recorded(Recording(file, OTHER, None, "", ""), CameraSettings()) for file in files]
    _, commands = [*by_person(bench.clips("hand-commands"))][-1]
    _, arms = [*by_person(bench.clips("iri", [label for label in ARMS if label != "shrug"]))][-1]
    models = {
        "hands-strangers": bench.teach(commands),
        "desk-own": bench.teach(_first(bench.clips("desk"), 1)),
        "colour-arms": bench.teach(arms, IRI_RECIPE),
    }
    last = max(clip.name.partition("_")[0] for clip in talk)
    for name, model in models.items():
        events = [(clip, event) for clip in talk for event in bench.spot(model, clip)]
        minutes = sum(clip.duration for clip in talk) / 60
        yield Figure(f"{name}: events in {minutes:.1f} minutes", len(events), COUNT, most=0)
        apart = sum(clip.name.startswith(last) for clip, _ in events)
        yield Figure("  of the speaker who is kept out of choices", apart, COUNT)
        yield from (Failure(c.name, f"false {e.label} at {e.start:.1f} s") for c, e in events)


def pose_delay(bench: Bench) -> Findings:
    """Photos of hagrid, cut in and out: the time to the event, and to the release."""
    model, photos = _posers(bench)
    delays, releases = [], []
    for photo in photos:
        frame = next(photo.frames())
        empty = replace(frame, image=np.zeros_like(frame.image))
        frames = [empty] * FPS + [frame] * round(SHOWN * FPS) + [empty] * FPS
        for event, released in _holds(model, frames)[:1]:
            delays.append(event.decided - 1)
            releases.append(released - 1 - round(SHOWN * FPS) / FPS)
    yield Figure(f"reported, of {len(photos)} that are accepted", len(delays) / len(photos))
    yield Figure("longest delay", max(delays, default=None), SECONDS, most=0.5)
    yield Figure("longest release", max(releases, default=None), SECONDS, most=0.25)


def pose_hold(bench: Bench) -> Findings:
    """A photo of hagrid held for a minute, with a tenth of the frames black."""
    model, photos = _posers(bench)
    counts = []
    for photo in _first(photos, 1)[::4]:
        frame = next(photo.frames())
        empty = replace(frame, image=np.zeros_like(frame.image))
        losses = photo.random().random(60 * FPS) < 0.1
        counts.append(len(_holds(model, [empty if lost else frame for lost in losses])))
    yield Figure(
        f"one event and one release, of {len(counts)}", counts.count(1) / len(counts), least=1
    )


def _posers(bench: Bench) -> tuple[Model, list[Clip]]:
    """A model of three photos of each pose, and other photos that it accepts."""
    photos = _shown(bench, "hagrid")
    taught = _first(photos, 3)
    model = bench.teach(taught)
    answers = classified(bench, model, [photo for photo in photos if photo not in taught])
    accepted = [photo for photo, said in answers if said.accepted and said.label == photo.label]
    return model, _first(accepted, 2)


def _holds(model: Model, frames: Sequence[Frame]) -> list[tuple[Event, float]]:
    """Each event with the time of its release. A camera's noise is added, so no frame repeats."""
    spotter, rng = model.spotter(), np.random.default_rng(0)
    until: dict[Event, float] = {}
    for count, frame in enumerate(frames):
        noise = rng.integers(0, 4, frame.image.shape, np.uint8)
        image = np.maximum(frame.image, 3) - noise
        events = spotter.push_frame(replace(frame, image=image, time=count / FPS))
        until |= dict.fromkeys([*events, *spotter.state.held], (count + 1) / FPS)
    return list(until.items())


def _spotting(
    bench: Bench, trials: Sequence[tuple[Model, Clip]], goal: float, *, repeats: bool = False
) -> Findings:
    """With `repeats`, a second event inside a true span is not false."""
    scores = []
    for model, stream in trials:
        targets = [span for span in stream.spans if span.label in model.labels]
        score = score_events(bench.spot(model, stream), targets, stream.duration)
        during = {
            event: next(
                s.label for s in stream.spans[::-1] if 2 * s.start <= event.start + event.end
            )
            for event in score.false
        }
        false = tuple(e for e in score.false if not (repeats and during[e] == e.label))
        scores.append(replace(score, false=false))
        yield from (Failure(stream.name, f"false {e.label} in {during[e]}") for e in false)
        yield from (Failure(stream.name, f"missed {span.label}") for span in score.missed)
    total = sum(scores, Score())
    yield Figure(f"F1 ({len(total.hits + total.missed)} gestures)", total.f1, "{:.3f}", goal)
    yield Figure("  right and accepted", total.recall)
    yield Figure("  false events", len(total.false), COUNT)
    if len(scores) > 1:
        yield Figure(
            f"  {trials[-1][1].name} alone, who is kept out of choices", scores[-1].f1, "{:.3f}"
        )


def _shown(bench: Bench, folder: str) -> list[Clip]:
    return [clip for clip in bench.clips(folder) if clip.label != OTHER]


def _one_shot(bench: Bench, clips: Sequence[Clip], count: int = 1) -> Answers:
    """Teach the first takes of each gesture, and test the rest."""
    taught = _first(clips, count)
    return classified(bench, bench.teach(taught), (c for c in clips if c not in taught))


def _first(clips: Sequence[Clip], count: int) -> list[Clip]:
    groups = groupby(sorted(clips, key=lambda clip: clip.label), lambda clip: clip.label)
    return [clip for _, takes in groups for clip in list(takes)[:count]]


def _shuffled(clips: Sequence[Clip]) -> list[Clip]:
    return [clips[row] for row in np.random.default_rng(0).permutation(len(clips))]


CASES: dict[str, Case] = {
    "poses": poses,
    "hands-own": hands_own,
    "hands-strangers": hands_strangers,
    "hands-stream": hands_stream,
    "desk-own": desk_own,
    "desk-stream": desk_stream,
    "air-writing": air_writing,
    "talk-taught": talk_taught,
    "pose-delay": pose_delay,
    "pose-hold": pose_hold,
}
