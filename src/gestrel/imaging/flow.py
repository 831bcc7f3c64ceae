"""Dense optical flow between two small grey pictures (Lucas and Kanade, 1981), coarse to fine."""

import cv2
import numpy as np
from numba import njit

HALVINGS = 3
"""At an eighth of the size, a hand's longest step between two frames is about a pixel."""
REACH = 2
"""Pixels each way that share one estimate."""
STIFFNESS = 20.0
"""Squared grey levels a pixel. Where the gradient is weaker, the coarser estimate stands."""


def dense_flow(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """For each pixel of `after`, the (x, y) distance that it moved: (height, width, 2)."""
    levels: list[tuple[np.ndarray, np.ndarray]] = [
        (before.astype(np.float32), after.astype(np.float32))
    ]
    for _ in range(HALVINGS):
        levels.append((cv2.pyrDown(levels[-1][0]), cv2.pyrDown(levels[-1][1])))
    flow: np.ndarray = np.zeros((*levels[-1][0].shape, 2), np.float32)
    for halvings in range(HALVINGS, -1, -1):
        earlier, later = levels[halvings]
        flow = 2 * cv2.resize(flow, later.shape[::-1])
        for _ in range(2 if halvings else 1):  # a second pass pays only where it is cheap
            terms = _normal_equations(earlier, later, flow)
            _solve(cv2.blur(terms, (2 * REACH + 1,) * 2), flow, STIFFNESS)
    return flow


@njit(cache=True, fastmath=True)
def _normal_equations(before: np.ndarray, after: np.ndarray, flow: np.ndarray) -> np.ndarray:
    """Each pixel's xx, xy, yy, xt and yt terms, linearised about the present flow."""
    height, width = after.shape
    moved = np.empty_like(after)
    for y in range(height):
        for x in range(width):
            from_x = min(max(x - flow[y, x, 0], 0), width - 1.001)
            from_y = min(max(y - flow[y, x, 1], 0), height - 1.001)
            left, top = int(from_x), int(from_y)
            right, down = from_x - left, from_y - top
            upper = before[top, left] * (1 - right) + before[top, left + 1] * right
            lower = before[top + 1, left] * (1 - right) + before[top + 1, left + 1] * right
            moved[y, x] = upper * (1 - down) + lower * down
    terms = np.zeros((height, width, 5), np.float32)
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            gx = (moved[y, x + 1] - moved[y, x - 1] + after[y, x + 1] - after[y, x - 1]) / 4
            gy = (moved[y + 1, x] - moved[y - 1, x] + after[y + 1, x] - after[y - 1, x]) / 4
            error = moved[y, x] - after[y, x] + gx * flow[y, x, 0] + gy * flow[y, x, 1]
            terms[y, x, 0], terms[y, x, 1], terms[y, x, 2] = gx * gx, gx * gy, gy * gy
            terms[y, x, 3], terms[y, x, 4] = gx * error, gy * error
    return terms


@njit(cache=True, fastmath=True)
def _solve(terms: np.ndarray, flow: np.ndarray, stiffness: float) -> None:
    for y in range(flow.shape[0]):
        for x in range(flow.shape[1]):
            xx, xy, yy = terms[y, x, 0] + stiffness, terms[y, x, 1], terms[y, x, 2] + stiffness
            xt = terms[y, x, 3] + stiffness * flow[y, x, 0]
            yt = terms[y, x, 4] + stiffness * flow[y, x, 1]
            scale = 1 / (xx * yy - xy * xy)
            flow[y, x, 0], flow[y, x, 1] = (yy * xt - xy * yt) * scale, (xx * yt - xy * xt) * scale
