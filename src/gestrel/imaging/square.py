"""A square of the picture, such as a pose network is shown."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gestrel.imaging.crop import crop, crop_to_image

BODY_MARGIN = 1.25  # the landmark network was trained with this much room around the body


@dataclass(frozen=True, slots=True)
class Square:
    """A square: its centre and side in pixels, and its clockwise turn in radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def around_body(cls, hips: np.ndarray, top: np.ndarray) -> "Square":
        """From the two points by which both networks give the circle around a whole body."""
        right, down = map(float, top - hips)
        side = 2 * BODY_MARGIN * math.hypot(right, down)
        return cls(float(hips[0]), float(hips[1]), side, math.atan2(right, -down))

    def cut(
        self,
        image: np.ndarray,
        size: int,
        *,
        oversample: int = 1,
        border: int = cv2.BORDER_CONSTANT,
    ) -> np.ndarray:
        """The region as a picture of `size` pixels a side."""
        return crop(
            image,
            (self.x, self.y),
            self.side / size,
            (size, size),
            angle=self.angle,
            oversample=oversample,
            border=border,
        )

    def to_image(self, points: np.ndarray, size: int) -> np.ndarray:
        """Where (..., 2) points of such a cut lie in the whole picture."""
        affine = crop_to_image((self.x, self.y), self.side / size, (size, size), angle=self.angle)
        return points @ affine[:, :2].T + affine[:, 2]
