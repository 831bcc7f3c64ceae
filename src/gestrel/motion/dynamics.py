"""Each hand's place, size and orientation: Hu's perceptual gesture features (§5.2)."""

import math

import numpy as np

from gestrel.core.body import SEEN, Joint
from gestrel.core.compiled import kernel
from gestrel.core.observation import BodyObservation
from gestrel.motion.channel import Channel, Distortion
from gestrel.motion.palm import palm_normal
from gestrel.motion.paths import JOINTS, joints_of, shoulder_metres

PLACE, BOX, NORMAL = slice(0, 3), 3, slice(4, 7)
"""The columns of `DYNAMICS`."""
COLUMNS = 7

HAND_RADIUS = 0.3
"""Body units (11 cm) from the middle of a hand within which points are its own."""
SURFACE_STEPS = 12
"""Readings taken across that circle, whatever the sensor's resolution."""
MATCH_REACH = 0.1
"""Body units by which a partition point may stray from the hand's move and still be matched."""
TRACKER_VOTES = 2.0
"""How many matches the tracked hand counts for. A far hand has only a few, and they flicker."""
MEMORY = 0.1
"""Seconds in which the summed matches are drawn back to the tracked hand. Alone, they drift."""

_HANDS = slice(Joint.LEFT_HAND, Joint.RIGHT_HAND + 1)
_WRISTS = slice(Joint.LEFT_WRIST, Joint.RIGHT_WRIST + 1)
_FLIP = np.array([-1, 1, 1, 1, -1, 1, 1], np.float32)
_NO_POINTS = np.empty((0, 3))


class DynamicsMeter:
    """Measures both hands of one person."""

    def __init__(self) -> None:
        self._outlines = [_NO_POINTS, _NO_POINTS]  # the last partition points, from their hand
        self._offsets = np.zeros((2, 3))  # of the summed matches from the tracked hand

    def __call__(self, before: BodyObservation, now: BodyObservation) -> np.ndarray:
        body, joints = now.body, joints_of(now)
        rows = np.full((2, COLUMNS), np.nan, np.float32)
        rows[:, PLACE] = joints[_HANDS]
        if body.silhouette is None or body.partition_points is None:
            lengths = np.linalg.norm(joints[_HANDS] - joints[_WRISTS], axis=1)
            rows[:, BOX] = np.where(body.confidence[_HANDS] >= SEEN, lengths, np.nan)
            return rows

        camera, unit = now.frame.intrinsics, float(shoulder_metres(now))
        lens = float(camera.fx), float(camera.fy), float(camera.cx), float(camera.cy)
        bends = body.partition_points()
        for side, hand in enumerate(camera.lift(body.joints[_HANDS])):
            outline = _NO_POINTS
            if body.confidence[Joint.LEFT_HAND + side] >= SEEN:
                outline = _around(bends, hand, HAND_RADIUS * unit)
                surface = _surface(body.silhouette, lens, hand, HAND_RADIUS * unit)
                points = np.concatenate((outline, surface))
                rows[side, BOX] = _box_size(points) / unit
                rows[side, NORMAL] = palm_normal(points)
            _add_matches(self._outlines[side], outline, MATCH_REACH * unit, self._offsets[side])
            self._outlines[side] = outline
        self._offsets *= math.exp((before.frame.time - now.frame.time) / MEMORY)
        rows[:, PLACE] += self._offsets / unit
        return rows


@kernel
def _around(points: np.ndarray, hand: np.ndarray, radius: float) -> np.ndarray:
    """The points near the hand, measured from it."""
    near, count = np.empty((len(points), 3)), 0
    for k in range(len(points)):
        x, y, z = points[k, 0] - hand[0], points[k, 1] - hand[1], points[k, 2] - hand[2]
        if x * x + y * y + z * z < radius**2:
            near[count, 0], near[count, 1], near[count, 2] = x, y, z
            count += 1
    return near[:count]


@kernel
def _surface(
    depth: np.ndarray, lens: tuple[float, float, float, float], hand: np.ndarray, radius: float
) -> np.ndarray:
    """An even spread of readings near the hand, measured from it."""
    fx, fy, cx, cy = lens
    points, count = np.empty((SURFACE_STEPS**2, 3)), 0
    for down in range(SURFACE_STEPS):
        i = round(cy + fy * (hand[1] + radius * ((2 * down + 1) / SURFACE_STEPS - 1)) / hand[2])
        for right in range(SURFACE_STEPS):
            x = hand[0] + radius * ((2 * right + 1) / SURFACE_STEPS - 1)
            j = round(cx + fx * x / hand[2])
            if 0 <= i < depth.shape[0] and 0 <= j < depth.shape[1] and depth[i, j] > 0:
                z = depth[i, j]
                points[count, 0], points[count, 1] = (j - cx) * z / fx, (i - cy) * z / fy
                points[count, 2] = z
                count += 1
    return _around(points[:count], hand, radius)


@kernel
def _box_size(points: np.ndarray) -> float:
    """The diagonal of the box that the points would fill evenly. A stray one barely moves it."""
    if len(points) < 3:
        return np.nan
    variance = 0.0
    for axis in range(3):
        total = squares = 0.0
        for k in range(len(points)):
            total += points[k, axis]
            squares += points[k, axis] ** 2
        variance += squares / len(points) - (total / len(points)) ** 2
    return math.sqrt(12 * max(variance, 0.0))


@kernel
def _add_matches(before: np.ndarray, now: np.ndarray, reach: float, offset: np.ndarray) -> None:
    """Add to `offset` how much further the matched partition points moved than their hand."""
    x = y = z = 0.0
    votes = TRACKER_VOTES
    for k in range(len(now)):
        nearest, least = -1, reach**2
        for other in range(len(before)):
            apart = 0.0
            for axis in range(3):
                apart += (now[k, axis] - before[other, axis]) ** 2
            if apart < least:
                nearest, least = other, apart
        if nearest >= 0:
            x += now[k, 0] - before[nearest, 0]
            y += now[k, 1] - before[nearest, 1]
            z += now[k, 2] - before[nearest, 2]
            votes += 1
    offset[0] += x / votes
    offset[1] += y / votes
    offset[2] += z / votes


def _distort(rows: np.ndarray, distortion: Distortion) -> np.ndarray:
    moved = JOINTS.distort(rows, distortion)
    moved[..., BOX] *= math.sqrt(abs(np.linalg.det(distortion.matrix)))
    # A normal stays square to its plane only under the inverse transpose.
    normals = moved[..., NORMAL]
    normals[..., :2] = normals[..., :2] @ np.linalg.inv(distortion.matrix)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    return moved


DYNAMICS = Channel(
    "dynamics",
    DynamicsMeter,
    np.full((2, COLUMNS), np.nan, np.float32),
    mirror=lambda rows: rows[:, ::-1] * _FLIP,
    distort=_distort,
)
"""(2, COLUMNS) for the left hand and the right. NaN where there is no measurement.

`PLACE` and `BOX` are in body units. `NORMAL` is the palm's unit normal on the camera's side. From
colour the box is the length from wrist to fingertip, the third axis reads 0 and the normal is NaN.
"""
