"""Pictures or landmarks that are already in memory, as a source."""

from collections.abc import Iterator, Sequence

import numpy as np

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame
from gestrel.sources.frames import make_frame
from gestrel.sources.landmarks import LandmarkSequence, is_landmarks
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source

Arrays = np.ndarray | Sequence[np.ndarray] | Sequence[Frame]
"""A clip: one array for each frame, stacked or listed; or one colour photo."""

_FORMS = "Give a path, a list of pictures, or landmarks of shape (frames, joints, 2 or 3)"


def open_arrays(
    name: str, clip: Arrays, settings: CameraSettings, channel_order: str | None
) -> Source:
    if isinstance(clip, np.ndarray) and clip.dtype == np.uint8 and clip.shape[2:] in ((3,), (4,)):
        clip = [clip]
    if not (isinstance(clip, Sequence) or np.ndim(clip)):
        raise SourceError(name, f"cannot be of type {type(clip).__name__}", _FORMS)
    if len(clip) == 0:
        raise SourceError(name, "holds no frames", _FORMS)
    if isinstance(clip[0], Frame):
        return _Pictures(name, clip, settings, channel_order)
    try:
        rows = np.asarray(clip) if is_landmarks(np.asarray(clip[0]), settings) else None
    except ValueError:
        raise SourceError(name, "holds frames of different shapes", _FORMS) from None
    if rows is not None:
        return LandmarkSequence(name, rows, settings)
    if settings.fps is None and len(clip) > 1:
        raise SourceError(name, "holds pictures, which have no frame rate", "Give fps")
    return _Pictures(name, clip, settings, channel_order)


class _Pictures(Source):
    def __init__(
        self, name: str, clip: Arrays, settings: CameraSettings, channel_order: str | None
    ) -> None:
        self.name, self._clip = name, clip
        self._settings, self._channel_order = settings, channel_order
        self.kind = self._frame(0).kind

    def __iter__(self) -> Iterator[Frame]:
        for frame in map(self._frame, range(len(self._clip))):
            if frame.kind is not self.kind:
                raise SourceError(self.name, f"mixes {self.kind} and {frame.kind}", "Keep to one")
            yield frame

    def close(self) -> None:
        self._clip = []

    def _frame(self, number: int) -> Frame:
        picture, time = self._clip[number], number / (self._settings.fps or 1)
        if isinstance(picture, Frame):
            return picture
        try:
            return make_frame(picture, time, self._settings, channel_order=self._channel_order)
        except SourceError as error:
            cause = f"picture {number + 1} {error.cause}"
            raise SourceError(self.name, cause, error.remedy) from None
