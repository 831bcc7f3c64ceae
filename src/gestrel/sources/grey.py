"""Noticing that a picture which is read as colour may be 8-bit depth.

Nothing in a file tells depth from greyscale or infrared video, so this advises and never refuses.
"""

import logging
from functools import lru_cache

import cv2
import numpy as np

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.frames import BLACK, check_grey

ADVICE = "If it is 8-bit depth, give --depth-range NEAR FAR, or depth_range in camera.json"

SAMPLE_WIDTH = 320
"""Pixels across, about, at which texture is measured."""

EDGE_CONTRAST = 12
"""Levels among neighbouring pixels that make an edge, and not a codec's noise."""

MAX_EDGE_SHARE = 0.15
"""Of the pixels away from holes. Depth has edges only at outlines; a photograph has texture too."""

MIN_HOLE_RIM_SHARE = 0.005
"""Of all pixels. Depth cameras leave black holes beside outlines and in hair."""

MIN_LEVEL = 64
"""Of the typical reading. A dark room is grey, smooth and black in places too."""

_log = logging.getLogger(__name__)


def depth_advice(name: str, first: Frame) -> str | None:
    """Return the advice for a grey source, and log it now if the picture looks like depth."""
    if first.kind is not Kind.COLOUR:
        return None
    try:
        check_grey(name, first.image)
    except SourceError:  # a depth range would be refused
        return None
    step = max(1, round(first.image.shape[1] / SAMPLE_WIDTH))
    if _is_smooth_with_holes(np.ascontiguousarray(first.image[::step, ::step, 1])):
        _warn(name)
    return ADVICE


def _is_smooth_with_holes(levels: np.ndarray) -> bool:
    black = levels <= BLACK
    if black.all() or np.median(levels[~black]) < MIN_LEVEL:
        return False
    bars = black.all(axis=0) | black.all(axis=1, keepdims=True)
    near_hole = cv2.dilate((black & ~bars).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    contrast = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = contrast[~(near_hole | black)] > EDGE_CONTRAST
    has_holes = np.mean(near_hole & ~black) > MIN_HOLE_RIM_SHARE
    return bool(has_holes and edges.sum() < MAX_EDGE_SHARE * edges.size)


@lru_cache(maxsize=1)  # a file is often opened twice in a row
def _warn(name: str) -> None:
    _log.warning("%s: looks like depth, but is read as colour. %s.", name, ADVICE)
