"""Measuring a performance: which hand, how fast, how far and which way."""

import numpy as np

from gestrel.core.event import Measures, Quantity
from gestrel.core.track import Track
from gestrel.motion.paths import neck_path
from gestrel.motion.phases import has_stroke, stroke
from gestrel.motion.posture import hands

TAKES_PART = 0.3
"""Body units that a hand must cover to have taken part."""
BOTH_SHARE = 0.5
"""Both hands took part if the lesser covered this share of what the other did."""
SPEED_SPAN = 0.15
"""Seconds over which speed is taken, so that one bad position is no record."""
WELL_UP = 0.6
"""The share of its highest point past which a hand is no longer just being raised."""
LEVEL, SWEEP = np.array([1, 0.3, 1]), 0.9
"""A move up there is the stroke if it covers these body units, with height counting for little."""
ABOUT_AS_LONG = 0.85
"""The share of the longest move that an earlier one needs, to count in its place."""

_HEADINGS = (("right", "left"), ("up", "down"), ("forward", "back"))


def measure(segment: Track) -> Measures:
    paths = hands(segment["joints"]).transpose(1, 0, 2)
    extents = np.array([_extent(path) for path in paths])
    if extents.max() < TAKES_PART:
        hand, path = None, neck_path(segment)
    else:
        both = extents.min() >= max(TAKES_PART, BOTH_SHARE * extents.max())
        hand, path = (
            "both" if both else ("left", "right")[extents.argmax()],
            paths[extents.argmax()],
        )
    metres = float(np.median(segment["size"]))
    scale, unit = (1.0, "shoulder widths") if np.isnan(metres) else (metres, "m")
    # The performer faces the camera, so each of the picture's axes is the reverse of theirs.
    way = 0.0 - (_way(segment, path) if hand else _longest_move(path))
    axis = np.abs(way).argmax()
    return Measures(
        hand=hand,
        peak_speed=Quantity(scale * _peak_speed(segment.times, path), f"{unit}/s"),
        extent=Quantity(scale * _extent(path), unit),
        direction=Quantity(float(np.degrees(np.arctan2(way[1], way[0])) % 360), "degrees"),
        heading=_HEADINGS[axis][int(way[axis] < 0)] if way.any() else None,
    )


def _extent(path: np.ndarray) -> float:
    return float(np.linalg.norm(path[:, None] - path, axis=-1).max())


def _peak_speed(times: np.ndarray, path: np.ndarray) -> float:
    earlier = np.stack([np.interp(times - SPEED_SPAN, times, axis) for axis in path.T], axis=1)
    return float(np.linalg.norm(path - earlier, axis=1).max() / SPEED_SPAN)


def _way(segment: Track, path: np.ndarray) -> np.ndarray:
    """Which way a hand's stroke goes, apart from raising it. With no stroke, where it points."""
    rise = path[:, 1].max() - path[:, 1]
    sweep = _longest_move(path[rise >= WELL_UP * rise.max()] * LEVEL)
    if np.linalg.norm(sweep) > SWEEP:
        return sweep / LEVEL
    if has_stroke(segment):
        start, end = stroke(segment)
        way = _longest_move(path[(segment.times >= start) & (segment.times <= end)])
        if np.linalg.norm(way) > TAKES_PART:
            return way
    return path[np.linalg.norm(path - path[0], axis=1).argmax()]


def _longest_move(path: np.ndarray) -> np.ndarray:
    """The first one, if the hand goes to and fro."""
    lengths = np.triu(np.linalg.norm(path[:, None] - path, axis=-1))
    if not lengths.any():
        return np.zeros(3)
    start, end = np.argwhere(lengths >= ABOUT_AS_LONG * lengths.max())[0]
    return path[end] - path[start]
