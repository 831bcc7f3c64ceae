"""The head, as the convex run of partition points with the best shape, place and size (Hu §4.3)."""

import numpy as np

from gestrel.body.depth.grid import Lens
from gestrel.body.depth.reference import Reference
from gestrel.core.compiled import fast_kernel

HEAD_WIDTH, HEAD_HEIGHT = 0.17, 0.24
"""Metres, with hair. Hu has 18 by 25 cm; a depth camera loses a little at the edges."""
STRAIGHT = 0.25
"""The sine of the largest concave turn that leaves a run convex: outlines are ragged."""


@fast_kernel
def head_candidates(
    figure: np.ndarray, lens: Lens, points: np.ndarray, traces: np.ndarray, body: Reference
) -> np.ndarray:
    """Rows of x, y, z (the centre of the face) and likelihood, one for each convex run.

    Args:
        points: (n, 3) partition points in order, clockwise round the nearer surface, so that a
            convex corner is a right turn and Hu's test of the run's centre is not needed.
        traces: (n,) the trace that each lies on.
    """
    found, count, first = np.empty((len(points), 4)), 0, 0
    for last in range(1, len(points)):
        if traces[last] != traces[first]:
            first = last
        elif last + 1 == len(points) or traces[last + 1] != traces[last] or _is_dent(points, last):
            crown = first
            for p in range(first, last + 1):
                crown = p if points[p, 1] < points[crown, 1] else crown
            shape = vertical_distribution(points[first : last + 1])
            if shape > 0.5 and points[crown, 1] < body.y:
                x, y, z, size = _box_below(figure, lens, points[crown])
                aside, apart = (x - body.x) / 0.45, (z - body.z) / 0.6
                height = min((body.y - y) / max(0.5 * (body.y - body.top), 0.01), 1.0)
                place = np.exp(-aside * aside - apart * apart) * max(height, 0.0)
                found[count, 0], found[count, 1], found[count, 2] = x, y, z
                found[count, 3] = shape * place * size
                count += 1
            first = last
    return found[:count]


@fast_kernel
def vertical_distribution(run: np.ndarray) -> float:
    """Hu's CVD (equations 4.3–4.5): 1 for a cap, 0 for a cup."""
    middle = (run[0, 1] + run[-1, 1]) / 2
    above = total = 0.0
    for p in range(len(run)):
        above, total = above + max(middle - run[p, 1], 0.0), total + abs(middle - run[p, 1])
    return above / max(total, 1e-9)


@fast_kernel
def _is_dent(points: np.ndarray, p: int) -> bool:
    ax, ay = points[p, 0] - points[p - 1, 0], points[p, 1] - points[p - 1, 1]
    bx, by = points[p + 1, 0] - points[p, 0], points[p + 1, 1] - points[p, 1]
    return ax * by - ay * bx < -STRAIGHT * np.hypot(ax, ay) * np.hypot(bx, by)


@fast_kernel
def _box_below(
    figure: np.ndarray, lens: Lens, crown: np.ndarray
) -> tuple[float, float, float, float]:
    """The centre of what hangs from `crown`, and how like a head's its width is, from 0 to 1."""
    fx, fy, cx, cy = lens
    scale, depth = fx / crown[2], crown[2]
    row, column = round(cy + fy * crown[1] / depth), round(cx + scale * crown[0])
    x = z = width = rows = 0.0
    # The shoulders begin where the jaw ends, so only the skull's rows are measured.
    for i in range(row + 1, min(row + round(0.65 * HEAD_HEIGHT * scale), figure.shape[0])):
        if abs(figure[i, column] - depth) > 0.2:
            return crown[0], crown[1], depth, 0.0
        left = right = column
        while left > 0 and abs(figure[i, left - 1] - figure[i, left]) < 0.08:
            left -= 1
        while right + 1 < figure.shape[1] and abs(figure[i, right + 1] - figure[i, right]) < 0.08:
            right += 1
        column = (left + right) // 2
        if i - row > 0.2 * HEAD_HEIGHT * scale:
            x, z = x + (left + right) / 2, z + figure[i, column]
            width, rows = width + (right - left + 1) / scale, rows + 1
    if rows == 0:
        return crown[0], crown[1], depth, 0.0
    misfit = (width / rows - HEAD_WIDTH) / 0.06
    z /= rows
    y = (crown[1] + HEAD_HEIGHT / 2) * z / depth
    return (x / rows - cx) * z / fx, y, z, np.exp(-misfit * misfit)
