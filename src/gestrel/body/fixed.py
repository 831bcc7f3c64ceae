"""A body that is told, not found: for a person who always stands in the same place."""

import numpy as np

from gestrel.body.tracker import Tracker
from gestrel.core.body import Body, Joint
from gestrel.core.errors import SettingError
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.core.region import Region

SHOULDER_SHARE = 1 / 6
"""Of the picture's height: someone whose stretched arms just fit in it."""


class FixedTracker(Tracker):
    """Puts the neck at `reference`, in pixels of the source as it is seen. It knows no joints."""

    def __init__(self, reference: tuple[float, float], region: Region | None = None) -> None:
        super().__init__(region)
        self._reference = reference

    def observe(self, frame: Frame) -> list[Observation]:
        (x, y), (height, width) = self._reference, frame.image.shape[:2]
        if not (0 <= x < width and 0 <= y < height):
            cause = f"{x:g},{y:g} is outside the {width}×{height} picture"
            raise SettingError("reference", cause, "Give the pixel of the performer's neck")
        body = Body(
            person=1,
            neck=np.array([width - 1 - x if frame.mirrored else x, y, np.nan]),
            shoulder_width=SHOULDER_SHARE * height,
            joints=np.full((len(Joint), 3), np.nan),
            confidence=np.zeros(len(Joint)),
        )
        seen = self.region.holds(frame, *body.neck[:2])
        return [Observation(body.person, frame, body)] if seen else []
