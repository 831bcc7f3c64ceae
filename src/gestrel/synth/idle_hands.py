"""What hands do before a laptop's camera when they are not signalling to it."""

from collections.abc import Callable

from gestrel.synth import grips
from gestrel.synth.actor import Actor
from gestrel.synth.anatomy import Grip
from gestrel.synth.grips import INDEX, LITTLE, MIDDLE, RING
from gestrel.synth.poses import Arm
from gestrel.synth.signs import SIGNS, in_view, upright


def at_ease(actor: Actor) -> Arm:
    """A hand that stays up between gestures."""
    tilt, lean, turn = actor.some(0, 25), actor.some(15, 50), actor.some(20, 100)
    grip = grips.relaxed(actor, 0.3, 0.55)
    return in_view(actor).turned(tilt=tilt, lean=lean, turn=turn, grip=grip)


def slack_hand(actor: Actor) -> None:
    _keep(actor, _anyhow(actor, grips.relaxed(actor)))


def half_sign(actor: Actor) -> None:
    """A pose that is less than half formed."""
    arm = actor.pick(*SIGNS.values())(actor)
    _keep(
        actor, arm.by(grip=grips.relaxed(actor, 0.35, 0.55).toward(arm.grip, actor.some(0.1, 0.4)))
    )


def other_sign(actor: Actor) -> None:
    """A clear shape that is a finger or so away from one of the poses."""
    fingers = actor.pick((LITTLE,), (MIDDLE,), (INDEX, MIDDLE, LITTLE), (INDEX,), (INDEX, MIDDLE))
    grip = grips.extended(actor, *fingers, fan=0)
    if fingers == (INDEX,) or (fingers == (INDEX, MIDDLE) and actor.chance(0.5)):
        grip = grips.thumb_out(actor, grip, actor.some(50, 80))
    claw = grips.flat(actor).toward(grips.extended(actor, RING), 0.45)
    purse = grips.pinched(Grip((60,) * 4, (30,) * 4, (-6, 0, 6, 12), grip.thumb))
    _keep(actor, upright(actor, actor.pick(grip, grip, grip, grip, claw, purse)))


def turned_sign(actor: Actor) -> None:
    """A pose's grip that points elsewhere: a level thumb, a finger aimed aside, a palm up."""
    wrist, lean = in_view(actor).by(up=0.05), actor.some(70, 110)
    if actor.chance(0.2):
        tilt = actor.pick(-1, 1) * actor.some(65, 100)
        _keep(actor, wrist.turned(tilt=tilt, lean=actor.some(0, 50), grip=grips.flat(actor)))
        return
    if actor.chance(0.25):
        grip, turn = grips.thumb(actor), actor.some(-15, 15)
    else:
        grip = actor.pick(grips.flat, grips.flat, grips.one, grips.one, grips.fist)(actor)
        turn = actor.some(-10, 175)
    _keep(actor, wrist.turned(yaw=actor.some(-80, 90), lean=lean, turn=turn, grip=grip))


def chat(actor: Actor) -> None:
    """Speech: one hand or both take a shape for each phrase, and beat time with it."""
    both = actor.chance(0.5)
    for _ in actor.cycles(2, 4):
        opened = grips.flat(actor).toward(grips.relaxed(actor), actor.some(0.1, 0.7))
        pointing = grips.one(actor).toward(grips.relaxed(actor), actor.some(0.2, 0.5))
        grip = actor.pick(opened, opened, opened, pointing, grips.relaxed(actor))
        yaw, lean, turn = actor.some(-35, 60), actor.some(30, 90), actor.some(50, 170)
        wrist = in_view(actor).by(out=actor.some(-0.05, 0.1), up=-actor.some(0, 0.15))
        arm = wrist.turned(yaw=yaw, lean=lean, turn=turn, grip=grip)
        actor.move(actor.some(0.45, 0.8), arm, arm if both else None, nod=actor.some(-4, 6))
        for _ in range(actor.pick(0, 1, 2, 3)):
            size = actor.some(0.02, 0.08)
            beat = arm.by(up=-size, forward=size / 2, wag=-actor.some(0, 15))
            actor.move(actor.some(0.12, 0.22), beat, beat if both else None)
            actor.move(actor.some(0.18, 0.35), arm, arm if both else None)
        actor.wait(actor.some(0, 0.5))


def fidget(actor: Actor) -> None:
    """Fingers rub, drum and stretch."""
    arm = _anyhow(actor, grips.relaxed(actor))
    actor.move(actor.some(0.6, 1), arm)
    for _ in actor.cycles(5, 12):
        moved = arm.grip.toward(grips.relaxed(actor, 0.1, 0.8), actor.some(0.3, 0.8))
        actor.move(actor.some(0.15, 0.45), arm.by(grip=moved, flex=actor.some(-10, 10)))


def hand_on_face(actor: Actor) -> None:
    """The chin is propped on a loose fist or a palm, or a finger rubs the nose or an eye."""
    grip = actor.pick(grips.relaxed(actor, 0.5, 0.9), grips.relaxed(actor), grips.one(actor))
    wrist = Arm(actor.some(-0.28, -0.12), actor.some(-0.1, 0.15), actor.some(0.27, 0.33))
    tilt, lean, turn = actor.some(0, 45), actor.some(-20, 10), actor.some(100, 180)
    grip = grip.toward(grips.relaxed(actor), 0.3)
    arm = wrist.turned(tilt=tilt, lean=lean, turn=turn, grip=grip)
    actor.move(actor.some(0.6, 1), arm, nod=4)
    for _ in range(actor.pick(0, 3, 6)):
        actor.move(actor.some(0.15, 0.3), arm.by(grip=grip.toward(grips.relaxed(actor), 0.3)))
    actor.wait(actor.some(0.5, 2))


def come_and_go(actor: Actor) -> None:
    """A hand rises into view, as if for something beside the screen, and sinks again."""
    grip = grips.flat(actor).toward(grips.relaxed(actor), actor.some(0.3, 1))
    actor.move(actor.some(0.6, 0.9), actor.rest)
    actor.move(actor.some(0.5, 0.9), _anyhow(actor, grip).by(out=actor.some(-0.15, 0.3)))
    actor.wait(actor.some(0, 0.4))
    actor.move(actor.some(0.6, 1), actor.rest)


def _anyhow(actor: Actor, grip: Grip) -> Arm:
    yaw, lean, turn = actor.some(-20, 70), actor.some(0, 130), actor.some(-10, 170)
    return in_view(actor).turned(yaw=yaw, lean=lean, turn=turn, grip=grip)


def _keep(actor: Actor, arm: Arm) -> None:
    actor.prepare(arm)
    actor.wait(actor.some(0.8, 2))


IDLE_HANDS: dict[str, Callable[[Actor], None]] = {
    "slack-hand": slack_hand,
    "half-sign": half_sign,
    "other-sign": other_sign,
    "turned-sign": turned_sign,
    "chat": chat,
    "fidget": fidget,
    "hand-on-face": hand_on_face,
    "come-and-go": come_and_go,
}
