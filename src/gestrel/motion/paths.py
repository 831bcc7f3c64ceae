"""Where the head and the arms are on the body, how the body travels, and how large it is."""

import numpy as np

from gestrel.core.body import Joint
from gestrel.motion.channel import Channel, Distortion, Sighting

_OPPOSITE = [
    Joint.HEAD,
    *(Joint.RIGHT_ELBOW, Joint.LEFT_ELBOW),
    *(Joint.RIGHT_WRIST, Joint.LEFT_WRIST),
    *(Joint.RIGHT_HAND, Joint.LEFT_HAND),
]
_FLIP = np.array([-1, 1, 1], np.float32)


def shoulder_metres(now: Sighting) -> float:
    """The length of the body unit; NaN from colour."""
    return now.body.shoulder_width * now.body.neck[2] / now.frame.intrinsics.fx


def _from_neck(points: np.ndarray, now: Sighting) -> np.ndarray:
    """Rows of pixel x, pixel y and metres, in body units. Colour has no third axis: it reads 0."""
    neck = now.body.neck
    if np.isnan(neck[2]):
        flat = (points - neck) / now.body.shoulder_width
        flat[..., 2] = 0 * flat[..., 0]
        return flat.astype(np.float32)
    lift = now.frame.intrinsics.lift
    return ((lift(points) - lift(neck)) / shoulder_metres(now)).astype(np.float32)


def _joints(_: Sighting, now: Sighting) -> np.ndarray:
    return _from_neck(now.body.joints, now)


def _confidence(_: Sighting, now: Sighting) -> np.ndarray:
    return now.body.confidence.astype(np.float32)


def _travel(before: Sighting, now: Sighting) -> np.ndarray:
    if before is now:
        return np.zeros(3, np.float32)
    return -_from_neck(before.body.neck, now) / np.float32(now.frame.time - before.frame.time)


def _size(_: Sighting, now: Sighting) -> np.ndarray:
    return np.array(shoulder_metres(now), np.float32)


def _distort_joints(joints: np.ndarray, distortion: Distortion) -> np.ndarray:
    moved = joints.copy()
    moved[..., :2] = joints[..., :2] @ distortion.matrix.T + distortion.shift
    return moved


JOINTS = Channel(
    "joints",
    lambda: _joints,
    mirror=lambda joints: joints[:, _OPPOSITE] * _FLIP,
    distort=_distort_joints,
)
"""(len(Joint), 3) positions in body units. NaN where the tracker has no guess."""

CONFIDENCE = Channel("confidence", lambda: _confidence, mirror=lambda rows: rows[:, _OPPOSITE])
"""(len(Joint),) from 0 to 1."""

TRAVEL = Channel(
    "travel", lambda: _travel, mirror=lambda rows: rows * _FLIP, reverse=np.negative, is_rate=True
)
"""(3,) the neck's velocity through the room, in body units a second."""

SIZE = Channel("size", lambda: _size)
"""The shoulder width in metres. NaN from colour."""
