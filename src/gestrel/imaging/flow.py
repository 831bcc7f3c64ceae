"""Dense optical flow between two small grey pictures (Lucas and Kanade, 1981), coarse to fine.

Every quantity has a plane of its own and is single precision, so that the loops vectorise.
OpenCV's DIS flow takes six times as long to match these pictures as well, and finds a third less
motion in them, which would not fit the fields that models have stored.
"""

import cv2
import numpy as np

from gestrel.core.compiled import fast_kernel

HALVINGS = 3
"""At an eighth of the size, a hand's longest step between two frames is about a pixel."""
REACH = 2
"""Pixels each way that share one estimate."""
STIFFNESS = 20.0
"""Squared grey levels a pixel. Where the gradient is weaker, the coarser estimate stands."""

_SIDE = 2 * REACH + 1
_XX, _XY, _YY, _XT, _YT = range(5)


def dense_flow(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """For each pixel of `after`, the x and the y distance that it moved: (2, height, width)."""
    levels: list[tuple[np.ndarray, np.ndarray]] = [
        (before.astype(np.float32), after.astype(np.float32))
    ]
    for _ in range(HALVINGS):
        levels.append((cv2.pyrDown(levels[-1][0]), cv2.pyrDown(levels[-1][1])))
    flow = np.zeros((2, 2, 2), np.float32)
    for halvings in range(HALVINGS, -1, -1):
        earlier, later = levels[halvings]
        flow = _doubled(flow, *later.shape)
        for _ in range(2 if halvings else 1):  # a second pass pays only where it is cheap
            _solve(_normal_equations(_moved(earlier, flow), later, flow), flow)
    return flow


@fast_kernel
def _doubled(flow: np.ndarray, height: int, width: int) -> np.ndarray:
    """The flow of the next finer level, which has this size."""
    _, rows, columns = flow.shape
    lefts, rights = np.empty(width, np.uint32), np.empty(width, np.float32)
    for x in range(width):
        lefts[x], rights[x] = _between((x + 0.5) * columns / width - 0.5, columns)
    wide, fine = np.empty((rows, width), np.float32), np.empty((2, height, width), np.float32)
    for axis in range(2):
        for y in range(rows):
            for x in range(width):
                left = lefts[x]
                wide[y, x] = _blend(flow[axis, y, left], flow[axis, y, left + 1], rights[x])
        for y in range(height):
            top, down = _between((y + 0.5) * rows / height - 0.5, rows)
            for x in range(width):
                fine[axis, y, x] = np.float32(2) * _blend(wide[top, x], wide[top + 1, x], down)
    return fine


@fast_kernel
def _moved(before: np.ndarray, flow: np.ndarray) -> np.ndarray:
    """The earlier picture, carried along the flow."""
    height, width = before.shape
    moved, pixels = np.empty((height, width), np.float32), before.reshape(-1)
    corners, shares = np.empty(width, np.uint32), np.empty((2, width), np.float32)
    for y in range(height):
        for x in range(width):
            left, shares[0, x] = _between(np.float32(x) - flow[0, y, x], width)
            top, shares[1, x] = _between(np.float32(y) - flow[1, y, x], height)
            corners[x] = top * width + left
        for x in range(width):
            above, below = corners[x], corners[x] + np.uint32(width)
            upper = _blend(pixels[above], pixels[above + np.uint32(1)], shares[0, x])
            lower = _blend(pixels[below], pixels[below + np.uint32(1)], shares[0, x])
            moved[y, x] = _blend(upper, lower, shares[1, x])
    return moved


@fast_kernel
def _between(place: float, length: int) -> tuple[np.int32, np.float32]:
    """The pixel before a place on a line of them, and the share of the way to the next."""
    inside = min(max(np.float32(place), np.float32(0)), np.float32(length - 1.001))
    return np.int32(inside), inside - np.float32(np.int32(inside))


@fast_kernel
def _blend(first: np.float32, second: np.float32, share: np.float32) -> np.float32:
    return first + (second - first) * share


@fast_kernel
def _normal_equations(moved: np.ndarray, after: np.ndarray, flow: np.ndarray) -> np.ndarray:
    """Each pixel's five terms, linearised about the present flow, in a margin of `REACH` zeros."""
    height, width = after.shape
    terms = np.zeros((5, height + 2 * REACH, width + 2 * REACH), np.float32)
    both, row = np.empty((height, width), np.float32), np.empty((3, width), np.float32)
    for y in range(height):
        for x in range(width):
            both[y, x] = moved[y, x] + after[y, x]
    for y in range(height - 2):
        for x in range(width - 2):
            gx = (both[y + 1, x + 2] - both[y + 1, x]) * np.float32(0.25)
            gy = (both[y + 2, x + 1] - both[y, x + 1]) * np.float32(0.25)
            error = moved[y + 1, x + 1] - after[y + 1, x + 1]
            row[0, x], row[1, x] = gx, gy
            row[2, x] = error + gx * flow[0, y + 1, x + 1] + gy * flow[1, y + 1, x + 1]
        for term, one, other in ((_XX, 0, 0), (_XY, 0, 1), (_YY, 1, 1), (_XT, 0, 2), (_YT, 1, 2)):
            for x in range(width - 2):
                terms[term, y + 1 + REACH, x + 1 + REACH] = row[one, x] * row[other, x]
    return terms


@fast_kernel
def _solve(terms: np.ndarray, flow: np.ndarray) -> None:
    """Update the flow from the terms, summed around each pixel."""
    _, height, width = flow.shape
    columns, sums = np.empty(width + 2 * REACH, np.float32), np.empty((5, width), np.float32)
    stiffness = np.float32(STIFFNESS * _SIDE**2)
    for y in range(height):
        for term in range(5):
            for x in range(len(columns)):
                total = np.float32(0)
                for near in range(_SIDE):
                    total += terms[term, y + near, x]
                columns[x] = total
            for x in range(width):
                total = np.float32(0)
                for near in range(_SIDE):
                    total += columns[x + near]
                sums[term, x] = total
        for x in range(width):
            xx, xy, yy = sums[_XX, x] + stiffness, sums[_XY, x], sums[_YY, x] + stiffness
            xt = sums[_XT, x] + stiffness * flow[0, y, x]
            yt = sums[_YT, x] + stiffness * flow[1, y, x]
            scale = np.float32(1) / (xx * yy - xy * xy)
            flow[0, y, x], flow[1, y, x] = (yy * xt - xy * yt) * scale, (xx * yt - xy * xt) * scale
