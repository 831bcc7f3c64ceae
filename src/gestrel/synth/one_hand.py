"""Gestures of one hand, whichever the performer prefers."""

import math

from gestrel.synth.actor import Actor
from gestrel.synth.poses import (
    FIST,
    HOLDING,
    LOOSE,
    OPEN,
    PALM_BACK,
    PALM_DOWN,
    PALM_FORWARD,
    PALM_IN,
    PALM_UP,
    POINTING,
    Arm,
)


def wave(actor: Actor) -> None:
    """An open hand swings from side to side, from the elbow, the shoulder or the wrist."""
    # The upper arm's bearing and elevation, and the swing of it, the forearm and the hand.
    azimuth, elevation, shoulder, forearm, wrist, beat = actor.pick(
        (actor.some(40, 80), actor.some(-55, -20), 3, actor.some(16, 34), 14, 0.25),
        (actor.some(5, 50), actor.some(-60, 5), 5, actor.some(15, 38), 12, 0.25),
        (actor.some(55, 90), actor.some(-20, 30), 4, actor.some(15, 38), 12, 0.28),
        (actor.some(35, 90), actor.some(30, 65), actor.some(8, 18), actor.some(22, 42), 8, 0.36),
        (actor.some(10, 70), actor.some(-75, -15), 0, actor.some(3, 12), 26, 0.19),
    )
    slant, tipped, beat = actor.some(-22, 18), actor.some(0.1, 0.6), beat * actor.some(0.8, 1.25)
    grip = actor.pick(OPEN, OPEN, LOOSE)

    def swung(outward: float) -> Arm:
        angle = math.radians(slant + outward * forearm)
        upper = Arm.aimed(azimuth + outward * shoulder, elevation - outward * shoulder)
        lower = (math.sin(angle), math.cos(angle), tipped)
        return Arm.jointed(upper, lower, palm=PALM_FORWARD, grip=grip, wag=-outward * wrist)

    first = actor.pick(1, 1, -1)
    actor.via(actor.some(0.2, 0.4), _on_the_way_up(actor, swung(0)))
    actor.move(0.32 + 0.25 * max(swung(0).up, 0), swung(0.7 * first))
    for _ in actor.pick(actor.cycles(2, 5), actor.cycles(2, 3)):
        for outward in (-first, first):
            actor.move(beat, swung(outward * actor.rng.uniform(0.85, 1.1)))


def raise_arm(actor: Actor) -> None:
    """The arm goes up above the head: straight by the side or the front, or bent as in class."""
    hand = {"palm": actor.pick(PALM_FORWARD, PALM_IN), "grip": actor.pick(OPEN, LOOSE, POINTING)}
    straight = Arm.aimed(actor.some(20, 100), actor.some(68, 96), actor.some(0.95, 1.02), **hand)
    half = Arm.jointed(
        Arm.aimed(actor.some(35, 85), actor.some(-5, 40)),
        (actor.some(-0.2, 0.15), 1, actor.some(0, 0.25)),
        **hand,
    )
    by_the_side = Arm.aimed(actor.some(65, 90), 0, actor.some(0.9, 1), palm=PALM_FORWARD)
    by_the_front = Arm.aimed(actor.some(0, 35), 0, actor.some(0.85, 1), palm=PALM_DOWN)
    bent = Arm(actor.some(-0.05, 0.35), -0.1, actor.some(0.35, 0.55))
    through, top = actor.pick(
        (by_the_side, straight),
        (bent, straight),
        (bent, straight),
        (by_the_front, straight),
        (bent, half),
    )
    seconds = actor.some(0.55, 1.15)
    actor.via(0.45 * seconds, through)
    # Reaching high, people lean away from the arm.
    actor.move(0.55 * seconds, top, tilt=-actor.leftward * actor.some(0, 7) * top.up)
    actor.way_down = through


def throw(actor: Actor) -> None:
    """The hand is drawn back beside the head and flung forward, as with a dart or a ball."""
    vigour = actor.pick(actor.some(0, 0.35), actor.some(0.3, 0.7), actor.some(0.6, 1))
    if careful := actor.chance(0.3):  # a dart: aimed at length, and thrown from the elbow
        vigour *= 0.25
    upper = Arm.aimed(actor.some(10, 55) + 60 * vigour, actor.some(-30, 15) + 20 * vigour)
    held = {"palm": (-0.6, 0.0, 0.8), "grip": HOLDING}
    slant = actor.some(-0.3, 0.2)
    ready = Arm.jointed(upper, (slant, 1, 0.15), **held)
    drawn = Arm.jointed(upper, (slant, 1, -actor.some(0.2, 0.8)), flex=-25, **held)
    # The hand is lifted in front, or swung out and back in a wind-up.
    lifted = Arm(0.1 + 0.2 * vigour, -0.3, 0.5)
    wound = Arm.aimed(actor.some(70, 125), actor.some(-35, -10), actor.some(0.65, 0.9), **held)
    actor.via(actor.some(0.25, 0.45), wound if actor.chance(vigour) else lifted)
    if careful or (vigour < 0.5 and actor.chance(0.4)):
        actor.move(0.35, ready)
        actor.wait(actor.some(0.05, 1.2 if careful else 0.45))
    # In a hard throw the free arm swings forward for balance, and back as the other comes through.
    balance = actor.rest.by(up=0.15 * vigour, forward=actor.some(0, 0.45) * vigour)
    turn = 14 * vigour * actor.leftward
    actor.move(actor.some(0.35, 0.6), drawn, balance, twist=turn, lean=-3 * vigour)

    aim, seconds = actor.some(-15, 20), actor.some(0.22, 0.7 if careful else 0.4)
    loosed = {"palm": PALM_DOWN, "grip": actor.pick(OPEN, LOOSE), "flex": 20}
    release = Arm.aimed(aim, actor.some(0, 30), actor.some(0.85, 0.99), **loosed)
    if actor.chance(vigour):  # over the top
        actor.via(0.7 * seconds, Arm.aimed(aim + 25, actor.some(45, 70), 0.88, **held))
    actor.move(seconds, release, overlap=0.3 + 0.5 * vigour, twist=-turn, lean=2 + 8 * vigour)
    actor.move(0.25, Arm.aimed(aim - 22 * vigour, -5 - 45 * vigour, 0.96, **loosed), actor.rest)


def knock(actor: Actor) -> None:
    """A fist raps a door in front, from the elbow or from the wrist alone."""
    elevation = actor.pick(actor.some(-65, -20), actor.some(-25, 5), actor.some(-5, 30))
    upper = Arm.aimed(actor.some(0, 65), elevation)
    inward, pitch = actor.some(-0.45, 0.1), actor.some(62, 88) + elevation / 5
    forearm, wrist = actor.pick(
        (actor.some(10, 20), 14), (actor.some(4, 9), 24), (actor.some(18, 30), 6)
    )
    palm, beat = actor.pick(PALM_FORWARD, PALM_FORWARD, PALM_IN, PALM_BACK), actor.some(0.11, 0.27)

    def fist(toward: float) -> Arm:
        angle = math.radians(pitch - toward * forearm)
        lower = (inward, math.sin(angle), math.cos(angle))
        flex = (toward * wrist + 25) * palm[2]
        arm = Arm.jointed(upper, lower, palm=palm, grip=FIST, flex=flex)
        return arm.by(forward=0.002 * toward * forearm)

    actor.via(actor.some(0.2, 0.35), _on_the_way_up(actor, fist(0)))
    actor.move(actor.some(0.28, 0.5) + 0.2 * max(fist(0).up, 0), fist(-1))
    for count in actor.pick(actor.cycles(2, 4), actor.cycles(2, 3)):
        if count:
            actor.move(1.15 * beat, fist(-1))
        actor.move(0.85 * beat, fist(1), overlap=0.05)
    # The fist rebounds from the last rap, or stays on the door for a moment.
    actor.move(actor.some(1, 1.8) * beat, fist(actor.pick(-1, 0.8)))


def flip_palm(actor: Actor) -> None:
    """The hand turns over as it arcs sideways, like turning a page."""
    middle = Arm(actor.some(-0.2, 0.1), actor.some(-0.5, -0.15), actor.some(0.55, 0.75), grip=OPEN)
    span, rise = actor.some(0.08, 0.3), actor.some(0.04, 0.18)
    ends = [middle.by(out=-span, palm=PALM_DOWN, elbow=30), middle.by(out=span, palm=PALM_UP)]
    first, second = ends[:: actor.pick(1, -1)]
    actor.move(actor.some(0.5, 0.7), first)
    actor.wait(actor.some(0.05, 0.25))
    seconds = actor.some(0.2, 0.32)
    actor.via(seconds, middle.by(up=rise))
    actor.move(seconds, second)
    actor.wait(0.15)


def pull_down(actor: Actor) -> None:
    """The hand reaches up, closes on a cord and pulls it down."""
    top = Arm(actor.some(-0.1, 0.35), actor.some(0.4, 0.8), actor.some(0.4, 0.6))
    bottom = Arm(top.out, actor.some(-0.45, -0.1), top.forward, grip=FIST)
    halfway = bottom.by(up=(top.up - bottom.up) / 2)
    seconds = actor.some(0.18, 0.32)
    actor.via(0.27, Arm(top.out, -0.15, 0.5))
    for _ in actor.pick(range(1), range(1), actor.cycles(2, 2)):
        actor.move(0.45, top.by(grip=OPEN), nod=-8)
        actor.move(actor.some(0.12, 0.25), top.by(grip=FIST))
        actor.via(seconds, halfway)
        actor.move(seconds, bottom, nod=0)
        actor.wait(actor.some(0.1, 0.3))


def move_closer(actor: Actor) -> None:
    """A stretched arm points forward, palm up, and the hand is drawn to the chest."""
    azimuth, elevation = actor.some(-8, 22), actor.some(-25, 5)
    out = Arm.aimed(azimuth, elevation, actor.some(0.9, 1), palm=PALM_UP, grip=OPEN)
    near = Arm(actor.some(-0.28, -0.05), actor.some(-0.18, 0.08), 0.33, PALM_BACK, flex=15)
    for _ in actor.pick(range(1), range(1), actor.cycles(2, 2)):
        actor.move(actor.some(0.5, 0.8), out)
        actor.wait(actor.some(0, 0.2))
        actor.move(actor.some(0.45, 0.7), near)
    actor.wait(0.1)


def _on_the_way_up(actor: Actor, goal: Arm) -> Arm:
    """Where a hand passes as it is raised: in front with the elbow bent, or wide by the side."""
    in_front = Arm(0.5 * goal.out, actor.some(-0.45, -0.25), actor.some(0.45, 0.65))
    wide = Arm.aimed(actor.some(35, 80), actor.some(-35, -15), actor.some(0.7, 0.9))
    return wide if actor.chance(0.1 + 0.6 * goal.up) else in_front
