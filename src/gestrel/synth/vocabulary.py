"""The built-in gestures, by label. Left and right are the performer's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gestrel.synth import directions, hand_movements, one_hand, signs, two_hands
from gestrel.synth.actor import LEFT_ARM, RIGHT_ARM, Actor
from gestrel.synth.everyday import EVERYDAY, declaim
from gestrel.synth.idle_hands import IDLE_HANDS


@dataclass(frozen=True, slots=True)
class Gesture:
    """A script, and the range of seconds for which people keep its last pose."""

    script: Callable[[Actor], None]
    hold: tuple[float, float] = (0, 0)


GESTURES = {
    # Fihl, Holte and Moeslund's five actions.
    "point-right": Gesture(partial(directions.point, toward=RIGHT_ARM), hold=(0.05, 1.0)),
    "move-left": Gesture(directions.move_left),
    "move-right": Gesture(directions.move_right),
    "move-closer": Gesture(one_hand.move_closer),
    "raise-arm": Gesture(one_hand.raise_arm, hold=(0.05, 1.0)),
    # Hu's ten.
    "throw": Gesture(one_hand.throw),
    "wave": Gesture(one_hand.wave),
    "flip-palm": Gesture(one_hand.flip_palm),
    "knock": Gesture(one_hand.knock),
    "pull-down": Gesture(one_hand.pull_down),
    "push": Gesture(two_hands.push),
    "drive": Gesture(two_hands.drive),
    "expand": Gesture(two_hands.expand),
    "clap": Gesture(two_hands.clap),
    "climb-rope": Gesture(two_hands.climb_rope),
    # What an interface needs besides.
    "point-left": Gesture(partial(directions.point, toward=LEFT_ARM), hold=(0.05, 1.0)),
    "swipe-left": Gesture(partial(directions.swipe, toward=LEFT_ARM)),
    "swipe-right": Gesture(partial(directions.swipe, toward=RIGHT_ARM)),
}

POSES = {name: Gesture(partial(signs.show, sign=name), hold=(0.9, 1.6)) for name in signs.SIGNS}

HAND_GESTURES = POSES | {
    "swipe-left": Gesture(partial(hand_movements.swipe_sideways, toward=LEFT_ARM), hold=(0, 0.4)),
    "swipe-right": Gesture(partial(hand_movements.swipe_sideways, toward=RIGHT_ARM), hold=(0, 0.4)),
    "swipe-up": Gesture(partial(hand_movements.swipe_vertically, upward=True), hold=(0, 0.4)),
    "swipe-down": Gesture(partial(hand_movements.swipe_vertically, upward=False), hold=(0, 0.4)),
    "pinch": Gesture(hand_movements.pinch),
    "grab": Gesture(hand_movements.grab),
}
"""The sideways swipes are also in `GESTURES`, which has the whole arm's."""

NO_GESTURES = EVERYDAY | IDLE_HANDS | {"declaim": declaim}
