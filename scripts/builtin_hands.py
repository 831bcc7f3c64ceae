"""The hand examples of `builtin`: the figure's landmarks, with no picture drawn."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

from gestrel.core.hand import SIDES
from gestrel.core.span import OTHER
from gestrel.core.track import Track
from gestrel.hands.clips import read_clip
from gestrel.model.examples import Example
from gestrel.model.near_misses import FIGURES_HAND
from gestrel.motion.channels import BASIC, completed
from gestrel.motion.hands import HANDS, are_seen
from gestrel.synth import HAND_GESTURES, POSES, Performance, Scene, observe, perform

FPS = 20
STILL = 0.2
"""Seconds kept on either side of a stroke: enough to be a stop, and too few to be a pose."""
BRISK = (1.05, 1.45)
"""The pace of a stroke. The slowest example sets how slow a stroke may be, and still be meant."""
HASTE = (1.0, 2.2)
"""The pace at which a pose is formed. The figure's own is leisurely."""
SHIFT = 1.0
"""Seconds that a hand takes to find another rest."""
STEPS = 512
"""In a picture's height. One is about a hundredth of a palm's length, as is a tracker's jitter."""


@dataclass(frozen=True, slots=True)
class Person:
    """Someone before a laptop, with one hand up."""

    rng: np.random.Generator
    side: int

    def perform(self, names: str | list[str], **how: object) -> Performance:
        take, style = self.rng.integers(1, 2**31, 2).tolist()
        hand = SIDES[self.side]
        return perform(names, seed=take, style=style, hand=hand, hand_up=True, returns=False, **how)

    def hands(self, performance: Performance, fps: float = FPS) -> Track:
        scene = Scene.random(int(self.rng.integers(2**31)), lone_hand=True)
        measure, seen = HANDS.meter(), observe(performance, scene, fps=fps)
        hands = np.array([measure(each, each) if each else HANDS.blank for each in seen])
        return Track(np.arange(len(hands)) / fps, {HANDS.name: np.round(hands * STEPS) / STEPS})

    def leading(self, track: Track) -> Track | None:
        """Without the other hand, and from time 0. None if the leading one is ever out of view."""
        hands = track[HANDS.name].copy()
        hands[:, 1 - self.side] = 0
        is_in_view = are_seen(hands[:, self.side]).all()
        return Track(track.times - track.times[0], {HANDS.name: hands}) if is_in_view else None


def photo(person: Person, name: str) -> Track | None:
    held = person.perform(name, margin=0, hold=0.6)
    return person.leading(person.hands(held, fps=2).rows(slice(-1, None)))


def stroke(person: Person, name: str) -> Track | None:
    """None if it was made so slowly that it shows a pose."""
    performance = person.perform(name, margin=STILL, hold=STILL, speed=BRISK)
    (span,) = performance.spans
    track = person.leading(person.hands(performance).between(span.start - STILL, span.end + STILL))
    return track if track and not read_clip(track).pose else None


def forming(person: Person, _: str) -> Track | None:
    """The way into a pose from a slack hand, an open one or another pose, without the poses."""
    other, pose = person.rng.choice(list(POSES), 2, replace=False).tolist()
    names = [[pose], ["palm", pose], [other, pose]][person.rng.integers(3)]
    if names in (["palm", "palm"], ["palm", "fist"]):  # the second is a grab
        return None
    performance = person.perform(names, margin=0, pause=0, hold=0.1, speed=HASTE)
    start = performance.spans[0].start if len(names) > 1 else 0
    track = person.leading(person.hands(performance).between(start, performance.duration))
    return track if track and not read_clip(track).dwells else None


def shifting(person: Person, _: str) -> Track | None:
    """A slack hand moves to where it lies in some other way, or back."""
    name = person.rng.choice(["slack-hand", "slack-hand", "half-sign", "turned-sign"])
    track = person.leading(person.hands(replace(person.perform(name, margin=0), duration=SHIFT)))
    if track and person.rng.random() < 0.5:
        return Track(track.times, {HANDS.name: track[HANDS.name][::-1]})
    return track


def pastime(person: Person, name: str) -> Track | None:
    return person.hands(person.perform(name, margin=STILL))


Recorder = Callable[[Person, str], Track | None]

PEOPLE: dict[str, tuple[Recorder, int]] = {
    **dict.fromkeys(HAND_GESTURES, (stroke, 64)),
    **dict.fromkeys(["swipe-left", "swipe-right"], (stroke, 96)),
    **dict.fromkeys(POSES, (photo, 120)),
    **dict.fromkeys(["slack-hand", "other-sign", "turned-sign"], (photo, 260)),
    **dict.fromkeys(["half-sign", "hand-on-face"], (photo, 100)),
    "chat": (pastime, 90),
    "come-and-go": (pastime, 15),
    "fidget": (pastime, 10),
    "forming": (forming, 150),
    "shifting": (shifting, 250),
}
"""How each gesture, and each thing that is none, is recorded, and from how many people."""


def hand_examples(seed: int) -> list[Example]:
    return [
        Example(name if name in HAND_GESTURES else OTHER, f"{name}{FIGURES_HAND}{number}", track)
        for name, (record, people) in PEOPLE.items()
        for number, track in enumerate(islice(_takes(record, name, seed), people), 1)
    ]


def _takes(record: Recorder, name: str, seed: int) -> Iterator[Track]:
    """Of one person after another, with the left hand and the right in turn."""
    for number in count():
        rng = np.random.default_rng([seed, zlib.crc32(name.encode()), number])
        if track := record(Person(rng, side=number % 2), name):
            yield completed(track, [channel.name for channel in BASIC])
