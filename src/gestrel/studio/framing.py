"""Fitting a camera's frames to be kept: no larger than need be, and without bystanders."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from gestrel.core.frame import Frame, Intrinsics, Kind
from gestrel.core.observation import Observation

MOST_PIXELS = 640 * 480
"""A larger picture is reduced to this, a webcam's usual size."""
ELBOW_ROOM = 0.8
"""Body units kept beside the outermost joint: the fingers, or a shoulder and a hanging arm."""

Extent = tuple[float, float]
"""The left and right edge of a person, as fractions of the picture's width."""


def extent(person: Observation) -> Extent:
    hands = [hand.landmarks[:, 0] for hand in person.hands if hand]
    across = np.concatenate(
        [person.origin[:1], *hands, person.body.joints[:, 0] if person.body else []]
    )
    room, width = ELBOW_ROOM * person.scale, person.frame.image.shape[1]
    return float(np.nanmin(across) - room) / width, float(np.nanmax(across) + room) / width


def blanked_beside(frames: Sequence[Frame], extents: Sequence[Extent]) -> list[Frame]:
    """Black on either side of all the extents, so that training cannot follow someone else."""
    width = frames[0].image.shape[1]
    left, right = (
        round(width * edge) for edge in np.clip([np.min(extents), np.max(extents)], 0, 1)
    )

    def blanked(frame: Frame) -> Frame:
        image = np.zeros_like(frame.image)
        image[:, left:right] = frame.image[:, left:right]
        return replace(frame, image=image)

    return list(map(blanked, frames))


def reduced(frame: Frame) -> Frame:
    height, width = frame.image.shape[:2]
    if height * width <= MOST_PIXELS:
        return frame
    scale, lens = math.sqrt(MOST_PIXELS / (height * width)), frame.intrinsics
    # Blending depths would put points in the air between a hand and the wall.
    blend = cv2.INTER_NEAREST_EXACT if frame.kind is Kind.DEPTH else cv2.INTER_LINEAR
    image = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=blend)
    cx, cy = ((centre + 0.5) * scale - 0.5 for centre in (lens.cx, lens.cy))
    lens = Intrinsics(lens.fx * scale, lens.fy * scale, cx, cy)
    return replace(frame, image=image, intrinsics=lens)
