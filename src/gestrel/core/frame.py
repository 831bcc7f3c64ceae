"""One picture from a camera, in the form that every later stage expects."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np


class Kind(StrEnum):
    """What a camera records."""

    COLOUR = "colour"
    DEPTH = "depth"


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
    """

    time: float
    image: np.ndarray
    intrinsics: Intrinsics
    mirrored: bool = False

    @property
    def kind(self) -> Kind:
        return Kind.DEPTH if self.image.ndim == 2 else Kind.COLOUR
