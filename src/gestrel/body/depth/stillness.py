"""Telling what has moved, so that no work is spent on a person or a room that has not."""

from collections.abc import Sequence

import numpy as np

from gestrel.body.depth.bust import Bust
from gestrel.body.depth.figure import BACK_SWING, REACH
from gestrel.body.depth.grid import Grid, Lens
from gestrel.body.depth.room import noise
from gestrel.core.compiled import fast_kernel

MIN_DEPTH_CHANGE = 0.015
"""Metres, beyond noise, by which a cell must come or go to have changed."""
MIN_CHANGED_BLOCKS = 3
"""Changed blocks of 2×2 cells that make a movement: a finger. A flickering edge is thinner."""
SAME_DISTANCE = 0.94
"""The ratio of two readings in an overview above which they show one surface."""


class StillnessTest:
    """Compares each grid with the one at the last movement, so that a slow drift adds up."""

    def __init__(self, time: float, grid: Grid) -> None:
        self._since, self._reference = time, grid

    def update(self, time: float, grid: Grid, bust: Bust) -> float:
        """Take the next grid around `bust`. Return the seconds since the last movement."""
        before, farthest = self._reference, float(bust.neck[2]) + BACK_SWING * bust.size
        right = round((grid.corner[0] - before.corner[0]) / grid.step)
        down = round((grid.corner[1] - before.corner[1]) / grid.step)
        if grid.step != before.step or _differs(before.depth, grid.depth, right, down, farthest):
            self._since, self._reference = time, grid
        return time - self._since


def has_room_changed(before: Grid, after: Grid, busts: Sequence[Bust]) -> bool:
    """Whether something came or went between two overviews, out of these people's reach."""
    spheres = np.array([(*bust.neck, REACH * bust.size) for bust in busts]).reshape(-1, 4)
    return _changes_outside(before.depth, after.depth, after.lens, spheres)


@fast_kernel
def changed_share(before: np.ndarray, after: np.ndarray) -> float:
    """The share of the view in which two overviews' depths show different surfaces."""
    if before.shape != after.shape:
        return 1.0
    changed = 0
    for i in range(after.shape[0]):
        for j in range(after.shape[1]):
            # No reading counts as no change: some recordings blank everything but the person.
            near, far = min(before[i, j], after[i, j]), max(before[i, j], after[i, j])
            changed += (near > 0) & (near < SAME_DISTANCE * far)
    return changed / max(after.size, 1)


@fast_kernel
def _changes_outside(
    before: np.ndarray, after: np.ndarray, lens: Lens, spheres: np.ndarray
) -> bool:
    """It takes a block of 2×2 cells, since holes and edges flicker."""
    if before.shape != after.shape:
        return True
    fx, fy, cx, cy = lens
    changed = np.zeros(after.shape, np.bool_)
    for i in range(after.shape[0]):
        for j in range(after.shape[1]):
            near, far = min(before[i, j], after[i, j]), max(before[i, j], after[i, j])
            if near >= SAME_DISTANCE * far:
                continue
            z = near if near > 0 else far
            x, y, changed[i, j] = (j - cx) * z / fx, (i - cy) * z / fy, True
            for k in range(len(spheres)):
                apart = (x - spheres[k, 0]) ** 2 + (y - spheres[k, 1]) ** 2
                changed[i, j] &= apart + (z - spheres[k, 2]) ** 2 > spheres[k, 3] ** 2
            beside = i > 0 and j > 0 and changed[i - 1, j] and changed[i, j - 1]
            if beside and changed[i, j] and changed[i - 1, j - 1]:
                return True
    return False


@fast_kernel
def _differs(before: np.ndarray, after: np.ndarray, right: int, down: int, farthest: float) -> bool:
    """Whether anything nearer than `farthest` moved. `after` starts at cell `right`, `down`."""
    first, stop = max(-right, 0), min(after.shape[1], before.shape[1] - right)
    count, far = max(stop - first, 0), np.float32(farthest)
    least = np.float32(MIN_DEPTH_CHANGE + noise(farthest - BACK_SWING))
    above, changed, blocks = np.zeros(count, np.uint8), np.zeros(count, np.uint8), 0
    for i in range(max(-down, 0), min(after.shape[0], before.shape[0] - down)):
        old, new = before[i + down, first + right :], after[i, first:]
        for j in range(count):
            was, now = old[j] if 0 < old[j] < far else far, new[j] if 0 < new[j] < far else far
            changed[j] = abs(was - now) > least
        for j in range(count - 1):
            blocks += changed[j] & changed[j + 1] & above[j] & above[j + 1]
        if blocks >= MIN_CHANGED_BLOCKS:
            return True
        above, changed = changed, above
    return False
