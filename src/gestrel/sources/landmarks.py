"""Reading another tracker's landmarks as frames without pixels."""

from collections.abc import Iterator

import numpy as np

from gestrel.core.body import Joint
from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Intrinsics, Kind
from gestrel.core.landmarks import HIPS, SHOULDERS, Landmarks
from gestrel.sources.settings import CameraSettings
from gestrel.sources.skeletons import CHOICES, Skeleton, skeleton_for
from gestrel.sources.source import Source

LEAST_SCORE = 0.3
"""A landmark that scores less is a guess. It is the usual threshold of COCO trackers."""
WRIST_SHARE = 0.78
"""Of the way from the elbow to the fingers."""
MOST_COLUMNS = 7
"""An array with a side this short holds no pictures."""

_NO_PICTURE, _NO_LENS = np.zeros((1, 1, 3), np.uint8), Intrinsics(1, 1, 0, 0)
_OTHER_SIDE = [0, *(row + (1 if row % 2 else -1) for row in range(1, 13))]


def is_landmarks(row: np.ndarray, settings: CameraSettings) -> bool:
    """Whether one frame's array is meant as landmarks, even if it is misshapen for them."""
    is_thin = row.ndim == 2 and min(row.shape) <= MOST_COLUMNS and row.dtype != np.uint8
    return is_thin or settings.skeleton is not None


def landmark_frame(
    given: np.ndarray, time: float, settings: CameraSettings, *, subject: str = "landmarks"
) -> Frame:
    """A frame from (joints, 2 or 3) landmarks. Those that are NaN, or all zero, were not seen."""
    skeleton = _skeleton_of(given, settings, subject)
    points = np.zeros((len(given), 3))
    points[:, : given.shape[1]] = given
    points[~(np.isfinite(points).all(axis=1) & points[:, :2].any(axis=1))] = np.nan
    third = points[:, 2]
    is_score = skeleton.third == "score" and not np.any((third < 0) | (third > 1))
    is_flat = given.shape[1] == 2 or is_score or skeleton.third == "guess"
    if is_score and given.shape[1] == 3:
        points[third < LEAST_SCORE] = np.nan
    points[:, 2] *= not is_flat
    # A tracker that was shown a mirror image took each side for the other.
    is_reflected = bool(settings.mirrored) and not skeleton.is_mirror
    x, y = -1 if skeleton.is_mirror or is_reflected else 1, -1 if skeleton.is_mirror else 1
    if skeleton.is_hand:
        kind, chosen = Kind.HAND, points[list(skeleton.rows)]
    else:
        kind = Kind.SKELETON_2D if is_flat else Kind.SKELETON_3D
        chosen = _body_rows(points, skeleton)[_OTHER_SIDE if is_reflected else slice(None)]
        rise = chosen[SHOULDERS, 1].mean() - chosen[Joint.HEAD, 1]
        y = -1 if rise < 0 and not np.any(chosen[HIPS, 1] > chosen[SHOULDERS, 1]) else y
    landmarks = Landmarks(
        kind, chosen * (x, y, 1), (x, y), skeleton.third == "metres" and not is_flat
    )
    return Frame(time, _NO_PICTURE, _NO_LENS, landmarks=landmarks)


def _skeleton_of(given: np.ndarray, settings: CameraSettings, subject: str) -> Skeleton:
    if given.ndim != 2 or given.shape[1] not in (2, 3) or given.dtype.kind not in "uif":
        cause = f"holds {given.dtype} of shape {given.shape} for a frame, not (joints, 2 or 3)"
        raise SourceError(subject, cause, f"Give x, y and perhaps z of one person, as in {CHOICES}")
    return skeleton_for(subject, len(given), settings.skeleton)


def _body_rows(points: np.ndarray, skeleton: Skeleton) -> np.ndarray:
    body = points[list(skeleton.rows)]
    elbows, wrists = body[1:3], body[3:5]
    if skeleton.rows[Joint.LEFT_HAND] == skeleton.rows[Joint.LEFT_WRIST]:
        fingers = elbows + (wrists - elbows) / WRIST_SHARE
        body[Joint.LEFT_HAND : Joint.RIGHT_HAND + 1] = np.where(np.isnan(elbows), wrists, fingers)
    # Kinect lists the spine from the hips up, and research sets often list it from the head down.
    ends = points[[skeleton.rows[Joint.HEAD], 0]]
    apart = np.linalg.norm(ends - body[HIPS].mean(axis=0), axis=1)
    body[Joint.HEAD] = ends[int(apart[1] > apart[0])]
    return body


class LandmarkSequence(Source):
    """(frames, joints, 2 or 3) landmarks, which come at the rate `settings.fps`."""

    def __init__(self, name: str, rows: np.ndarray, settings: CameraSettings) -> None:
        if len(rows) == 0:
            raise SourceError(name, "holds no frames", "Save landmarks as (frames, joints, 2 or 3)")
        self.name, self._rows, self._settings = name, rows, settings
        _skeleton_of(rows[0], settings, name)
        if settings.fps is None:
            remedy = "Give --fps, or fps in Python or in camera.json"
            raise SourceError(name, "holds landmarks, which have no frame rate", remedy)
        self._rate, self.duration = settings.fps, len(rows) / settings.fps
        first_seen = next((row for row in rows if np.nan_to_num(row).any()), rows[0])
        self.kind = landmark_frame(first_seen, 0.0, settings).kind

    def __iter__(self) -> Iterator[Frame]:
        for number, row in enumerate(self._rows):
            yield landmark_frame(row, number / self._rate, self._settings, subject=self.name)

    def close(self) -> None:
        self._rows = np.empty(0)
