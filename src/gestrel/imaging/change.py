"""The cheap change test: which parts of a small picture differ, a change of light apart."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import kernel

CONTRAST = 0.07  # of the mean brightness: a weaker change is a shadow or compression
LEAST_LEVELS = 6.0  # of 255: what sensor noise reaches in a dark picture
NOISE_MULTIPLE = 4.0  # times the median change, which measures the noise of this very picture


@dataclass(frozen=True, slots=True)
class Change:
    """How one small picture differs from an earlier one.

    Attributes:
        cells: (n, 2) x and y of the pixels that changed by more than the light explains.
        gain: The factor by which the light changed.
        likeness: The pictures' correlation: near 1 for the same scene in any light, low at a cut.
    """

    cells: np.ndarray
    gain: float
    likeness: float


def compare(before: np.ndarray, after: np.ndarray) -> Change:
    """Compare two (height, width, 3) uint8 pictures. What is black in both is left out."""
    return Change(*_compare(before, after))


@kernel
def _compare(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, float, float]:
    height, width = after.shape[:2]
    gain, brightness, likeness = _light(before, after)
    # The darker picture is the one scaled, so that what the brighter one clips is clipped too.
    lift_before, lift_after = max(gain, 1.0), max(1 / gain, 1.0)
    difference = np.zeros((height, width), np.int64)
    counts = np.zeros(256, np.int64)
    for y in range(height):
        for x in range(width):
            for channel in range(3):
                old = min(before[y, x, channel] * lift_before, 255.0)
                new = min(after[y, x, channel] * lift_after, 255.0)
                difference[y, x] = max(difference[y, x], int(abs(new - old)))
            counts[difference[y, x]] += before[y, x, 1] > 0 or after[y, x, 1] > 0

    noise = max(NOISE_MULTIPLE * _median_bin(counts), LEAST_LEVELS * lift_before * lift_after)
    threshold = max(CONTRAST * brightness, noise)
    cells, found = np.empty((height * width, 2)), 0
    for y in range(height):
        for x in range(width):
            if difference[y, x] > threshold:
                cells[found, 0], cells[found, 1] = x, y
                found += 1
    return cells[:found], gain, likeness


@kernel
def _light(before: np.ndarray, after: np.ndarray) -> tuple[float, float, float]:
    """From the green channel: the median gain, the brighter mean and the correlation."""
    bins = 1024
    shares = np.zeros(bins, np.int64)  # of new / (old + new), which is bounded as a ratio is not
    count = old_sum = new_sum = old_squares = new_squares = products = 0.0
    for y in range(after.shape[0]):
        for x in range(after.shape[1]):
            old, new = float(before[y, x, 1]), float(after[y, x, 1])
            if old + new > 0:
                shares[int(bins * (new + 1) / (old + new + 2) + 0.5)] += 1
                count, old_sum, new_sum = count + 1, old_sum + old, new_sum + new
                old_squares, new_squares = old_squares + old * old, new_squares + new * new
                products += old * new
    if count == 0:
        return 1.0, 0.0, 1.0
    share = _median_bin(shares) / bins
    spread = (old_squares - old_sum**2 / count) * (new_squares - new_sum**2 / count)
    likeness = (products - old_sum * new_sum / count) / (max(spread, 0.0) ** 0.5 + 1e-9)
    return share / (1 - share), max(old_sum, new_sum) / count, likeness


@kernel
def _median_bin(counts: np.ndarray) -> int:
    remaining = 0
    for count in counts:
        remaining += count
    for index in range(len(counts)):
        remaining -= 2 * counts[index]
        if remaining <= 0:
            return index
    return 0
