"""Weak partition points: corners and inflections at which no sign changes (Hu §3.3.4)."""

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.shape.bins import turn_between
from gestrel.shape.reversals import reversals

SMALLEST_PEAK = 5  # points: a corner's own transition is shorter than one tangent window
PEAK_VALLEY_RATIO = 3  # rounding to pixels makes the bins of a circle differ by over two times
LEAST_TURN = 2  # categories: a change of one can be rounding alone


@kernel
def weak_points(bins: np.ndarray) -> np.ndarray:
    """Return the weak points of a bin sequence, in order, as indices of the points it counts."""
    starts = np.zeros(len(bins) + 1, np.int32)
    directions = np.zeros(len(bins), np.int32)  # the categories, unwrapped
    for index in range(len(bins)):
        starts[index + 1] = starts[index] + bins[index, 1]
        if index:
            turn = turn_between(bins[index - 1, 0], bins[index, 0])
            directions[index] = directions[index - 1] + turn

    found = np.empty(2 * len(bins), np.int32)
    count = begin = peak = 0
    while peak < len(bins):
        next_peak = _peak_across_valley(bins, directions, peak)
        if next_peak < 0 and peak < len(bins) - 1:
            peak += 1
            continue
        # The bins since the last valley are complete: look in them for changes of trend.
        extremes = reversals(directions[begin : peak + 1], LEAST_TURN)
        for extreme in range(len(extremes)):
            found[count] = starts[begin + extremes[extreme, 1] + 1] - 1
            count += 1
        if next_peak < 0:
            break
        found[count] = (starts[peak + 1] + starts[next_peak] - 1) // 2
        count += 1
        begin = peak = next_peak
    return found[:count]


@kernel
def _peak_across_valley(bins: np.ndarray, directions: np.ndarray, peak: int) -> int:
    """The bin that completes a peak-valley-peak from `peak`, or -1."""
    least = SMALLEST_PEAK
    for other in range(peak + 1, len(bins)):
        if bins[peak, 1] < least:
            break
        if bins[other, 1] >= least:
            return other if abs(directions[other] - directions[peak]) >= LEAST_TURN else -1
        least = max(least, PEAK_VALLEY_RATIO * bins[other, 1])
    return -1
