"""Cutting a path into the few phases that a person would name: strokes, holds and repeats.

Paths are (n, 3) body units on an even clock. Their axes are the performer's: right, up and forward.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gestrel.motion.grouping import group

LEAST_STROKE = 0.3
"""Body units (11 cm). A tracked hand at rest can stray nearly this far."""
MOST_BEND = 0.25
"""Of a stroke's length. A path that strays farther from straight is two strokes."""
LEAST_CORNER = math.radians(55)
"""An arm that swings up from the shoulder turns by less, and is still making one stroke."""
STILL_SPEED = 0.5
"""Body units a second (18 cm/s), under which a hand is not under way."""
STILL_SHARE = 0.2
"""Nor is it under this share of the path's top speed, so that a slow stroke is still a stroke."""
LEAST_HOLD = 0.4
"""Seconds. The turn between two slow strokes takes less."""
LEAST_SWING = 0.12
"""Body units (4 cm): a knock from the wrist. Its rhythm tells it from noise."""
LEAST_SWINGS = 3
"""There, back and there again, as in two knocks."""
RETURN = 0.8
"""Of a swing's length: how near the next must end to where this one began. Raising the arm and
lowering it are then no part of a wave."""
STRAIGHT = 0.75
"""A swing's chord over its length. Half of a circle has 0.64, and is no swing."""
BEAT = 2.5
"""The factor by which one swing of a repeat may outlast the next."""
CREEP = 0.03
"""Of a stroke's length at each end. An arm takes long to settle, which is no part of the stroke."""


@dataclass(frozen=True, slots=True, eq=False)
class Stroke:
    """A nearly straight move along `path`, under way from tick `first` to tick `last`."""

    first: int
    last: int
    path: np.ndarray

    @property
    def shift(self) -> np.ndarray:
        return self.path[-1] - self.path[0]


@dataclass(frozen=True, slots=True)
class Hold:
    """A stillness after a move."""

    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Repeat:
    """`swings` moves to and fro along one axis, each about `width` body units long."""

    first: int
    last: int
    axis: int
    swings: int
    width: float

    @property
    def times(self) -> int:
        """How often it goes out. The last return is often one with lowering the arm."""
        return (self.swings + 1) // 2


Phase = Stroke | Hold | Repeat


def phases(path: np.ndarray, step: float) -> list[Phase]:
    """What happens along a path whose ticks are `step` seconds apart, in order."""
    speeds = np.linalg.norm(np.diff(path, axis=0), axis=1) / step
    moving = speeds > min(STILL_SPEED, STILL_SHARE * speeds.max())
    found: list[Phase] = []
    for move in _moves(path, step, moving, 0, len(path) - 1):
        found += _hold(path, step, found[-1].last, move.first) if found else []
        found.append(move)
    if found and math.dist(path[0], path[-1]) >= 2 * LEAST_STROKE:  # it ends in a pose, not at rest
        found += _hold(path, step, found[-1].last, len(path) - 1)
    return found


def _hold(path: np.ndarray, step: float, first: int, last: int) -> list[Hold]:
    lasts = (last - first) * step >= LEAST_HOLD
    still = lasts and np.ptp(path[first:last], axis=0).max() < LEAST_STROKE
    return [Hold(first, last)] if still else []


def _moves(
    path: np.ndarray, step: float, moving: np.ndarray, first: int, last: int
) -> list[Stroke | Repeat]:
    """The greatest repeat between two ticks, and whatever lies on either side of it."""
    repeats = [r for axis in range(3) for r in _repeats(path, axis, step, first, last)]
    if repeats:
        best = max(repeats, key=lambda repeat: repeat.swings * repeat.width)
        before = _moves(path, step, moving, first, best.first)
        return [*before, best, *_moves(path, step, moving, best.last, last)]
    ticks = first + np.flatnonzero(moving[first:last])
    bouts = np.split(ticks, np.flatnonzero(np.diff(ticks) * step > LEAST_HOLD) + 1)
    corners = [_corners(path, bout[0], bout[-1] + 1) for bout in bouts if len(bout)]
    legs = [leg for bout in corners for leg in pairwise(_sharp(path, bout))]
    return [_stroke(path, a, b) for a, b in legs if math.dist(path[a], path[b]) >= LEAST_STROKE]


def _stroke(path: np.ndarray, first: int, last: int) -> Stroke:
    points, chord = path[first : last + 1], path[last] - path[first]
    progress = (points - points[0]) @ chord / (chord @ chord)
    end = int(np.argmax(progress >= 1 - CREEP))
    start = int(np.flatnonzero(progress[:end] <= CREEP)[-1])
    return Stroke(first + start, first + end, points)


def _corners(path: np.ndarray, first: int, last: int) -> list[int]:
    """Douglas and Peucker's simplification: split at the farthest point until all is straight."""
    points, chord = path[first : last + 1] - path[first], path[last] - path[first]
    along = np.clip(points @ chord / max(chord @ chord, 1e-9), 0, 1)
    strays = np.linalg.norm(points - along[:, None] * chord, axis=1)
    if strays.max() < max(LEAST_STROKE, MOST_BEND * float(np.linalg.norm(chord))):
        return [int(first), int(last)]
    corner = first + int(strays.argmax())
    return _corners(path, first, corner)[:-1] + _corners(path, corner, last)


def _sharp(path: np.ndarray, corners: list[int]) -> list[int]:
    kept = corners[:1]
    for corner, following in pairwise(corners[1:]):
        come, go = path[corner] - path[kept[-1]], path[following] - path[corner]
        if come @ go <= math.cos(LEAST_CORNER) * np.linalg.norm(come) * np.linalg.norm(go):
            kept.append(corner)
    return [*kept, corners[-1]]


def _repeats(path: np.ndarray, axis: int, step: float, first: int, last: int) -> list[Repeat]:
    if last - first < LEAST_SWINGS:
        return []
    course = np.ascontiguousarray(path[:, axis])
    runs = group(course[first : last + 1], step, LEAST_SWING)
    starts, ends = first + runs[runs[:, 2] != 0, :2].T
    amounts = course[ends] - course[starts]
    widths, ticks = np.abs(amounts), ends - starts
    misses = np.linalg.norm(path[ends[1:]] - path[starts[:-1]], axis=1)
    covered = np.cumsum(np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1))
    chords = np.linalg.norm(path[ends] - path[starts], axis=1)
    straight = chords > STRAIGHT * (covered[ends] - covered[starts])
    follows = (
        (misses < RETURN * np.minimum(widths[1:], widths[:-1]))
        & (straight[1:] & straight[:-1])
        & (np.maximum(ticks[1:], ticks[:-1]) < BEAT * np.minimum(ticks[1:], ticks[:-1]))
        & ((starts[1:] - ends[:-1]) * step < LEAST_HOLD)
    )
    chains = np.split(np.arange(len(amounts)), np.flatnonzero(~follows) + 1)
    return [
        Repeat(int(starts[c[0]]), int(ends[c[-1]]), axis, len(c), float(np.median(widths[c])))
        for c in chains
        if len(c) >= LEAST_SWINGS
    ]
