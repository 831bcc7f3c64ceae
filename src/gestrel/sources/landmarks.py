"""Reading another tracker's landmarks as frames without pixels."""

from collections.abc import Iterator, Sequence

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
MAX_METRES = 20.0
"""Beyond any sensor's range, so larger coordinates are in another unit, such as millimetres."""
MOST_COLUMNS = 7
"""A picture has two sides that are longer than this."""

_NO_PICTURE, _NO_LENS = np.zeros((1, 1, 3), np.uint8), Intrinsics(1, 1, 0, 0)
_UPWARD: tuple[Sequence[int], ...] = HIPS, SHOULDERS, [Joint.HEAD]
_OTHER_SIDE = [0, *(row + (1 if row % 2 else -1) for row in range(1, 13))]


def is_landmarks(row: np.ndarray, settings: CameraSettings) -> bool:
    """Whether one frame's array is meant as landmarks, even if it is misshapen for them."""
    is_thin = row.ndim > 0 and sum(side > MOST_COLUMNS for side in row.shape) < 2
    return (is_thin and row.dtype != np.uint8) or settings.skeleton is not None


class LandmarkReader:
    """Makes frames of one source's (joints, 2 or 3) landmarks.

    What a layout leaves open is settled by the first frame that shows it, so that a landmark that
    goes missing later cannot turn the body over or change the kind of source.
    """

    def __init__(self, settings: CameraSettings, subject: str = "landmarks") -> None:
        self._settings, self._subject = settings, subject
        self._has_scores: bool | None = None
        self._y_is_up: bool | None = None
        self._spine_rises: bool | None = None

    def frame(self, given: np.ndarray, time: float) -> Frame:
        """Landmarks that are NaN, or at 0, 0, were not seen."""
        skeleton = _skeleton_of(given, self._settings, self._subject)
        points = np.zeros((len(given), 3))
        points[:, : given.shape[1]] = given
        points[~(np.isfinite(points).all(axis=1) & points[:, :2].any(axis=1))] = np.nan
        is_flat = given.shape[1] == 2 or skeleton.third == "guess"
        if not is_flat and skeleton.third == "score" and self._is_scored(points[:, 2]):
            points[points[:, 2] < LEAST_SCORE], is_flat = np.nan, True
        points[:, 2] *= not is_flat
        # A tracker that was shown a mirror image took each side for the other.
        is_reflected = bool(self._settings.mirrored) and not skeleton.is_mirror
        if skeleton.is_hand:
            kind, chosen = Kind.HAND, points[list(skeleton.rows)]
        else:
            kind = Kind.SKELETON_2D if is_flat else Kind.SKELETON_3D
            chosen = self._body(points, skeleton)[_OTHER_SIDE if is_reflected else slice(None)]
        y_is_up = skeleton.is_mirror or self._y_is_up
        axes = -1 if skeleton.is_mirror or is_reflected else 1, -1 if y_is_up else 1
        is_small = not np.any(np.abs(points) > MAX_METRES)
        is_metric = skeleton.third == "metres" and not is_flat and is_small
        landmarks = Landmarks(kind, chosen * (*axes, 1), axes, is_metric)
        return Frame(time, _NO_PICTURE, _NO_LENS, landmarks=landmarks)

    def _is_scored(self, third: np.ndarray) -> bool:
        """By the median, since the scores of OpenPose and others may pass 1 a little."""
        if self._has_scores is None and len(seen := third[~np.isnan(third)]):
            self._has_scores = bool(seen.min() >= 0 and np.median(seen) <= 1)
        return self._has_scores is not False

    def _body(self, points: np.ndarray, skeleton: Skeleton) -> np.ndarray:
        body = points[list(skeleton.rows)]
        elbows, wrists = body[1:3], body[3:5]
        if skeleton.rows[Joint.LEFT_HAND] == skeleton.rows[Joint.LEFT_WRIST]:
            fingers = elbows + (wrists - elbows) / WRIST_SHARE
            body[[Joint.LEFT_HAND, Joint.RIGHT_HAND]] = np.where(np.isnan(elbows), wrists, fingers)
        if skeleton.is_mirror:
            # Kinect lists the spine from the hips up, and research sets often from the head down.
            if self._spine_rises is None:
                self._spine_rises = _rises(points[0, 1], body[SHOULDERS, 1].mean(), points[3, 1])
            if not self._spine_rises:
                body[Joint.HEAD] = points[0]
        elif self._y_is_up is None:
            self._y_is_up = _rises(*(body[rows, 1].mean() for rows in _UPWARD))
        return body


def _rises(*heights: float) -> bool | None:
    """Whether the last of those that were seen is above the first; None without two."""
    seen = [height for height in heights if not np.isnan(height)]
    return bool(seen[-1] > seen[0]) if len(seen) > 1 else None


def _skeleton_of(given: np.ndarray, settings: CameraSettings, subject: str) -> Skeleton:
    if given.ndim != 2 or given.shape[1] not in (2, 3) or given.dtype.kind not in "uif":
        cause = f"holds {given.dtype} of shape {given.shape} for a frame, not (joints, 2 or 3)"
        raise SourceError(subject, cause, f"Give x, y and perhaps z of one person, as in {CHOICES}")
    return skeleton_for(subject, len(given), settings.skeleton)


class LandmarkSequence(Source):
    """(frames, joints, 2 or 3) landmarks, which come at the rate `settings.fps`."""

    def __init__(self, name: str, rows: np.ndarray, settings: CameraSettings) -> None:
        if len(rows) == 0:
            raise SourceError(name, "holds no frames", "Save landmarks as (frames, joints, 2 or 3)")
        self.name, self._rows, self._reader = name, rows, LandmarkReader(settings, name)
        _skeleton_of(rows[0], settings, name)
        if settings.fps is None:
            remedy = "Give --fps, or fps in Python or in camera.json"
            raise SourceError(name, "holds landmarks, which have no frame rate", remedy)
        self._rate, self.duration = settings.fps, len(rows) / settings.fps
        first_seen = next((row for row in rows if np.nan_to_num(row).any()), rows[0])
        self.kind = self._reader.frame(first_seen, 0.0).kind

    def __iter__(self) -> Iterator[Frame]:
        for number, row in enumerate(self._rows):
            yield self._reader.frame(row, number / self._rate)

    def close(self) -> None:
        self._rows = np.empty(0)
