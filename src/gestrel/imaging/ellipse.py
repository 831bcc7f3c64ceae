"""The ellipse with the same centre and spread as a set of pixels."""

import math

import numpy as np

from gestrel.core.compiled import kernel

PIXEL_VARIANCE = 1 / 12
"""Of a unit square along either axis. It gives even one pixel an ellipse."""


@kernel
def moments(pixels: np.ndarray) -> tuple[float, float, float, float, float]:
    """The mean x and y of one or more pixels, then their covariance: xx, xy and yy."""
    x = y = xx = xy = yy = 0.0
    count = len(pixels)
    for index in range(count):
        across, down = pixels[index, 0], pixels[index, 1]
        x, y = x + across, y + down
        xx, xy, yy = xx + across * across, xy + across * down, yy + down * down
    x, y = x / count, y / count
    return (
        x,
        y,
        xx / count - x * x + PIXEL_VARIANCE,
        xy / count - x * y,
        yy / count - y * y + PIXEL_VARIANCE,
    )


@kernel
def ellipse_axes(xx: float, xy: float, yy: float) -> tuple[float, float, float]:
    """From a covariance: the full major and minor axes, and the major one's angle.

    The angle is in radians from the x axis toward the y axis, within a quarter turn of 0.
    """
    mean, gap = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)  # the eigenvalues are mean ± gap
    angle = math.atan2(2 * xy, xx - yy) / 2
    return 4 * math.sqrt(mean + gap), 4 * math.sqrt(max(mean - gap, 0.0)), angle
