"""Hu's order-preserving arctangent bin sequence (OPABS, §3.3.3)."""

import numpy as np

from gestrel.core.compiled import kernel

CATEGORIES = 8  # of 22.5° each, from −90° to 90°; the last and the first are neighbours
TAN_22_5 = 2**0.5 - 1


@kernel
def arctangent_bins(tangents: np.ndarray) -> np.ndarray:
    """Group successive (dx, dy) rows of one slope category. Return rows of category and size.

    >>> arctangent_bins(np.array([[1, 4], [1, 4], [2, 3], [4, 1]], np.int32)).tolist()
    [[7, 2], [6, 1], [4, 1]]
    """
    bins = np.empty((len(tangents), 2), np.int32)
    count = 0
    for index in range(len(tangents)):
        dx, dy = tangents[index, 0], tangents[index, 1]
        run, rise = abs(dx), abs(dy)
        steepness = (rise > run * TAN_22_5) + (rise > run) + (rise * TAN_22_5 > run)
        category = 4 + steepness if dx * dy >= 0 else 3 - steepness
        if count == 0 or bins[count - 1, 0] != category:
            bins[count, 0], bins[count, 1] = category, 0
            count += 1
        bins[count - 1, 1] += 1
    return bins[:count]


@kernel
def turn_between(category: int, later: int) -> int:
    """The signed number of categories from one to the other, the short way round."""
    return (later - category + CATEGORIES // 2) % CATEGORIES - CATEGORIES // 2


@kernel
def without_flicker(bins: np.ndarray) -> np.ndarray:
    """Absorb each bin that interrupts a neighbouring category and is no larger than its two parts.

    On a pixel grid, a line near the limit between two categories alternates between them.
    """
    steady = np.empty((len(bins), 2), np.int32)
    count = 0
    for index in range(len(bins)):
        category, size = bins[index, 0], bins[index, 1]
        if (
            count >= 2
            and steady[count - 2, 0] == category
            and abs(turn_between(category, steady[count - 1, 0])) == 1
            and steady[count - 1, 1] <= steady[count - 2, 1] + size
        ):
            count -= 2
            size += steady[count, 1] + steady[count + 1, 1]
        steady[count, 0], steady[count, 1] = category, size
        count += 1
    return steady[:count]
