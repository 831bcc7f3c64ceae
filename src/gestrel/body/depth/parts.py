"""One frame's body parts in the frame's own pixels and metres, for drawing and for dynamics."""

from dataclasses import dataclass

import numpy as np

from gestrel.body.depth.anatomy import Anatomy, Limb, Part
from gestrel.body.depth.view import View

HAND_RADIUS = 0.12
"""Metres from the middle of a hand within which an outline is the hand's: spread fingers fit."""


@dataclass(frozen=True, slots=True, eq=False)
class Parts:
    """The outline of a person, sorted into body parts. Positions are metres right, down and away.

    Attributes:
        pixels: (n, 2) x and y in the frame, of every edge point.
        positions: (n, 3) of the same points.
        token_ends: (k, 2) each token's first and last edge point; those between are its own too.
        token_types: (k,) `gestrel.shape.TokenType`.
        token_parts: (k,) `Part`.
        partition_points: (p,) indices of the edge points at which tokens meet or end.
        partition_parts: (p,) `Part`.
        boxes: (2, 3) low and high corners, for the head, the torso and each part with an outline.
        limbs: The left arm's tree and the right's. Their nodes are indices of edge points.
        neck: (3,) where head and torso meet.
        shoulders: (2, 3) left and right: the trees' roots.
        reference_lines: (2, 2, 3) the ends of the central line and of the baseline, if found.
        head_likelihood: From 0 to 1; 0 when the backup model stood in for the head.
    """

    pixels: np.ndarray
    positions: np.ndarray
    token_ends: np.ndarray
    token_types: np.ndarray
    token_parts: np.ndarray
    partition_points: np.ndarray
    partition_parts: np.ndarray
    boxes: dict[Part, np.ndarray]
    limbs: tuple[Limb, ...]
    neck: np.ndarray
    shoulders: np.ndarray
    reference_lines: np.ndarray | None
    head_likelihood: float

    @classmethod
    def of(cls, view: View, anatomy: Anatomy, hands: np.ndarray) -> "Parts":
        """Put a view's anatomy in the frame's terms, given its (2, 3) hands, NaN where unseen."""
        shape, scale = anatomy.shape, view.scale
        first, last = shape.token_ends.T
        labels = np.empty(len(shape.points), np.int8)
        labels[last] = anatomy.token_parts
        for start, stop, part in zip(first, last, anatomy.token_parts, strict=True):
            labels[start:stop] = part
        apart = np.linalg.norm(shape.positions[:, None] - hands, axis=2)
        apart = np.where(apart < HAND_RADIUS, apart, np.inf)
        on_hand = np.isfinite(apart).any(axis=1)
        labels[on_hand] = Part.LEFT_HAND + apart[on_hand].argmin(axis=1)

        positions = shape.positions * scale
        boxes = {Part.HEAD: anatomy.boxes[0] * scale, Part.TORSO: anatomy.boxes[1] * scale}
        for part in Part:
            if part not in boxes and len(own := positions[labels == part]):
                boxes[part] = np.array([own.min(axis=0), own.max(axis=0)])
        lines = None
        if anatomy.reference is not None:
            x, y, z, top, bottom, left, right = anatomy.reference
            lines = scale * np.array([[(x, top, z), (x, bottom, z)], [(left, y, z), (right, y, z)]])
        return cls(
            pixels=shape.points * view.grid.step + view.grid.corner,
            positions=positions,
            token_ends=shape.token_ends,
            token_types=shape.token_types,
            token_parts=labels[(first + last) // 2],
            partition_points=shape.partition_points,
            partition_parts=labels[shape.partition_points],
            boxes=boxes,
            limbs=anatomy.limbs,
            neck=anatomy.neck * scale,
            shoulders=anatomy.shoulders * scale,
            reference_lines=lines,
            head_likelihood=anatomy.head_likelihood,
        )
