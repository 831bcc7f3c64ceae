"""Finding people anywhere in a frame, from that frame alone."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gestrel.body.depth.bust import HEAD, Bust
from gestrel.body.depth.fitting import ROUND, Fit, fit
from gestrel.body.depth.grid import Grid, pixel_of
from gestrel.core.compiled import fast_kernel
from gestrel.core.frame import Frame

SIZES = (0.68, 0.8, 0.92, 1.05, 1.2, 1.38, 1.58, 1.8)
"""From a child of six to a large adult seen through a lens whose focal length was guessed."""
SCAN_COLUMNS = 106
"""Cells across the scanned picture: a head 5 m away is still three cells wide."""
WIDEST_CELL = 0.014
"""Radians across a scanned cell at most, so that a wide lens sees about as far."""
CELL = 0.015
"""Metres across a cell once a person is in hand: a wrist is four cells wide."""
CLEARANCE = 0.12
"""Metres by which a head must stand out from what is behind it."""
CROWN = 0.33
"""Metres from the neck up to the top of the head."""
THROAT = 0.12
"""Metres from the chin down to the neck."""
SIDE_ON = 0.55
"""The breadth of someone seen from the side, as a multiple."""
LIKELY_PLACES, CONVINCING = 4, 0.91
"""After so many rejections a fit needs this quality, since each look is a chance for furniture."""
MOST_REJECTIONS = 10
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
    step = min(max(frame.image.shape) / SCAN_COLUMNS, WIDEST_CELL * frame.intrinsics.fx)
    grid = Grid.over(frame, step)
    scores, sizes, depths = _scan(
        grid.depth, grid.camera.fx, np.array(SIZES), np.array(_INSIDE), np.array(_OUTSIDE)
    )
    rejections = 0
    while rejections < MOST_REJECTIONS and scores.any():
        row, column = divmod(int(scores.argmax()), scores.shape[1])
        z, size = float(depths[row, column]), float(sizes[row, column])
        around = round(0.25 * size * grid.camera.fx / z)
        top, left = max(row - around, 0), max(column - around, 0)
        scores[top : row + around + 1, left : column + around + 1] = 0
        rough = Bust(grid.camera.lift(np.array([column, row, z])), size)
        if not is_wanted(rough):
            continue
        found = _look_closely(frame, rough)
        is_convincing = rejections < LIKELY_PLACES or found.quality > CONVINCING
        if found.is_person and is_convincing and is_wanted(found.bust):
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
    first = fit(grid, rough, radius=0.09, stiffness=0.0)
    if not first.is_promising:
        return first
    rough = first.bust
    fits = [
        fit(grid, Bust(rough.neck, rough.size * factor), radius=0.05, stiffness=0.0)
        for factor in (0.84, 0.92, 1.0, 1.09, 1.19)
    ]
    best = max(fits, key=lambda found: found.quality - 0.1 * abs(found.bust.size - rough.size))
    if best.is_person or best.agreement[HEAD] < 0.7 or best.dome < ROUND / 2:
        return best
    return max(_fits_under_head(frame, best.bust), key=lambda f: (f.is_person, f.quality))


def _fits_under_head(frame: Frame, rough: Bust) -> Iterator[Fit]:
    """Larger busts with the same crown, facing and side-on. Half a chest passes for a child's."""
    for factor in (1.0, 1.12, 1.25, 1.4, 1.6):
        guess = Bust(rough.at(0.0, CROWN * (factor - 1)), rough.size * factor)
        grid = grid_around(frame, guess, cell_step(frame, guess), (0.5, 0.5, 0.45))
        yield fit(grid, guess, radius=0.06, stiffness=0.0)
        turned = fit(grid, replace(guess, breadth=SIDE_ON), radius=0.06, stiffness=0.0)
        yield replace(turned, bust=replace(turned.bust, breadth=1.0))  # a turn is not their build


@fast_kernel
def _stands_out(depth: np.ndarray, row: int, column: int, z: float, scale: float) -> bool:
    """Whether anything beside the head is farther. It spares most of a wall the full test."""
    above = depth[max(int(row - 0.17 * scale), 0)]
    for right in (-0.2, 0.2, -0.4, 0.4):
        beside = above[min(max(int(column + right * scale), 0), len(above) - 1)]
        if not 0 < beside <= z + CLEARANCE:
            return True
    return False


@fast_kernel
def _under_chins(depth: np.ndarray, focal: float) -> np.ndarray:
    """The depth with each reading carried down into a hole below it, where a neck could be."""
    necks, rows_left = depth.copy(), np.zeros(depth.shape[1])
    for i in range(depth.shape[0]):
        for j in range(depth.shape[1]):
            if depth[i, j] > 0:
                rows_left[j] = THROAT * focal / depth[i, j]
            elif rows_left[j] > 0:
                necks[i, j], rows_left[j] = necks[i - 1, j], rows_left[j] - 1
    return necks


@fast_kernel
def _scan(
    depth: np.ndarray, focal: float, sizes: np.ndarray, inside: np.ndarray, outside: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each cell taken as a neck: how clear the room round the head is, the size, the depth."""
    rows, columns = depth.shape
    scores, best_sizes = np.zeros((rows, columns)), np.zeros((rows, columns))
    necks = _under_chins(depth, focal)
    for i in range(rows):
        for j in range(i % 2, columns, 2):  # the close look makes up for the cells left out
            z = necks[i, j]
            if z == 0 or not _stands_out(depth, i, j, z, focal / z):
                continue
            for size in sizes:
                scale = focal * size / z
                if not 12 < scale < 2.2 * columns:  # too small to judge, or wider than the view
                    continue
                score, blocked, read = 0.0, 0, 0
                for p in range(len(outside)):
                    u, v = int(j + 0.5 + scale * outside[p, 0]), i + 0.5 + scale * outside[p, 1]
                    if not (0 <= u < columns and 0 <= v < rows):
                        score += 0.7
                    elif 0 < depth[int(v), u] <= z + CLEARANCE:
                        blocked += 1
                        if blocked > 4:
                            break
                    else:
                        score, read = score + 1, read + (depth[int(v), u] > 0)
                if blocked > 4:
                    continue
                misses = 0.0
                for p in range(len(inside)):
                    u, v = int(j + 0.5 + scale * inside[p, 0]), i + 0.5 + scale * inside[p, 1]
                    if not (0 <= u < columns and 0 <= v < rows):
                        misses += 0.2
                    elif depth[int(v), u] == 0 and read > 3 and inside[p, 1] > 0:
                        misses += 0.15
                    elif depth[int(v), u] == 0 or depth[int(v), u] > z + 0.22 * size:
                        misses += 1
                    elif depth[int(v), u] < z - 0.25 * size:
                        misses += 0.4
                    if misses > 1.3:
                        break
                score -= 2 * misses + abs(size - 1)
                if misses <= 1.3 and score > scores[i, j]:
                    scores[i, j], best_sizes[i, j] = score, size
    return scores, best_sizes, necks
