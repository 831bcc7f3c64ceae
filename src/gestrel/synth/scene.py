"""Everything about a recording except the movement: who, where and through which camera."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from gestrel.core.errors import SettingError

Colour = tuple[float, float, float]
"""Red, green and blue, from 0 to 1."""

LIGHTS = ("steady", "changing", "switched")
LIMITS = {
    "seed": (0, math.inf),
    "brightness": (0, 4),
    "distance": (0.5, 20),
    "viewpoint": (-360, 360),
    "camera_height": (-0.8, 1),
    "headroom": (-1, 3),
    "offset": (-1, 1),
    "noise": (0, 10),
}
"""Wide bounds that keep the camera inside the room and outside the performer."""

_PALE_SKIN, _DARK_SKIN = np.array([0.95, 0.77, 0.66]), np.array([0.42, 0.28, 0.2])
_HAIR = [(0.07, 0.06, 0.06), (0.2, 0.13, 0.08), (0.36, 0.2, 0.1), (0.62, 0.5, 0.28), (0.5,) * 3]


@dataclass(frozen=True, slots=True)
class Build:
    """A body's height in metres, and its proportions as multiples of the average."""

    height: float = 1.72
    shoulders: float = 1.0
    arms: float = 1.0
    girth: float = 1.0
    hips: float = 1.0
    fingers: float = 1.0
    palm_width: float = 1.0

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        (hands,) = rng.spawn(1)
        return cls(
            height=rng.uniform(1.55, 1.92),
            shoulders=rng.uniform(0.92, 1.08),
            arms=rng.uniform(0.95, 1.05),
            girth=rng.uniform(0.88, 1.2),
            hips=rng.uniform(0.95, 1.08),
            fingers=hands.uniform(0.92, 1.1),
            palm_width=hands.uniform(0.9, 1.1),
        )


@dataclass(frozen=True, slots=True)
class Look:
    """Skin, hair and clothes."""

    skin: Colour = (0.85, 0.65, 0.53)
    hair: Colour = (0.2, 0.13, 0.08)
    shirt: Colour = (0.2, 0.42, 0.62)
    trousers: Colour = (0.17, 0.19, 0.26)
    long_hair: bool = False
    long_sleeves: bool = False
    striped: bool = False

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        return cls(
            skin=tuple((_PALE_SKIN + rng.random() * (_DARK_SKIN - _PALE_SKIN)).tolist()),
            hair=tuple(rng.choice(_HAIR).tolist()),
            shirt=tuple((rng.uniform(0.05, 0.5) + rng.uniform(0, 0.45, 3)).tolist()),
            trousers=tuple((rng.uniform(0.05, 0.35) + rng.uniform(0, (0.1, 0.1, 0.2))).tolist()),
            long_hair=rng.random() < 0.35,
            long_sleeves=rng.random() < 0.5,
            striped=rng.random() < 0.2,
        )


@dataclass(frozen=True, slots=True)
class Scene:
    """A person in a room before a camera. Change any field with `dataclasses.replace`.

    Attributes:
        seed: Decides the room's layout and colours, the lamp's place and the sensor's noise.
        room: False leaves the figure alone, like a depth clip with its background removed.
        nobody: True leaves the room empty.
        lone_hand: True shows only the hands and forearms, with the camera before the leading one.
        seated: On a chair, with resting hands in the lap.
        brightness: 1 is a well-lit room.
        light: "changing" drifts like daylight under clouds; "switched" goes off and on again
            every few seconds.
        distance: Metres along the floor from the camera to the performer.
        viewpoint: Degrees that the camera stands round to the performer's left.
        camera_height: Metres above the performer's shoulders, so usually negative.
        headroom: The least that the picture shows above the shoulders, in metres.
        offset: How far right of the picture's centre the performer is, in picture widths.
        noise: The sensor's faults: 0 is a perfect camera and 1 a Kinect or a webcam.
    """

    seed: int = 0
    build: Build = Build()
    look: Look = Look()
    room: bool = True
    nobody: bool = False
    seated: bool = False
    brightness: float = 1.0
    light: Literal["steady", "changing", "switched"] = "steady"
    distance: float = 2.6
    viewpoint: float = 0.0
    camera_height: float = -0.2
    headroom: float = 0.85
    offset: float = 0.0
    noise: float = 1.0
    lone_hand: bool = False

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise SettingError(f"{name}={value}", "is out of range", f"Give {least} to {most}")
        if self.light not in LIGHTS:
            raise SettingError(f"light={self.light}", "is unknown", f"Choose {', '.join(LIGHTS)}")

    @classmethod
    def random(cls, seed: int, *, desk: bool = False, **fixed: Any) -> Self:
        """Draw every field from the seed, except those given: `Scene.random(3, viewpoint=45)`.

        With `desk`, a laptop sees a seated person from above the head to below the chest. With
        `lone_hand`, it sees a raised hand from closer by.
        """
        scene = cls(seed)
        rng = np.random.default_rng([seed, 1])
        scene = replace(
            scene,
            build=Build.random(rng),
            look=Look.random(rng),
            brightness=rng.uniform(0.8, 1.15),
            distance=rng.uniform(2.2, 3.1),
            viewpoint=rng.uniform(-12, 12),
            camera_height=rng.uniform(-0.5, 0.15),
            headroom=rng.uniform(0.8, 0.95),
            offset=rng.uniform(-0.08, 0.08),
            noise=rng.uniform(0.6, 1.3),
        )
        if desk or fixed.get("lone_hand"):
            scene = replace(
                scene,
                seated=True,
                distance=rng.uniform(0.95, 1.15),
                camera_height=rng.uniform(-0.05, 0.15),
                headroom=rng.uniform(0.46, 0.52),
            )
        if fixed.get("lone_hand"):
            distance = rng.uniform(0.8, 0.95)
            scene = replace(scene, distance=distance, headroom=0.42 * distance, offset=0)
        return replace(scene, **fixed)
