"""The backup body model (Hu §4.7): a head and shoulders, fitted to depth without segmenting it.

The model is a set of probes on either side of a typical adult's outline. An inner probe wants a
reading at the body's depth; an outer one wants something farther. An arm can cover an outer
probe but cannot empty an inner one, so misses inside cost more, and raised arms barely pull.
"""

import math
from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import fast_kernel

SHOULDER_WIDTH = 0.36
"""Metres between a typical adult's shoulder joints. Lengths in this package are that adult's."""
HEAD_RISE = 0.21
"""Metres from the neck, midway between the shoulder joints, up to the centre of the head."""
TRUNK_RADIUS = 0.28
"""Metres around the upright line through a neck within which nobody else's neck can be."""

HEAD, CHEST, BELLY, BESIDE_HEAD, ABOVE_SHOULDERS, BESIDE_ARMS = range(6)
"""The groups of probes."""

# The left half of the outline, from the neck: x, y, the outward normal's angle from straight up
# in degrees, and the groups of the probes inside and outside it.
_OUTLINE = (
    (0.015, -0.328, 10, HEAD, BESIDE_HEAD),
    (0.050, -0.310, 40, HEAD, BESIDE_HEAD),
    (0.075, -0.270, 70, HEAD, BESIDE_HEAD),
    (0.082, -0.220, 90, HEAD, BESIDE_HEAD),
    (0.074, -0.165, 100, HEAD, BESIDE_HEAD),
    (0.105, -0.078, 25, CHEST, ABOVE_SHOULDERS),
    (0.145, -0.058, 22, CHEST, ABOVE_SHOULDERS),
    (0.185, -0.035, 35, CHEST, ABOVE_SHOULDERS),
    (0.220, 0.020, 70, CHEST, BESIDE_ARMS),
    (0.235, 0.090, 80, CHEST, BESIDE_ARMS),
)
# Probes well inside the left half, from the throat to the belly.
_CORE = ((0.02, -0.11), (0.04, -0.02), (0.05, 0.08), (0.11, 0.12), (0.05, 0.2), (0.1, 0.28))
# Metres from the outline. Several of them make the score fall off gradually.
_MARGINS = (0.008, 0.025, 0.05)
_OUTER_WEIGHT = 0.6


def _probes() -> np.ndarray:
    """Rows of x, y, group, and weight: positive inside the body and negative outside."""
    half = [(x, y, BELLY if y > 0.1 else CHEST, 1.0) for x, y in _CORE]
    for x, y, angle, inner, outer in _OUTLINE:
        nx, ny = np.sin(np.radians(angle)), -np.cos(np.radians(angle))
        for margin in _MARGINS:
            half.append((x - margin * nx, y - margin * ny, inner, 1.0))
            half.append((x + margin * nx, y + margin * ny, outer, -_OUTER_WEIGHT))
    return np.array(half + [(-x, y, group, weight) for x, y, group, weight in half])


_PROBES = _probes()


@fast_kernel
def _widened(probes: np.ndarray, breadth: float) -> np.ndarray:
    wide = probes.copy()
    for p in range(len(probes)):
        if probes[p, 2] != HEAD and probes[p, 2] != BESIDE_HEAD:
            wide[p, 0] *= breadth
    return wide


@dataclass(frozen=True, slots=True)
class Bust:
    """Where the model sits.

    Attributes:
        neck: Metres right, down and away, on the front of the chest.
        size: The person's size as a multiple of a typical adult's.
        lean: Radians by which the head is tipped towards the picture's right.
        breadth: How wide the shoulders are for that size, as a multiple.
    """

    neck: np.ndarray
    size: float
    lean: float = 0.0
    breadth: float = 1.0

    @property
    def probes(self) -> np.ndarray:
        """The probes for this build, in typical metres from the neck."""
        return _widened(_PROBES, self.breadth)

    def overlaps(self, other: "Bust") -> bool:
        """Whether the two stand on the same spot, and so are one person."""
        right, _, away = (self.neck - other.neck).tolist()
        return math.hypot(right, away) < TRUNK_RADIUS * max(self.size, other.size)

    def is_behind(self, other: "Bust") -> bool:
        """Whether the other's trunk lies in the line of sight to this one's chest."""
        (x, _, z), (other_x, _, other_z) = self.neck.tolist(), other.neck.tolist()
        return other_z < z and abs(x * other_z / z - other_x) < TRUNK_RADIUS * other.size

    def at(self, right: float, down: float, away: float = 0.0) -> np.ndarray:
        """The point that lies so many typical metres from the neck, along the body's axes."""
        cos, sin = math.cos(self.lean), math.sin(self.lean)
        (x, y, z), size = self.neck.tolist(), self.size
        x, y = x + size * (cos * right - sin * down), y + size * (sin * right + cos * down)
        return np.array([x, y, z + size * away])
