"""Fitting the backup body model to raw depth, and judging how well it fits."""

from dataclasses import dataclass

import numpy as np

from gestrel.body.depth.bust import (
    ABOVE_SHOULDERS,
    BELLY,
    BESIDE_HEAD,
    CHEST,
    HEAD,
    HEAD_RISE,
    Bust,
)
from gestrel.body.depth.grid import Grid, pixel_of
from gestrel.core.compiled import fast_kernel

BEHIND = 0.26
"""Metres behind the chest at which the room begins, unless a wall is closer: past the ears."""
IN_FRONT = 0.28
"""Metres before the chest from which a reading hides the body rather than being part of it."""
LEAN_STEP, MOST_LEAN = 0.14, 0.7
"""Radians between the three sideways leans that are tried in a frame, and the most in all."""
LEAN_COST = 5.0
"""Probes' worth of evidence that each radian of lean must earn, since people are mostly upright."""
COVERED = 0.55
"""How solid a cell counts when something nearer hides it: it could be either."""
HOLE = 0.6
"""How solid a cell of the trunk counts when it has no reading, as dark or shiny cloth has none."""
MIN_BACKDROP = 0.25
"""The share of the room round the head that must be read for a missing reading to be a hole.
With less, the room has been blanked or is out of range, and a missing reading is the room."""
MIN_HOLES = 0.15
"""The share of a chest that must be unread to have holes. Less is the shadow of an arm."""
OUT_OF_VIEW = 0.8
"""How well a probe outside the picture agrees. Less, and a cut-off head slides onto the chest."""
MOST_HIDDEN = 0.35
"""The share of a bust that may be covered while its outline still says who and where it is."""
ROUND = 0.6
"""The `dome` of a head. Real ones mostly have over 0.7, and walls and boxes under 0.3."""
LIKENESS = 20.9
"""Of a possible 27. People at rest score about 24, and shelves seldom over 20."""


@dataclass(frozen=True, slots=True)
class Fit:
    """A bust and the evidence for it.

    Attributes:
        agreement: For each group of probes, the share of those in view that saw what they want.
        in_view: For each group, the share that lies within the picture.
        quality: The share of all probes in view that agree.
        hidden: The share of inner probes that something nearer covers.
        holes: The share of the chest's probes in view that fell in holes, and so say nothing.
        roundness: The share of the flatter shoulder's outline that curves away.
        upright: The share of the chest that lies at one depth. A floor or a shelf has little.
        dome: The share of directions in which the head curves away on both sides, like a ball.
        back: The depth beyond which a reading was taken for the room.
    """

    bust: Bust
    agreement: np.ndarray
    in_view: np.ndarray
    quality: float
    hidden: float
    holes: float
    roundness: float
    upright: float
    dome: float
    back: float

    @property
    def is_present(self) -> bool:
        """Something like a body is still here, perhaps bent, turned or behind its own arms."""
        head, chest, belly, *outer = self.agreement.tolist()
        stands_out = max(outer) > 0.3
        solid = chest > 0.5 or (head + chest + belly) / 3 > 0.45
        return bool(solid and stands_out and self.hidden < 0.9)

    @property
    def is_promising(self) -> bool:
        """It may be a person's at another size. Most of a room is flat, or has no shoulders."""
        if self.in_view[HEAD] < 0.5:
            return self.roundness > 0 or self.dome > 0
        stands_out = self.agreement[BESIDE_HEAD] > 0.2 or self.dome > ROUND
        return bool(self.agreement[HEAD] > 0.5 and stands_out)

    @property
    def is_person(self) -> bool:
        """The outline is so like a person's that no earlier frame is needed to believe it."""
        if self.agreement[CHEST] < 0.75 or self.hidden > MOST_HIDDEN:
            return False
        is_whole = self.in_view[CHEST] >= 0.8 and self.holes < 0.2
        return (is_whole and self._is_like_a_bust) or self._has_clear_head

    @property
    def _has_clear_head(self) -> bool:
        """A round head makes up for a chest that is partly in holes or out of the picture."""
        shaped = self.agreement[HEAD] > 0.75 and self.agreement[BESIDE_HEAD] > 0.7
        shaped = shaped and self.agreement[ABOVE_SHOULDERS] > 0.4 and self.quality > 0.84
        is_in_view = self.in_view[HEAD] > 0.75 and self.in_view[CHEST] * (1 - self.holes) > 0.35
        is_round = self.dome > ROUND or self.quality > 0.92  # far away, noise drowns the curve
        return bool(shaped and is_in_view and is_round and self.upright > 0.35)

    @property
    def _is_like_a_bust(self) -> bool:
        head, chest, belly, beside_head, above_shoulders, beside_arms = self.agreement
        if self.in_view[HEAD] < 0.5:  # only the shoulders can tell a person from a cupboard
            whole = chest > 0.9 and (head > 0.6 or self.in_view[HEAD] == 0)
            shaped = self.roundness > 0.4 and self.upright > 0.6
            return bool(whole and shaped and min(above_shoulders, beside_arms) > 0.6)
        if self.in_view[BELLY] == 0:
            belly = 0.7
        # Rounded from a logistic fit that told rendered people from rendered furniture.
        likeness = 7 * head + 8 * beside_head + 2.6 * (belly + above_shoulders + beside_arms)
        likeness += self.roundness + 3.5 * self.upright - 4 * abs(np.log(self.bust.size))
        return bool(likeness > LIKENESS)

    @property
    def head_confidence(self) -> float:
        """Under a half when most of the head is out of the picture."""
        return float(min(0.9 * self.in_view[HEAD], 0.5 + self.agreement[HEAD] / 2))


def fit(grid: Grid, guess: Bust, *, radius: float, stiffness: float) -> Fit:
    """The best bust of `guess`'s size within `radius` metres of it.

    Args:
        stiffness: How many probes' worth of evidence it takes to move by the whole radius.
    """
    x, y, z = pixel_of(grid.camera, guess.neck)
    scale = grid.camera.fx * guess.size / z
    lean = min(max(round(guess.lean / LEAN_STEP) * LEAN_STEP, -MOST_LEAN), MOST_LEAN)
    leans = np.array([lean - LEAN_STEP, lean, lean + LEAN_STEP])
    reach = max(round(radius * scale), 1)
    probes = guess.probes
    back, has_backdrop = _back(grid.depth, x, y, z, guess.size, scale)
    is_holed = has_backdrop and _unread_share(grid.depth, x, y, scale) > MIN_HOLES
    slab = z - IN_FRONT * guess.size, back
    x, y, lean = _search(grid.depth, probes, x, y, slab, is_holed, scale, leans, reach, stiffness)
    z, upright = _chest_depth(grid.depth, x, y, z, slab, is_holed, scale)
    evidence = _inspect(grid.depth, probes, x, y, z, slab, is_holed, scale, lean)
    dome = _dome(grid.depth, x, y, slab[1], scale, lean)
    fx, fy, cx, cy = grid.lens
    neck = np.array([(x - cx) * z / fx, (y - cy) * z / fy, z])
    return Fit(Bust(neck, guess.size, lean, guess.breadth), *evidence, upright, dome, back)


@fast_kernel
def _back(
    depth: np.ndarray, x: float, y: float, z: float, size: float, scale: float
) -> tuple[float, bool]:
    """The depth at which the room begins, and whether the room is read at all.

    It begins most of the way to whatever is seen past the head.
    """
    total, count, read = 0.0, 0, 0
    for right in (-0.32, -0.26, -0.2, 0.2, 0.26, 0.32):
        for down in (-0.3, -0.2, -0.1):
            i, j = max(round(y + down * scale), 0), round(x + right * scale)
            if i < depth.shape[0] and 0 <= j < depth.shape[1]:
                gap = depth[i, j] - z if depth[i, j] > 0 else np.inf
                if gap > 0.1:
                    total += min(0.7 * gap, BEHIND * size)
                    count, read = count + 1, read + (gap < np.inf)
    return z + (total / count if count else BEHIND * size), read > MIN_BACKDROP * count


@fast_kernel
def _unread_share(depth: np.ndarray, x: float, y: float, scale: float) -> float:
    """Of the part of the chest that is in view."""
    unread = cells = 0
    half = round(0.18 * scale)
    for i in range(max(round(y), 0), min(round(y + 0.25 * scale), depth.shape[0])):
        for j in range(max(round(x) - half, 0), min(round(x) + half + 1, depth.shape[1])):
            unread, cells = unread + (depth[i, j] == 0), cells + 1
    return unread / max(cells, 1)


@fast_kernel
def _search(
    depth: np.ndarray,
    probes: np.ndarray,
    x: float,
    y: float,
    slab: tuple[float, float],
    is_holed: bool,
    scale: float,
    leans: np.ndarray,
    reach: int,
    stiffness: float,
) -> tuple[float, float, float]:
    """Score every shift and lean; average the best of them, which resolves less than a cell."""
    side, margin = 2 * reach + 1, int(0.42 * scale) + 2
    left, top = round(x) - reach - margin, round(y) - reach - margin
    span = side + 2 * margin
    solid = np.empty(
        (3, span, span), np.float32
    )  # for probes outside, in the head and in the trunk
    for i in range(span):
        for j in range(span):
            if 0 <= top + i < depth.shape[0] and 0 <= left + j < depth.shape[1]:
                z = depth[top + i, left + j]
                value = 0.0 if z == 0 or z > slab[1] else 1.0 if z > slab[0] else COVERED
                solid[0, i, j] = solid[1, i, j] = value
                solid[2, i, j] = HOLE if z == 0 and is_holed else value
            else:
                solid[0, i, j] = 1 - OUT_OF_VIEW
                solid[1, i, j] = solid[2, i, j] = OUT_OF_VIEW
    scores = np.zeros((len(leans), side, side), np.float32)
    for k in range(len(leans)):
        cos, sin = scale * np.cos(leans[k]), scale * np.sin(leans[k])
        for p in range(len(probes)):
            u = margin + round(cos * probes[p, 0] - sin * probes[p, 1])
            v = margin + round(sin * probes[p, 0] + cos * probes[p, 1])
            weight = np.float32(probes[p, 3])
            layer = solid[0 if weight < 0 else 1 if probes[p, 2] == HEAD else 2]
            for i in range(side):
                for j in range(side):
                    scores[k, i, j] += weight * layer[np.uint64(v + i), np.uint64(u + j)]
    best = -np.inf
    for k in range(len(leans)):
        for i in range(side):
            for j in range(side):
                moved = (round(x) + j - reach - x) ** 2 + (round(y) + i - reach - y) ** 2
                scores[k, i, j] -= stiffness * moved / reach**2 + LEAN_COST * abs(leans[k])
                best = max(best, scores[k, i, j])
    total = across = down = lean = 0.0
    for k in range(len(leans)):
        for i in range(side):
            for j in range(side):
                if scores[k, i, j] > best - 10:
                    share = np.exp((scores[k, i, j] - best) / 2)
                    total += share
                    across += share * (j - reach)
                    down += share * (i - reach)
                    lean += share * leans[k]
    return round(x) + across / total, round(y) + down / total, lean / total


@fast_kernel
def _inspect(
    depth: np.ndarray,
    probes: np.ndarray,
    x: float,
    y: float,
    z: float,
    slab: tuple[float, float],
    is_holed: bool,
    scale: float,
    lean: float,
) -> tuple[np.ndarray, np.ndarray, float, float, float, float]:
    """A `Fit`'s fields from `agreement` to `roundness`."""
    agreement, in_view, holes, count = np.zeros(6), np.zeros(6), np.zeros(6), np.zeros(6)
    seen, hidden = np.zeros(len(probes)), 0
    cos, sin = scale * np.cos(lean), scale * np.sin(lean)
    for p in range(len(probes)):
        group = int(probes[p, 2])
        j = round(x + cos * probes[p, 0] - sin * probes[p, 1])
        i = round(y + sin * probes[p, 0] + cos * probes[p, 1])
        count[group] += 1
        if not (0 <= i < depth.shape[0] and 0 <= j < depth.shape[1]):
            continue
        in_view[group] += 1
        if depth[i, j] == 0 and is_holed and group in (CHEST, BELLY):
            holes[group] += 1
            continue
        solid = 0 < depth[i, j] <= slab[1]
        if group == BELLY:  # a floor would run towards the camera here
            solid = solid and depth[i, j] > slab[0]
        agreement[group] += solid == (probes[p, 3] > 0)
        if solid and probes[p, 3] > 0:
            hidden += depth[i, j] < slab[0]
            seen[p] = depth[i, j] if depth[i, j] > slab[0] else 0.0
    covered = hidden / max(in_view[HEAD] + in_view[CHEST], 1.0)
    holed = holes[CHEST] / max(in_view[CHEST], 1.0)
    agreeing = visible = 0.0
    for group in range(6):
        agreeing, visible = agreeing + agreement[group], visible + in_view[group] - holes[group]
        agreement[group] /= max(in_view[group] - holes[group], 1.0)
        in_view[group] /= count[group]
    half = len(probes) // 2
    roundness = 1.0
    for first in (0, half):
        rim = curved = 0
        for p in range(first, first + half):
            if seen[p] > 0 and probes[p, 2] == CHEST and abs(probes[p, 0]) > 0.06:
                rim, curved = rim + 1, curved + (seen[p] > z + 0.015)
        roundness = min(roundness, curved / max(rim, 1))
    return agreement, in_view, agreeing / max(visible, 1.0), covered, holed, roundness


@fast_kernel
def _dome(depth: np.ndarray, x: float, y: float, back: float, scale: float, lean: float) -> float:
    """`Fit.dome`. Comparing opposite points with the middle cancels a tilt, so a plane has none."""
    x, y = x + HEAD_RISE * scale * np.sin(lean), y - HEAD_RISE * scale * np.cos(lean)
    tried = curved = 0
    for radius in (0.045, 0.06):
        for way in range(8):
            right, down = radius * np.cos(way * np.pi / 8), 1.3 * radius * np.sin(way * np.pi / 8)
            bulge = 0.0
            for side in (-1, 0, 1):
                i, j = round(y + side * down * scale), round(x + side * right * scale)
                inside = 0 <= i < depth.shape[0] and 0 <= j < depth.shape[1]
                if not (inside and 0 < depth[i, j] <= back):
                    break
                bulge += depth[i, j] / 2 if side else -depth[i, j]
            else:
                tried, curved = tried + 1, curved + (0.006 < bulge < 0.1)
    return curved / max(tried, 6)


@fast_kernel
def _chest_depth(
    depth: np.ndarray,
    x: float,
    y: float,
    z: float,
    slab: tuple[float, float],
    is_holed: bool,
    scale: float,
) -> tuple[float, float]:
    """The chest's depth and `Fit.upright`. Arms lie before it, so a far quantile anchors it."""
    readings, count, in_view = np.empty(64), 0, 0
    for point in range(len(readings)):
        i = round(y + scale * (point // 8 * 0.045 - 0.09))
        j = round(x + scale * (point % 8 - 3.5) * 0.03)
        inside = 0 <= i < depth.shape[0] and 0 <= j < depth.shape[1]
        in_view += inside and not (is_holed and depth[i, j] == 0)
        if inside and max(slab[0] - 0.1, 0.0) < depth[i, j] < slab[1]:
            readings[count] = depth[i, j]
            count += 1
    if count < 6:
        return z, 0.0
    anchor = np.inf
    for one in range(count):
        nearer = 0
        for other in range(count):
            nearer += readings[other] <= readings[one]
        if nearer >= 0.7 * count:
            anchor = min(anchor, readings[one])
    total = weights = level = 0.0
    for one in range(count):
        weight = max(1 - ((readings[one] - anchor) / 0.1) ** 2, 0.0)
        total, weights = total + weight * readings[one], weights + weight
        level += abs(readings[one] - anchor) < 0.13
    return total / weights, level / in_view
