"""`builtin` before a laptop: other people's poses and swipes, and silence while they talk."""

from collections.abc import Sequence
from dataclasses import replace

import gestrel
from benchmarks.bench import Bench
from benchmarks.clips import Clip, filmed, recorded
from benchmarks.findings import COUNT, Case, Failure, Figure, Findings
from benchmarks.protocols import Answers, classified
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.sources import CameraSettings, Recording
from gestrel.synth import Scene, perform

POSES_IN_HAGRID = {
    "like": "thumb-up",
    "dislike": "thumb-down",
    "one": "point-up",
    "peace": "victory",
    **{name: name for name in ("palm", "fist", "ok", "call", "rock", "three", "four")},
}
SWIPES_IN_DESK = {way: f"swipe-{way}" for way in ("left", "right", "up", "down")}
ARMS_AT_A_DESK = ("wave", "push", "clap", "swipe-left", "raise-arm", "throw")


def builtin_poses(bench: Bench) -> Findings:
    """hagrid: eleven poses, and photos of no pose."""
    model = gestrel.load("builtin")
    answers = classified(bench, model, _renamed(bench, "hagrid", POSES_IN_HAGRID))
    yield from _heard(answers, 0.93)
    if apart := [(photo, said) for photo, said in answers if int(photo.name[-2:]) % 3 == 2]:
        yield Figure("  the third that is kept out of choices", _share_heard(apart))
    others = classified(bench, model, bench.clips("hagrid", [OTHER]))
    false = [Failure(photo.name, f"false {said.label}") for photo, said in others if said.accepted]
    yield Figure(f"accepted, of {len(others)} with no pose", len(false), COUNT, most=0)
    yield from false


def builtin_desk(bench: Bench) -> Findings:
    """desk: swipes from the wrist, as clips and spotted."""
    model, clips = gestrel.load("builtin"), _renamed(bench, "desk", SWIPES_IN_DESK)
    yield from _heard(classified(bench, model, clips), 15 / 17)
    yield from _spotted(bench, model, clips)


def builtin_arms_at_desk(bench: Bench) -> Findings:
    """Synthetic arm gestures before a laptop, where the hands are read too."""
    clips = [
        filmed(
            f"{label}/figure{person}",
            perform(label, seed=person, style=person),
            Scene.random(person, desk=True),
            Kind.COLOUR,
            label=label,
        )
        for label in ARMS_AT_A_DESK[: 1 if bench.quick else None]
        for person in range(301, 302 if bench.quick else 306)
    ]
    yield from _spotted(bench, gestrel.load("builtin"), clips)


def talk_builtin(bench: Bench) -> Findings:
    """False events in talk, with all of `builtin`. One `expand` there is a true one."""
    files = sorted((bench.data / "talk").glob("*.mp4"))[:: 12 if bench.quick else 1]
    talk = [recorded(Recording(file, OTHER, None, "", ""), CameraSettings()) for file in files]
    model = gestrel.load("builtin")
    events = [(clip, event) for clip in talk for event in bench.spot(model, clip)]
    true = [pair for pair in events if pair[1].label == "expand"][:1]
    false = [pair for pair in events if pair not in true]
    minutes = sum(clip.duration for clip in talk) / 60
    yield Figure(f"false events in {minutes:.1f} minutes", len(false), COUNT, most=0)
    last = max(clip.name.partition("_")[0] for clip in talk)
    apart = sum(clip.name.startswith(last) for clip, _ in false)
    yield Figure("  of the speaker who is kept out of choices", apart, COUNT)
    yield from (Failure(c.name, f"false {e.label} at {e.start:.1f} s") for c, e in false)


def _renamed(bench: Bench, folder: str, labels: dict[str, str]) -> list[Clip]:
    return [replace(clip, label=labels[clip.label]) for clip in bench.clips(folder, labels)]


def _share_heard(answers: Answers) -> float:
    return sum(said.accepted and said.label == clip.label for clip, said in answers) / len(answers)


def _heard(answers: Answers, goal: float) -> Findings:
    yield Figure(f"right and accepted, of {len(answers)}", _share_heard(answers), least=goal)
    wrong = sum(said.accepted and said.label != clip.label for clip, said in answers)
    yield Figure("  wrong and accepted", wrong / len(answers))
    for clip, said in answers:
        if not (said.accepted and said.label == clip.label):
            yield Failure(clip.name, f"{said.label} at {said.confidence:.2f}")


def _spotted(bench: Bench, model: gestrel.Model, clips: Sequence[Clip]) -> Findings:
    heard = [(clip, [event.label for event in bench.spot(model, clip)]) for clip in clips]
    hits = sum(clip.label in labels for clip, labels in heard)
    yield Figure(f"spotted, of {len(clips)}", hits / len(clips))
    yield Figure("  other events", sum(len(labels) for _, labels in heard) - hits, COUNT)
    for clip, labels in heard:
        if labels != [clip.label]:
            yield Failure(clip.name, f"gave {', '.join(labels) or 'no event'}")


CASES: dict[str, Case] = {
    "builtin-poses": builtin_poses,
    "builtin-desk": builtin_desk,
    "builtin-arms-at-desk": builtin_arms_at_desk,
    "talk-builtin": talk_builtin,
}
