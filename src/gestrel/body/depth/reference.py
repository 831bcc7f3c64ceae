"""The body's rough place, from a hexagon of its outermost partition points (Hu §4.2)."""

from typing import NamedTuple

import numpy as np

from gestrel.core.compiled import fast_kernel


class Reference(NamedTuple):
    """The centroid, and the ends of the central line and the baseline that cross at it."""

    x: float
    y: float
    z: float
    top: float
    bottom: float
    left: float
    right: float


@fast_kernel
def body_reference(points: np.ndarray) -> Reference:
    """The reference lines of (n, 3) partition points, of which there must be at least six."""
    corners, taken = np.empty((6, 2)), np.zeros(len(points), np.bool_)
    # Clockwise: the two highest, the rightmost, the two lowest, the leftmost.
    for corner, axis, way in ((0, 1, -1), (1, 1, -1), (3, 1, 1), (4, 1, 1), (2, 0, 1), (5, 0, -1)):
        best = -1
        for p in range(len(points)):
            if not taken[p] and (best < 0 or way * points[p, axis] > way * points[best, axis]):
                best = p
        taken[best] = True
        corners[corner, 0], corners[corner, 1] = points[best, 0], points[best, 1]
    top, bottom = corners[0, 1], corners[3, 1]
    for left, right in ((0, 1), (4, 3)):
        if corners[left, 0] > corners[right, 0]:
            for axis in range(2):
                held = corners[left, axis]
                corners[left, axis], corners[right, axis] = corners[right, axis], held

    area = x = y = 0.0
    for corner in range(6):  # equations 4.1 and 4.2
        x0, y0 = corners[corner, 0], corners[corner, 1]
        x1, y1 = corners[(corner + 1) % 6, 0], corners[(corner + 1) % 6, 1]
        cross = x0 * y1 - x1 * y0
        area, x, y = area + cross / 2, x + (x0 + x1) * cross, y + (y0 + y1) * cross
    if abs(area) > 1e-6:
        x, y = x / (6 * area), y / (6 * area)
    else:
        x, y = corners[0, 0], (top + bottom) / 2

    z = total = 0.0
    for p in range(len(points)):
        nearness = 1 / (0.05 + min(abs(points[p, 0] - x), abs(points[p, 1] - y)))  # to either line
        z, total = z + nearness * points[p, 2], total + nearness
    return Reference(x, y, z / total, top, bottom, corners[5, 0], corners[2, 0])
