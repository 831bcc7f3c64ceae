"""The person cut out and brought to a typical adult's size, so that one set of lengths serves."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from gestrel.body.depth.bust import Bust
from gestrel.body.depth.grid import Grid

KNEES = 0.95
"""Metres below the neck past which no hand reaches and the picture is not analysed."""


@dataclass(frozen=True, slots=True)
class View:
    """A figure whose every length, depth included, is divided by `size`. It looks the same.

    Attributes:
        grid: The figure's own box, with 0 wherever the person is not.
        bust: Of size 1.
        picture: Left, top, right and bottom of the whole frame, in the grid's cells.
    """

    grid: Grid
    bust: Bust
    size: float
    picture: tuple[float, float, float, float]

    @classmethod
    def of(
        cls, grid: Grid, figure: np.ndarray, bust: Bust, shape: tuple[int, ...]
    ) -> "View | None":
        """Cut out `figure`, a part of `grid` over a frame of `shape`; None if it is empty."""
        _, y, z = bust.neck
        knees = max(round(grid.camera.cy + grid.camera.fy * (y + KNEES * bust.size) / z), 1)
        left, top, width, height = cv2.boundingRect((figure[:knees] > 0).view(np.uint8))
        if width == 0:
            return None
        # One empty cell all round lets the outline be traced.
        rows = slice(max(top - 1, 0), top + height + 1)
        columns = slice(max(left - 1, 0), left + width + 1)
        part = grid.moved(figure[rows, columns] / np.float32(bust.size), columns.start, rows.start)
        (x, y), step = part.corner, part.step
        picture = -x / step, -y / step, (shape[1] - 1 - x) / step, (shape[0] - 1 - y) / step
        return cls(part, replace(bust, neck=bust.neck / bust.size, size=1.0), bust.size, picture)
