"""How far the camera's own motion has shifted the picture, from corners of the background."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from gestrel.core.compiled import fast_kernel

PIXELS = 320 * 240  # in the small picture in which corners are followed
MOST_CORNERS = 48
CORNER_SPACING = 20  # small pixels, so that no one busy thing, such as a screen, holds most of them
CORNER_QUALITY = 0.001  # of the strongest corner, as a plain wall has only faint ones
LEAST_CORNERS = 5
AGREEMENT = 0.4  # small pixels between the shifts of corners that move together
STILL_SHARE = 0.35  # of the corners: if so many stayed, it was not the camera that moved
LEAST_SHIFT = 0.2  # small pixels: less is noise
PATCH_REACH = 2  # small pixels round a corner that show cheaply whether it stayed
PATCH_CHANGE, PATCH_NOISE = 0.12, 1.0  # of a patch's contrast, and grey levels: it has moved
SHAKEN_SECONDS = 0.5  # after a shift, every frame is measured: a sway is slow at its turns
KEY_SECONDS = 0.5  # the least between key frames, which bounds the cost of a scene with no corners

Mask = Callable[[np.ndarray], np.ndarray]
"""Tells which of (n, 2) pixels are background."""


class CameraMotion:
    """Follows the corners of a key frame (Lucas and Kanade), but only once they are seen to move.

    Attributes:
        shift: (2,) pixels since the first frame. It is exactly constant while the camera rests.
        is_shaken: The camera has moved a moment ago.
    """

    def __init__(self) -> None:
        self.shift = np.zeros(2)
        self.is_shaken = False
        self._keyed_at = self._shifted_at = -math.inf
        self._step = 1.0
        self._key = self._patches = np.empty(0)
        self._key_shift = self.shift
        self._corners: np.ndarray = np.empty((0, 2), np.float32)

    def update(self, image: np.ndarray, time: float, is_background: Mask) -> np.ndarray:
        """Take in the next frame, and return the (2,) pixels by which it has shifted."""
        before = self.shift
        self.is_shaken = time - self._shifted_at < SHAKEN_SECONDS
        is_lost = len(self._corners) < LEAST_CORNERS
        if not is_lost and (self.is_shaken or self._share_still(image) < STILL_SHARE):
            is_lost = not self._measure(image, time, is_background)
            self._patches = _patches(image, self._places(), self._step)
        if is_lost and time - self._keyed_at >= KEY_SECONDS:
            self._rekey(image, time, is_background)
        return self.shift - before

    def _places(self) -> np.ndarray:
        """The corners in pixels of the latest frame."""
        return (self._corners + 0.5) * self._step - 0.5 + (self.shift - self._key_shift)

    def _share_still(self, image: np.ndarray) -> float:
        return _share_alike(self._patches, _patches(image, self._places(), self._step))

    def _measure(self, image: np.ndarray, time: float, is_background: Mask) -> bool:
        """False if the corners do not agree, so that new ones are needed."""
        corners = self._corners[is_background(self._places())]
        if len(corners) < LEAST_CORNERS:
            return False
        expected = (corners + (self.shift - self._key_shift) / self._step).astype(np.float32)
        found, seen, _ = cv2.calcOpticalFlowPyrLK(
            self._key,
            self._detail(image),
            corners,
            expected.copy(),
            winSize=(11, 11),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        steps = (found - expected)[seen.ravel() > 0]
        agreeing = np.linalg.norm(steps[:, None] - steps, axis=2) < AGREEMENT
        votes = agreeing.sum(axis=1)
        if votes.max(initial=0) < max(LEAST_CORNERS, STILL_SHARE * len(corners)):
            return False
        step = np.median(steps[agreeing[votes.argmax()]], axis=0)
        if math.hypot(*step) > LEAST_SHIFT:
            self._shifted_at, self.is_shaken = time, True
        if self.is_shaken:
            self.shift = self.shift + step * self._step
        return bool(votes.max() > len(self._corners) / 2)

    def _rekey(self, image: np.ndarray, time: float, is_background: Mask) -> None:
        self._step = max(math.sqrt(image.shape[0] * image.shape[1] / PIXELS), 1.0)
        self._key, self._key_shift, self._keyed_at = self._detail(image), self.shift, time
        corners = cv2.goodFeaturesToTrack(self._key, 0, CORNER_QUALITY, CORNER_SPACING)
        self._corners = np.empty((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        self._corners = self._corners[is_background(self._places())][:MOST_CORNERS]
        self._patches = _patches(image, self._places(), self._step)

    def _detail(self, image: np.ndarray) -> np.ndarray:
        """Small and grey, less its local mean, which is what flicker changes."""
        small = cv2.resize(image, None, fx=1 / self._step, fy=1 / self._step)
        grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
        return cv2.addWeighted(grey, 2, cv2.blur(grey, (9, 9)), -2, 128)


@fast_kernel
def _patches(image: np.ndarray, places: np.ndarray, step: float) -> np.ndarray:
    """The green round each place: (places, rows, columns)."""
    height, width, _ = image.shape
    side = 2 * PATCH_REACH + 1
    patches = np.empty((len(places), side, side), np.float32)
    for i in range(len(places)):
        for row in range(side):
            y = min(max(round(places[i, 1] + (row - PATCH_REACH) * step), 0), height - 1)
            for column in range(side):
                x = min(max(round(places[i, 0] + (column - PATCH_REACH) * step), 0), width - 1)
                patches[i, row, column] = image[y, x, 1]
    return patches


@fast_kernel
def _share_alike(before: np.ndarray, now: np.ndarray) -> float:
    """The share of the patches that differ only in brightness."""
    alike, area = 0, before.shape[1] * before.shape[2]
    for i in range(len(now)):
        old, new = before[i].ravel(), now[i].ravel()
        old_mean, new_mean = old.sum() / area + 1e-3, new.sum() / area
        change = contrast = 0.0
        for k in range(area):
            change += abs(new[k] - old[k] * new_mean / old_mean)
            contrast += abs(new[k] - new_mean)
        alike += change < PATCH_CHANGE * contrast + PATCH_NOISE * area
    return alike / len(now)
