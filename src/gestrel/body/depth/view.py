"""The person cut out and brought to a typical adult's size, so that one set of lengths serves."""

from dataclasses import dataclass

import cv2
import numpy as np

from gestrel.body.depth.bust import Bust
from gestrel.body.depth.grid import Grid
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
        left, top, width, height = cv2.boundingRect((figure[:knees] > 0).view(np.uint8))
        if width == 0:
            return None
        # One empty cell all round lets the outline be traced.
        rows = slice(max(top - 1, 0), top + height + 1)
        columns = slice(max(left - 1, 0), left + width + 1)
        scale = np.array([bust.size, bust.size, min(bust.size, LARGEST)])
        part = grid.moved(figure[rows, columns] / np.float32(scale[2]), columns.start, rows.start)
        fx, fy, cx, cy = part.lens
        zoom = float(scale[0] / scale[2])
        part = Grid(part.depth, part.step, part.corner, Intrinsics(zoom * fx, zoom * fy, cx, cy))
        (x, y), step = part.corner, part.step
        picture = -x / step, -y / step, (shape[1] - 1 - x) / step, (shape[0] - 1 - y) / step
        return cls(part, Bust(bust.neck / scale, 1.0, bust.lean, bust.breadth), scale, picture)
