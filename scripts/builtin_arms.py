"""The arm examples of `builtin`, and the everyday movements: the figure, filmed and tracked."""

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import logit

from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.core.track import Track
from gestrel.model.archive import reading_tree, write_tree
from gestrel.model.example_set import ExampleSet
from gestrel.model.examples import Example, main_track, samples_of
from gestrel.model.model import Model
from gestrel.model.parts import Parts
from gestrel.model.recipe import Recipe
from gestrel.model.training import learn
from gestrel.motion.activity import STIRRING, activity, movement, moving_part
from gestrel.spotting.judge import STEEPNESS
from gestrel.spotting.rests import LULL_SHARE, movements
from gestrel.synth import EVERYDAY, GESTURES, Scene, perform, render

LOOKALIKES = ("type", "drink", "touch-face")
"""Everyday movements that come nearest to a gesture: to a clap, a beckoning and a pull."""
PEOPLE = (
    dict.fromkeys(GESTURES, 12)
    | dict.fromkeys(["wave", "raise-arm", "point-left", "point-right", "knock"], 28)
    | {"throw": 40}
    | dict.fromkeys(["swipe-left", "swipe-right"], 28)
    | dict.fromkeys(["clap", "push"], 18)
    | dict.fromkeys(EVERYDAY, 4)
    | dict.fromkeys(["scratch-head", "sit-down"], 8)
    | dict.fromkeys(LOOKALIKES, 14)
    | {"declaim": 24}
)
"""How many perform each movement: more where there are more ways, or it resembles a gesture."""
DISTANCES = (1.5, 3.6)
"""Metres to someone standing: from a view of the waist up, to arms a few pixels thick."""
FRAME_RATES = (10, 15, 15, 20, 20)
"""A faster camera's frames are skipped down to one of these."""
LEEWAY = 0.25
"""Gaps by which a threshold may move. Down, since people match the figure less than it does."""
CLEARANCE = 0.2
"""Gaps kept between a lowered threshold and the everyday movement that came nearest to it."""
SLIGHT, BRIEF = 0.1, 0.4
"""Movement and seconds under which a piece is too little to be worth shipping."""
VARIANT_CAUTION = 0.25
"""Gaps added to the thresholds of partial forms. Among so many, one fits almost any raised arm."""
STEPS, FIELD_STEPS = 64, 48
"""In each unit of a stored channel, and of the root of the motion field."""


def film(name: str, person: int, kind: Kind, seed: int) -> Track | None:
    """Track one new person, in a new room, doing one movement. None if none was seen."""
    rng = np.random.default_rng([seed, zlib.crc32(name.encode()), person])
    take, style, room = rng.integers(1, 2**31, 3).tolist()
    # Hands and framings are dealt in turn, since chance would leave gaps among so few.
    at_desk = person // 2 % (4 if name in GESTURES else 2) == 1
    scene = Scene.random(room, desk=at_desk, viewpoint=rng.triangular(-25, 0, 25))
    if not at_desk:
        scene = replace(scene, distance=rng.uniform(*DISTANCES))
    stays_up = name in GESTURES and person % 3 == 2 and (GESTURES[name].hold[1] or name == "wave")
    performance = perform(
        name,
        seed=take,
        style=style,
        hand="left" if person % 2 else "right",
        margin=(0.3, 0.5),
        returns=not stays_up,
    )
    frames = render(performance, scene, kind=kind, fps=rng.choice(FRAME_RATES))
    track = main_track(samples_of(frames, Recipe().sampler(kind, parts=Parts.ARMS)))
    return track if track and moving_part(track) else None


def tracks_of(name: str, kind: Kind, seed: int, cache: Path | None) -> list[Track]:
    saved = cache and cache / f"{kind}-{name}-{PEOPLE[name]}-{seed}.zip"
    if saved and saved.exists():
        with reading_tree(saved) as tree:
            return [Track(**track) for track in tree["tracks"]]
    tracks = [track for person in range(PEOPLE[name]) if (track := film(name, person, kind, seed))]
    if saved:
        saved.parent.mkdir(parents=True, exist_ok=True)
        write_tree(saved, {"tracks": [{"times": t.times, "channels": t.channels} for t in tracks]})
    return tracks


def unbroken(track: Track) -> Track:
    """The track without its lulls.

    `learn` cuts everyday movements at each lull, but a stream also judges them from end to end,
    and then typing looks like applause.
    """
    level = activity(track)
    busy = level > max(LULL_SHARE * level.max(), STIRRING)
    return replace(track.rows(busy), times=np.cumsum(track.intervals[busy]))


def coarse(track: Track) -> Track:
    """Rounded far below what two takes differ by, so that it compresses."""
    rounded = {name: np.round(rows * STEPS) / STEPS for name, rows in track.channels.items()}
    rounded["field"] = (np.round(np.sqrt(track["field"]) * FIELD_STEPS) / FIELD_STEPS) ** 2
    halved = {name: rows.astype(np.float16).astype(np.float32) for name, rows in rounded.items()}
    return Track(np.round(track.times, 3), halved)


def leeway(model: Model, kind: Kind, everyday: list[Track]) -> np.ndarray:
    """How far each gesture's threshold can come down (or must go up) to clear these movements."""
    spare = np.full(len(model.labels), LEEWAY)
    for track in everyday:
        stream = model.event_stream(kind, sensitivity=np.exp(STEEPNESS * (LEEWAY + CLEARANCE)))
        events = [e for sample in track.samples() for e in stream.update(sample.time, [sample])]
        for event in events + stream.flush():
            margin = logit(event.confidence) / STEEPNESS
            gesture = model.labels.index(event.label)
            spare[gesture] = np.clip(-margin - CLEARANCE, -LEEWAY, spare[gesture])
    return spare


def everyday(kind: Kind, *, seed: int, cache: Path | None) -> list[Track]:
    """Each piece between two rests, and each look-alike from end to end."""
    tracks = {name: tracks_of(name, kind, seed, cache) for name in EVERYDAY}
    pieces = [piece for own in tracks.values() for track in own for piece in movements(track)]
    pieces += [moving_part(track) for name in LOOKALIKES for track in tracks[name]]
    return [coarse(p) for p in pieces if movement(p) > SLIGHT and p.duration > BRIEF]


def arm_examples(kind: Kind, *, seed: int, cache: Path | None) -> ExampleSet:
    examples = [
        Example(name if name in GESTURES else OTHER, f"{name}/figure{person}", coarse(track))
        for name in PEOPLE
        for person, track in enumerate(tracks_of(name, kind, seed, cache), 1)
    ]
    examples += [
        Example(OTHER, e.name, unbroken(e.track)) for e in examples if e.name.startswith(LOOKALIKES)
    ]
    print(f"Learning from {len(examples)} {kind} clips", flush=True)
    model = learn(examples, kind, Recipe(seed=seed))
    unseen = [t for n in EVERYDAY for s in (1, 2) for t in tracks_of(n, kind, seed + s, cache)]
    shifts = dict(
        zip(model.labels, np.round(-leeway(model, kind, unseen), 3).tolist(), strict=True)
    )
    return replace(model.taught[kind], shifts=shifts, variant_shift=VARIANT_CAUTION)
