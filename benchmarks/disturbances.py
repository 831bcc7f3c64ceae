"""What else may happen in a picture while someone gestures, for `Clip.edited`."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.clips import Clip
from benchmarks.edits import first_body
from gestrel.core.frame import Frame

PORTRAIT_SCALE = 1.5
BAND_DEPTH, BANDS, BAND_HERTZ = 0.1, 3, 1.7
"""Of the brightness; down the picture; and how often one passes."""
SWAY_PIXELS, SWAY_HERTZ = 7, (0.7, 1.1)
"""The most along each axis, and how often across and down."""
SCREEN = (0.9, -1.4, 3.3, 0.4)
"""Left, top, right and bottom, in shoulder widths from the neck: it nearly touches the arm."""
SHOT_SECONDS, PAN_SPEED = 2.0, 40
"""Between the programme's cuts, and pixels a second."""


def held(clip: Clip, seconds: float) -> Iterator[Frame]:
    """The last picture stays for `seconds` more."""
    for count, frame in enumerate(clip.frames(), 1):  # noqa: B007
        yield frame
    interval = clip.duration / count
    for step in range(1, math.floor(seconds / interval + 0.01) + 1):
        yield replace(frame, time=frame.time + step * interval)


def beside_portrait(clip: Clip, sitter: Clip) -> Iterator[Frame]:
    """The first picture of `sitter`, enlarged, covers the picture's left third."""
    photo = next(sitter.frames()).image
    height, width = photo.shape[:2]
    x, y, _ = first_body(sitter).neck * PORTRAIT_SCALE
    placing = np.array([[PORTRAIT_SCALE, 0, width / 6 - x], [0, PORTRAIT_SCALE, height / 4 - y]])
    portrait = cv2.warpAffine(photo, placing, (width // 3, height))
    for frame in clip.frames():
        yield replace(frame, image=np.hstack([portrait, frame.image[:, width // 3 :]]))


def side_by_side(clip: Clip, *others: Clip) -> Iterator[Frame]:
    """The middle half of each clip's picture, from left to right."""
    for frames in zip(clip.frames(), *(other.frames() for other in others), strict=False):
        quarter = frames[0].image.shape[1] // 4
        yield replace(frames[0], image=np.hstack([f.image[:, quarter:-quarter] for f in frames]))


def flickering(clip: Clip) -> Iterator[Frame]:
    for frame in clip.frames():
        phases = np.linspace(0, BANDS, len(frame.image)) - BAND_HERTZ * frame.time
        gains = (1 + BAND_DEPTH * np.sin(2 * np.pi * phases)).astype(np.float32)
        yield replace(frame, image=cv2.convertScaleAbs(frame.image * gains[:, None, None]))


def swaying(clip: Clip) -> Iterator[Frame]:
    for frame in clip.frames():
        shift = SWAY_PIXELS * np.sin(2 * np.pi * np.array(SWAY_HERTZ) * frame.time)
        size, warp = frame.image.shape[1::-1], np.c_[np.eye(2), shift]
        image = cv2.warpAffine(frame.image, warp, size, borderMode=cv2.BORDER_REPLICATE)
        yield replace(frame, image=image)


def beside_television(clip: Clip) -> Iterator[Frame]:
    """The screen is drawn over everything, so it also hides an arm that reaches it."""
    body = first_body(clip)
    edges = np.tile(body.neck[:2], 2) + np.multiply(SCREEN, body.shoulder_width)
    left, top, right, bottom = np.maximum(edges, 0).astype(int)
    for frame in clip.frames():
        image = frame.image.copy()
        screen = image[top:bottom, left:right]
        random = np.random.default_rng(int(frame.time / SHOT_SECONDS))
        shot = cv2.resize(random.integers(0, 256, (6, 8, 3), np.uint8), screen.shape[1::-1])
        pan = random.uniform(-1, 1, 2) * PAN_SPEED * frame.time
        screen[:] = np.roll(shot, pan.astype(int), axis=(0, 1))
        yield replace(frame, image=image)
