"""A segment that is taken for a gesture, and how it was performed."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.event import Measures, Quantity
from gestrel.core.hand import SIDES
from gestrel.core.observation import PALMS_PER_SHOULDER_WIDTH
from gestrel.hands.segments import Segment
from gestrel.hands.shape import OUTLINE, palm_length

UNIT = "shoulder widths"
"""As for arms, so that one model's measures can be compared. The palm's length gives it."""


@dataclass(frozen=True, slots=True, eq=False)
class HandMatch:
    """`strength` is the margin, allowing for what lies around the segment."""

    gesture: int
    strength: float
    segment: Segment
    start: float
    end: float

    @property
    def measures(self) -> Measures:
        return measure(self.segment)


def measure(segment: Segment) -> Measures:
    """Of the fingertip, or the wrist, that goes furthest. Only places where it was seen count."""
    keyframes, hands = segment.keyframes, segment.hands
    unit = PALMS_PER_SHOULDER_WIDTH * np.median([palm_length(hand) for hand in hands])
    paths = hands[:, OUTLINE, :2].transpose(1, 0, 2) / unit
    path = paths[np.linalg.norm(np.ptp(paths, axis=1), axis=1).argmax()]
    apart = np.linalg.norm(path[:, None] - path, axis=-1)
    seconds = np.diff([keyframe.start for keyframe in keyframes[1:]], prepend=keyframes[0].end)
    # The performer faces the camera, so each of the picture's axes is the reverse of theirs.
    right, up = (path[0] - path[apart[0].argmax()]).tolist()
    heading = ("left", "right")[right > 0] if abs(right) > abs(up) else ("down", "up")[up > 0]
    return Measures(
        hand=SIDES[segment.side] if segment.others is None else "both",
        peak_speed=Quantity(float((apart.diagonal(1) / seconds).max(initial=0)), f"{UNIT}/s"),
        extent=Quantity(float(apart.max()), UNIT),
        direction=Quantity(float(np.degrees(np.arctan2(up, right)) % 360), "degrees"),
        heading=None if segment.is_dwell else heading,
    )
