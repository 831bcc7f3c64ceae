"""The cheap change test: which parts of a small picture differ, a change of light apart."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.imaging.light import relit, row_gains

CONTRAST = 0.07  # of the mean brightness: a weaker change is a shadow or compression
LEAST_LEVELS = 6.0  # of 255: what sensor noise reaches in a dark picture
NOISE_MULTIPLE = 4.0  # times the median change, which measures the noise of this very picture
CUT_LIKENESS = 0.6  # movement and changes of light keep the correlation well above this


@dataclass(frozen=True, slots=True)
class Change:
    """How one small picture differs from an earlier one.

    Attributes:
        cells: (n, 2) x and y of the pixels that changed by more than the light explains.
        gains: (height,) the factor by which the light changed in each row.
        likeness: The pictures' correlation: near 1 for the same scene in any light, low at a cut.
    """

    cells: np.ndarray
    gains: np.ndarray
    likeness: float


def compare(before: np.ndarray, after: np.ndarray) -> Change:
    """Compare two (height, width, 3) uint8 pictures. What is black in both is left out."""
    gains = row_gains(before, after)
    lit = relit(before, after, gains)
    return Change(_changed_cells(lit, after, gains), gains, likeness(lit, after))


@kernel
def likeness(before: np.ndarray, after: np.ndarray) -> float:
    """The correlation of two pictures' green, leaving out what is black in both."""
    count = old_sum = new_sum = old_squares = new_squares = products = np.int64(0)
    for y in range(after.shape[0]):
        for x in range(after.shape[1]):
            old, new = np.int64(before[y, x, 1]), np.int64(after[y, x, 1])
            count, old_sum, new_sum = count + (old + new > 0), old_sum + old, new_sum + new
            old_squares, new_squares = old_squares + old * old, new_squares + new * new
            products += old * new
    if count == 0:
        return 1.0
    spread = (old_squares - old_sum**2 / count) * (new_squares - new_sum**2 / count)
    return (products - old_sum * new_sum / count) / (max(spread, 0.0) ** 0.5 + 1e-9)


@kernel
def _changed_cells(lit: np.ndarray, after: np.ndarray, gains: np.ndarray) -> np.ndarray:
    height, width = after.shape[:2]
    difference, counts = np.empty((height, width), np.int64), np.zeros(256, np.int64)
    shown, green = 0, np.int64(0)
    for y in range(height):
        for x in range(width):
            most = np.int64(0)
            for channel in range(3):
                gap = np.int64(after[y, x, channel]) - np.int64(lit[y, x, channel])
                most = np.maximum(most, np.abs(gap))
            difference[y, x] = most
            if lit[y, x, 1] > 0 or after[y, x, 1] > 0:
                counts[most] += 1
                shown, green = shown + 1, green + np.int64(after[y, x, 1])

    threshold = max(CONTRAST * green / max(shown, 1), NOISE_MULTIPLE * _median_bin(counts))
    cells, found = np.empty((height * width, 2)), 0
    for y in range(height):
        noise = LEAST_LEVELS * max(gains[y], 1.0)  # brightening a picture brightens its noise
        for x in range(width):
            if difference[y, x] > max(threshold, noise):
                cells[found, 0], cells[found, 1] = x, y
                found += 1
    return cells[:found]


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
