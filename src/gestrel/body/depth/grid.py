"""A coarse copy of part of a depth image, so that work follows the person and not the sensor."""

from dataclasses import dataclass

import numpy as np

from gestrel.body.depth.compiled import kernel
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

    def moved(self, depth: np.ndarray, column: int, row: int) -> "Grid":
        """A grid of other depths, whose first cell is this grid's cell at `column` and `row`."""
        fx, fy, cx, cy = self.lens
        corner = self.corner[0] + column * self.step, self.corner[1] + row * self.step
        return Grid(depth, self.step, corner, Intrinsics(fx, fy, cx - column, cy - row))

    def cut_out(self, image: np.ndarray, figure: np.ndarray) -> np.ndarray:
        """`image` with 0 wherever it does not continue a non-zero cell of `figure`."""
        cut = np.zeros(image.shape, np.float32)
        _cut_out(image, figure, self.step, *self.corner, cut)
        return cut


def project(camera: Intrinsics, points: np.ndarray) -> np.ndarray:
    """Turn (..., 3) metres into rows of x, y and depth: the inverse of `Intrinsics.lift`."""
    lens = float(camera.fx), float(camera.fy), float(camera.cx), float(camera.cy)
    return _project(points.reshape(-1, 3), lens).reshape(points.shape)


@kernel
def _project(points: np.ndarray, lens: Lens) -> np.ndarray:
    fx, fy, cx, cy = lens
    flat = points.copy()
    for p in range(len(points)):
        flat[p, 0] = cx + fx * points[p, 0] / points[p, 2]
        flat[p, 1] = cy + fy * points[p, 1] / points[p, 2]
    return flat


@kernel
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


@kernel
def _cut_out(
    image: np.ndarray, figure: np.ndarray, step: float, x0: float, y0: float, cut: np.ndarray
) -> None:
    rows, columns = figure.shape
    for i in range(rows):
        for j in range(columns):
            depth = figure[i, j]
            if depth == 0:
                continue
            inner = 0 < i < rows - 1 and 0 < j < columns - 1
            inner = inner and min(figure[i - 1, j], figure[i + 1, j]) > 0
            inner = inner and min(figure[i, j - 1], figure[i, j + 1]) > 0
            # A cell on the outline also looks half a cell outwards, for the sensor's finer edge.
            reach = step / 2 if inner else step
            slack = 0.3 if inner else SAME_SURFACE * depth
            x, y = x0 + j * step + 1, y0 + i * step + 1
            left, right = max(int(x - reach), 0), min(int(x + reach), image.shape[1])
            for v in range(max(int(y - reach), 0), min(int(y + reach), image.shape[0])):
                for u in range(left, right):
                    pixel = np.uint64(v), np.uint64(u)  # unsigned, so not checked for wrapping
                    if abs(image[pixel] - depth) < slack:
                        cut[pixel] = image[pixel]
