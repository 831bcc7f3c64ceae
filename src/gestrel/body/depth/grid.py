"""A coarse copy of part of a depth image, so that work follows the person and not the sensor."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import fast_kernel
from gestrel.core.frame import Frame, Intrinsics

SAME_SURFACE = 0.03
"""Share of their distance by which readings in one cell may differ and still be averaged."""

Lens = tuple[float, float, float, float]
"""Intrinsics in the form that compiled kernels take: fx, fy, cx, cy."""


@dataclass(frozen=True, slots=True)
class Grid:
    """Square cells laid over a depth image.

    Attributes:
        depth: (rows, columns) float32 metres, 0 for no reading.
        step: Pixels across a cell.
        corner: The pixel x, y at the centre of cell (0, 0).
        camera: Intrinsics in cells.
    """

    depth: np.ndarray
    step: float
    corner: tuple[float, float]
    camera: Intrinsics

    @classmethod
    def over(
        cls, frame: Frame, step: float, box: tuple[float, float, float, float] | None = None
    ) -> "Grid":
        """Sample the frame, or its part within `box` (left, top, right, bottom pixels).

        Cells keep their places as the box moves, so a still person gives a still grid.
        """
        height, width = frame.image.shape
        left, top, right, bottom = box or (0, 0, width, height)
        column, row = int(max(left, 0) / step), int(max(top, 0) / step)
        columns = max(int(min(right, width) / step) - column, 0)
        rows = max(int(min(bottom, height) / step) - row, 0)
        depth = _sample(frame.image, float(step), column, row, columns, rows)
        x, y = (column + 0.5) * step - 0.5, (row + 0.5) * step - 0.5
        lens = frame.intrinsics
        camera = Intrinsics(
            lens.fx / step, lens.fy / step, (lens.cx - x) / step, (lens.cy - y) / step
        )
        return cls(depth, step, (x, y), camera)

    @classmethod
    def thinned(cls, frame: Frame, columns: int) -> "Grid":
        """Single readings from the whole frame, about `columns` of them along its longer side."""
        step = max(round(max(frame.image.shape) / columns), 1)
        first, lens = step // 2, frame.intrinsics
        camera = Intrinsics(
            lens.fx / step, lens.fy / step, (lens.cx - first) / step, (lens.cy - first) / step
        )
        return cls(frame.image[first::step, first::step].copy(), step, (first, first), camera)

    @property
    def lens(self) -> Lens:
        return self.camera.fx, self.camera.fy, self.camera.cx, self.camera.cy

    def cut_out(self, image: np.ndarray, figure: np.ndarray) -> np.ndarray:
        """`image` with 0 wherever it does not continue a non-zero cell of `figure`."""
        cut = np.zeros(image.shape, np.float32)
        _cut_out(image, figure, self.step, *self.corner, cut)
        return cut


def pixel_of(camera: Intrinsics, point: np.ndarray) -> tuple[float, float, float]:
    """The x, y and depth of one point in metres: the inverse of `Intrinsics.lift`."""
    x, y, z = point.tolist()
    return camera.cx + camera.fx * x / z, camera.cy + camera.fy * y / z, z


def project(camera: Intrinsics, points: np.ndarray) -> np.ndarray:
    """`pixel_of` for (n, 3) points."""
    lens = float(camera.fx), float(camera.fy), float(camera.cx), float(camera.cy)
    return _project(points, lens)


@fast_kernel
def _project(points: np.ndarray, lens: Lens) -> np.ndarray:
    fx, fy, cx, cy = lens
    flat = points.copy()
    for p in range(len(points)):
        flat[p, 0] = cx + fx * points[p, 0] / points[p, 2]
        flat[p, 1] = cy + fy * points[p, 1] / points[p, 2]
    return flat


@fast_kernel
def _sample(
    image: np.ndarray, step: float, column: int, row: int, columns: int, rows: int
) -> np.ndarray:
    """Average the nearest surface among four readings a cell. A lone reading is a speck."""
    depth = np.empty((rows, columns), np.float32)
    picks = np.empty((2, columns), np.uint32)
    for j in range(columns):
        picks[0, j], picks[1, j] = (column + j + 0.25) * step, (column + j + 0.75) * step
    # Gathering a row's readings first leaves a loop without branches, which is vectorised.
    readings = np.empty((4, columns), np.float32)
    zero, one, far = np.float32(0), np.float32(1), np.float32(np.inf)
    for i in range(rows):
        upper, lower = image[int((row + i + 0.25) * step)], image[int((row + i + 0.75) * step)]
        for j in range(columns):
            readings[0, j], readings[1, j] = upper[picks[0, j]], upper[picks[1, j]]
            readings[2, j], readings[3, j] = lower[picks[0, j]], lower[picks[1, j]]
        for j in range(columns):
            nearest, valid, total, count = far, zero, zero, zero
            for k in range(4):
                reading = readings[k, j] if readings[k, j] > zero else far
                nearest = reading if reading < nearest else nearest
                valid += one if reading < far else zero
            limit = nearest * np.float32(1 + SAME_SURFACE)
            for k in range(4):
                is_same = (readings[k, j] > zero) & (readings[k, j] <= limit)
                total += readings[k, j] if is_same else zero
                count += one if is_same else zero
            depth[i, j] = total / count if valid > one else zero
    return depth


@fast_kernel
def _cut_out(
    image: np.ndarray, figure: np.ndarray, step: float, x0: float, y0: float, cut: np.ndarray
) -> None:
    rows, columns = figure.shape
    height, width = image.shape
    edges = np.empty(2 * columns + 3, np.uint32)  # every half cell, from one cell before the first
    for k in range(len(edges)):
        edges[k] = min(max(int(x0 + 1 + (k / 2 - 1) * step), 0), width)
    inner = np.zeros(width, np.float32)  # for each pixel of a row, its cell's depth if it is inner
    for i in range(rows):
        y, first, stop = y0 + i * step + 1, width, 0
        for j in range(columns):
            depth = figure[i, j]
            if depth == 0:
                continue
            is_inner = 0 < i < rows - 1 and 0 < j < columns - 1
            is_inner = is_inner and min(figure[i - 1, j], figure[i + 1, j]) > 0
            if is_inner and min(figure[i, j - 1], figure[i, j + 1]) > 0:
                first, stop = min(first, edges[2 * j + 1]), edges[2 * j + 3]
                for u in range(edges[2 * j + 1], edges[2 * j + 3]):
                    inner[u] = depth
                continue
            # A cell on the outline also looks half a cell outwards, for the sensor's finer edge.
            for v in range(max(int(y - step), 0), min(int(y + step), height)):
                for u in range(edges[2 * j], edges[2 * j + 4]):
                    if abs(image[v, u] - depth) < SAME_SURFACE * depth:
                        cut[v, u] = image[v, u]
        for v in range(max(int(y - step / 2), 0), min(int(y + step / 2), height)):
            for u in range(np.uint64(first), np.uint64(stop)):
                if (inner[u] > 0) & (abs(image[v, u] - inner[u]) < np.float32(0.3)):
                    cut[v, u] = image[v, u]
        inner[first:stop] = 0
