"""Where the head and the arms are on the body, how the body travels, and how large it is."""

import numpy as np

from gestrel.core.body import Joint
from gestrel.core.compiled import kernel
from gestrel.core.observation import BodyObservation
from gestrel.core.track import Track
from gestrel.motion.channel import Channel, Distortion

_OPPOSITE = [
    Joint.HEAD,
    *(Joint.RIGHT_ELBOW, Joint.LEFT_ELBOW),
    *(Joint.RIGHT_WRIST, Joint.LEFT_WRIST),
    *(Joint.RIGHT_HAND, Joint.LEFT_HAND),
]
_FLIP = np.array([-1, 1, 1], np.float32)


def shoulder_metres(now: BodyObservation) -> float:
    """The length of the body unit; NaN from colour."""
    if landmarks := now.frame.landmarks:
        return now.body.shoulder_width if landmarks.is_metric else np.nan
    return now.body.shoulder_width * now.body.neck[2] / now.frame.intrinsics.fx


def from_neck(points: np.ndarray, now: BodyObservation) -> np.ndarray:
    """Rows of pixel x, pixel y and metres, in body units. Colour has no third axis: it reads 0."""
    if now.frame.landmarks:
        return ((points - now.body.neck) / now.body.shoulder_width).astype(np.float32)
    camera = now.frame.intrinsics
    lens = float(camera.fx), float(camera.fy), float(camera.cx), float(camera.cy)
    return _in_body_units(points, now.body.neck, float(now.body.shoulder_width), lens)


@kernel
def _in_body_units(
    points: np.ndarray, neck: np.ndarray, width: float, lens: tuple[float, float, float, float]
) -> np.ndarray:
    fx, fy, cx, cy = lens
    places = np.empty((len(points), 3), np.float32)
    for p in range(len(points)):
        x, y, z = points[p, 0], points[p, 1], points[p, 2]
        if np.isnan(neck[2]):
            right, down, away = x - neck[0], y - neck[1], 0 * x
        else:  # in pixels at the neck's distance
            depth = z / neck[2]
            right = (x - cx) * depth - (neck[0] - cx)
            down, away = ((y - cy) * depth - (neck[1] - cy)) * fx / fy, (depth - 1) * fx
        places[p, 0], places[p, 1], places[p, 2] = right / width, down / width, away / width
    return places


def joints_of(now: BodyObservation) -> np.ndarray:
    """A row of `JOINTS`."""
    return from_neck(now.body.joints, now)


def neck_path(track: Track) -> np.ndarray:
    """(samples, 3): how far the neck has come since the track began, in body units."""
    return np.cumsum(track["travel"] * track.intervals[:, None], axis=0)


def _joints(_: BodyObservation, now: BodyObservation) -> np.ndarray:
    return joints_of(now)


def _confidence(_: BodyObservation, now: BodyObservation) -> np.ndarray:
    return now.body.confidence.astype(np.float32)


def _travel(before: BodyObservation, now: BodyObservation) -> np.ndarray:
    if before is now:
        return np.zeros(3, np.float32)
    neck = before.body.neck.copy()
    neck[:2] += now.body.camera_shift - before.body.camera_shift
    return from_neck(neck[None], now)[0] / (before.frame.time - now.frame.time)


def _size(_: BodyObservation, now: BodyObservation) -> np.ndarray:
    return np.array(shoulder_metres(now), np.float32)


def _distort_joints(joints: np.ndarray, distortion: Distortion) -> np.ndarray:
    moved = joints.copy()
    moved[..., :2] = joints[..., :2] @ distortion.matrix.T + distortion.shift
    return moved


JOINTS = Channel(
    "joints",
    lambda: _joints,
    np.full((len(Joint), 3), np.nan, np.float32),
    mirror=lambda joints: joints[:, _OPPOSITE] * _FLIP,
    distort=_distort_joints,
)
"""(len(Joint), 3) positions in body units. NaN where the tracker has no guess."""

CONFIDENCE = Channel(
    "confidence",
    lambda: _confidence,
    np.zeros(len(Joint), np.float32),
    mirror=lambda rows: rows[:, _OPPOSITE],
)
"""(len(Joint),) from 0 to 1."""

TRAVEL = Channel(
    "travel",
    lambda: _travel,
    np.zeros(3, np.float32),
    mirror=lambda rows: rows * _FLIP,
    reverse=np.negative,
    is_rate=True,
)
"""(3,) the neck's velocity through the room, in body units a second."""

SIZE = Channel("size", lambda: _size, np.array(np.nan, np.float32))
"""The shoulder width in metres. NaN from colour."""
