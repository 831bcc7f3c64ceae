"""Still poses of one hand: a grip, held where a camera sees it and turned as people turn it."""

from collections.abc import Callable

from gestrel.synth import grips
from gestrel.synth.actor import Actor
from gestrel.synth.anatomy import Grip
from gestrel.synth.poses import Arm


def in_view(actor: Actor) -> Arm:
    """A wrist before its shoulder, where a laptop's camera sees the whole hand."""
    return Arm(actor.some(-0.18, 0.08), actor.some(-0.2, 0), actor.some(0.42, 0.66))


def upright(actor: Actor, grip: Grip, turn: tuple[float, float] = (-20, 35)) -> Arm:
    """Fingers up, and the palm to the camera or turned inward by the degrees given."""
    tilt, lean = actor.some(-22, 25), actor.some(-10, 28)
    return in_view(actor).turned(tilt=tilt, lean=lean, turn=actor.some(*turn), grip=grip)


def thumb_on_top(actor: Actor, grip: Grip, yaw: float) -> Arm:
    """The knuckles point at the camera at a yaw of 0, and across the chest at 90."""
    wrist = in_view(actor).by(up=0.03, forward=0.05)
    return wrist.turned(yaw=yaw, lean=actor.some(45, 95), turn=actor.some(75, 105), grip=grip)


def thumb_up(actor: Actor) -> Arm:
    yaw = actor.pick(actor.some(45, 100), actor.some(45, 100), actor.some(-45, 45))
    return thumb_on_top(actor, grips.thumb(actor), yaw)


def thumb_down(actor: Actor) -> Arm:
    yaw = actor.pick(actor.some(55, 100), actor.some(55, 100), actor.some(5, 55))
    wrist = in_view(actor).by(up=0.2, forward=0.05)
    lean, turn = actor.some(75, 122), actor.some(-105, -70)
    return wrist.turned(yaw=yaw, lean=lean, turn=turn, grip=grips.thumb(actor))


def call(actor: Actor) -> Arm:
    """Held like a receiver, or upright with either side to the camera."""
    grip, way = grips.call(actor), actor.pick("receiver", "receiver", "receiver", "palm", "back")
    if way == "receiver":
        return thumb_on_top(actor, grip, actor.some(35, 105))
    return upright(actor, grip, (-20, 35) if way == "palm" else (140, 185))


def fist(actor: Actor) -> Arm:
    return upright(actor, grips.fist(actor), (-20, 55))


def point_up(actor: Actor) -> Arm:
    return upright(actor, grips.one(actor), (-20, 65))


def ok(actor: Actor) -> Arm:
    return upright(actor, grips.ok(actor), (0, 70))


def _upright(grip: Callable[[Actor], Grip]) -> Callable[[Actor], Arm]:
    return lambda actor: upright(actor, grip(actor))


SIGNS: dict[str, Callable[[Actor], Arm]] = {
    "thumb-up": thumb_up,
    "thumb-down": thumb_down,
    "palm": _upright(grips.flat),
    "fist": fist,
    "point-up": point_up,
    "victory": _upright(grips.victory),
    "three": _upright(grips.three),
    "four": _upright(grips.four),
    "ok": ok,
    "call": call,
    "rock": _upright(grips.rock),
    "love": _upright(grips.love),
}


def show(actor: Actor, *, sign: str) -> None:
    actor.prepare(SIGNS[sign](actor))
