"""The built-in gestures. Left and right are the performer's."""

from collections.abc import Callable
from dataclasses import dataclass

from gestrel.synth.actor import LEFT_ARM, RIGHT_ARM, Actor
from gestrel.synth.poses import MIDLINE, OPEN, PALM_DOWN, PALM_FORWARD, POINTING, Arm


@dataclass(frozen=True, slots=True)
class Gesture:
    """A script, and the seconds for which its last pose is usually kept."""

    script: Callable[[Actor], None]
    hold: tuple[float, float] = (0, 0)


def wave(actor: Actor) -> None:
    hand = Arm(0.35, actor.some(0.1, 0.3), 0.3, PALM_FORWARD, OPEN)
    actor.move(0.5, hand)
    for _ in actor.cycles(2, 4):
        actor.move(0.24, hand.by(out=0.2, wag=-15))
        actor.move(0.24, hand.by(out=-0.2, wag=15))


def clap(actor: Actor) -> None:
    together = Arm(MIDLINE + 0.05, actor.some(-0.35, -0.15), 0.5, grip=OPEN)
    for cycle in actor.cycles(2, 4):
        actor.both(0.2 if cycle else 0.5, together.by(out=0.3))
        actor.both(0.17, together)


def push(actor: Actor) -> None:
    actor.both(0.55, Arm(0.05, -0.1, 0.35, PALM_FORWARD, OPEN))
    actor.both(0.45, Arm(0, 0, 0.96, PALM_FORWARD, OPEN), lean=4)


def raise_arm(actor: Actor) -> None:
    actor.move(0.4, Arm.aimed(60, 0, 0.85))
    actor.move(0.4, Arm.aimed(60, 80, palm=PALM_FORWARD, grip=OPEN))


def _point(side: int) -> Gesture:
    def point(actor: Actor) -> None:
        actor.side = side
        actor.move(0.65, Arm.aimed(85, actor.some(-5, 10), palm=PALM_DOWN, grip=POINTING))

    return Gesture(point, (0.2, 0.7))


def _swipe(toward: int) -> Gesture:
    def swipe(actor: Actor) -> None:
        ends = [Arm(0.5, -0.1, 0.6, grip=OPEN), Arm(-0.55, -0.1, 0.6, grip=OPEN)]
        first, second = ends[:: -1 if actor.side == toward else 1]
        actor.move(0.55, first)
        actor.move(0.4, second)

    return Gesture(swipe)


GESTURES = {
    "wave": Gesture(wave),
    "clap": Gesture(clap),
    "push": Gesture(push),
    "raise-arm": Gesture(raise_arm, (0.2, 0.7)),
    "point-left": _point(LEFT_ARM),
    "point-right": _point(RIGHT_ARM),
    "swipe-left": _swipe(LEFT_ARM),
    "swipe-right": _swipe(RIGHT_ARM),
}
