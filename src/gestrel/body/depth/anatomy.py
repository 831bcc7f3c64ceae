"""Hu's chapter 4 from end to end: an outline's tokens in, head, torso and limb trees out."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from gestrel.body.depth.bust import HEAD_RISE, SHOULDER_WIDTH
from gestrel.body.depth.head import HEAD_HEIGHT, HEAD_WIDTH, head_candidates
from gestrel.body.depth.limbs import group_tokens, limb_tree
from gestrel.body.depth.reference import Reference, body_reference
from gestrel.body.depth.torso import TORSO_HEIGHT, TORSO_WIDTH, torso_sides
from gestrel.body.depth.view import View
from gestrel.core.compiled import fast_kernel
from gestrel.shape import Shape, depth_shape

LIKELY = 0.3
"""The likelihood below which the backup model stands in for the head or the torso."""
NOD = 0.18
"""Metres that a head may lie from where it is expected. A fist farther off is no rival."""
TRUST = 0.4
"""The share of the way to a certain outline that the head moves at once. Arms distort them."""
NOD_KEPT = 0.8
"""The share of its last offset from the backup model at which the head is expected."""
SHOULDER_DROP = 0.06
"""Metres from the top of the torso down to the shoulder joints."""
SKIN = 0.03
"""Metres around the head's and the torso's boxes within which a token is still theirs."""
ARM_REACH = 0.8
"""Metres from the nearer shoulder past which a token belongs to a leg."""
MOST_LIMB_TOKENS = 80
"""Grouping costs the square of their number. Two arms have about 25; only noise has more."""


class Part(IntEnum):
    """What a token or a partition point belongs to. Left and right are the performer's."""

    HEAD = 0
    TORSO = 1
    LEFT_ARM = 2
    RIGHT_ARM = 3
    LEFT_HAND = 4
    RIGHT_HAND = 5
    LEGS = 6


@dataclass(frozen=True, slots=True)
class Limb:
    """One arm's spanning tree.

    Attributes:
        nodes: Indices into the shape's points.
        parents: For each node, its parent's place in `nodes`, or −1 for the shoulder.
        weights: Each node's salience. The heaviest leads the hand (equation 4.7).
    """

    nodes: np.ndarray
    parents: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True, slots=True)
class Anatomy:
    """The parts of a `View`, in its units. Pairs are the performer's left, then right.

    Attributes:
        nod: How far `head` lies from where the backup model has it.
        head_likelihood: 0 when no outline was like a head, so that `head` is the model's.
        boxes: (2, 2, 3) low and high corners of the head and of the torso.
    """

    shape: Shape
    reference: Reference | None
    head: np.ndarray
    nod: np.ndarray
    head_likelihood: float
    boxes: np.ndarray
    shoulders: np.ndarray
    token_parts: np.ndarray
    limbs: tuple[Limb, ...]

    @property
    def neck(self) -> np.ndarray:
        """The middle of the junction between the head and the torso."""
        head, torso = self.boxes
        return np.array(
            [
                (self.head[0] + torso[:, 0].mean()) / 2,
                (head[1, 1] + torso[0, 1]) / 2,
                self.shoulders[0, 2],
            ]
        )

    @property
    def leading_points(self) -> np.ndarray:
        """(2, 3) the most salient point of each limb, or NaN."""
        points = np.full((2, 3), np.nan)
        for side, limb in enumerate(self.limbs):
            if len(limb.nodes):
                points[side] = self.shape.positions[limb.nodes[limb.weights.argmax()]]
        return points


@dataclass(frozen=True)
class Dissection:
    """A view and the last `Anatomy.nod`. Its anatomy is worked out only if someone asks."""

    view: View
    nod: np.ndarray

    @cached_property
    def anatomy(self) -> Anatomy:
        return dissect(self.view, self.nod)

    def partition_points(self) -> np.ndarray:
        """(n, 3) metres."""
        shape = self.anatomy.shape
        return shape.positions[shape.partition_points] * self.view.scale


def dissect(view: View, nod: np.ndarray) -> Anatomy:
    """Sort a figure's edge tokens into body parts, given the last `Anatomy.nod`."""
    shape = depth_shape(view.grid.depth, view.grid.camera)
    points = shape.positions.take(shape.partition_points, axis=0)
    reference = body_reference(points) if len(points) >= 6 else None
    modelled = view.bust.at(0.0, -HEAD_RISE)
    head, likelihood = _head(view, shape, reference, modelled + NOD_KEPT * nod)

    starts, ends = shape.positions.take(shape.token_ends.T, axis=0)
    x, y, z = view.bust.neck.tolist()
    top = y - SHOULDER_DROP
    left, right, confidence = torso_sides(starts, ends, view.bust.at(0.0, TORSO_HEIGHT / 3)[0], top)
    if confidence < LIKELY:
        left, right = x - TORSO_WIDTH / 2, x + TORSO_WIDTH / 2
    (u, v, w), wide, high = head.tolist(), HEAD_WIDTH / 2, HEAD_HEIGHT / 2
    boxes = np.array(
        [
            [(u - wide, v - high, w - 0.04), (u + wide, v + high, w + 0.18)],
            [(left, top, z - 0.05), (right, top + TORSO_HEIGHT, z + 0.25)],
        ]
    )
    middle = (left + right) / 2
    shoulders = np.array([(middle + way * SHOULDER_WIDTH / 2, y, z) for way in (1, -1)])

    parts = _label_tokens(shape.positions, shape.token_ends, boxes, shoulders)
    on_limbs = np.flatnonzero(parts == Part.LEFT_ARM.value)
    parts[on_limbs] += group_tokens(shape.positions, shape.token_ends[on_limbs], shoulders)
    limbs = []
    for arm, shoulder in enumerate(shoulders, Part.LEFT_ARM.value):
        nodes, positions, traces, clearance = _limb_points(
            shape.positions, shape.token_ends, shape.token_traces, parts == arm, boxes, shoulder
        )
        limbs.append(Limb(nodes, *limb_tree(positions, traces, shoulder, clearance)))
    return Anatomy(
        shape, reference, head, head - modelled, likelihood, boxes, shoulders, parts, tuple(limbs)
    )


def _head(
    view: View, shape: Shape, reference: Reference | None, expected: np.ndarray
) -> tuple[np.ndarray, float]:
    """The expected head, drawn towards the likeliest outline near it."""
    if reference is None:
        return expected, 0.0
    cuts, traces = _laps(shape.partition_points, shape.trace_bounds, shape.trace_closed)
    found = head_candidates(
        view.grid.depth, view.grid.lens, shape.positions.take(cuts, axis=0), traces, reference
    )
    best, most, (u, v, w) = expected, 0.0, expected.tolist()
    for x, y, z, likelihood in found.tolist():
        near = math.hypot(x / z - u / w, y / z - v / w) * z
        if near < NOD and abs(z - w) < 2 * NOD and likelihood > max(most, LIKELY):
            best, most = np.array([x, y, z]), likelihood
    return expected + TRUST * most * (best - expected), most


@fast_kernel
def _laps(
    cuts: np.ndarray, bounds: np.ndarray, closed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Partition points and their traces. A closed trace goes round twice, to break no run."""
    order, traces = np.empty(2 * len(cuts), np.int64), np.empty(2 * len(cuts), np.int64)
    count = first = 0
    for trace in range(len(closed)):
        stop = first
        while stop < len(cuts) and cuts[stop] < bounds[trace + 1]:
            stop += 1
        for lap in range(1 + closed[trace]):
            for cut in range(first + lap, stop):
                order[count], traces[count] = cuts[cut], trace
                count += 1
        first = stop
    return order[:count], traces[:count]


@fast_kernel
def _outside(point: np.ndarray, box: np.ndarray) -> float:
    """Metres from a point to a box, 0 within it."""
    total = 0.0
    for axis in range(3):
        total += max(box[0, axis] - point[axis], point[axis] - box[1, axis], 0.0) ** 2
    return np.sqrt(total)


@fast_kernel
def _label_tokens(
    positions: np.ndarray, token_ends: np.ndarray, boxes: np.ndarray, shoulders: np.ndarray
) -> np.ndarray:
    """Head, torso, legs, or `LEFT_ARM` for either arm, by where each token's middle lies."""
    parts, on_limbs = np.empty(len(token_ends), np.int64), 0
    for t in range(len(token_ends)):
        middle = positions[(token_ends[t, 0] + token_ends[t, 1]) // 2]
        x, y, z = middle[0], middle[1], middle[2]
        aside = min(abs(x - shoulders[0, 0]), abs(x - shoulders[1, 0]))
        reach = np.sqrt(aside**2 + (y - shoulders[0, 1]) ** 2 + (z - shoulders[0, 2]) ** 2)
        under_hips = y > boxes[1, 1, 1] and boxes[1, 0, 0] - SKIN < x < boxes[1, 1, 0] + SKIN
        if _outside(middle, boxes[0]) < 1.5 * SKIN:
            parts[t] = Part.HEAD.value
        elif _outside(middle, boxes[1]) < SKIN or on_limbs == MOST_LIMB_TOKENS:
            parts[t] = Part.TORSO.value
        elif under_hips or reach > ARM_REACH:
            parts[t] = Part.LEGS.value
        else:
            parts[t] = Part.LEFT_ARM.value
            on_limbs += 1
    return parts


@fast_kernel
def _limb_points(
    positions: np.ndarray,
    token_ends: np.ndarray,
    token_traces: np.ndarray,
    chosen: np.ndarray,
    boxes: np.ndarray,
    shoulder: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The ends of the chosen tokens: indices, positions, traces, distances from head and torso."""
    most = 2 * len(chosen)
    nodes, traces = np.empty(most, np.int64), np.empty(most, np.int64)
    points, clearance, count = np.empty((most, 3)), np.empty(most), 0
    for t in range(len(chosen)):
        for end in range(2):
            node = token_ends[t, end]
            # A hanging arm's outline may run on down the leg without a break.
            in_reach = positions[node, 1] - shoulder[1] < ARM_REACH
            if chosen[t] and in_reach and (count == 0 or nodes[count - 1] != node):
                nodes[count], traces[count] = node, token_traces[t]
                for axis in range(3):
                    points[count, axis] = positions[node, axis]
                clearance[count] = min(
                    _outside(positions[node], boxes[0]), _outside(positions[node], boxes[1])
                )
                count += 1
    return nodes[:count], points[:count], traces[:count], clearance[:count]
