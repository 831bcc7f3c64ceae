"""Cutting a box out of a picture at a cost set by the result's size, not the picture's."""

import cv2
import numpy as np


def crop(
    image: np.ndarray,
    centre: tuple[float, float],
    step: float,
    size: tuple[int, int],
    *,
    angle: float = 0.0,
    oversample: int = 1,
    interpolation: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_CONSTANT,
) -> np.ndarray:
    """Sample `size` (width, height) pixels, `step` source pixels apart, around `centre`.

    Args:
        angle: Radians by which the box is turned clockwise on the picture.
        oversample: Average this many samples a side into each pixel, against noise and aliasing.
    """
    fine = (size[0] * oversample, size[1] * oversample)
    sampled = cv2.warpAffine(
        image,
        crop_to_image(centre, step / oversample, fine, angle=angle),
        fine,
        flags=interpolation | cv2.WARP_INVERSE_MAP,
        borderMode=border,
    )
    return sampled if oversample == 1 else cv2.resize(sampled, size, interpolation=cv2.INTER_AREA)


def crop_to_image(
    centre: tuple[float, float], step: float, size: tuple[int, int], *, angle: float = 0.0
) -> np.ndarray:
    """The 2×3 affine map from a crop's pixels to the picture's."""
    cos, sin = step * np.cos(angle), step * np.sin(angle)
    x, y = (size[0] - 1) / 2, (size[1] - 1) / 2
    return np.array(
        [[cos, -sin, centre[0] - cos * x + sin * y], [sin, cos, centre[1] - sin * x - cos * y]]
    )
