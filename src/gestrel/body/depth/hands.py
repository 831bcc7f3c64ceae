"""Both hands from frame to frame: where to look for them, and how to keep their paths smooth."""

import math

import numpy as np

from gestrel.body.depth.arms import best_arms
from gestrel.body.depth.grid import Lens
from gestrel.body.depth.relief import relief_of
from gestrel.body.depth.view import View
from gestrel.core.compiled import fast_kernel

SHOULDER, DROOP, SET_BACK = 0.18, 0.02, 0.04
"""Metres from the neck to where an arm seems to start: outwards, down and away."""
TWIST = 1.2
"""How much further the shoulders turn than the trunk below them."""
HANG = 0.55
"""Metres from a shoulder down to the middle of a hanging hand."""
HAND_SPEED = 2.5
"""Metres a second by which a hand may stray from its foreseen path at half the full cost."""
MOMENTUM = 0.5
"""The share of its last move that a hand is foreseen to repeat."""
MEMORY = 1.0
"""Seconds after which where a hand was says nothing about where it is."""
HANGING = 0.6
"""The head start of a hanging hand, which merges with the thigh and so explains little."""
SALIENT = 0.3
"""The head start of the patch at the leading point of Hu's limb tree."""
UNSEEN = 0.6
"""The handicap of a hand that stays where it was without a patch to show for it."""
PALM = 0.06
"""Metres from the fingertips back to the middle of the hand."""
BORDER = 0.045
"""Metres from the picture's edge within which the end of an arm is taken to be cut off."""
TREMOR = 0.03
"""Metres of apparent movement below which a hand is mostly held still."""

_HANGING, _STAYING, _FIRST_PATCH = range(3)


class Hands:
    """One person's hands. Pairs are the performer's left, then right.

    Attributes:
        places: (2, 3) in the last view's units.
        confidence: (2,) from 0 to 1.
    """

    def __init__(self) -> None:
        self.places, self.confidence = np.zeros((2, 3)), np.zeros(2)
        self._time = -np.inf
        # From the neck, so that a step sideways carries the arms along.
        self._joints = np.zeros((2, 2, 3))
        self._velocity = np.zeros((2, 2, 3))
        self._smooth = np.zeros((2, 3))

    def hold(self, time: float) -> None:
        """Note that the hands are known not to have moved."""
        self._time = time

    def update(self, time: float, view: View, head: np.ndarray, leads: np.ndarray) -> None:
        """Find the hands in the next view, given its head and its `Anatomy.leading_points`."""
        is_first = time - self._time >= MEMORY
        elapsed, self._time = min(max(time - self._time, 0.01), MEMORY), time
        neck, lens = view.bust.neck, view.grid.lens
        relief = relief_of(view, head)
        shoulders = _shoulders(view, relief.turn)
        expected = _foreseen(neck, self._joints, self._velocity, elapsed)
        hanging = _hanging(view.grid.depth, lens, shoulders, relief.hips)
        before = neck + self._joints[:, 1]
        hands, costs = _candidates(hanging, before, relief.patches, leads)
        if is_first:
            costs[:, _STAYING] = np.inf
        chosen, elbows = best_arms(
            hands,
            costs,
            shoulders,
            expected,
            0.05 + HAND_SPEED * elapsed,
            relief.patches,
            relief.front,
            relief.armness,
            lens,
            view.picture,
        )
        joints = np.empty((2, 2, 3))
        for side, choice in enumerate(chosen.tolist()):
            hand = hands[side, choice]
            if choice >= _FIRST_PATCH:
                hand = _palm(view.grid.depth, relief.armness, lens, elbows[side], hand)
            joints[side, 0], joints[side, 1] = elbows[side], hand
            self.confidence[side] = _visibility(hand, relief.front, lens, view.picture)
        self.places = _move(self._joints, self._velocity, self._smooth, joints, neck, elapsed)
        if is_first:
            self._velocity[:] = 0


def _shoulders(view: View, turn: float) -> np.ndarray:
    half, angle = SHOULDER * view.bust.breadth, TWIST * turn
    across, away = half * math.cos(angle), half * math.sin(angle)
    return np.array([view.bust.at(way * across, DROOP, SET_BACK + way * away) for way in (1, -1)])


@fast_kernel
def _foreseen(
    neck: np.ndarray, joints: np.ndarray, velocity: np.ndarray, elapsed: float
) -> np.ndarray:
    expected = np.empty((2, 2, 3))
    for side, joint, axis in np.ndindex(2, 2, 3):
        move = MOMENTUM * min(elapsed, 0.1) * velocity[side, joint, axis]
        expected[side, joint, axis] = neck[axis] + joints[side, joint, axis] + move
    return expected


@fast_kernel
def _move(
    joints: np.ndarray,
    velocity: np.ndarray,
    smooth: np.ndarray,
    found: np.ndarray,
    neck: np.ndarray,
    elapsed: float,
) -> np.ndarray:
    """Bring the first three up to the joints just `found`, and return the smooth hands' places."""
    for side, joint, axis in np.ndindex(2, 2, 3):
        place = found[side, joint, axis] - neck[axis]
        velocity[side, joint, axis] = (place - joints[side, joint, axis]) / elapsed
        joints[side, joint, axis] = place
    places = np.empty((2, 3))
    for side in range(2):
        moved = 0.0
        for axis in range(3):
            moved += (joints[side, 1, axis] - smooth[side, axis]) ** 2
        share = 1 - np.exp(-(4.0 + 12.0 * moved / TREMOR**2) * elapsed)
        for axis in range(3):
            smooth[side, axis] += share * (joints[side, 1, axis] - smooth[side, axis])
            places[side, axis] = neck[axis] + smooth[side, axis]
    return places


@fast_kernel
def _candidates(
    hanging: np.ndarray, before: np.ndarray, patches: np.ndarray, leading: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each side, the places that its hand could be and their costs."""
    count = _FIRST_PATCH + len(patches)
    hands, costs = np.empty((2, count, 3)), np.empty((2, count))
    for side in range(2):
        costs[side, _HANGING], costs[side, _STAYING] = -HANGING, UNSEEN
        for axis in range(3):
            hands[side, _HANGING, axis] = hanging[side, axis]
            hands[side, _STAYING, axis] = before[side, axis]
        for p in range(len(patches)):
            apart = 0.0
            for axis in range(3):
                hands[side, _FIRST_PATCH + p, axis] = patches[p, axis]
                apart += (patches[p, axis] - leading[side, axis]) ** 2
            costs[side, _FIRST_PATCH + p] = -SALIENT if apart < (2 * PALM) ** 2 else 0.0
    return hands, costs


@fast_kernel
def _hanging(depth: np.ndarray, lens: Lens, shoulders: np.ndarray, hips: float) -> np.ndarray:
    """Where each hand is if its arm hangs: just inside the figure's edge, beside the thigh."""
    fx, fy, cx, cy = lens
    hands = np.empty((2, 3))
    for side in range(2):
        outward = 1 - 2 * side
        x, z = hips + outward * 0.2, shoulders[side, 2]
        y = shoulders[side, 1] + HANG
        row, edges, depths, count = round(cy + fy * y / z), 0.0, 0.0, 0
        for i in range(max(row - 4, 0), min(row + 1, depth.shape[0])):
            edge, behind = 0.0, z
            for j in range(depth.shape[1]):
                out = outward * ((j - cx) * depth[i, j] / fx - hips)
                if edge < out < 0.3 and abs(depth[i, j] - z) < 0.25:
                    edge, behind = out, depth[i, j]
            if edge > 0.1:
                edges, depths, count = edges + edge, depths + behind, count + 1
        if count:
            x, z = hips + outward * (edges / count - 0.03), depths / count - 0.02
        hands[side, 0], hands[side, 1], hands[side, 2] = x, y, z
    return hands


@fast_kernel
def _palm(
    depth: np.ndarray, armness: np.ndarray, lens: Lens, elbow: np.ndarray, hand: np.ndarray
) -> np.ndarray:
    """The middle of the arm's last stretch. Patches shift from frame to frame; this does not."""
    fx, fy, cx, cy = lens
    radius = round(2.5 * PALM * fx / hand[2])
    row, column = round(cy + fy * hand[1] / hand[2]), round(cx + fx * hand[0] / hand[2])
    cells, count, tip = np.empty(((2 * radius + 1) ** 2, 5)), 0, 0.0
    for i in range(max(row - radius, 0), min(row + radius + 1, depth.shape[0])):
        for j in range(max(column - radius, 0), min(column + radius + 1, depth.shape[1])):
            z = depth[i, j]
            x, y = (j - cx) * z / fx, (i - cy) * z / fy
            apart = np.sqrt((x - hand[0]) ** 2 + (y - hand[1]) ** 2 + (z - hand[2]) ** 2)
            if armness[i, j] > 0.3 and apart < 2.5 * PALM:
                out = np.sqrt((x - elbow[0]) ** 2 + (y - elbow[1]) ** 2 + (z - elbow[2]) ** 2)
                cells[count, 0], cells[count, 1], cells[count, 2] = x, y, z
                cells[count, 3], cells[count, 4] = out, armness[i, j] * (1 - apart / (2.5 * PALM))
                tip = max(tip, out) if apart < 2 * PALM else tip
                count += 1
    palm, total = np.zeros(3), 0.0
    for c in range(count):
        weight = cells[c, 4] * max(1 - (tip - cells[c, 3]) / (3 * PALM), 0.0)
        total += weight
        for axis in range(3):
            palm[axis] += weight * cells[c, axis]
    for axis in range(3):
        palm[axis] = palm[axis] / total if total > 0 else hand[axis]
    return palm


@fast_kernel
def _visibility(
    hand: np.ndarray, front: np.ndarray, lens: Lens, picture: tuple[float, float, float, float]
) -> float:
    """High if the camera sees a surface where the hand is, low if it is hidden or out of view."""
    fx, fy, cx, cy = lens
    u, v = cx + fx * hand[0] / hand[2], cy + fy * hand[1] / hand[2]
    # An arm that leaves the picture ends at the border too, and its stump is not a hand.
    margin = BORDER * fx / hand[2]
    if min(u - picture[0], v - picture[1], picture[2] - u, picture[3] - v) < margin:
        return 0.1
    i, j = round(v), round(u)
    on_figure = 0 <= i < front.shape[0] and 0 <= j < front.shape[1]
    return 0.9 if on_figure and abs(front[i, j] - hand[2]) < 0.2 else 0.3
