"""A square of the picture, such as a pose network is shown."""

from dataclasses import dataclass

import cv2
import numpy as np

from gestrel.imaging.crop import crop, crop_to_image


@dataclass(frozen=True, slots=True)
class Square:
    """A square: its centre and side in pixels, and its clockwise turn in radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def moved(self, shift: np.ndarray) -> "Square":
        return Square(self.x + float(shift[0]), self.y + float(shift[1]), self.side, self.angle)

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
