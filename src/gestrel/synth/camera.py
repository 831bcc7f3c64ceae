"""Where a scene's camera stands, and where it sees a point."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from gestrel.core.frame import Intrinsics
from gestrel.synth.actor import RIGHT_ARM
from gestrel.synth.scene import Scene
from gestrel.synth.skeleton import neck_height, shoulder_width
from gestrel.synth.vectors import LEFT, SIDES, UP, about

FIELD_OF_VIEW = 58.5
"""Degrees across: a Kinect's, which is also what is assumed of a file that does not say."""
LOWEST_AIM = -0.45
"""Metres above the shoulders. A distant camera centres on the hips rather than the floor."""


@dataclass(frozen=True, slots=True)
class Camera:
    """A pinhole. `rotation` and `shift` take the world to metres right, down and away."""

    rotation: np.ndarray
    shift: np.ndarray
    intrinsics: Intrinsics

    @classmethod
    def of(cls, scene: Scene, size: tuple[int, int], lead: int = RIGHT_ARM) -> Self:
        """`lead` is the arm whose hand is framed in a scene that shows a lone hand."""
        width, height = size
        focal = width / 2 / math.tan(math.radians(FIELD_OF_VIEW / 2))
        to_top = math.atan2(scene.headroom - scene.camera_height, scene.distance)
        to_hips = math.atan2(LOWEST_AIM - scene.camera_height, scene.distance)
        tilt = math.degrees(max(to_top - math.atan2(height / 2, focal), to_hips))
        pan = math.degrees(math.atan2(scene.offset * width, focal))
        axes = about(UP, scene.viewpoint + pan) @ about(LEFT, tilt) * (1, -1, -1)
        above_floor = neck_height(scene.build, seated=scene.seated) + scene.camera_height
        position = about(UP, scene.viewpoint) @ (0, above_floor, scene.distance)
        if scene.lone_hand:
            position += SIDES[lead] * shoulder_width(scene.build) / 2 * LEFT
        return cls(axes.T, -axes.T @ position, Intrinsics(focal, focal, width / 2, height / 2))

    def project(self, points: np.ndarray) -> np.ndarray:
        """Turn (..., 3) world points into pixel x, pixel y and metres away."""
        x, y, z = np.moveaxis(points @ self.rotation.T + self.shift, -1, 0)
        lens = self.intrinsics
        return np.stack([lens.cx + lens.fx * x / z, lens.cy + lens.fy * y / z, z], axis=-1)
