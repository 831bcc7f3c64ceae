"""Movements of a hand that is up: swipes from the wrist or the forearm, a pinch and a grab."""

from dataclasses import replace

from gestrel.synth import grips
from gestrel.synth.actor import Actor
from gestrel.synth.anatomy import Grip
from gestrel.synth.poses import Arm
from gestrel.synth.signs import in_view, upright


def swipe_sideways(actor: Actor, *, toward: int) -> None:
    """The hand flaps like a door, swings like a wiper, slides, or falls over from upright."""
    backhand = actor.side == toward
    wrist, grip = in_view(actor).by(up=0.03), _swiping_grip(actor)
    way = actor.pick("flap", "flap", "fall", "fall", "wiper", "slide")
    travel = actor.some(0.12, 0.26) if way == "slide" else actor.some(0, 0.1)
    outside, inside = wrist.by(out=travel, grip=grip), wrist.by(out=-travel, grip=grip)
    if way in ("wiper", "slide"):
        swing = actor.some(28, 50) if way == "wiper" else actor.some(0, 20)
        turn, lean = actor.pick(actor.some(-10, 30), actor.some(30, 90)), actor.some(0, 35)
        outer = outside.turned(tilt=-swing, lean=lean, turn=turn)
        inner = inside.turned(tilt=1.2 * swing, lean=lean, turn=turn)
    else:
        lean, turn = actor.some(45, 85), actor.some(70, 100)
        outer = outside.turned(yaw=-actor.some(20, 80), lean=lean, turn=turn, elbow=5)
        inner = inside.turned(yaw=actor.some(55, 95), lean=lean, turn=turn, elbow=25)
        inner = inner.by(grip=_trailing(actor, grip))
    if way == "fall" and backhand:
        curled = grips.relaxed(actor, 0.2, 0.9)
        inner = inside.turned(
            tilt=actor.some(-15, 35), lean=actor.some(20, 55), turn=actor.some(40, 100), grip=curled
        )
    elif way == "fall":
        outer = outside.turned(tilt=-actor.some(0, 20), lean=10, turn=actor.some(0, 50))
    _stroke(actor, *((inner, outer) if backhand else (outer, inner)))


def swipe_vertically(actor: Actor, *, upward: bool) -> None:
    """The hand flaps at the wrist, folds at the knuckles too, slides, or scoops upward."""
    wrist, grip = in_view(actor).by(up=0.1, forward=0.06), _swiping_grip(actor)
    way = actor.pick("flap", "flap", "fold", "fold", "slide", "scoop" if upward else "slide")
    travel = actor.some(0.1, 0.2) if way == "slide" else actor.some(0, 0.06)
    above, below = wrist.by(up=travel, grip=grip), wrist.by(up=-travel, forward=0.05, grip=grip)
    yaw, turn = actor.some(-10, 25), actor.some(-10, 20)
    if way == "flap":
        high = above.turned(yaw=yaw, lean=actor.some(-10, 25), turn=turn, elbow=15)
        low = below.turned(yaw=yaw, lean=actor.some(55, 140), turn=turn, elbow=15)
        low = low.by(grip=_trailing(actor, grip))
    elif way == "fold":
        high = above.turned(yaw=yaw, lean=actor.some(-10, 15), turn=turn, elbow=15)
        low = above.turned(yaw=yaw, lean=actor.some(35, 80), turn=turn, elbow=15)
        low = low.by(grip=_bent(grip, actor.some(55, 85), actor.some(15, 60)))
    elif way == "slide":
        lean = actor.some(10, 70)
        high = above.turned(yaw=yaw, lean=lean - 10, turn=turn, elbow=15)
        low = below.turned(yaw=yaw, lean=lean + actor.some(0, 30), turn=turn, elbow=15)
    else:
        high = above.turned(yaw=yaw, lean=actor.some(-10, 25), turn=165, elbow=10)
        low = below.turned(yaw=yaw, lean=actor.some(75, 105), turn=165, elbow=10)
    _stroke(actor, *((low, high) if upward else (high, low)))


def pinch(actor: Actor) -> None:
    """Thumb and index finger close and open again. The others are curled or slack."""
    others = actor.pick(grips.extended(actor), grips.relaxed(actor, 0.4, 0.7), grips.relaxed(actor))
    closed = grips.pinched(grips.with_index(others, actor.some(42, 62), actor.some(30, 55)))
    apart = grips.with_index(others, actor.some(0, 25), actor.some(5, 25))
    apart = replace(apart, thumb=(actor.some(0.45, 0.8), actor.some(0.5, 0.7), 0.7))
    arm = upright(actor, apart, (-20, 80))
    _stroke(actor, arm, arm.by(grip=closed), dwell=actor.some(0.05, 0.3))
    actor.move(actor.some(0.18, 0.35), arm, overlap=0)


def grab(actor: Actor) -> None:
    """An open hand closes quickly into a fist, which some draw back."""
    arm = upright(actor, grips.flat(actor).toward(grips.relaxed(actor), actor.some(0, 0.4)))
    closed = arm.by(forward=-actor.some(0, 0.08), grip=grips.fist(actor), flex=actor.some(0, 20))
    _stroke(actor, arm, closed, dwell=actor.some(0.1, 0.3))


def _stroke(actor: Actor, first: Arm, last: Arm, dwell: float = 0) -> None:
    actor.prepare(first, rest=actor.some(0.05, 0.3))
    actor.move(actor.some(0.22, 0.5), last, overlap=0)
    actor.wait(dwell)


def _swiping_grip(actor: Actor) -> Grip:
    grip = grips.flat(actor).toward(grips.relaxed(actor), actor.some(0, 0.5))
    if actor.chance(0.15):
        return grips.extended(actor, grips.INDEX, actor.pick(grips.MIDDLE, grips.INDEX), fan=0)
    return grip


def _trailing(actor: Actor, grip: Grip) -> Grip:
    """Fingers carry on where a bent wrist stops."""
    return _bent(grip, actor.some(0, 45), actor.some(0, 25))


def _bent(grip: Grip, knuckles: float, middles: float) -> Grip:
    return replace(
        grip,
        knuckles=tuple(angle + knuckles for angle in grip.knuckles),
        middles=tuple(angle + middles for angle in grip.middles),
    )
