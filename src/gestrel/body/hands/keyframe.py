"""Carrying a hand's landmarks on from the last run of the network, by optical flow."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from gestrel.body.hands.landmarks import Reading
from gestrel.imaging.square import Square

PATCH_SIZE = 64  # pixels a side, at which a finger is about five wide
WINDOW = (9, 9)  # pixels: a finger with both of its edges
PYRAMID_LEVELS = 2  # above the patch, which reaches a move of most of a palm
CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03)
MIN_CONTRAST = 4.0  # grey levels: below this, a patch's spread is sensor noise


class Flow(NamedTuple):
    """How a hand has moved since its keyframe.

    Attributes:
        moves: (21, 2) pixels, for each landmark.
        shift: (2,) pixels, for the whole hand.
        deformation: Palm lengths by which the landmarks that moved most differ from `shift`.
        mismatch: How unlike the worst landmarks now look, as a share of the hand's contrast.
    """

    moves: np.ndarray
    shift: np.ndarray
    deformation: float
    mismatch: float


class Keyframe:
    """A reading, and how its hand looked. Flow is always taken from here, so it cannot drift."""

    def __init__(self, image: np.ndarray, reading: Reading) -> None:
        self._region, self._palm_length = reading.region, reading.hand.size
        self._patch = _patch(image, self._region)
        self._contrast = max(float(cv2.meanStdDev(self._patch)[1][0, 0]), MIN_CONTRAST)
        corner, across, down = self._region.to_image(np.array([(0, 0), (1, 0), (0, 1)]), PATCH_SIZE)
        self._axes = np.array([across - corner, down - corner])
        points = (reading.hand.landmarks[:, :2] - corner) @ np.linalg.inv(self._axes)
        self._points = points.clip(0, PATCH_SIZE - 1).astype(np.float32)

    def region(self, shift: np.ndarray) -> Square:
        """The hand's square, had it moved by `shift`."""
        return replace(self._region, x=self._region.x + shift[0], y=self._region.y + shift[1])

    def flow(self, image: np.ndarray, expected: np.ndarray) -> Flow:
        """Look for the hand where it would be after the `expected` shift."""
        points, found, errors = cv2.calcOpticalFlowPyrLK(
            self._patch,
            _patch(image, self.region(expected)),
            self._points,
            np.empty_like(self._points),
            winSize=WINDOW,
            maxLevel=PYRAMID_LEVELS,
            criteria=CRITERIA,
            minEigThreshold=1e-6,
        )
        moves = (points - self._points) @ self._axes + expected
        shift = np.sort(moves, axis=0)[len(moves) // 2]
        errors[found == 0] = self._contrast
        own = np.hypot(*(moves - shift).T)
        furthest = _second_largest(own)
        moves[own > 2 * furthest] = shift  # caught on the background
        mismatch = _second_largest(errors[:, 0]) / self._contrast
        return Flow(moves, shift, furthest / self._palm_length, mismatch)


def _patch(image: np.ndarray, region: Square) -> np.ndarray:
    colour = region.cut(image, PATCH_SIZE, oversample=2, border=cv2.BORDER_REPLICATE)
    return cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)


def _second_largest(values: np.ndarray) -> float:
    """One landmark may slide along an edge, but a finger that moves takes two with it."""
    return float(np.sort(values)[-2])
