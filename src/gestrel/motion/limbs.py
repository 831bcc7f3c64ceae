"""The motion field of a skeleton, for landmarks, which have no pixels to find optical flow in."""

import math

import numpy as np

from gestrel.core.body import Joint
from gestrel.core.compiled import kernel
from gestrel.core.landmarks import Trunk
from gestrel.motion.field import (
    AWAY,
    CELLS,
    SWAY,
    TOP_SPEED,
    TOWARD,
    WAYS,
    WINDOW,
    WINDOW_DROP,
    spread,
    spread_heading,
)

JITTER = 0.08
"""Body units by which a landmark may wander while the limb is still."""
PATCHES = 4
"""Into which each bone is cut."""

_BONES = np.array(
    [(Joint.HEAD, Joint.HEAD)]
    + [
        (start + side, end + side)
        for side in (0, 1)
        for start, end in (
            (Joint.LEFT_HAND, Joint.LEFT_HAND),
            (Joint.LEFT_ELBOW, Joint.LEFT_WRIST),
            (Trunk.LEFT_SHOULDER, Joint.LEFT_ELBOW),
            (Trunk.LEFT_SHOULDER, Trunk.LEFT_HIP),
            (Trunk.LEFT_HIP, Trunk.LEFT_KNEE),
        )
    ]
)
BONE_AREA = 0.3
"""Square body units: about what a blurred forearm or hand gives the field of a picture."""


class LimbField:
    """Measures the field of one skeleton, from one moment to the next."""

    def __init__(self) -> None:
        self._held = np.full((len(Joint) + len(Trunk), 3), np.nan)

    def update(self, points: np.ndarray, travel: np.ndarray, seconds: float) -> np.ndarray:
        """A row of the channel `field`.

        Args:
            points: The rows of `Landmarks.points`, in body units from the neck.
            travel: The neck's velocity since the last moment, which was `seconds` ago.
        """
        self._held -= travel * seconds
        return _field(points.astype(np.float64), self._held, max(seconds, 1e-9))


@kernel
def _field(points: np.ndarray, held: np.ndarray, seconds: float) -> np.ndarray:
    """Drag each `held` point to within the jitter of its landmark, and pool those moves."""
    velocity = np.zeros(points.shape)
    for p in range(len(points)):
        apart = math.sqrt(((points[p] - held[p]) ** 2).sum())
        for axis in range(3):
            if math.isnan(apart):  # a landmark that appears or vanishes has not moved
                held[p, axis] = points[p, axis]
            elif apart > JITTER:
                move = (points[p, axis] - held[p, axis]) * (1 - JITTER / apart)
                held[p, axis] += move
                velocity[p, axis] = move / seconds
    field = np.zeros((CELLS, CELLS, WAYS), np.float32)
    area = BONE_AREA / PATCHES
    for start, end in _BONES:
        for patch in range(PATCHES if not math.isnan(points[start, 0] + points[end, 0]) else 0):
            along = (patch + 0.5) / PATCHES
            x, y, _ = points[start] + along * (points[end] - points[start])
            dx, dy, dz = velocity[start] + along * (velocity[end] - velocity[start])
            row = (y - WINDOW_DROP + WINDOW / 2) * CELLS / WINDOW - 0.5
            column = (x + WINDOW / 2) * CELLS / WINDOW - 0.5
            across, deep = min(math.hypot(dx, dy), TOP_SPEED) - SWAY, min(abs(dz), TOP_SPEED) - SWAY
            if across > 0:
                spread_heading(field, row, column, math.atan2(dy, dx), area * across)
            if deep > 0:
                spread(field, row, column, AWAY if dz > 0 else TOWARD, area * deep)
    return field
