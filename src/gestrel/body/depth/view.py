"""The person cut out and brought to a typical adult's size, so that one set of lengths serves."""

from dataclasses import dataclass

import numpy as np

from gestrel.body.depth.bust import Bust
from gestrel.body.depth.grid import Grid
from gestrel.core.compiled import fast_kernel
from gestrel.core.frame import Intrinsics

KNEES = 0.95
"""Metres below the neck past which no hand reaches and the picture is not analysed."""
LARGEST = 1.1
"""A larger size means a wrong focal length, which widens a body but does not deepen it."""


@dataclass(frozen=True, slots=True)
class View:
    """A figure whose lengths are divided by `scale`. In the picture it looks the same.

    Attributes:
        grid: The figure's own box, with 0 wherever the person is not.
        bust: Of size 1.
        scale: (3,) metres right, down and away in one of the view's units.
        picture: Left, top, right and bottom of the whole frame, in the grid's cells.
    """

    grid: Grid
    bust: Bust
    scale: np.ndarray
    picture: tuple[float, float, float, float]

    @classmethod
    def of(
        cls, grid: Grid, figure: np.ndarray, bust: Bust, shape: tuple[int, ...]
    ) -> "View | None":
        """Cut out `figure`, a part of `grid` over a frame of `shape`; None if it is empty."""
        _, y, z = bust.neck.tolist()
        knees = max(round(grid.camera.cy + grid.camera.fy * (y + KNEES * bust.size) / z), 1)
        scale = bust.size, bust.size, min(bust.size, LARGEST)
        depth, left, top = _boxed(figure, knees, scale[2])
        if depth.size == 0:
            return None
        (fx, fy, cx, cy), step, zoom = grid.lens, grid.step, scale[0] / scale[2]
        x, y = grid.corner[0] + left * step, grid.corner[1] + top * step
        part = Grid(depth, step, (x, y), Intrinsics(zoom * fx, zoom * fy, cx - left, cy - top))
        picture = -x / step, -y / step, (shape[1] - 1 - x) / step, (shape[0] - 1 - y) / step
        units = np.array(scale)
        return cls(part, Bust(bust.neck / units, 1.0, bust.lean, bust.breadth), units, picture)


@fast_kernel
def _boxed(figure: np.ndarray, knees: int, unit: float) -> tuple[np.ndarray, int, int]:
    """The box round the figure above row `knees`, in `unit`s, and its first column and row."""
    rows, columns = figure.shape
    left, top, right, bottom = columns, rows, -1, -1
    occupied = np.zeros(columns, np.bool_)
    for i in range(min(knees, rows)):
        count = 0
        for j in range(columns):
            occupied[j] |= figure[i, j] > 0
            count += figure[i, j] > 0
        if count:
            top, bottom = min(top, i), i
    for j in range(columns):
        if occupied[j]:
            left, right = min(left, j), j
    if right < 0:
        return np.empty((0, 0), np.float32), 0, 0
    # One empty cell all round lets the outline be traced.
    left, top = max(left - 1, 0), max(top - 1, 0)
    box = np.empty((min(bottom + 2, rows) - top, min(right + 2, columns) - left), np.float32)
    for i in range(box.shape[0]):
        for j in range(box.shape[1]):
            box[i, j] = figure[top + i, np.uint64(left + j)] / np.float32(unit)
    return box, left, top
