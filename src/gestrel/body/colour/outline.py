"""A rough shape of a person, as capsules round their bones, and which of those are moving."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gestrel.body.colour.landmarks import NECK, Pose
from gestrel.core.body import Joint
from gestrel.core.compiled import compiled, fast_kernel, kernel

ARM_REACH = 2.7  # shoulder widths from the neck: a change further off cannot be a hand
BONES = np.array(
    [
        (NECK, Joint.HEAD),
        (NECK, Joint.LEFT_ELBOW),
        (NECK, Joint.RIGHT_ELBOW),
        (Joint.LEFT_ELBOW, Joint.LEFT_HAND),
        (Joint.RIGHT_ELBOW, Joint.RIGHT_HAND),
        (NECK, NECK),  # the trunk and the legs, which are not tracked, hang from the neck
    ]
)
RADII = np.array([0.35, 0.2, 0.2, 0.25, 0.25, 0.55])  # shoulder widths
TRUNK = (0.45, 4.3)  # shoulder widths below the neck: the chest and the feet
SAME_PLACE = 0.45  # shoulder widths: two heads that both show are further apart
LEAST_STEP = 0.04  # shoulder widths in a frame: a bone that is carried less has only been nudged
MOVING_SECONDS = 0.3  # a bone counts as moving this long after a step: through a wave's turn


@dataclass(frozen=True, slots=True)
class Outline:
    """Where a person is.

    Attributes:
        points: Rows like `Pose.points`.
        unit: The shoulder width in pixels.
        rested: For each of `BONES`, the seconds since it moved.
    """

    points: np.ndarray
    unit: float
    rested: np.ndarray

    @classmethod
    def of(cls, pose: Pose) -> "Outline":
        """Of someone at rest."""
        return cls(pose.points, pose.shoulder_width, np.full(len(BONES), math.inf))

    @property
    def neck(self) -> np.ndarray:
        return self.points[NECK]

    @property
    def is_moving(self) -> bool:
        return min(self.rested.tolist()) < MOVING_SECONDS

    def after(self, points: np.ndarray, unit: float, seconds: float) -> "Outline":
        """The outline `seconds` later, when the joints are at `points`."""
        rested = _rested(self.rested, self.points, points, LEAST_STEP * unit, seconds)
        return Outline(points.copy(), unit, rested)

    def moved(self, shift: np.ndarray) -> "Outline":
        return replace(self, points=self.points + shift)

    def has_face_at(self, pixel: np.ndarray) -> bool:
        return math.dist(pixel, self.points[Joint.HEAD]) < SAME_PLACE * self.unit

    def coincides_with(self, other: "Outline") -> bool:
        """Whether the two are one person, or one hides the other's face or neck."""
        apart = min(math.dist(self.points[row], other.points[row]) for row in (Joint.HEAD, NECK))
        return apart < SAME_PLACE * max(self.unit, other.unit)

    def distance(self, pixels: np.ndarray, *, if_still: float = 0.0) -> np.ndarray:
        """Shoulder widths from each of (n, 2) pixels to the outline; negative inside it.

        Args:
            if_still: Added to the distance from a bone that is not moving.
        """
        return _distance(pixels, self.points, self.unit, self.rested, if_still)

    def reaches(self, pixels: np.ndarray) -> np.ndarray:
        """Which of (n, 2) pixels the person, or their shadow, may change without taking a step."""
        across, down = ((pixels - self.neck) / self.unit).T
        return (abs(across) < ARM_REACH) & (down > -ARM_REACH)


@compiled(inline="always")
def segment_distance(x: float, y: float, dx: float, dy: float) -> float:
    """From (x, y) to the line between the origin and (dx, dy)."""
    share = min(max((x * dx + y * dy) / (dx * dx + dy * dy + 1e-9), 0.0), 1.0)
    return math.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2)


@kernel
def _rested(
    rested: np.ndarray, before: np.ndarray, now: np.ndarray, least: float, seconds: float
) -> np.ndarray:
    later = rested + seconds
    for bone in range(len(BONES)):
        for end in BONES[bone]:
            if math.hypot(now[end, 0] - before[end, 0], now[end, 1] - before[end, 1]) > least:
                later[bone] = 0
    return later


@fast_kernel
def _distance(
    pixels: np.ndarray, points: np.ndarray, unit: float, rested: np.ndarray, if_still: float
) -> np.ndarray:
    nearest = np.full(len(pixels), np.inf)
    for bone in range(len(BONES)):
        root, tip = BONES[bone]
        x, y = points[root, 0], points[root, 1]
        dx, dy = points[tip, 0] - x, points[tip, 1] - y
        if root == tip:
            y, dy = y + TRUNK[0] * unit, (TRUNK[1] - TRUNK[0]) * unit
        extra = (0.0 if rested[bone] < MOVING_SECONDS else if_still) - RADII[bone]
        for i in range(len(pixels)):
            apart = segment_distance(pixels[i, 0] - x, pixels[i, 1] - y, dx, dy)
            nearest[i] = min(nearest[i], apart / unit + extra)
    return nearest
