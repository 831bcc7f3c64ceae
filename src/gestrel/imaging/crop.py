"""Cutting a box out of a picture at a cost set by the result's size, not the picture's."""

import math

import cv2
import numpy as np

from gestrel.core.compiled import kernel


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
    cos, sin = step * math.cos(angle), step * math.sin(angle)
    x, y = (size[0] - 1) / 2, (size[1] - 1) / 2
    return np.array(
        [[cos, -sin, centre[0] - cos * x + sin * y], [sin, cos, centre[1] - sin * x - cos * y]]
    )


@kernel
def picks(centre: float, side: float, count: int, length: int) -> np.ndarray:
    """The pixels nearest to `count` even places along a side of a box; −1 outside the picture."""
    pixels = np.empty(count, np.int64)
    for place in range(count):
        pixel = round(centre + (place - (count - 1) / 2) * side / count)
        pixels[place] = pixel if 0 <= pixel < length else -1
    return pixels


@kernel
def thumbnail(image: np.ndarray, x: float, y: float, side: float, size: int) -> np.ndarray:
    """An upright square of a colour picture, each pixel the mean of four. Outside is black."""
    height, width, _ = image.shape
    rows, columns = picks(y, side, 2 * size, height), picks(x, side, 2 * size, width)
    lines = np.ascontiguousarray(image).reshape(height, 3 * width)
    small = np.empty((size, size, 3), np.uint8)
    # Adding two whole rows is vectorised, and halves the readings that must be picked one by one.
    # The last three sums stay 0 for the columns at −1.
    sums = np.zeros(3 * width + 3, np.uint16)
    first, stop = 3 * max(int(x - side / 2), 0), 3 * min(max(int(x + side / 2) + 2, 0), width)
    starts = (3 * columns % len(sums)).astype(np.uint32)
    for i in range(size):
        upper, lower = rows[2 * i], rows[2 * i + 1]
        has_upper, has_lower = np.uint8(upper >= 0), np.uint8(lower >= 0)
        for k in range(np.uint64(first), np.uint64(stop)):
            sums[k] = has_upper * lines[upper, k] + has_lower * lines[lower, k]
        for j in range(size):
            for channel in range(3):
                pair = sums[starts[2 * j] + channel] + sums[starts[2 * j + 1] + channel]
                small[i, j, channel] = (pair + 2) >> 2
    return small
