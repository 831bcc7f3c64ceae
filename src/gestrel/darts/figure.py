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
from gestrel.synth.actor import RIGHT_ARM, TEXTBOOK, Actor
from gestrel.synth.camera import Camera
from gestrel.synth.poses import HOLDING, OPEN, PALM_DOWN, Arm
from gestrel.synth.rendering import SIZE

FPS = 30.0
SCENE = Scene(seed=3, distance=2.2, camera_height=0.2, headroom=0.6)
STROKE = 0.3
"""Seconds from the hand drawn back to the arm stretched, at an ordinary pace."""
WOBBLE = 2.0
"""Degrees of standard deviation in the figure's aim."""


@dataclass(frozen=True, slots=True)
class StagedThrow:
    """One throw. The fingers open at `time`, in the middle of the stroke."""

    performance: Performance
    time: float
    side: int

    def truth(self, scene: Scene, calibration: Calibration) -> Launch:
        """The hand at that time, for a player who faces the camera squarely."""
        step = 0.001
        times = np.array([self.time, self.time + step])
        left, up, forward = self.performance.joints(times, scene).hands[:, self.side].T
        out = calibration.board_distance + scene.distance - forward
        now, later = np.column_stack([-left, up - calibration.board_height, out])
        return Launch.of(now, (later - now) / step)


def stage_throw(
    *,
    seed: int,
    outward: float = 0.0,
    upward: float = 0.0,
    pace: float = 1.0,
    side: int = RIGHT_ARM,
    follow_through: tuple[float, float] = (0.0, -25.0),
) -> StagedThrow:
    """Raise a dart, aim, draw back and throw.

    Args:
        outward, upward: Degrees by which the arm ends up off its usual line.
        pace: 1 is ordinary, and 0.5 is slow and careful.
        follow_through: Degrees outward and upward that the arm swings on afterwards.
    """
    actor = Actor(seed=seed, style=TEXTBOOK, repeats=None)
    actor.time = 0.6
    actor.begin("throw", habitual=True, side=side, speed=math.sqrt(pace))
    upper, palm = Arm.aimed(25, -5), (-0.6, 0.0, 0.8)
    actor.via(0.35, Arm(0.1, -0.3, 0.5))
    actor.move(0.35, Arm.jointed(upper, (0, 1, 0.15), palm=palm, grip=HOLDING))
    actor.move(0.45, Arm.jointed(upper, (0, 1, -0.5), palm=palm, grip=HOLDING, flex=-25))
    actor.settle()

    start, actor.speed = actor.time, pace
    azimuth, elevation = 12 + outward, 22 + upward
    loosed = Arm.aimed(azimuth, elevation, 0.95, palm=PALM_DOWN, grip=OPEN, flex=20)
    actor.move(STROKE, loosed)
    time = start + (actor.time - start) * (1 + 0.3) / 2
    swung = azimuth + follow_through[0], elevation + follow_through[1]
    actor.move(0.25, Arm.aimed(*swung, 0.96, palm=PALM_DOWN, grip=OPEN, flex=20))
    actor.speed = 1.0
    actor.relax()
    return StagedThrow(Performance(actor.time + 0.8, [], actor.puppet()), time, side)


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
            throw = stage_throw(seed=seed, outward=outward, upward=upward)
            for frame in render(throw.performance, SCENE, kind=self.kind, fps=FPS):
                yield replace(frame, time=next(frames) / FPS)

    def close(self) -> None:
        self._seeds = range(0)
