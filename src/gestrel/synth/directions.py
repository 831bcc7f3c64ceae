"""Gestures whose meaning is a side. `toward` is the arm on that side of the performer."""

from gestrel.synth.actor import RIGHT_ARM, Actor
from gestrel.synth.poses import (
    LOOSE,
    OPEN,
    PALM_BACK,
    PALM_DOWN,
    PALM_FORWARD,
    PALM_IN,
    PALM_OUT,
    POINTING,
    Arm,
)


def point(actor: Actor, *, toward: int) -> None:
    """An arm points to one side: swung up straight, thrust out, half bent or across the body."""
    hand = {"palm": actor.pick(PALM_DOWN, PALM_FORWARD), "grip": actor.pick(POINTING, OPEN, LOOSE)}
    aim = Arm.aimed(actor.some(62, 98), actor.some(-18, 20), actor.some(0.96, 1.03), **hand)
    seconds, glance = actor.some(0.55, 0.95), actor.pick(0, actor.some(10, 50))
    way = actor.pick(*["swung"] * 3, *["thrust", "half bent", "across"] * 2)
    actor.side = 1 - toward if way == "across" else toward
    if way == "half bent":
        upper = Arm.aimed(actor.some(60, 90), actor.some(-55, -25))
        aim = Arm.jointed(upper, (1, actor.some(0, 0.5), 0.3), **hand)
    elif way == "across":
        reach = actor.some(0.8, 0.97)  # from a forearm before the chest to a stretched arm
        aim = Arm.aimed(actor.some(-72, -58), actor.some(-22, 8), reach, elbow=50, **hand)
        glance = -glance
    elif way == "thrust":
        bent = Arm(actor.some(0, 0.35), actor.some(-0.4, -0.1), 0.42)
        actor.via(0.5 * seconds, bent)
        actor.way_down, seconds = actor.pick(None, bent.by(out=0.2, up=-0.2)), 0.7 * seconds
    actor.move(seconds, aim, look=glance * actor.leftward)
    if actor.chance(0.15):  # a second jab, for emphasis
        actor.move(0.3, aim.by(out=-0.25 * aim.out, up=0.04))
        actor.move(0.25, aim)


def swipe(actor: Actor, *, toward: int) -> None:
    """A hand in front brushes to one side, or the whole arm sweeps there: forehand or backhand."""
    backhand = actor.side == toward
    up, forward = actor.some(-0.42, 0.1), actor.some(0.45, 0.65)
    slope = actor.some(-0.08, 0.08)
    palm = actor.pick(PALM_IN, PALM_FORWARD, PALM_OUT if backhand else PALM_IN)
    outer = Arm(actor.some(0.25, 0.62), up + slope, forward, palm, OPEN)
    inner = Arm(actor.some(-0.68, -0.35), up - slope, forward, palm, OPEN, elbow=40)
    sweeps, elevation, hand = actor.chance(0.5), actor.some(-5, 22), {"palm": palm, "grip": OPEN}
    if sweeps:
        outer = Arm.aimed(actor.some(25, 65), elevation - actor.some(0, 25), 0.88, **hand)
        inner = Arm.aimed(actor.some(-68, -48), elevation, actor.some(0.8, 0.98), elbow=50, **hand)
    first, second = (inner, outer) if backhand else (outer, inner)
    actor.move(actor.some(0.45, 0.7), first)
    actor.wait(actor.some(0, 0.15))
    if sweeps:
        actor.via(actor.some(0.2, 0.4), Arm.aimed(0, elevation + actor.some(0, 15), 0.85, **hand))
    actor.move(actor.some(0.28, 0.5), second)
    actor.wait(actor.some(0.03, 0.6 if sweeps else 0.15))


def move_left(actor: Actor) -> None:
    """The stretched right arm is raised to the right, then carried round to the left shoulder."""
    actor.side = RIGHT_ARM
    side, front, shoulder = _level_sweep(actor)
    seconds = actor.some(0.35, 0.55)
    actor.move(actor.some(0.6, 0.9), side)
    actor.wait(actor.some(0, 0.15))
    actor.via(seconds, front)
    actor.move(seconds, shoulder)
    actor.wait(0.1)


def move_right(actor: Actor) -> None:
    """The right hand comes up to the left shoulder, then stretches all the way to the right."""
    actor.side = RIGHT_ARM
    side, front, shoulder = _level_sweep(actor)
    seconds = actor.some(0.35, 0.55)
    actor.move(actor.some(0.6, 0.85), shoulder)
    actor.wait(actor.some(0, 0.15))
    actor.via(seconds, front)
    actor.move(seconds, side)
    actor.wait(0.1)


def _level_sweep(actor: Actor) -> tuple[Arm, Arm, Arm]:
    """The arm out to its side, ahead, and at the opposite shoulder."""
    elevation, palm = actor.some(-12, 8), actor.pick(PALM_DOWN, PALM_IN)
    side = Arm.aimed(actor.some(75, 95), elevation, palm=PALM_DOWN, grip=OPEN)
    front = Arm.aimed(10, elevation, actor.some(0.75, 1), palm=palm, grip=OPEN, elbow=35)
    out, up, forward = actor.some(-0.62, -0.45), actor.some(-0.15, 0.05), actor.some(0.32, 0.5)
    return side, front, Arm(out, up, forward, PALM_BACK, OPEN, elbow=actor.some(35, 70))
