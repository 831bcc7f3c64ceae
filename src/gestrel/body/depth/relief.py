"""Which cells of a figure are arms: those beside the trunk, and those that stand out before it."""

from typing import NamedTuple

import cv2
import numpy as np

from gestrel.body.depth.grid import Lens
from gestrel.body.depth.view import View
from gestrel.core.compiled import fast_kernel

WIDEST_LIMB = 15
"""Cells, about 22 cm: two forearms side by side are narrower, and a chest is wider."""
TRUNK_HALF_WIDTH = 0.155
"""Metres from the spine at which a cell begins to count as an arm."""
FLANK = 0.08
"""Metres further out at which it counts in full. Hips and clothes vary by this much."""
BULGE = 0.045
"""Metres by which a chest or a belly may stand out from what surrounds it."""
FORWARD = 0.16
"""Metres before the chest from which anything above the waist is an arm."""
FACE = 0.07
"""Metres before the middle of the face from which something is a hand."""
END_ON = 1.0
"""How much more a cell counts at arm's length before the chest, where an arm is seen end on."""
LOW = 0.2
"""How much less it counts at the hips, where it may as well be a thigh or a pocket."""
ARM_END = 0.55
"""Metres below the neck from which a cell is more and more likely to be a leg."""
LAP = 0.35
"""Metres below the neck at which a seated person's thighs may begin."""
CREASE = 0.08
"""Metres between one row and the next that end a leg: something is lying on it."""
RISE = 0.07
"""Metres past `BULGE`, `FORWARD` or `FACE` at which a cell counts in full."""
FARTHEST = 0.95
"""Metres from the neck beyond which nothing is an arm."""
MOST_PATCHES = 48
"""Enough patches to cover two arms."""
PATCH = 0.055
"""Metres between patches: half a hand."""

_ACROSS_LIMB = np.ones((WIDEST_LIMB, WIDEST_LIMB), np.uint8)


class Relief(NamedTuple):
    """The evidence for arms.

    Attributes:
        front: The nearest depth in and around each cell; inf off the figure.
        armness: For each cell, from 0 for the trunk to 1 for a certain arm.
        patches: (n, 4) x, y, z and square decimetres of arm.
        hips: The x of the trunk's axis at the hips.
        turn: Radians by which the performer's left shoulder is turned away from the camera.
    """

    front: np.ndarray
    armness: np.ndarray
    patches: np.ndarray
    hips: float
    turn: float


def relief_of(view: View, head: np.ndarray) -> Relief:
    """Find the arm-like cells of a view, and gather them into patches."""
    depth, lens = view.grid.depth, view.grid.lens
    # Closing fills in the trunk behind anything narrow that lies before it.
    trunk = cv2.morphologyEx(depth, cv2.MORPH_CLOSE, _ACROSS_LIMB)
    hips = _hips(depth, lens, view.bust.neck)
    armness, cells = _armness(depth, trunk, lens, view.bust.neck, head, hips, view.bust.breadth)
    turn = _turn(trunk, lens, view.bust.neck, hips)
    return Relief(*_spread(depth, armness), _patches(cells), hips, turn)


@fast_kernel
def _spread(depth: np.ndarray, armness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest depth and the most armness in and around each cell."""
    rows, columns = depth.shape
    front, spread = np.empty_like(depth), np.empty_like(armness)
    far = np.float32(np.inf)
    nearest, most = np.full(columns + 2, far), np.zeros(columns + 2, np.float32)
    for i in range(rows):
        above, below = max(i - 1, 0), min(i + 1, rows - 1)
        for j in range(columns):
            a, b, c = depth[above, j], depth[i, j], depth[below, j]
            nearest[j + 1] = min(a if a > 0 else far, b if b > 0 else far, c if c > 0 else far)
            most[j + 1] = max(armness[above, j], armness[i, j], armness[below, j])
        for j in range(columns):
            front[i, j] = min(nearest[j], nearest[j + 1], nearest[j + 2])
            spread[i, j] = max(most[j], most[j + 1], most[j + 2])
    return front, spread


@fast_kernel
def _hips(depth: np.ndarray, lens: Lens, neck: np.ndarray) -> float:
    """The mean x of the figure at the height of the hips, leaving out what lies far to one side."""
    fx, fy, cx, cy = lens
    scale, centre = fx / neck[2], neck[0]
    top = max(round(cy + fy * (neck[1] + 0.45) / neck[2]), 0)
    for _ in range(3):
        total, count = centre, 1
        for i in range(top, min(top + round(0.35 * scale), depth.shape[0]), 2):
            for j in range(depth.shape[1]):
                x = (j - cx) * depth[i, j] / fx
                if depth[i, j] > 0 and abs(x - centre) < 0.24:
                    total, count = total + x, count + 1
        centre = total / count
    return centre


@fast_kernel
def _turn(trunk: np.ndarray, lens: Lens, neck: np.ndarray, hips: float) -> float:
    """The trunk's slope from side to side, as an angle."""
    fx, fy, cx, cy = lens
    total, count = 0.0, 1
    for down in (0.05, 0.15, 0.25, 0.35):
        x = neck[0] + (hips - neck[0]) * down / 0.6
        i = round(cy + fy * (neck[1] + down) / neck[2])
        left, right = round(cx + fx * (x - 0.1) / neck[2]), round(cx + fx * (x + 0.1) / neck[2])
        inside = 0 <= i < trunk.shape[0] and left >= 0 and right < trunk.shape[1]
        if inside and min(trunk[i, left], trunk[i, right]) > 0:
            total, count = total + np.arctan2(trunk[i, right] - trunk[i, left], 0.2), count + 1
    return total / count


@fast_kernel
def ramp(value: float, start: float, length: float) -> float:
    """0 up to `start`, rising evenly to 1 over `length`."""
    return min(max((value - start) / length, 0.0), 1.0)


@fast_kernel
def _armness(
    depth: np.ndarray,
    trunk: np.ndarray,
    lens: Lens,
    neck: np.ndarray,
    head: np.ndarray,
    hips: float,
    breadth: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's armness, and rows of x, y, z and area for the cells that have some."""
    fx, fy, cx, cy = lens
    armness, cells, count = np.zeros(depth.shape, np.float32), np.empty((depth.size, 4)), 0
    # Knees stand out just as hands do, but a leg runs on unbroken to the bottom of the view.
    last = depth.shape[0] - 1
    on_leg = np.full(depth.shape[1], (last - cy) * neck[2] / fy - neck[1] > LAP + 0.1)
    for i in range(last, -1, -1):
        for j in range(depth.shape[1]):
            z = depth[i, j]
            on_leg[j] &= z > 0 and abs(z - depth[min(i + 1, last), j]) < CREASE
            if z == 0:
                continue
            x, y = (j - cx) * z / fx, (i - cy) * z / fy
            down, before = y - neck[1], neck[2] - z
            if (x - neck[0]) ** 2 + down**2 + before**2 > FARTHEST**2:
                continue
            # The head is compared along the line of sight, which is how a hand hides it.
            across, up = x * head[2] / z - head[0], head[1] - y * head[2] / z
            from_head = np.sqrt(across**2 + (0.7 * max(up, 0.0)) ** 2)
            if down < -0.09 or (from_head < 0.1 and up > -0.16):
                beside = ramp(from_head, 0.11, 0.03)
                value = max(beside, ramp(min(head[2], neck[2] + 0.03) - z, FACE, RISE))
            else:
                axis = neck[0] + (hips - neck[0]) * ramp(down, 0.0, 0.6)
                beside = ramp(abs(x - axis), TRUNK_HALF_WIDTH * breadth, FLANK)
                proud = ramp(trunk[i, j] - z, BULGE, RISE)
                forward = ramp(before, FORWARD, RISE) * (1 - ramp(down, 0.2, 0.15))
                value = max(beside, proud, forward) * (1 - ramp(down, ARM_END, 0.2))
                value *= 1 - on_leg[j] * ramp(down, LAP, 0.1)
            if value > 0.1:
                armness[i, j] = value
            if value > 0.1 and (i + j) % 2:  # every other cell is plenty to place a patch
                cells[count, 0], cells[count, 1], cells[count, 2] = x, y, z
                area = 200 * z * z / (fx * fy) * (1 + END_ON * ramp(before, 0.1, 0.4))
                cells[count, 3] = value * area * (1 - LOW * ramp(down, 0.3, 0.3))
                count += 1
    return armness, cells[:count]


@fast_kernel
def _patches(cells: np.ndarray) -> np.ndarray:
    """Cover the cells with seeds, each as far as can be from the others, so that tips get one."""
    patches, count = np.zeros((MOST_PATCHES, 4)), 0
    gaps, owners = np.full(len(cells), np.inf), np.zeros(len(cells), np.int64)
    seed = 0
    while len(cells) and count < MOST_PATCHES and gaps[seed] > PATCH**2:
        x, y, z = cells[seed, 0], cells[seed, 1], cells[seed, 2]
        widest = 0.0
        for c in range(len(cells)):
            gap = (cells[c, 0] - x) ** 2 + (cells[c, 1] - y) ** 2 + (cells[c, 2] - z) ** 2
            if gap < gaps[c]:
                gaps[c], owners[c] = gap, count
            if gaps[c] > widest:
                widest, seed = gaps[c], c
        count += 1
    for c in range(len(cells)):
        patches[owners[c], 3] += cells[c, 3]
        for axis in range(3):
            patches[owners[c], axis] += cells[c, 3] * cells[c, axis]
    for p in range(count):
        for axis in range(3):
            patches[p, axis] /= patches[p, 3]
    return patches[:count]
