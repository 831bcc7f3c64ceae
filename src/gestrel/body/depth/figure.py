"""Separating the person from the room, by growing outwards from the chest."""

import math
from collections.abc import Sequence

import numpy as np

from gestrel.body.depth.bust import TRUNK_RADIUS, Bust
from gestrel.body.depth.grid import Grid, Lens
from gestrel.body.depth.room import is_on_plane, noise
from gestrel.core.compiled import fast_kernel

REACH = 1.05
"""Metres from the neck to the farthest fingertip, with the shoulder thrown forward."""
LEG_LENGTH = 1.65
"""Metres from the neck to below the soles."""
STANCE = 0.5
"""Metres to either side of the neck within which the legs stay."""
BACK_SWING = 0.65
"""Metres behind the chest that an arm, or the hips of someone bending, may be."""
STEP = 0.035
"""Metres between neighbouring cells, beyond noise, at which one surface ends and another starts."""
LARGEST_PIECE = 0.16
"""Square metres of a piece that is cut off from the body by a step: two arms, held together."""
SHADOW = 4
"""Cells without a reading that may lie between a hand and the body on which it casts a shadow."""

_ROOM, _OUT_OF_REACH, _FREE, _TAKEN = range(4)
_DOWN, _RIGHT = (0, 0, 1, -1), (1, -1, 0, 0)


def figure(grid: Grid, bust: Bust, planes: np.ndarray, others: Sequence[Bust]) -> np.ndarray:
    """The grid's depth with 0 wherever the person is not."""
    x, y, z = bust.neck
    state = _classify(grid.depth, grid.lens, planes, x, y, z, bust.size)
    reach = (REACH + TRUNK_RADIUS) * bust.size
    if near := [other for other in others if math.dist(other.neck, bust.neck) < reach]:
        trunks = np.array([(*each.neck, each.size) for each in (bust, *near)])
        _cede(grid.depth, state, grid.lens, trunks)
    return _grow(grid.depth, state, grid.lens, x, y, z, bust.size)


@fast_kernel
def _classify(
    depth: np.ndarray,
    lens: Lens,
    planes: np.ndarray,
    neck_x: float,
    neck_y: float,
    neck_z: float,
    size: float,
) -> np.ndarray:
    """Mark as free the cells that are off the planes and where a limb could be."""
    fx, fy, cx, cy = lens
    state = np.zeros(depth.shape, np.uint8)
    for i in range(depth.shape[0]):
        for j in range(depth.shape[1]):
            z = depth[i, j]
            if z == 0 or z > neck_z + BACK_SWING * size:
                continue
            x, y = (j - cx) * z / fx, (i - cy) * z / fy
            right, down, away = (x - neck_x) / size, (y - neck_y) / size, (z - neck_z) / size
            arm = right * right + down * down + away * away < REACH**2
            leg = abs(right) < STANCE and 0 < down < LEG_LENGTH and abs(away) < 0.8
            if not (arm or leg):
                state[i, j] = _OUT_OF_REACH
            elif not is_on_plane(planes, x, y, z):
                state[i, j] = _FREE
    return state


@fast_kernel
def _cede(depth: np.ndarray, state: np.ndarray, lens: Lens, trunks: np.ndarray) -> None:
    """Leave to the room each cell that is nearer, along the surface, to another's trunk.

    Args:
        trunks: Rows of a neck's x, y and z, and a size. The first is the person's own.
    """
    fx, fy, cx, cy = lens
    rows, columns = depth.shape
    owners = np.zeros((rows, columns), np.uint8)
    cells, count, rivals = np.empty((rows * columns, 2), np.int32), 0, 0
    for owner in range(1, len(trunks) + 1):
        neck_x, neck_y, z, size = trunks[owner - 1]
        x, y, scale = cx + fx * neck_x / z, cy + fy * neck_y / z, fx * size / z
        for i in range(max(int(y - 0.25 * scale), 0), min(int(y + LEG_LENGTH * scale), rows)):
            for j in range(max(int(x - 0.12 * scale), 0), min(int(x + 0.12 * scale) + 1, columns)):
                if state[i, j] != _ROOM and owners[i, j] == 0 and abs(depth[i, j] - z) < 0.15:
                    owners[i, j], cells[count, 0], cells[count, 1] = owner, i, j
                    count, rivals = count + 1, rivals + (owner > 1)
    done = 0
    while rivals:  # all spread at one pace, until the others have nowhere left to go
        i, j = cells[done, 0], cells[done, 1]
        done, owner, limit = done + 1, owners[i, j], STEP + noise(depth[i, j])
        if owner > 1:
            state[i, j], rivals = _ROOM, rivals - 1
        for way in range(4):
            v, u = i + _DOWN[way], j + _RIGHT[way]
            is_open = 0 <= v < rows and 0 <= u < columns and owners[v, u] == 0
            if is_open and state[v, u] != _ROOM and abs(depth[v, u] - depth[i, j]) < limit:
                owners[v, u], cells[count, 0], cells[count, 1] = owner, v, u
                count, rivals = count + 1, rivals + (owner > 1)


@fast_kernel
def _grow(
    depth: np.ndarray,
    state: np.ndarray,
    lens: Lens,
    neck_x: float,
    neck_y: float,
    neck_z: float,
    size: float,
) -> np.ndarray:
    """Flood the chest's surface, then adopt each piece that adjoins it and could be a limb."""
    fx, fy, cx, cy = lens
    rows, columns = depth.shape
    person = np.zeros((rows, columns), np.float32)
    cells, count = np.empty((rows * columns, 2), np.int64), 0
    scale = fx * size / neck_z
    x, y = cx + fx * neck_x / neck_z, cy + fy * neck_y / neck_z
    for i in range(max(int(y - 0.25 * scale), 0), min(int(y + 0.4 * scale), rows)):
        half = (0.03 if i < y else 0.1) * scale
        for j in range(max(int(x - half), 0), min(int(x + half) + 1, columns)):
            if state[i, j] == _FREE and -0.25 * size < depth[i, j] - neck_z < 0.12:
                count, _ = _flood(depth, state, i, j, cells, count)
    done = 0
    while done < count:
        i, j = cells[done, 0], cells[done, 1]
        person[i, j] = depth[i, j]
        done += 1
        inner = 0 < i < rows - 1 and 0 < j < columns - 1
        if (
            inner
            and state[i - 1, j] & state[i + 1, j] & state[i, j - 1] & state[i, j + 1] == _TAKEN
        ):
            continue
        for way in range(4):
            di, dj = _DOWN[way], _RIGHT[way]
            v, u, gap = i + di, j + dj, 0
            while 0 <= v < rows and 0 <= u < columns and depth[v, u] == 0 and gap < SHADOW:
                v, u, gap = v + di, u + dj, gap + 1
            if not (0 <= v < rows and 0 <= u < columns) or state[v, u] != _FREE:
                continue
            below = di == 1 and abs(u - x) < 0.2 * scale and v > y
            end, escapes = _flood(depth, state, v, u, cells, count)
            area = (end - count) * (depth[v, u] / fx / size) ** 2
            legs = below and abs(depth[v, u] - neck_z) < 0.2 * size and area < 4 * LARGEST_PIECE
            limb = depth[v, u] < max(depth[i, j], neck_z) + 0.1 and area < LARGEST_PIECE
            if (legs and escapes < 30) or (limb and escapes < 3):
                count = end
    return person


@fast_kernel
def _flood(
    depth: np.ndarray,
    state: np.ndarray,
    row: int,
    column: int,
    cells: np.ndarray,
    count: int,
) -> tuple[int, int]:
    """Append a free surface to `cells`. Return their number, and how often it ran out of reach."""
    rows, columns = depth.shape
    cells[count, 0], cells[count, 1] = row, column
    state[row, column] = _TAKEN
    done, count, escapes = count, count + 1, 0
    while done < count:
        i, j = cells[done, 0], cells[done, 1]
        done += 1
        limit = STEP + noise(depth[i, j])
        for way in range(4):
            v, u = i + _DOWN[way], j + _RIGHT[way]
            if 0 <= v < rows and 0 <= u < columns and abs(depth[v, u] - depth[i, j]) < limit:
                if state[v, u] == _FREE:
                    state[v, u] = _TAKEN
                    cells[count, 0], cells[count, 1] = v, u
                    count += 1
                elif state[v, u] == _OUT_OF_REACH:
                    escapes += 1
    return count, escapes
