"""Which way a palm faces, by RANSAC over triangles weighted by their area (Hu, eq. 5.1 to 5.3)."""

import math

import numpy as np

from gestrel.core.compiled import compiled, kernel

TRIANGLES = 32
"""Tried for each palm. With half the points astray, 99 runs in 100 still draw a clean one."""
FLATNESS = 0.012
"""Metres from a plane within which a point supports it: a sensor's noise at a few metres."""
LEAST_AREA = 1e-4
"""Square metres. A smaller triangle faces wherever the noise turns it."""
SEED = 1
"""Every call draws the same triangles, so a recording always gives the same track."""


@kernel
def palm_normal(points: np.ndarray) -> np.ndarray:
    """The unit normal, on the camera's side, of the plane through most of (n, 3) metres.

    It is NaN if the points span no plane.
    """
    normal = np.full(3, np.nan)
    if len(points) < 3:
        return normal
    planes = np.zeros((TRIANGLES, 3))  # each is a normal times its triangle's area
    corners = np.empty((TRIANGLES, 3), np.int64)
    best, most, state = -1, 0.0, SEED
    for triangle in range(TRIANGLES):
        for k in range(3):
            state, corners[triangle, k] = _draw(state, len(points))
        plane, corner = planes[triangle], points[corners[triangle, 0]]
        _span(corner, points[corners[triangle, 1]], points[corners[triangle, 2]], plane)
        if _dot(plane, plane) >= LEAST_AREA**2:
            support = _support(points, corner, plane)
            if support > most:
                best, most = triangle, support
    if best < 0:
        return normal

    # The inliers are the triangles that lie in the best supported plane.
    normal[:], palm = 0, planes[best]
    level, slack = _dot(points[corners[best, 0]], palm), FLATNESS * math.sqrt(_dot(palm, palm))
    for triangle, plane in enumerate(planes):
        farthest = 0.0
        for index in corners[triangle]:
            farthest = max(farthest, abs(_dot(points[index], palm) - level))
        if farthest < slack:
            for axis in range(3):
                normal[axis] += plane[axis] if _dot(plane, palm) > 0 else -plane[axis]
    length = math.copysign(math.sqrt(_dot(normal, normal)), -normal[2])
    for axis in range(3):
        normal[axis] /= length
    return normal


@kernel
def _draw(state: int, count: int) -> tuple[int, int]:
    """Park and Miller's generator: its next state, and an index below `count`."""
    state = state * 48271 % 2147483647
    return state, state % count


@compiled(inline="always")
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def _span(a: np.ndarray, b: np.ndarray, c: np.ndarray, plane: np.ndarray) -> None:
    for axis in range(3):
        i, j = (axis + 1) % 3, (axis + 2) % 3
        plane[axis] = ((b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i])) / 2


@kernel
def _support(points: np.ndarray, corner: np.ndarray, plane: np.ndarray) -> float:
    """How many points lie on the plane, the nearer ones counting for more."""
    level, slack = _dot(corner, plane), FLATNESS * math.sqrt(_dot(plane, plane))
    support = 0.0
    for k in range(len(points)):
        height = points[k, 0] * plane[0] + points[k, 1] * plane[1] + points[k, 2] * plane[2]
        support += max(1 - ((height - level) / slack) ** 2, 0.0)
    return support
