"""Cutting one quantity's course into stretches that rise, fall or hold (Hu, §5.3.1).

Hu cuts wherever a frame's change switches sign, which lets every tremor start an entity. Here a
turn counts once the quantity has come back far enough, and a pause once it has lasted long enough.
"""

import numpy as np

from gestrel.core.compiled import kernel

LEAST_PAUSE = 0.2
"""Seconds. Anything shorter is the turning point between two strokes, or a hesitation in one."""
PAUSE_SHARE = 0.15
"""The share of a stroke's peak speed below which it is not under way."""


@kernel
def group(course: np.ndarray, step: float, least: float) -> np.ndarray:
    """Tile a course, sampled every `step` seconds, with rows of first index, last index and sign.

    Changes smaller than `least` hold, with sign 0. Neighbouring rows never share a sign.
    """
    signs = np.zeros(len(course) - 1, np.int64)
    low = high = start = heading = 0
    for now in range(1, len(course)):
        low = now if course[now] < course[low] else low
        high = now if course[now] > course[high] else high
        if heading <= 0 and course[now] - course[low] >= least:
            _mark_stroke(course, start, low, heading, signs)
            start, high, heading = low, now, 1
        elif heading >= 0 and course[high] - course[now] >= least:
            _mark_stroke(course, start, high, heading, signs)
            start, low, heading = high, now, -1
    _mark_stroke(course, start, high if heading > 0 else low, heading, signs)

    for first, last, sign in _runs(signs):
        if sign == 0 and (last - first) * step < LEAST_PAUSE:
            _close_pause(signs, first, last)
    for first, last, sign in _runs(signs):
        if sign * (course[last] - course[first]) < least / 2:  # a scrap between two pauses
            signs[first:last] = 0
    return _runs(signs)


@kernel
def _mark_stroke(course: np.ndarray, first: int, last: int, sign: int, signs: np.ndarray) -> None:
    """Give `sign` to the steps between two turns in which the stroke is under way."""
    peak = 0.0
    for k in range(first, last):
        peak = max(peak, sign * (course[k + 1] - course[k]))
    for k in range(first, last):
        if sign * (course[k + 1] - course[k]) >= PAUSE_SHARE * peak:
            signs[k] = sign


@kernel
def _close_pause(signs: np.ndarray, first: int, last: int) -> None:
    """Share a pause's steps between its neighbours."""
    before = signs[first - 1] if first > 0 else 0
    after = signs[last] if last < len(signs) else before
    for k in range(first, last):
        signs[k] = before if before != 0 and 2 * k < first + last else after


@kernel
def _runs(signs: np.ndarray) -> np.ndarray:
    runs, count, first = np.empty((len(signs), 3), np.int64), 0, 0
    for k in range(1, len(signs) + 1):
        if k == len(signs) or signs[k] != signs[first]:
            runs[count, 0], runs[count, 1], runs[count, 2] = first, k, signs[first]
            count, first = count + 1, k
    return runs[:count]
