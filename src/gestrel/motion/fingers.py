"""The shape of each raised hand, from colour: what tells a thumb up from a palm held out.

A value has the shape (2, POINTS + 1, 2), for the left hand and the right. The last row is how sure
the network was, twice. The others are the hand's landmarks, centred, of unit size, and times that.
All are 0 for a hand that is down, and in depth.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Kind
from gestrel.core.observation import BodyObservation
from gestrel.motion.channel import Channel, Distortion

if TYPE_CHECKING:
    from gestrel.imaging.square import Square

POINTS = 21
RAISED = 1.2
"""Shoulder widths below the neck, above which a hand may be showing something."""
INTERVAL = 0.19
"""Seconds between runs of the network, over both hands. One costs a third of the pose network's."""
SHARP = 2.0
"""Shoulder widths a second. A faster hand is only on its way, and blurred."""
THUMBNAIL, CHANGE = 12, 3.0
"""Pixels a side of a hand's thumbnail, and the mean levels by which it changes if the hand does."""
FICKLE = 4
"""How many times as much as the arm's path a hand's shape differs between two takes."""

_NONE = np.zeros((2, POINTS + 1, 2), np.float32)


class FingerMeter:
    """Looks at a hand when it is up, slow and changed. Until then its last shape stands."""

    def __init__(self) -> None:
        self._shapes = _NONE.copy()
        self._looked_at = np.full(2, -math.inf)
        self._thumbnails: dict[int, tuple[Square, np.ndarray]] = {}

    def __call__(self, before: BodyObservation, now: BodyObservation) -> np.ndarray:
        if now.frame.kind is Kind.DEPTH:
            return _NONE
        body, time, hands = now.body, now.frame.time, slice(Joint.LEFT_HAND, None)
        places = body.joints[hands, :2]
        raised = places[:, 1] < body.neck[1] + RAISED * body.shoulder_width
        raised &= body.confidence[hands] >= SEEN
        self._shapes[~raised] = 0
        moves = np.linalg.norm(places - before.body.joints[hands, :2], axis=1)
        sharp = moves <= SHARP * body.shoulder_width * (time - before.frame.time)
        if time - self._looked_at.max() >= INTERVAL:
            for side in np.argsort(self._looked_at).tolist():
                if raised[side] and sharp[side] and self._has_changed(side, now.frame.image):
                    self._look(side, now)
                    break
        return self._shapes.copy()

    def _has_changed(self, side: int, image: np.ndarray) -> bool:
        if not self._shapes[side].any():
            return True
        region, earlier = self._thumbnails[side]
        return bool(np.abs(_thumbnail(region, image) - earlier).mean() > CHANGE)

    def _look(self, side: int, now: BodyObservation) -> None:
        from gestrel.body.colour.hand import find_hand, hand_region

        wrist, finger = now.body.joints[[Joint.LEFT_WRIST + side, Joint.LEFT_HAND + side], :2]
        region = hand_region(wrist, finger, now.body.shoulder_width)
        points, presence = find_hand(now.frame.image, region)
        points -= points.mean(axis=0)
        self._shapes[side] = presence * np.vstack([points / np.linalg.norm(points), [1, 1]])
        self._thumbnails[side] = region, _thumbnail(region, now.frame.image)
        self._looked_at[side] = now.frame.time


def _thumbnail(region: "Square", image: np.ndarray) -> np.ndarray:
    return region.cut(image, THUMBNAIL, oversample=3).astype(np.float32)


def _mirror(shapes: np.ndarray) -> np.ndarray:
    mirrored = shapes[:, ::-1].copy()
    mirrored[..., :POINTS, 0] *= -1
    return mirrored


def _distort(shapes: np.ndarray, distortion: Distortion) -> np.ndarray:
    moved = shapes.copy()
    moved[..., :POINTS, :] = (
        shapes[..., :POINTS, :] @ np.linalg.matrix_power(distortion.matrix, FICKLE).T
    )
    return moved


FINGERS = Channel("fingers", FingerMeter, _NONE, mirror=_mirror, distort=_distort)
