"""A sequence of gestures and everyday movements, with the truth about it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gestrel.core.errors import SettingError
from gestrel.core.span import OTHER, Span
from gestrel.synth.actor import LEFT_ARM, RIGHT_ARM, Actor
from gestrel.synth.everyday import EVERYDAY
from gestrel.synth.scene import Scene
from gestrel.synth.skeleton import Joints, Posture, place_joints
from gestrel.synth.vocabulary import GESTURES

Range = float | tuple[float, float]
"""A number, or the bounds between which one is drawn afresh each time."""


@dataclass(frozen=True, slots=True)
class Performance:
    """Movement that any figure can carry out.

    Attributes:
        duration: Seconds.
        spans: Each gesture, from its first movement until the arms are down again or the next
            begins. Everyday movements have none.
        movement: The posture at an array of times, given whether the performer is seated.
    """

    duration: float
    spans: list[Span]
    movement: Callable[[np.ndarray, bool], Posture]

    def joints(self, times: float | np.ndarray, scene: Scene | None = None) -> Joints:
        """The true joints, in metres, of the scene's performer or of an average one."""
        scene = scene or Scene()
        posture = self.movement(np.atleast_1d(times).astype(float), scene.seated)
        return place_joints(posture, scene.build)


def perform(
    labels: str | Sequence[str],
    *,
    seed: int,
    pause: Range = (0.8, 1.6),
    margin: Range = (0.5, 0.8),
    speed: Range = (0.8, 1.25),
    repeats: int | None = None,
    hand: Literal["left", "right"] | None = None,
    hold: Range | None = None,
    returns: bool = True,
) -> Performance:
    """Perform the labels in order, each in one of its ways, chosen by the seed.

    Args:
        labels: Names from `GESTURES` or `EVERYDAY`; `_other` is any of the latter.
        pause: Seconds at rest between movements. 0 chains them without lowering the arms.
        margin: Seconds at rest before the first movement and after the last.
        speed: 1 is an ordinary pace.
        repeats: Cycles of a repeated motion, such as a wave. By default, a natural number.
        hand: The hand that leads wherever the side carries no meaning. By default, the
            performer's better one.
        hold: Seconds for which a gesture's last pose is kept. By default, what suits the gesture.
        returns: False ends the performance with the last pose still held.
    """
    names = [labels] if isinstance(labels, str) else list(labels)
    check_labels(names)
    _check_options(speed, repeats, hand, pause=pause, margin=margin, hold=hold or 0)
    actor = Actor(np.random.default_rng([seed, 0]))
    actor.repeats = repeats
    side = {"left": LEFT_ARM, "right": RIGHT_ARM, None: actor.side}[hand]

    def draw(value: Range) -> float:
        return actor.some(*_bounds(value))

    spans = []
    actor.time = draw(margin)
    for count, name in enumerate(names, start=1):
        start, last = actor.time, count == len(names)
        actor.side, actor.speed = side, draw(speed)
        if name in GESTURES:
            GESTURES[name].script(actor)
            actor.drop_idle_arms(start)
            held = draw(GESTURES[name].hold if hold is None else hold)
            if held:
                actor.settle()
                actor.time += held
        else:
            EVERYDAY[actor.pick(*EVERYDAY) if name == OTHER else name](actor)
            actor.drop_idle_arms(start)
        gap = draw(margin if last else pause)
        if returns if last else gap > 0 or name not in GESTURES:
            actor.relax()
        elif last:
            actor.settle()
        if name in GESTURES:
            spans.append(Span(start, actor.time, name))
        actor.time += gap
    return Performance(actor.time, spans, actor.puppet())


def check_labels(labels: Sequence[str]) -> None:
    for label in labels:
        if label not in GESTURES and label not in EVERYDAY and label != OTHER:
            known = ", ".join([*GESTURES, OTHER, *EVERYDAY])
            raise SettingError(label, "is not a movement the figure knows", f"Choose from {known}")


def _bounds(value: Range) -> tuple[float, float]:
    return (value, value) if isinstance(value, int | float) else value


def _check_options(speed: Range, repeats: int | None, hand: str | None, **seconds: Range) -> None:
    for name, value in seconds.items():
        if not all(0 <= bound < math.inf for bound in _bounds(value)):
            raise SettingError(f"{name}={value}", "is not a duration", "Give 0 seconds or more")
    if not all(0 < bound < math.inf for bound in _bounds(speed)):
        raise SettingError(f"speed={speed}", "is out of range", "Give a number above 0")
    if repeats is not None and repeats < 1:
        raise SettingError(f"repeats={repeats}", "is out of range", "Give 1 or more")
    if hand not in ("left", "right", None):
        raise SettingError(f"hand={hand}", "is not a side", "Choose left or right")
