"""A sequence of gestures and everyday movements, with the truth about it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

import numpy as np

from gestrel.core.errors import SettingError
from gestrel.core.span import OTHER, Span
from gestrel.synth.actor import LEFT_ARM, RIGHT_ARM, TEXTBOOK, Actor
from gestrel.synth.everyday import EVERYDAY
from gestrel.synth.idle_hands import IDLE_HANDS, at_ease
from gestrel.synth.scene import Scene
from gestrel.synth.skeleton import Joints, Posture, place_joints
from gestrel.synth.vocabulary import GESTURES, HAND_GESTURES, NO_GESTURES, POSES

Range = float | tuple[float, float]
"""A number, or the bounds between which one is drawn afresh each time."""


@dataclass(frozen=True, slots=True)
class Performance:
    """Movement that any figure can carry out.

    Attributes:
        duration: Seconds.
        spans: Each gesture, from its first movement until the arms are down again or the next
            begins. A hand gesture's covers only the held pose or the stroke. Everyday movements
            have none.
        movement: The posture at an array of times, given whether the performer is seated.
        lead: The arm that leads wherever the side carries no meaning: 0 left, 1 right.
    """

    duration: float
    spans: list[Span]
    movement: Callable[[np.ndarray, bool], Posture]
    lead: int = RIGHT_ARM

    def joints(self, times: float | np.ndarray, scene: Scene | None = None) -> Joints:
        """The true joints, in metres, of the scene's performer or of an average one."""
        scene = scene or Scene()
        posture = self.movement(np.atleast_1d(times).astype(float), scene.seated)
        return place_joints(posture, scene.build)


def perform(
    labels: str | Sequence[str],
    *,
    seed: int,
    style: int = TEXTBOOK,
    pause: Range = (0.8, 1.6),
    margin: Range = (0.5, 0.8),
    speed: Range = (0.8, 1.25),
    repeats: int | None = None,
    hand: Literal["left", "right"] | None = None,
    hold: Range | None = None,
    returns: bool = True,
    hand_up: bool = False,
) -> Performance:
    """Perform the labels in order.

    Args:
        labels: Names from `GESTURES`, `HAND_GESTURES`, `EVERYDAY` or `IDLE_HANDS`. `_other` is any
            of `EVERYDAY`, or with `hand_up`, of `IDLE_HANDS`.
        seed: The take. Timing, size and aim vary a little with it, as one person's do.
        style: The person. 0 does each gesture the textbook way, right-handed; every other number
            has its own way of doing each, and its own better hand.
        pause: Seconds at rest between movements. 0 chains them without lowering the arms.
        margin: Seconds at rest before the first movement and after the last.
        speed: 1 is an ordinary pace.
        repeats: Cycles of a repeated motion, such as a wave. By default, a natural number.
        hand: The hand that leads wherever the side carries no meaning. By default, the
            performer's better one.
        hold: Seconds for which a gesture's last pose is kept. By default, what suits the gesture.
        returns: False ends the performance with the last pose still held.
        hand_up: The leading hand rests raised and slack instead of hanging, as it does before a
            laptop, and sideways swipes come from the wrist or forearm instead of the whole arm.
    """
    names = [labels] if isinstance(labels, str) else list(labels)
    check_labels(names)
    _check_options(speed, repeats, hand, seed=seed, style=style)
    _check_durations(pause=pause, margin=margin, hold=hold or 0)
    actor = Actor(seed=seed, style=style, repeats=repeats)
    side = {"left": LEFT_ARM, "right": RIGHT_ARM, None: actor.side}[hand]
    gestures = GESTURES | HAND_GESTURES if hand_up else HAND_GESTURES | GESTURES
    others = IDLE_HANDS if hand_up else EVERYDAY
    if hand_up:
        actor.rest_in(side, at_ease(actor))

    def draw(value: Range) -> float:
        return actor.rng.uniform(*_bounds(value))

    spans = []
    actor.time = draw(margin)
    for name, following in zip_longest(names, names[1:]):
        start, gesture = actor.time, gestures.get(name)
        actor.begin(name, habitual=gesture is not None, side=side, speed=draw(speed))
        script = (
            gesture.script if gesture else NO_GESTURES.get(name) or actor.pick(*others.values())
        )
        script(actor)
        actor.drop_idle_arms(start)
        stroke_end = actor.time
        if gesture and (held := actor.some(*gesture.hold) if hold is None else draw(hold)):
            actor.settle()
            actor.time += held
        released = actor.time

        gap = draw(pause if following else margin)
        # Two of one gesture with no return between them would be a single longer one.
        chained = gap == 0 and gesture and following in gestures and following != name
        if not following and not returns:
            actor.settle()
        elif not chained:
            actor.relax()
        if gesture:
            end = actor.time
            if gesture is HAND_GESTURES.get(name):
                end = released if name in POSES else stroke_end
            spans.append(Span(float(actor.began), float(end), name))
        actor.time += gap
    return Performance(float(actor.time), spans, actor.puppet(), side)


def check_labels(labels: Sequence[str]) -> None:
    known = [*(GESTURES | HAND_GESTURES), OTHER, *NO_GESTURES]
    for label in labels:
        if label not in known:
            remedy = f"Choose from {', '.join(known)}"
            raise SettingError(label, "is not a movement the figure knows", remedy)


def _bounds(value: Range) -> tuple[float, float]:
    return float(np.min(value)), float(np.max(value))


def _check_durations(**seconds: Range) -> None:
    for name, value in seconds.items():
        if not all(0 <= bound < math.inf for bound in _bounds(value)):
            raise SettingError(f"{name}={value}", "is not a duration", "Give 0 seconds or more")


def _check_options(speed: Range, repeats: int | None, hand: str | None, **seeds: int) -> None:
    for name, value in seeds.items():
        if value < 0:
            raise SettingError(f"{name}={value}", "is negative", "Give a whole number from 0")
    if not all(0 < bound < math.inf for bound in _bounds(speed)):
        raise SettingError(f"speed={speed}", "is out of range", "Give a number above 0")
    if repeats is not None and repeats < 1:
        raise SettingError(f"repeats={repeats}", "is out of range", "Give 1 or more")
    if hand not in ("left", "right", None):
        raise SettingError(f"hand={hand}", "is not a side", "Choose left or right")
