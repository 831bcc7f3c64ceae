"""The room's large flat surfaces: the floor, walls and desks that a person may be touching."""

from collections.abc import Sequence

import numpy as np

from gestrel.body.depth.bust import Bust
from gestrel.body.depth.grid import Grid
from gestrel.core.compiled import fast_kernel

MOST_PLANES = 6
"""A floor, two walls and three pieces of furniture."""
LEAST_AREA = 0.3
"""Square metres from which a flat patch is furniture: more than two thighs or two arms."""
LARGE_AREA = 1.5
"""Square metres from which it is a floor or a wall."""
LEAST_CELLS = 12
"""Fewer cells than this line up by chance."""
TRIALS = 16
"""Patches tried as each plane's seed, enough to land on one that fills a fifth of what is left."""

Plane = tuple[float, float, float]
"""Inverse depth as a·column + b·row + c."""
Span = tuple[int, int]


def flat_surfaces(overview: Grid, busts: Sequence[Bust]) -> np.ndarray:
    """Planes around the people.

    Returns:
        (planes, 9) rows: n with n·p = 1 for points p on the plane, then the low and the high
        corner of the box in which it was seen.
    """
    rows, columns = np.indices(overview.depth.shape)
    points = overview.camera.lift(np.dstack([columns, rows, overview.depth]))
    free = overview.depth > 0
    for bust in busts:
        offset = np.abs(points - bust.at(0.0, 0.0, -0.1)) / bust.size
        free &= (offset[..., 0] > 0.32) | (offset[..., 2] > 0.22)
    size = min(1.0, *(bust.size for bust in busts))
    fx, fy, cx, cy = overview.lens
    planes = []
    for _ in range(MOST_PLANES):
        (across, down, origin), members = _take_largest_plane(overview.depth, free)
        on_plane = points[members]
        if len(on_plane) < LEAST_CELLS:
            break
        normal = np.array([across * fx, down * fy, origin + across * cx + down * cy])
        depth, length = on_plane[:, 2], np.linalg.norm(normal)
        area = (depth**3).sum() * length / (fx * fy)
        through_chest = any(abs(normal @ bust.neck - 1) < 0.06 * length for bust in busts)
        if area > LEAST_AREA * size**2 and not through_chest:
            # A floor or a wall runs on behind whatever hides it. Smaller things end.
            margin = 4 * depth.mean() / fx + 0.5 * np.ptp(on_plane, axis=0) * (area > LARGE_AREA)
            planes.append([*normal, *on_plane.min(axis=0) - margin, *on_plane.max(axis=0) + margin])
    return np.array(planes).reshape(-1, 9)


@fast_kernel
def noise(depth: float) -> float:
    """Metres by which a cell at this depth may be off: structured light worsens as its square."""
    return 0.012 + 0.002 * depth * depth


@fast_kernel
def is_on_plane(planes: np.ndarray, x: float, y: float, z: float) -> bool:
    """Whether a point lies on one of the `flat_surfaces`."""
    for k in range(len(planes)):
        a, b, c = planes[k, 0], planes[k, 1], planes[k, 2]
        slack = 0.015 * np.sqrt(a * a + b * b + c * c) + noise(z) / z
        if (
            abs(a * x + b * y + c * z - 1) < slack
            and planes[k, 3] < x < planes[k, 6]
            and planes[k, 4] < y < planes[k, 7]
            and planes[k, 5] < z < planes[k, 8]
        ):
            return True
    return False


@fast_kernel
def _take_largest_plane(depth: np.ndarray, free: np.ndarray) -> tuple[Plane, np.ndarray]:
    """Fit planes to small patches, refine the best, and remove its cells from `free`."""
    rows, columns = free.shape
    best, most, tried = np.zeros((rows, columns), np.bool_), 0, 0
    for trial in range(40 * TRIALS):
        # An evenly spread sequence in place of random draws keeps the tracker deterministic.
        i, j = int(trial * 0.7549 % 1 * (rows - 2)), int(trial * 0.5698 % 1 * (columns - 4))
        if tried == TRIALS or not free[i, j] or best[i, j]:
            continue
        plane = _fit(depth, free, (i, min(i + 3, rows)), (j, min(j + 5, columns)))
        if _members(depth, free, plane, (i, min(i + 3, rows)))[1] < 6:
            continue
        members, count = _members(depth, free, plane, (0, rows))
        if count > most:
            best, most = members, count
        tried += 1
    for _ in range(3):
        plane = _fit(depth, best, (0, rows), (0, columns))
        best, _ = _members(depth, free, plane, (0, rows))
    for i in range(rows):
        for j in range(columns):
            free[i, j] &= not _is_near(plane, i, j, depth[i, j])
    return plane, best


@fast_kernel
def _fit(depth: np.ndarray, chosen: np.ndarray, rows: Span, columns: Span) -> Plane:
    """Least squares on inverse depth, which is linear in the picture and has the even noise."""
    n = x = y = w = xx = xy = yy = xw = yw = 1e-12
    for i in range(*rows):
        for j in range(*columns):
            if chosen[i, j]:
                inverse = 1 / depth[i, j]
                n, x, y, w = n + 1, x + j, y + i, w + inverse
                xx, xy, yy = xx + j * j, xy + j * i, yy + i * i
                xw, yw = xw + j * inverse, yw + i * inverse
    xx, xy, yy = xx - x * x / n + 1e-6, xy - x * y / n, yy - y * y / n + 1e-6
    xw, yw = xw - x * w / n, yw - y * w / n
    determinant = max(xx * yy - xy * xy, 1e-12)
    across, down = (xw * yy - yw * xy) / determinant, (yw * xx - xw * xy) / determinant
    return across, down, (w - across * x - down * y) / n


@fast_kernel
def _members(
    depth: np.ndarray, free: np.ndarray, plane: Plane, rows: Span
) -> tuple[np.ndarray, int]:
    """Free cells on the plane. Asking neighbours too leaves out stripes across other things."""
    members, count = np.zeros(free.shape, np.bool_), 0
    for i in range(rows[0] + 1, rows[1]):
        for j in range(1, free.shape[1]):
            if (
                free[i, j]
                and _is_near(plane, i, j, depth[i, j])
                and _is_near(plane, i - 1, j, depth[i - 1, j])
                and _is_near(plane, i, j - 1, depth[i, j - 1])
            ):
                members[i, j] = True
                count += 1
    return members, count


@fast_kernel
def _is_near(plane: Plane, i: int, j: int, z: float) -> bool:
    return z > 0 and abs((plane[0] * j + plane[1] * i + plane[2]) * z * z - z) < 1.5 * noise(z)
