"""When the dart leaves the hand, and how the hand is moving then (Hu, eq. 7.5)."""

import math
from dataclasses import dataclass

import numpy as np

from gestrel.darts.flight import Launch
from gestrel.darts.reach import Reach

WEIGHTS = (0.8, 0.1, 0.1)
"""Of speed, palm and size. A far hand is a few dozen readings, so the last two only break ties."""
TICK = 0.005
"""Seconds between the instants that are tried. Whole frames would add their rounding to the aim."""
BLUR = 0.04
"""Seconds of standard deviation over which a velocity is fitted: about a frame either way."""
UNDER_WAY = 0.25
"""The share of its greatest forward speed from which a hand is in its stroke."""
SHORTEST = 0.15
"""Metres forward. A flick of the wrist alone covers less."""
SLOWEST = 0.35
"""Metres a second: a third of a careful throw's speed."""
LOWEST = -0.15
"""Metres above the shoulders at which a stroke starts. Lifting an arm takes it forward too."""
WIDEST = 55.0
"""Degrees off straight ahead, beyond which a hand is going sideways, up or down."""
RUN_UP = 0.3
"""The share of the stroke's time, up to the release, that gives its direction."""


@dataclass(frozen=True, slots=True)
class Release:
    """The instant, and the hand's place and movement. `travel` is the stroke's metres forward."""

    time: float
    hand: Launch
    travel: float


def find_release(reach: Reach, start: float, end: float) -> Release | None:
    """The release in the longest overarm stroke between two times; None if there is no stroke."""
    ticks = np.arange(max(start, reach.times[0]), min(end, reach.times[-1]), TICK)
    if len(ticks) < 2:
        return None
    places = _resampled(reach.places, reach.times, ticks)
    heights = _resampled(reach.places - reach.necks, reach.times, ticks)[:, 1]
    forward = -np.gradient(_blurred(places[:, 2]), TICK)
    releases = (
        _release(reach, ticks[stroke], places[stroke], forward[stroke])
        for stroke in _strokes(forward)
        if heights[stroke.start] >= LOWEST
    )
    return max(filter(_is_throw, releases), key=lambda release: release.travel, default=None)


def _strokes(forward: np.ndarray) -> list[slice]:
    """The stretch around each peak of forward speed, the fastest first."""
    strokes, left = [], np.pad(forward, 1)
    while left[peak := int(left.argmax())] >= SLOWEST:
        slow = np.flatnonzero(left < UNDER_WAY * left[peak])
        before, after = slow[slow < peak][-1], slow[slow > peak][0]
        strokes.append(slice(before, after - 1))
        left[before:after] = 0
    return [stroke for stroke in strokes if stroke.stop - stroke.start > 2]


def _release(reach: Reach, ticks: np.ndarray, places: np.ndarray, forward: np.ndarray) -> Release:
    cues = (
        forward,
        _cue(reach.flatness, reach.times, ticks),
        _cue(reach.sizes, reach.times, ticks),
    )
    at = int(np.argmax(sum(w * _normalised(cue) for w, cue in zip(WEIGHTS, cues, strict=True))))
    half = max(round(RUN_UP * len(ticks) / 2), round(BLUR / TICK))
    first, last = max(at - half, 0), min(at + round(BLUR / TICK), len(ticks) - 1)
    velocity = np.polyfit(ticks[first : last + 1], places[first : last + 1], 1)[0]
    travel = float(places[0, 2] - places[-1, 2])
    return Release(float(ticks[at]), Launch.of(places[at], velocity), travel)


def _is_throw(release: Release) -> bool:
    hand = release.hand
    ahead = -hand.velocity[2] >= max(SLOWEST, hand.speed * math.cos(math.radians(WIDEST)))
    return bool(ahead and release.travel >= SHORTEST and hand.point[2] > 0)


def _cue(values: np.ndarray, times: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    known = np.isfinite(values)
    if not known.any():
        return np.zeros(len(ticks))
    return _blurred(np.interp(ticks, times[known], values[known]))


def _normalised(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / max(np.ptp(values), 1e-9)


def _resampled(rows: np.ndarray, times: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(ticks, times, column) for column in rows.T])


def _blurred(values: np.ndarray) -> np.ndarray:
    radius = round(3 * BLUR / TICK)
    bell = np.exp(-0.5 * (np.arange(-radius, radius + 1) * TICK / BLUR) ** 2)
    return np.convolve(np.pad(values, radius, mode="edge"), bell / bell.sum(), mode="valid")
