"""One picture from a camera, in the form that every later stage expects."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from gestrel.core.landmarks import Landmarks


class Kind(StrEnum):
    """What a source gives: pictures, or the landmarks of someone else's tracker."""

    COLOUR = "colour"
    DEPTH = "depth"
    SKELETON_2D = "2D landmarks"
    SKELETON_3D = "3D landmarks"
    HAND = "hand landmarks"


VIDEO_KINDS = (Kind.COLOUR, Kind.DEPTH)


@dataclass(frozen=True, slots=True)
class Intrinsics:
    """A pinhole camera's focal lengths and centre, in pixels."""

    fx: float
    fy: float
    cx: float
    cy: float

    def lift(self, points: np.ndarray) -> np.ndarray:
        """Turn (..., 3) rows of pixel x, pixel y and depth into metres: right, down and away."""
        x, y, z = points[..., 0], points[..., 1], points[..., 2]
        return np.stack([(x - self.cx) * z / self.fx, (y - self.cy) * z / self.fy, z], axis=-1)


@dataclass(frozen=True, slots=True)
class Frame:
    """An upright, unmirrored picture: a performer facing us has their right hand on its left.

    Attributes:
        time: Seconds from the source's first frame.
        image: (height, width, 3) uint8 RGB, or (height, width) float32 metres (0: no reading).
        intrinsics: Of `image`, so after any turn or flip.
        mirrored: The source was a mirror image and has been flipped. Only output needs to know.
        landmarks: What a source without pictures gives. `image` is then one black pixel.
    """

    time: float
    image: np.ndarray
    intrinsics: Intrinsics
    mirrored: bool = False
    landmarks: "Landmarks | None" = None

    @property
    def kind(self) -> Kind:
        if self.landmarks:
            return self.landmarks.kind
        return Kind.DEPTH if self.image.ndim == 2 else Kind.COLOUR

    def as_given(self, x: float, y: float) -> tuple[float, float]:
        """Where a pixel of this frame was in the source, before any flip."""
        if self.landmarks:
            return x * self.landmarks.axes[0], y * self.landmarks.axes[1]
        return self.image.shape[1] - 1 - x if self.mirrored else x, y
