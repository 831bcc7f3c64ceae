"""The words in which movements are written: where an arm is, and what the trunk does.

An arm is described from its own shoulder as out, up and forward, in arm lengths, so one
description serves either side and any build. A hanging wrist is at (0, −1, 0).
"""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gestrel.synth.anatomy import Grip
from gestrel.synth.skeleton import FOREARM, HALF_SHOULDERS, UPPER_ARM
from gestrel.synth.vectors import FORWARD, LEFT, UP, about, unit

ARM = UPPER_ARM + FOREARM
MIDLINE = -HALF_SHOULDERS / ARM
"""How far out the breastbone is."""

# Which way the palm faces. Forward leans down so that an outstretched arm has its fingers up.
PALM_FORWARD = (0.0, -0.4, 1.0)
PALM_BACK = (-0.3, 0.3, -1.0)
PALM_IN = (-1.0, 0.0, 0.0)
PALM_OUT = (1.0, -0.3, 0.2)
PALM_UP = (-0.2, 1.0, 0.0)
PALM_DOWN = (0.0, -1.0, 0.2)

OPEN = Grip.curled(0.03, 0.03)
LOOSE = Grip.curled(0.22, 0.3)
HOLDING = Grip.curled(0.55, 0.65)
FIST = Grip.curled(1.0, 1.0)
POINTING = Grip.curled(0.0, 1.0)


@dataclass(frozen=True, slots=True)
class Arm:
    """The wrist's place and the hand's shape.

    Attributes:
        elbow: Degrees that the elbow swings outward from its lowest place.
        flex: Degrees that the wrist bends toward the palm, beyond what `palm` needs.
        wag: Degrees that the wrist bends toward the thumb.
        fingers: Which way the hand points, as far as the wrist allows. By default, wherever
            `palm` leaves it.
    """

    out: float
    up: float
    forward: float
    palm: tuple[float, float, float] = PALM_IN
    grip: Grip = LOOSE
    elbow: float = 15.0
    flex: float = 0.0
    wag: float = 0.0
    fingers: tuple[float, float, float] | None = None

    @classmethod
    def aimed(cls, azimuth: float, elevation: float, reach: float = 1, **hand: Any) -> Self:
        """An arm pointing so many degrees outward from straight ahead, and up from level."""
        around, above = math.radians(azimuth), math.radians(elevation)
        level = reach * math.cos(above)
        up = reach * math.sin(above)
        return cls(level * math.sin(around), up, level * math.cos(around), **hand)

    @classmethod
    def jointed(cls, upper: "Arm", forearm: tuple[float, float, float], **hand: Any) -> Self:
        """An arm whose upper half lies along `upper`, and whose forearm points as given."""
        elbow = UPPER_ARM / ARM * unit(np.array([upper.out, upper.up, upper.forward]))
        wrist = elbow + FOREARM / ARM * unit(np.array(forearm))
        low, outward = elbow_axes(unit(wrist))
        swing = math.degrees(math.atan2(elbow @ outward, elbow @ low))
        return cls(wrist[0], wrist[1], wrist[2], elbow=swing, **hand)

    def turned(
        self, *, yaw: float = 0, tilt: float = 0, lean: float = 0, turn: float = 0, **hand: Any
    ) -> Self:
        """This arm with its hand turned from upright, palm forward, by so many degrees.

        The palm `turn`s inward, the fingers `lean` forward and `tilt` inward, and the whole then
        `yaw`s inward. Unless `elbow` is given, the elbow swings out to spare the wrist.
        """
        axes = about(UP, -yaw) @ about(FORWARD, tilt) @ about(LEFT, lean) @ about(UP, -turn)
        _, fingers, palm = axes.T
        low, outward = elbow_axes(unit(np.array([self.out, self.up, self.forward])))
        swing = math.degrees(math.atan2(-fingers @ outward, 0.3 - fingers @ low))
        hand = {"elbow": min(max(swing, -10), 95)} | hand
        return replace(self, palm=tuple(palm), fingers=tuple(fingers), **hand)

    def by(self, out: float = 0, up: float = 0, forward: float = 0, **hand: Any) -> Self:
        """This arm with the wrist shifted, and any other field replaced."""
        return replace(
            self, out=self.out + out, up=self.up + up, forward=self.forward + forward, **hand
        )


@dataclass(frozen=True, slots=True)
class Trunk:
    """The rest of the body. Angles are degrees, and positive ones are forward or to the left.

    Attributes:
        lean, tilt, twist: Of the chest: forward, sideways and about the spine.
        nod, look: Of the head: down and round.
        sit: From 0 to 1: sitting down, or for someone seated, getting up.
        left: Metres from the performer's mark.
        heading: Of the whole body.
        stride: From 0, standing, to 1, walking.
        walked: Metres covered, which set the legs' place in their cycle.
    """

    lean: float = 0.0
    tilt: float = 0.0
    twist: float = 0.0
    nod: float = 0.0
    look: float = 0.0
    sit: float = 0.0
    left: float = 0.0
    heading: float = 0.0
    stride: float = 0.0
    walked: float = 0.0


def elbow_axes(aim: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the elbow sticks out at swings of 0° and 90°, for unit vectors to the wrist.

    The first is "down" for an arm held forward, carried round with the arm: back when it hangs and
    forward when it is overhead. That is smooth everywhere but straight behind the back.
    """
    low = unit(-UP + aim[..., 1:2] * (aim + FORWARD) / np.maximum(1 + aim[..., 2:], 1e-3))
    return low, np.cross(aim, low)
