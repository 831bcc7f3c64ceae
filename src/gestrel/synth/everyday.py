"""Things that people do which are not gestures."""

from collections.abc import Callable

from gestrel.synth.actor import Actor
from gestrel.synth.poses import PALM_BACK, Arm


def stand(actor: Actor) -> None:
    actor.wait(actor.some(2, 4))


def sway(actor: Actor) -> None:
    for _ in actor.cycles(1, 3):
        for side in (1, -1):
            actor.move(1.1, left=side * actor.some(0.03, 0.08), tilt=side * 3)


def touch_face(actor: Actor) -> None:
    actor.move(0.8, Arm(-0.22, 0.02, 0.3, PALM_BACK))
    actor.wait(actor.some(0.5, 2))


EVERYDAY: dict[str, Callable[[Actor], None]] = {
    "stand": stand,
    "sway": sway,
    "touch-face": touch_face,
}
