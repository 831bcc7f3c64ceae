"""Gestures of both hands."""

import math

from gestrel.synth.actor import Actor
from gestrel.synth.poses import (
    FIST,
    HOLDING,
    LOOSE,
    MIDLINE,
    OPEN,
    PALM_FORWARD,
    PALM_IN,
    PALM_OUT,
    Arm,
)

TOUCHING = MIDLINE + 0.07
"""How far out each wrist is when the palms meet."""


def clap(actor: Actor) -> None:
    """The hands meet before the chest: in quick applause, or in one or two broad claps."""
    up, forward = actor.some(-0.48, 0.1), actor.some(0.38, 0.65)
    together = Arm(TOUCHING, up, forward, grip=OPEN, elbow=actor.some(10, 45), wag=-15)
    gap, beat, claps = actor.pick(
        (actor.some(0.18, 0.36), actor.some(0.16, 0.25), actor.cycles(2, 4)),
        (actor.some(0.08, 0.2), actor.some(0.11, 0.17), actor.cycles(3, 6)),
        (actor.some(0.3, 0.65), actor.some(0.22, 0.36), actor.cycles(1, 3)),
    )
    # Many people hold one hand lower and stiller, and strike it with the other.
    uneven = actor.pick(0, 0, actor.some(0.3, 0.8))
    lead = together.by(out=gap, up=0.5 * uneven * gap, forward=-0.15 * gap)
    other = together.by(out=gap * (1 - uneven), up=-0.3 * uneven * gap, forward=-0.15 * gap)
    # The hands come from the sides, so the first clap is the widest.
    wider = actor.some(0, 0.3)
    for count in claps:
        if count:
            actor.move(1.1 * beat, lead, other)
        else:
            first = (arm.by(out=wider, up=-0.5 * wider) for arm in (lead, other))
            actor.move(actor.some(0.4, 0.6), *first, overlap=0.3 + wider)
            actor.wait(0.3 * wider)
        actor.both(0.9 * beat, together, overlap=0.05)
    actor.both(beat, together.by(out=actor.some(0, 0.6) * gap))


def push(actor: Actor) -> None:
    """Both palms come up to the chest and are pressed forward."""
    out, up = actor.some(-0.1, 0.25), actor.some(-0.4, 0.1)
    near = Arm(out + 0.04, up, actor.some(0.28, 0.48), PALM_FORWARD, OPEN, actor.some(10, 55))
    far = near.by(actor.some(-0.2, 0.1), actor.some(0, 0.4), actor.some(0.85, 1) - near.forward)
    actor.both(actor.some(0.45, 0.75), near, overlap=actor.some(0.15, 0.8))
    actor.wait(actor.some(0, 0.15))
    actor.both(actor.some(0.3, 0.65), far, lean=actor.some(0, 8))
    actor.wait(actor.some(0.05, 0.3))
    if actor.chance(0.45):
        actor.both(actor.some(0.35, 0.55), near.by(up=-0.1, forward=0.08), overlap=0.6, lean=0)


def drive(actor: Actor) -> None:
    """Two fists turn a steering wheel one way and the other."""
    radius, up, forward = actor.some(0.26, 0.4), actor.some(-0.42, -0.05), actor.some(0.55, 0.8)
    turn, beat = actor.pick(1, -1) * actor.some(30, 60), actor.some(0.2, 0.34)

    def on_rim(degrees: float) -> Arm:
        angle = math.radians(degrees)
        out, rise = radius * math.cos(angle), radius * math.sin(angle)
        return Arm(
            MIDLINE + out, up + rise, forward + 0.2 * rise, grip=FIST, elbow=20 + degrees / 3
        )

    actor.both(actor.some(0.5, 0.7), on_rim(0))
    for _ in actor.cycles(1, 3):
        for degrees in (turn, -turn):
            actor.via(beat, on_rim(0), on_rim(0))
            actor.move(beat, on_rim(degrees), on_rim(-degrees), tilt=-actor.leftward * degrees / 20)
    actor.both(1.5 * beat, on_rim(0), tilt=0)


def expand(actor: Actor) -> None:
    """The hands start together and are drawn wide apart."""
    up, forward = actor.some(-0.48, -0.05), actor.some(0.45, 0.75)
    palm = actor.pick(PALM_IN, PALM_FORWARD, PALM_OUT)
    together = Arm(TOUCHING + actor.some(0, 0.1), up, forward, grip=actor.pick(OPEN, LOOSE))
    apart = Arm.aimed(actor.some(42, 80), 60 * up + 3, actor.some(0.72, 1), palm=palm, grip=OPEN)
    actor.both(actor.some(0.5, 0.75), together)
    actor.wait(actor.some(0.1, 0.3))
    actor.both(actor.some(0.45, 0.85), apart)
    actor.wait(0.15)


def climb_rope(actor: Actor) -> None:
    """Hand over hand: one reaches up while the other pulls down."""
    out, forward = MIDLINE + actor.some(0.08, 0.3), actor.some(0.42, 0.6)
    high = Arm(out, actor.some(0.3, 0.75), forward, grip=HOLDING, elbow=25)
    low = Arm(out, actor.some(-0.4, -0.05), forward, grip=FIST, elbow=25)
    pulling = low.by(up=(high.up - low.up) / 2)
    passing = pulling.by(out=0.12, grip=LOOSE)
    beat = actor.some(0.19, 0.32)
    actor.via(0.3, low, low.by(up=-0.2))
    actor.move(0.4, high, low, nod=-8)
    for _ in actor.cycles(1, 3):
        actor.via(beat, pulling, passing)
        actor.move(beat, low, high)
        actor.via(beat, passing, pulling)
        actor.move(beat, high, low)
    actor.move(1.5 * beat, low, nod=0)
