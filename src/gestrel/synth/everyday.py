"""Things that people do which are not gestures. They are mimed: there is no cup or phone."""

from collections.abc import Callable

from gestrel.synth.actor import Actor
from gestrel.synth.poses import (
    FIST,
    HOLDING,
    LOOSE,
    OPEN,
    PALM_BACK,
    PALM_DOWN,
    PALM_IN,
    PALM_UP,
    POINTING,
    Arm,
)

OUT_OF_VIEW = 2.3
"""Metres to one side: past the edge of the picture at the usual distances."""


def stand(actor: Actor) -> None:
    actor.wait(actor.some(2, 4))


def sway(actor: Actor) -> None:
    for _ in actor.cycles(1, 2):
        for side in (actor.leftward, -actor.leftward):
            shift, tilt = side * actor.some(0.02, 0.09), side * actor.some(-2, 5)
            actor.move(actor.some(0.8, 1.4), left=shift, tilt=tilt, twist=actor.some(-10, 10))


def look_around(actor: Actor) -> None:
    for side in (actor.leftward, -actor.leftward):
        look = side * actor.some(25, 55)
        actor.move(actor.some(0.5, 0.9), look=look, twist=look / 3, heading=look / 4)
        actor.wait(actor.some(0.4, 1.2))


def type_(actor: Actor) -> None:
    keys = Arm(-0.12, actor.some(-0.6, -0.48), actor.some(0.5, 0.68), PALM_DOWN, elbow=25)
    actor.both(0.8, keys, lean=actor.some(2, 9), nod=actor.some(3, 16))
    for _ in actor.cycles(12, 26):
        lead, other = (
            keys.by(*actor.rng.normal(0, 0.015, 3), grip=actor.pick(LOOSE, HOLDING))
            for _ in range(2)
        )
        actor.move(actor.some(0.1, 0.25), lead, other)


def drink(actor: Actor) -> None:
    cup = Arm(actor.some(-0.1, 0.15), -0.52, actor.some(0.5, 0.75), grip=HOLDING)
    lips = Arm(-0.18, 0.0, 0.38, grip=HOLDING, elbow=actor.some(15, 50))
    actor.move(0.8, cup, nod=10)
    actor.wait(actor.some(0.1, 0.5))
    actor.move(actor.some(0.8, 1.2), lips, nod=0)
    actor.move(0.6, lips.by(up=0.08, elbow=lips.elbow + 12), nod=-actor.some(6, 20))
    actor.wait(actor.some(0.4, 1.5))
    actor.move(actor.some(0.9, 1.2), cup, nod=5)
    actor.wait(0.3)


def touch_face(actor: Actor) -> None:
    place = Arm(actor.some(-0.27, -0.12), actor.some(-0.08, 0.15), 0.3, PALM_BACK)
    actor.move(actor.some(0.6, 1), place.by(grip=actor.pick(LOOSE, HOLDING)), nod=4)
    _fidget(actor, place, actor.pick(0.005, 0.02), actor.some(0.15, 0.35))


def scratch_head(actor: Actor) -> None:
    place = Arm(actor.some(-0.02, 0.06), actor.some(0.36, 0.56), actor.some(0.08, 0.2), PALM_IN)
    place = place.by(grip=HOLDING, elbow=actor.some(20, 50), flex=10)
    actor.via(0.35, Arm(0, -0.1, 0.42))
    actor.move(0.5, place, nod=actor.some(0, 12))
    _fidget(actor, place, 0.02, actor.some(0.1, 0.18))


def scratch_arm(actor: Actor) -> None:
    place = Arm(-0.48, actor.some(-0.45, -0.15), 0.3, PALM_BACK, HOLDING, elbow=40)
    actor.move(actor.some(0.6, 0.9), place, look=-15 * actor.leftward)
    _fidget(actor, place, 0.025, actor.some(0.12, 0.2))


def adjust_clothes(actor: Actor) -> None:
    hem = Arm(actor.some(-0.15, 0), actor.some(-0.78, -0.65), 0.28, PALM_BACK, HOLDING, elbow=50)
    actor.both(0.6, hem, nod=15)
    for _ in actor.cycles(1, 3):
        actor.both(0.25, hem.by(up=-0.08))
        actor.both(0.3, hem)


def fold_arms(actor: Actor) -> None:
    folded = Arm(-0.42, actor.some(-0.45, -0.36), 0.33, PALM_BACK, HOLDING, elbow=55, flex=20)
    actor.move(actor.some(0.8, 1.1), folded, folded.by(up=-0.09, forward=-0.03))
    actor.wait(actor.some(1.5, 3.5))


def hands_on_hips(actor: Actor) -> None:
    hip = Arm(0.08, actor.some(-0.72, -0.62), 0.02, (-1, -0.4, 0), elbow=actor.some(60, 80))
    actor.move(actor.some(0.6, 0.9), hip, actor.pick(hip, hip, None), tilt=actor.some(-3, 3))
    actor.wait(actor.some(1.5, 3.5))


def clasp_hands(actor: Actor) -> None:
    clasped = Arm(-0.19, actor.some(-0.85, -0.62), 0.36, grip=HOLDING, elbow=35)
    actor.both(actor.some(0.7, 1), clasped)
    actor.wait(actor.some(1.5, 3))


def look_at_phone(actor: Actor) -> None:
    phone = Arm(-0.2, actor.some(-0.5, -0.22), actor.some(0.42, 0.55), (-0.4, 0.8, -0.5), HOLDING)
    actor.move(0.5, Arm(0.05, -0.82, 0.12, elbow=40))  # from the pocket
    actor.move(actor.some(0.7, 1), phone, actor.pick(None, phone), nod=actor.some(15, 30))
    _fidget(actor, phone, 0.004, actor.some(0.4, 0.6))


def phone_call(actor: Actor) -> None:
    actor.via(0.4, Arm(-0.1, -0.3, 0.48, grip=HOLDING))
    actor.move(0.6, Arm(-0.08, 0.11, 0.2, PALM_IN, HOLDING, elbow=actor.some(10, 35)))
    for _ in actor.cycles(2, 4):
        actor.move(actor.some(0.6, 1), look=actor.some(-20, 20), nod=actor.some(-3, 10))


def check_watch(actor: Actor) -> None:
    wrist = Arm(-0.25, actor.some(-0.38, -0.2), 0.5, PALM_DOWN, FIST, elbow=actor.some(50, 75))
    actor.move(actor.some(0.55, 0.8), wrist, nod=22)
    actor.wait(actor.some(0.7, 1.5))


def talk(actor: Actor) -> None:
    """The small, low beats of the hands that go with speech."""
    home = Arm(actor.some(-0.1, 0.12), actor.some(-0.65, -0.5), 0.48)
    both = actor.chance(0.6)
    for count in actor.cycles(4, 8):
        lead, other = (
            home.by(*actor.rng.normal(0, 0.055, 3), palm=actor.pick(PALM_IN, PALM_UP), grip=OPEN)
            for _ in range(2)
        )
        seconds = actor.some(0.3, 0.6) if count else 0.7
        actor.move(seconds, lead, other if both else None, nod=actor.some(-3, 6))


def declaim(actor: Actor) -> None:
    """A speaker's broad gestures: both hands open outward, or one is raised and beats downward."""
    home = Arm(actor.some(-0.25, 0), actor.some(-0.7, -0.5), actor.some(0.35, 0.5))
    opens, starts_low = actor.chance(0.5), actor.chance(0.4)
    if not starts_low:
        actor.both(0.7, home)
    if opens:
        wide = Arm(actor.some(0.25, 0.6), actor.some(-0.75, -0.45), actor.some(0.2, 0.45))
        actor.both(actor.some(0.4, 0.8), wide.by(palm=PALM_UP, grip=OPEN))
        actor.wait(actor.some(0, 0.6))
    else:
        grip = actor.pick(OPEN, LOOSE, POINTING)
        high = Arm(actor.some(0, 0.3), actor.some(-0.15, 0.2), actor.some(0.3, 0.5), grip=grip)
        for _ in actor.cycles(1, 2):
            actor.move(actor.some(0.35, 0.6), high.by(*actor.rng.normal(0, 0.06, 3)))
            actor.move(actor.some(0.25, 0.5), home.by(out=actor.some(0, 0.2), grip=grip))
        if actor.chance(0.5):
            actor.move(actor.some(0.35, 0.6), high.by(up=-0.15))
            actor.wait(actor.some(0.3, 1))
    if not starts_low:
        actor.both(actor.some(0.5, 0.8), home)
        actor.wait(actor.some(0.4, 1))


def pick_up(actor: Actor) -> None:
    reach = Arm.aimed(actor.some(0, 40), actor.some(-50, -30), 0.97)
    actor.move(actor.some(0.9, 1.2), reach, lean=actor.some(18, 40), nod=10)
    actor.move(0.4, reach.by(grip=HOLDING))
    actor.move(actor.some(0.9, 1.2), Arm(-0.05, -0.6, 0.45, grip=HOLDING), lean=0)
    actor.wait(actor.some(0.3, 1))


def sit_down(actor: Actor) -> None:
    """Sit and stand up again, or the reverse for someone who is seated."""
    for sit in (1, 0):
        seconds = actor.some(0.55, 0.8)
        actor.move(seconds, overlap=0.8, sit=0.5, lean=actor.some(22, 36))
        actor.move(seconds, sit=sit, lean=0)
        actor.wait(sit * actor.some(1, 2.5))


def walk_past(actor: Actor) -> None:
    """Leave to one side, cross the whole picture, and come back."""
    here = walked = 0.0
    for there in (OUT_OF_VIEW * actor.leftward, -OUT_OF_VIEW * actor.leftward, 0):
        metres = abs(there - here)
        walked += metres
        actor.move(0.35, overlap=1.5, heading=90 if there > here else -90, stride=1)
        actor.move(metres / actor.some(0.7, 0.9), overlap=0.1, left=there, walked=walked)
        here = there
    actor.move(0.6, heading=0, stride=0)
    actor.settle()


def _fidget(actor: Actor, around: Arm, size: float, beat: float) -> None:
    for _ in actor.cycles(2, 5):
        for sign in (1, -1):
            actor.move(beat, around.by(up=sign * size))


EVERYDAY: dict[str, Callable[[Actor], None]] = {
    "stand": stand,
    "sway": sway,
    "look-around": look_around,
    "type": type_,
    "drink": drink,
    "touch-face": touch_face,
    "scratch-head": scratch_head,
    "scratch-arm": scratch_arm,
    "adjust-clothes": adjust_clothes,
    "fold-arms": fold_arms,
    "hands-on-hips": hands_on_hips,
    "clasp-hands": clasp_hands,
    "look-at-phone": look_at_phone,
    "phone-call": phone_call,
    "check-watch": check_watch,
    "talk": talk,
    "pick-up": pick_up,
    "sit-down": sit_down,
    "walk-past": walk_past,
}
