"""Finding people anywhere in a frame, from that frame alone."""

from collections.abc import Callable, Iterator

import numpy as np

from gestrel.body.depth.bust import Bust
from gestrel.body.depth.fitting import Fit, fit
from gestrel.body.depth.grid import Grid, pixel_of
from gestrel.core.compiled import fast_kernel
from gestrel.core.frame import Frame

SIZES = (0.68, 0.8, 0.92, 1.05, 1.2, 1.38, 1.58, 1.8)
"""From a child of six to a large adult seen through a lens whose focal length was guessed."""
SCAN_COLUMNS = 106
"""Cells across the scanned picture: a head 5 m away is still three cells wide."""
CELL = 0.015
"""Metres across a cell once a person is in hand: a wrist is four cells wide."""
CLEARANCE = 0.12
"""Metres by which a head must stand out from what is behind it."""
MOST_REJECTIONS = 4
"""Close looks that may find nobody in one frame, which bounds the cost of a cluttered room."""

# A rough bust. Rows of x, y in metres from the neck; the first points reject the most.
_INSIDE = (
    *((0.14, 0.02), (-0.14, 0.02), (0.0, 0.25), (0.0, -0.26), (0.0, -0.17)),
    *((0.1, 0.15), (-0.1, 0.15), (0.0, 0.1), (0.17, 0.08), (-0.17, 0.08)),
)
_OUTSIDE = (
    *((0.0, -0.39), (0.14, -0.27), (-0.14, -0.27), (0.14, -0.16), (-0.14, -0.16)),
    *((0.2, -0.1), (-0.2, -0.1), (0.27, -0.02), (-0.27, -0.02), (0.32, 0.1), (-0.32, 0.1)),
)


def people(frame: Frame, is_wanted: Callable[[Bust], bool]) -> Iterator[Fit]:
    """Everyone who is plainly a person and stands in a wanted place, the clearest first."""
    grid = Grid.over(frame, max(frame.image.shape) / SCAN_COLUMNS)
    scores, sizes = _scan(
        grid.depth, grid.camera.fx, np.array(SIZES), np.array(_INSIDE), np.array(_OUTSIDE)
    )
    rejections = 0
    while rejections < MOST_REJECTIONS and scores.any():
        row, column = divmod(int(scores.argmax()), scores.shape[1])
        z, size = float(grid.depth[row, column]), float(sizes[row, column])
        around = round(0.25 * size * grid.camera.fx / z)
        top, left = max(row - around, 0), max(column - around, 0)
        scores[top : row + around + 1, left : column + around + 1] = 0
        rough = Bust(grid.camera.lift(np.array([column, row, z])), size)
        if not is_wanted(rough):
            continue
        found = _look_closely(frame, rough)
        if found.is_person and is_wanted(found.bust):
            yield found
        else:
            rejections += 1


def cell_step(frame: Frame, bust: Bust) -> float:
    """Pixels across a cell for this person."""
    return CELL * bust.size * frame.intrinsics.fx / float(bust.neck[2])


def grid_around(frame: Frame, bust: Bust, step: float, extent: tuple[float, float, float]) -> Grid:
    """A grid that extends so many typical metres beside, above and below the neck."""
    x, y, z = pixel_of(frame.intrinsics, bust.neck)
    beside, above, below = (metres * bust.size * frame.intrinsics.fx / z for metres in extent)
    return Grid.over(frame, step, (x - beside, y - above, x + beside, y + below))


def _look_closely(frame: Frame, rough: Bust) -> Fit:
    grid = grid_around(frame, rough, cell_step(frame, rough), (0.6, 0.65, 0.55))
    rough = fit(grid, rough, radius=0.09, stiffness=0.0).bust
    fits = [
        fit(grid, Bust(rough.neck, rough.size * factor), radius=0.05, stiffness=0.0)
        for factor in (0.84, 0.92, 1.0, 1.09, 1.19)
    ]
    return max(fits, key=lambda found: found.quality - 0.1 * abs(found.bust.size - rough.size))


@fast_kernel
def _stands_out(depth: np.ndarray, row: int, column: int, scale: float) -> bool:
    """Whether anything beside the head is farther. It spares most of a wall the full test."""
    above = depth[max(int(row - 0.17 * scale), 0)]
    for right in (-0.2, 0.2, -0.4, 0.4):
        beside = above[min(max(int(column + right * scale), 0), len(above) - 1)]
        if not 0 < beside <= depth[row, column] + CLEARANCE:
            return True
    return False


@fast_kernel
def _scan(
    depth: np.ndarray, focal: float, sizes: np.ndarray, inside: np.ndarray, outside: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each cell taken as a neck, how clear the room around the head is, and at what size."""
    rows, columns = depth.shape
    scores, best_sizes = np.zeros((rows, columns)), np.zeros((rows, columns))
    for i in range(rows):
        for j in range(i % 2, columns, 2):  # the close look makes up for the cells left out
            z = depth[i, j]
            if z == 0 or not _stands_out(depth, i, j, focal / z):
                continue
            for size in sizes:
                scale = focal * size / z
                if not 12 < scale < 2.2 * columns:  # too small to judge, or wider than the view
                    continue
                score, blocked = 0.0, 0
                for p in range(len(outside)):
                    u, v = int(j + 0.5 + scale * outside[p, 0]), i + 0.5 + scale * outside[p, 1]
                    if not (0 <= u < columns and 0 <= v < rows):
                        score += 0.6
                    elif 0 < depth[int(v), u] <= z + CLEARANCE:
                        blocked += 1
                        if blocked > 4:
                            break
                    else:
                        score += 1
                if blocked > 4:
                    continue
                misses = 0.0
                for p in range(len(inside)):
                    u, v = int(j + 0.5 + scale * inside[p, 0]), i + 0.5 + scale * inside[p, 1]
                    if not (0 <= u < columns and 0 <= v < rows):
                        misses += 0.3
                    elif depth[int(v), u] == 0 or depth[int(v), u] > z + 0.22 * size:
                        misses += 1
                    elif depth[int(v), u] < z - 0.25 * size:
                        misses += 0.4
                    if misses > 1.3:
                        break
                score -= 2 * misses + abs(size - 1)
                if misses <= 1.3 and score > scores[i, j]:
                    scores[i, j], best_sizes[i, j] = score, size
    return scores, best_sizes
