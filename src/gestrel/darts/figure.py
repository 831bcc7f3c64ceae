"""A synthetic player, whose true release is known. It shows the game when there is no camera."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from gestrel.core.frame import Frame, Kind
from gestrel.darts.calibration import Calibration
from gestrel.darts.flight import Launch
from gestrel.sources import Source
from gestrel.synth import Performance, Scene, render
from gestrel.synth.actor import OVERLAP, RIGHT_ARM, TEXTBOOK, Actor
from gestrel.synth.camera import Camera
from gestrel.synth.poses import HOLDING, OPEN, PALM_DOWN, Arm
from gestrel.synth.rendering import SIZE

FPS = 30.0
SCENE = Scene(seed=3, distance=2.2, camera_height=0.2, headroom=0.6)
STROKE = 0.3
"""Seconds from the hand drawn back to the arm stretched, at an ordinary pace."""
AIM = 0.6
"""Seconds for which the synthetic player takes aim."""
WOBBLE = 2.0
"""Degrees of standard deviation in the figure's aim."""


@dataclass(frozen=True, slots=True)
class Manner:
    """How one dart is thrown.

    Attributes:
        outward, upward: Degrees by which the arm ends up off its usual line.
        pace: 1 is ordinary, and 0.5 is slow and careful.
        aim: Seconds for which the dart is held still first.
        follow_through: Degrees outward and upward that the arm swings on afterwards.
        lowers: Whether the arm comes down afterwards, or goes straight back for the next dart.
    """

    outward: float = 0.0
    upward: float = 0.0
    pace: float = 1.0
    aim: float = 0.0
    follow_through: tuple[float, float] = (0.0, -25.0)
    lowers: bool = True


@dataclass(frozen=True, slots=True)
class Visit:
    """Some throws. The fingers open at each of `times`, in the middle of a stroke."""

    performance: Performance
    times: list[float]
    side: int

    def truth(self, scene: Scene, calibration: Calibration) -> list[Launch]:
        """The hand at those times, for a player who faces the camera squarely."""
        step = 0.001
        times = np.add.outer(self.times, (0, step)).ravel()
        left, up, forward = self.performance.joints(times, scene).hands[:, self.side].T
        out = calibration.board_distance + scene.distance - forward
        places = np.column_stack([-left, up - calibration.board_height, out]).reshape(-1, 2, 3)
        return [Launch.of(now, (later - now) / step) for now, later in places]


def stage(*manners: Manner, seed: int, side: int = RIGHT_ARM) -> Visit:
    """For each manner: raise a dart, aim, draw back and throw."""
    actor, times = Actor(seed=seed, style=TEXTBOOK, repeats=None), []
    actor.time, lowered = 0.6, True
    for manner in manners:
        actor.begin("throw", habitual=True, side=side, speed=math.sqrt(manner.pace))
        if lowered:
            actor.via(0.35, Arm(0.1, -0.3, 0.5))
        times.append(_throw(actor, manner, rise=0.35 if lowered else 0.7))
        if lowered := manner.lowers:
            actor.relax()
        actor.wait(0.6 if lowered else 0.3)
    return Visit(Performance(actor.time + 0.4, [], actor.puppet()), times, side)


def _throw(actor: Actor, manner: Manner, *, rise: float) -> float:
    upper, palm = Arm.aimed(25, -5), (-0.6, 0.0, 0.8)
    actor.move(rise, Arm.jointed(upper, (0, 1, 0.15), palm=palm, grip=HOLDING))
    actor.time += manner.aim
    actor.move(0.45, Arm.jointed(upper, (0, 1, -0.5), palm=palm, grip=HOLDING, flex=-25))
    actor.settle()

    start, actor.speed = actor.time, manner.pace
    azimuth, elevation = 12 + manner.outward, 22 + manner.upward
    actor.move(STROKE, Arm.aimed(azimuth, elevation, 0.95, palm=PALM_DOWN, grip=OPEN, flex=20))
    release = start + (actor.time - start) * (1 + OVERLAP) / 2
    swung = azimuth + manner.follow_through[0], elevation + manner.follow_through[1]
    actor.move(0.25, Arm.aimed(*swung, 0.96, palm=PALM_DOWN, grip=OPEN, flex=20))
    actor.speed = 1.0
    return float(release)


def calibration_of(scene: Scene) -> Calibration:
    """The true setting of a scene's camera."""
    camera = Camera.of(scene, SIZE)
    up = math.degrees(math.asin(camera.rotation[2, 1]))
    height = float(-camera.shift @ camera.rotation[:, 1])
    return Calibration("below" if up > 0 else "above", round(abs(up), 1), round(height, 2))


class SyntheticPlayer(Source):
    """A depth camera before a figure who throws at the bull so many times, or for ever."""

    name, kind = "The synthetic player", Kind.DEPTH

    def __init__(self, throws: int | None = None) -> None:
        self._seeds = count() if throws is None else range(throws)

    def __iter__(self) -> Iterator[Frame]:
        frames = count()
        for seed in self._seeds:
            outward, upward = np.random.default_rng(seed).normal(0, WOBBLE, 2)
            visit = stage(Manner(outward, upward, aim=AIM), seed=seed)
            for frame in render(visit.performance, SCENE, kind=self.kind, fps=FPS):
                yield replace(frame, time=next(frames) / FPS)

    def close(self) -> None:
        self._seeds = range(0)
