"""A dart in the air, without drag (Hu, eq. 7.3 and 7.4, with the sideways angle added)."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

GRAVITY = 9.81
"""Metres a second squared."""


@dataclass(frozen=True, slots=True)
class Launch:
    """A place, and a movement from it toward the board's wall.

    Attributes:
        speed: Metres a second.
        azimuth, elevation: Degrees to the right of straight ahead, and above level.
    """

    point: tuple[float, float, float]
    speed: float
    azimuth: float
    elevation: float

    @classmethod
    def of(cls, point: np.ndarray, velocity: np.ndarray) -> Self:
        right, up, out = velocity.tolist()
        azimuth, elevation = math.atan2(right, -out), math.atan2(up, math.hypot(right, out))
        speed = math.hypot(right, up, out)
        return cls(tuple(point.tolist()), speed, math.degrees(azimuth), math.degrees(elevation))

    @classmethod
    def aimed(cls, point: np.ndarray, target: np.ndarray, seconds: float) -> Self:
        """The launch that reaches `target` after so many seconds."""
        return cls.of(point, (target - point) / seconds + (0, GRAVITY * seconds / 2, 0))

    @property
    def velocity(self) -> np.ndarray:
        around, above = math.radians(self.azimuth), math.radians(self.elevation)
        level = math.cos(above)
        heading = level * math.sin(around), math.sin(above), -level * math.cos(around)
        return self.speed * np.array(heading)

    @property
    def reaches_wall(self) -> bool:
        return bool(self.point[2] > 0 > self.velocity[2])

    @property
    def duration(self) -> float:
        """Seconds to the board's wall."""
        return float(self.point[2] / -self.velocity[2])

    @property
    def landing(self) -> tuple[float, float]:
        """Where it meets that wall, as if no floor were in the way."""
        x, y, _ = self.at(np.array(self.duration)).tolist()
        return x, y

    def at(self, seconds: np.ndarray) -> np.ndarray:
        """(..., 3) places, so long after the launch."""
        t = seconds[..., None]
        return self.point + t * self.velocity + t**2 * (0, -GRAVITY / 2, 0)
