"""The pair of two-boned arms that best explains a figure.

Every patch of arm is tried as each hand, with the elbow at several places on the circle that the
two bones allow. Costs are in square decimetres of arm left unexplained; a hand is about one.
"""

import math

import numpy as np

from gestrel.body.depth.grid import Lens
from gestrel.body.depth.relief import ramp
from gestrel.core.compiled import fast_kernel

UPPER_ARM = 0.27
"""Metres from the shoulder to the elbow."""
FOREARM = 0.29
"""Metres from the elbow to the middle of the hand."""
FINGERS = 0.04
"""Metres that the bone runs on past the middle of the hand."""
SLACK = 0.1
"""Metres that a shoulder can add to the reach by moving."""
THICKNESS = 0.04
"""Metres from a bone within which a patch is wholly explained."""
FADE = 0.03
"""Metres further at which it is not explained at all."""
SWIVELS = tuple(
    (math.cos(a), math.sin(a)) for a in np.radians([0, 36, -36, 72, -72, 110, -110, 180])
)
"""The cosine and sine of each turn of the elbow that is tried, from hanging down."""

IN_THE_AIR = 0.7
"""The cost of a point of the arm where the camera sees through to something farther."""
IN_THE_TRUNK = 0.3
"""The cost of a point of the forearm that has to be inside or behind the trunk."""
HIDDEN = 0.05
"""The cost of a point behind another part of an arm, or outside the picture."""
RAISED_ELBOW = 0.6
"""The cost of an elbow turned straight up, compared with hanging down."""
INWARD_ELBOW = 6.0
"""The cost for each metre by which an elbow lies inside its own shoulder."""
BACKWARD_ELBOW = 3.0
"""The cost for each metre by which an elbow is drawn back past the spine."""
CROSSED = 1.0
"""The cost for each metre by which a hand lies beyond the body's middle."""
FOLDED = 0.7
"""The cost of a hand that touches its own shoulder."""
STUMP = 0.5
"""The cost of a hand beyond which the arm goes on."""
OVERREACH = 2.0
"""The cost of a hand at the very limit of reach."""
JUMP = 1.2
"""The most that it costs for a hand to leave its path, so that a mistake is never kept for long."""
ELBOW_JUMP = 0.6
"""The same for an elbow."""
HOPELESS = 1.0
"""The extra cost of an elbow that is hardly ever made up by what it explains."""
SHARED = 0.17
"""The cost for each square decimetre that both arms claim."""


@fast_kernel
def best_arms(
    hands: np.ndarray,
    costs: np.ndarray,
    shoulders: np.ndarray,
    expected: np.ndarray,
    leeway: float,
    patches: np.ndarray,
    front: np.ndarray,
    armness: np.ndarray,
    lens: Lens,
    picture: tuple[float, float, float, float],
) -> tuple[np.ndarray, np.ndarray]:
    """Choose a hand for each side, left first.

    Args:
        hands: (2, n, 3) places to try, or NaN.
        costs: (2, n) what each place costs to begin with.
        expected: (2, 2, 3) each side's elbow and hand as foreseen from earlier frames.
        leeway: Metres from `expected` at which a move costs half of its most.

    Returns:
        (2,) indices into `hands`, and (2, 3) elbows.
    """
    # One column a patch, padded with empty ones to whole vector registers.
    count, spots = hands.shape[1], np.zeros((4, (len(patches) + 15) // 16 * 16))
    for p in range(len(patches)):
        for field in range(4):
            spots[field, p] = patches[p, field]
    totals, elbows = np.full((2, count), np.inf), np.zeros((2, count, 3))
    covers, cover = np.zeros((2, count, spots.shape[1])), np.empty(spots.shape[1])
    gains = np.zeros((2, count))
    for side in range(2):
        outward, shoulder = 1.0 - 2 * side, _vector(shoulders[side])
        expected_elbow, expected_hand = _vector(expected[side, 0]), _vector(expected[side, 1])
        for h in range(count):
            hand = _vector(hands[side, h])
            reach = _length(_minus(hand, shoulder))
            if not 0.05 < reach < UPPER_ARM + FOREARM + 2.5 * SLACK:
                continue
            base = costs[side, h] + OVERREACH * ramp(
                reach, UPPER_ARM + FOREARM + SLACK, 1.5 * SLACK
            )
            base += FOLDED * (1 - ramp(reach, 0.1, 0.2))
            base += CROSSED * max(outward * (shoulder[0] - hand[0]) - 0.18, 0.0)
            base += JUMP * _surprise(hand, expected_hand, leeway)
            centre, down, aside = _elbow_circle(shoulder, hand)
            for swivel in range(len(SWIVELS)):
                cos, sin = SWIVELS[swivel]
                if reach >= UPPER_ARM + FOREARM and cos < 1:
                    break
                elbow = _along(_along(centre, down, cos), aside, outward * sin)
                cost = base + RAISED_ELBOW * (1 - cos) / 2
                cost += INWARD_ELBOW * max(outward * (shoulder[0] - elbow[0]) - 0.04, 0.0)
                cost += BACKWARD_ELBOW * max(elbow[2] - shoulder[2] - 0.1, 0.0)
                cost += ELBOW_JUMP * _surprise(elbow, expected_elbow, leeway)
                if cost > totals[side, h] + HOPELESS:
                    continue
                cost += _unsupported(shoulder, elbow, hand, front, armness, lens, picture)
                if cost > totals[side, h] + HOPELESS:
                    continue
                gain = _explain(shoulder, elbow, hand, spots, cover)
                if cost - gain < totals[side, h] - gains[side, h]:
                    totals[side, h], gains[side, h] = cost, gain
                    for axis in range(3):
                        elbows[side, h, axis] = elbow[axis]
                    for p in range(len(cover)):
                        covers[side, h, p] = cover[p]

    chosen, least = np.zeros(2, np.int64), np.inf
    for left in range(count):
        for right in range(count):
            cost = totals[0, left] - gains[0, left] + totals[1, right] - gains[1, right]
            if cost < least:
                for p in range(len(cover)):
                    cost += (1 + SHARED) * min(covers[0, left, p], covers[1, right, p])
                if cost < least:
                    chosen[0], chosen[1], least = left, right, cost
    bends = np.empty((2, 3))
    for side in range(2):
        for axis in range(3):
            bends[side, axis] = elbows[side, chosen[side], axis]
    return chosen, bends


Vector = tuple[float, float, float]


@fast_kernel
def _vector(row: np.ndarray) -> Vector:
    return row[0], row[1], row[2]


@fast_kernel
def _minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@fast_kernel
def _along(start: Vector, way: Vector, amount: float) -> Vector:
    return start[0] + amount * way[0], start[1] + amount * way[1], start[2] + amount * way[2]


@fast_kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@fast_kernel
def _length(a: Vector) -> float:
    return np.sqrt(_dot(a, a))


@fast_kernel
def _unit(a: Vector) -> Vector:
    return _along((0.0, 0.0, 0.0), a, 1 / max(_length(a), 1e-9))


@fast_kernel
def _surprise(point: Vector, expected: Vector, leeway: float) -> float:
    """From 0 where a point was expected towards 1 far from there."""
    miss = _dot(_minus(point, expected), _minus(point, expected))
    return miss / (miss + leeway * leeway)


@fast_kernel
def _elbow_circle(shoulder: Vector, hand: Vector) -> tuple[Vector, Vector, Vector]:
    """The circle on which the elbow lies: its centre, and radii down-and-back and to one side."""
    reach, axis = _length(_minus(hand, shoulder)), _unit(_minus(hand, shoulder))
    run, radius = reach * UPPER_ARM / (UPPER_ARM + FOREARM), 0.0
    if reach < UPPER_ARM + FOREARM:
        run = (reach**2 + UPPER_ARM**2 - FOREARM**2) / (2 * reach)
        radius = np.sqrt(max(UPPER_ARM**2 - run**2, 0.0))
    rest = (0.0, 0.95, 0.31)
    down = _along((0.0, 0.0, 0.0), _unit(_along(rest, axis, -_dot(rest, axis))), radius)
    aside = (
        axis[1] * down[2] - axis[2] * down[1],
        axis[2] * down[0] - axis[0] * down[2],
        axis[0] * down[1] - axis[1] * down[0],
    )
    return _along(shoulder, axis, run), down, aside


@fast_kernel
def _unsupported(
    shoulder: Vector,
    elbow: Vector,
    hand: Vector,
    front: np.ndarray,
    armness: np.ndarray,
    lens: Lens,
    picture: tuple[float, float, float, float],
) -> float:
    """What it costs that the camera does not see an arm at points along these bones."""
    fx, fy, cx, cy = lens
    cost = 0.0
    for k in range(7):
        if k < 2:
            x, y, z = _along(shoulder, _minus(elbow, shoulder), 0.6 + 0.4 * k)
        else:
            x, y, z = _along(elbow, _minus(hand, elbow), 0.25 * (k - 1) if k < 6 else 1.42)
        z = max(z, 0.05)
        u, v = cx + fx * x / z, cy + fy * y / z
        i, j = int(v + 1.5) - 1, int(u + 1.5) - 1
        on_figure = 0 <= i < front.shape[0] and 0 <= j < front.shape[1]
        if k == 6:  # past the fingertips
            if on_figure:
                cost += STUMP * armness[i, j] * (1 - ramp(abs(front[i, j] - z), 0.06, 0.06))
        elif not (picture[0] <= u <= picture[2] and picture[1] <= v <= picture[3]):
            cost += HIDDEN
        elif not on_figure:
            cost += IN_THE_AIR
        elif front[i, j] > z:
            cost += IN_THE_AIR * ramp(front[i, j] - z, 0.03, 0.12)
        elif k >= 2:
            cost += HIDDEN * ramp(z - front[i, j], 0.08, 0.1) + IN_THE_TRUNK * (1 - armness[i, j])
    return cost


@fast_kernel
def _explain(
    shoulder: Vector, elbow: Vector, hand: Vector, spots: np.ndarray, cover: np.ndarray
) -> float:
    """Fill `cover` with the area of each patch that these bones explain, and return the sum."""
    upper, upper_length = _unit(_minus(elbow, shoulder)), _length(_minus(elbow, shoulder))
    lower, lower_length = _unit(_minus(hand, elbow)), _length(_minus(hand, elbow)) + FINGERS
    total = 0.0
    for p in range(len(cover)):
        spot = (spots[0, p], spots[1, p], spots[2, p])
        a, b = _minus(spot, shoulder), _minus(spot, elbow)
        a = _along(a, upper, -min(max(_dot(a, upper), 0.0), upper_length))
        b = _along(b, lower, -min(max(_dot(b, lower), 0.0), lower_length))
        gap = np.sqrt(min(_dot(a, a), _dot(b, b)))
        cover[p] = spots[3, p] * (1 - ramp(gap, THICKNESS, FADE))
        total += cover[p]
    return total
