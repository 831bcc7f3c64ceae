"""The shapes that people give a hand, each in its many ways. Fingers count from the index, 0."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gestrel.synth.actor import Actor
from gestrel.synth.anatomy import THUMB_BASE, THUMB_BONES, Grip, finger_joints

INDEX, MIDDLE, RING, LITTLE = FINGERS = range(4)
TOGETHER, FANNED = np.array([-2, 0, 2, 3]), np.array([15, 1, -13, -32])
"""Degrees of spread."""
FINGER_IMPRECISION = 3.5
"""Degrees of standard deviation between joints that are meant to bend alike."""
THUMB_THICKNESS = 0.16
"""Palm lengths between the bones of a thumb and of a finger that it presses on."""


def extended(actor: Actor, *fingers: int, fan: float = 0.5) -> Grip:
    """These fingers are straight and fanned from 0 to 1. The thumb holds the others down."""
    straight = np.isin(FINGERS, fingers)
    # Tendons join the fingers, so one beside a straight one cannot close fully.
    tethered = np.convolve(straight, (1, 0, 1), "same")
    closed = actor.some(55, 92) - actor.some(0, 16) * tethered
    knuckles = np.where(straight, actor.some(-8, 14), closed)
    middles = np.where(straight, actor.some(-2, 12), actor.some(90 if fingers else 100, 122))
    spread = np.where(straight, TOGETHER + fan * (FANNED - TOGETHER), 0)
    grip = _imprecise(actor, knuckles, middles, spread)
    if straight.all():
        return grip
    under = finger_joints(grip.channels)[~straight][:2, 1:3]
    share, along = actor.some(0, 1), actor.some(0.2, 1)
    spot = (1 - along, along) @ ((1 - share) * under[0] + share * under[-1])
    return replace(grip, thumb=tuple(spot + np.array([0, 0, actor.some(0.3, 1) * THUMB_THICKNESS])))


def thumb_out(actor: Actor, grip: Grip, degrees: float) -> Grip:
    """The grip with a straight thumb, so many degrees from the line of the fingers."""
    angle = np.radians(degrees)
    aim = np.array([np.sin(angle), np.cos(angle), actor.some(-0.05, 0.35)])
    return replace(grip, thumb=tuple(THUMB_BASE + aim), hitch=actor.some(-10, 35))


def flat(actor: Actor) -> Grip:
    """An open hand, from closed fingers to spread ones."""
    fan = actor.some(0, 1.25)
    return thumb_out(actor, extended(actor, *FINGERS, fan=fan), 25 * fan + actor.some(8, 38))


def fist(actor: Actor) -> Grip:
    grip = extended(actor)
    if actor.chance(0.2):  # the thumb lies beside the index finger
        return replace(grip, thumb=(actor.some(0.3, 0.42), 1.1, actor.some(0.25, 0.42)))
    return grip


def thumb(actor: Actor) -> Grip:
    return thumb_out(actor, _loosened(actor, extended(actor)), actor.some(25, 72))


def one(actor: Actor) -> Grip:
    return extended(actor, INDEX, fan=actor.some(0, 0.8))


def victory(actor: Actor) -> Grip:
    half, lean = actor.some(6, 19), actor.some(-2, 8)
    return replace(extended(actor, INDEX, MIDDLE), spread=(lean + half, lean - half, 0, 0))


def three(actor: Actor) -> Grip:
    grip = extended(actor, INDEX, MIDDLE, RING, fan=actor.some(0.35, 1.35))
    # The little finger leans across the palm, and the thumb holds it by its tip.
    knuckles, middles = (
        (*grip.knuckles[:3], actor.some(45, 75)),
        (*grip.middles[:3], actor.some(70, 100)),
    )
    grip = replace(grip, knuckles=knuckles, middles=middles, spread=(*grip.spread[:3], -20))
    tip = finger_joints(grip.channels)[LITTLE, -1]
    return replace(grip, thumb=tuple(tip + np.array([0.05, 0.08, THUMB_THICKNESS / 2])))


def four(actor: Actor) -> Grip:
    across = (actor.some(-0.25, 0.15), actor.some(0.55, 0.85), actor.some(0.18, 0.38))
    return replace(extended(actor, *FINGERS, fan=actor.some(0.25, 1.1)), thumb=across)


def ok(actor: Actor) -> Grip:
    """Thumb and index finger make a ring. The others stand in a fan, each behind the last."""
    grip = extended(actor, *FINGERS, fan=actor.some(0.3, 1.1))
    droop = actor.some(0, 1) * np.array([0, 22, 10, 0])
    knuckles, middles = grip.knuckles + droop, grip.middles + droop
    knuckles[INDEX], middles[INDEX] = actor.some(35, 60), actor.some(45, 75)
    grip = replace(grip, knuckles=tuple(knuckles), middles=tuple(middles))
    return pinched(replace(grip, spread=(actor.some(0, 22), *grip.spread[1:])))


def call(actor: Actor) -> Grip:
    grip = replace(extended(actor, LITTLE), spread=(0, 0, 0, -actor.some(10, 42)))
    return thumb_out(actor, _loosened(actor, grip, (INDEX, MIDDLE, RING)), actor.some(22, 80))


def rock(actor: Actor) -> Grip:
    return extended(actor, INDEX, LITTLE, fan=actor.some(0.1, 1))


def love(actor: Actor) -> Grip:
    return thumb_out(actor, rock(actor), actor.some(42, 78))


def pinched(grip: Grip) -> Grip:
    """The grip with the thumb's tip against the index finger's, which bends until they meet."""
    while True:
        pad = finger_joints(grip.channels)[INDEX, -1] + (0.04, -0.05, 0)
        if np.linalg.norm(pad - THUMB_BASE) < THUMB_BONES.sum():
            return replace(grip, thumb=tuple(pad), hitch=0)
        grip = with_index(grip, grip.knuckles[INDEX] + 2, grip.middles[INDEX] + 3)


def with_index(grip: Grip, knuckle: float, middle: float) -> Grip:
    return replace(
        grip, knuckles=(knuckle, *grip.knuckles[1:]), middles=(middle, *grip.middles[1:])
    )


def relaxed(actor: Actor, least: float = 0.22, most: float = 0.6) -> Grip:
    """A slack hand, curled between the bounds. Each finger bends more than the one before."""
    curls = actor.some(least, most) + actor.some(0, 0.1) * np.arange(-1, 3)
    knuckles, middles = actor.some(45, 100) * curls, actor.some(70, 115) * curls
    grip = _imprecise(actor, knuckles, middles, actor.some(0, 0.5) * FANNED)
    tip = (actor.some(0.3, 0.75), actor.some(0.75, 0.95), actor.some(0.25, 0.6))
    return replace(grip, thumb=tip)


def _loosened(actor: Actor, grip: Grip, fingers: Sequence[int] = FINGERS) -> Grip:
    """With no thumb to hold them, fingers often close loosely."""
    is_loose = np.isin(FINGERS, fingers)
    knuckles = np.array(grip.knuckles) - is_loose * actor.some(-8, 15)
    middles = np.array(grip.middles) - is_loose * actor.some(0, 40)
    return replace(grip, knuckles=tuple(knuckles), middles=tuple(middles))


def _imprecise(actor: Actor, knuckles: np.ndarray, middles: np.ndarray, spread: np.ndarray) -> Grip:
    errors = actor.rng.normal(0, FINGER_IMPRECISION, (3, 4)) * [[1], [1], [0.4]]
    knuckles, middles, spread = errors + np.stack([knuckles, middles, spread])
    return Grip(tuple(knuckles), tuple(middles), tuple(spread), Grip.curled(0, 0).thumb)
