"""What a tracker sees in a frame: from depth, the outline sorted into body parts."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from gestrel.body import Tracker
from gestrel.body.depth import DepthTracker, Part, Parts
from gestrel.body.depth.grid import project
from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.draw.marks import INK, WHITE, backdrop, mark_captions, mark_name, mark_people

COLOURS = {
    Part.HEAD: (255, 225, 70),
    Part.TORSO: (90, 225, 130),
    Part.LEFT_ARM: (70, 190, 255),
    Part.RIGHT_ARM: (255, 150, 50),
    Part.LEFT_HAND: (170, 130, 255),
    Part.RIGHT_HAND: (255, 80, 110),
    Part.LEGS: (170, 170, 170),
}
LEAST_HEIGHT = 720
"""Pixels. Depth is enlarged to this, since at 240 neighbouring partition points would touch."""
ROOM, PERSON = 0.25, 0.55
"""Of their brightness, so that the person stands out in the room, and thin lines on both."""

_RINGED = {
    Joint.HEAD: Part.HEAD,
    Joint.LEFT_HAND: Part.LEFT_HAND,
    Joint.RIGHT_HAND: Part.RIGHT_HAND,
}
_BOXED = (Part.HEAD, Part.TORSO, Part.LEFT_HAND, Part.RIGHT_HAND)


def tracking_picture(frame: Frame, people: Sequence[Observation], tracker: Tracker) -> np.ndarray:
    """An RGB picture, the way round that the source was given. Only depth has outlines."""
    picture, zoom = backdrop(frame), 1
    bodies = {seen.person: seen.body for seen in people if seen.body}
    if isinstance(tracker, DepthTracker):
        zoom = math.ceil(LEAST_HEIGHT / max(len(picture), 0.75 * picture.shape[1]))
        masks = [body.silhouette > 0 for body in bodies.values() if body.silhouette is not None]
        dim = (picture * np.where(np.any(masks, axis=0)[..., None], PERSON, ROOM)).astype(np.uint8)
        picture = cv2.resize(dim, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
        for person, body in bodies.items():
            if parts := tracker.parts_of(person):
                _mark_parts(_Pen(picture, zoom), frame, body, parts)
    else:
        mark_people(picture, people)
    if frame.mirrored:
        picture = cv2.flip(picture, 1)
    for seen in people if len(people) > 1 else ():
        mark_name(picture, str(seen.person), (zoom * seen.position[0], zoom * seen.position[1]))
    if not people:
        mark_captions(picture, ["nobody"])
    return picture


class _Pen:
    """Draws on an enlarged picture, at pixels of the frame."""

    def __init__(self, picture: np.ndarray, zoom: int) -> None:
        self._picture, self._zoom = picture, zoom

    def line(self, points: np.ndarray, colour: tuple[int, ...], width: int) -> None:
        cv2.polylines(self._picture, [self._at(points)], False, colour, width, cv2.LINE_AA)

    def box(self, corners: np.ndarray, colour: tuple[int, ...]) -> None:
        low, high = self._at(corners).tolist()
        cv2.rectangle(self._picture, low, high, colour, 2)

    def circle(self, point: np.ndarray, radius: int, colour: tuple[int, ...], width: int) -> None:
        cv2.circle(self._picture, self._at(point).tolist(), radius, colour, width, cv2.LINE_AA)

    def _at(self, points: np.ndarray) -> np.ndarray:
        return np.rint((points[..., :2] + 0.5) * self._zoom - 0.5).astype(np.int32)


def _mark_parts(pen: _Pen, frame: Frame, body: Body, parts: Parts) -> None:
    for part in _BOXED:
        if part in parts.boxes:
            # A box in space is shown by its section halfway back.
            corners = parts.boxes[part].copy()
            corners[:, 2] = corners[:, 2].mean()
            pen.box(project(frame.intrinsics, corners), COLOURS[part])
    shoulders = project(frame.intrinsics, parts.shoulders)[:, :2]
    for limb, shoulder in zip(parts.limbs, shoulders, strict=True):
        nodes = np.vstack([parts.pixels[limb.nodes], shoulder])  # so that parent −1 is the root
        for node, parent in enumerate(limb.parents):
            pen.line(nodes[[node, parent]], WHITE, 1)
        pen.circle(shoulder, 4, WHITE, cv2.FILLED)
    for (first, last), part in zip(parts.token_ends, parts.token_parts, strict=True):
        pen.line(parts.pixels[first : last + 1], COLOURS[part], 2)
    for point, part in zip(
        parts.pixels[parts.partition_points], parts.partition_parts, strict=True
    ):
        pen.circle(point, 5, INK, cv2.FILLED)
        pen.circle(point, 4, COLOURS[part], cv2.FILLED)
    for joint, part in _RINGED.items():
        if body.confidence[joint] >= SEEN:
            pen.circle(body.joints[joint], 10, COLOURS[part], 2)
