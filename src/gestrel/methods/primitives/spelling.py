"""From features to a weighted string of primitives (Fihl et al., §4). A letter is an index."""

from typing import NamedTuple

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.methods.primitives.features import FEATURES, differences

NO_LETTER = -1
"""The paper's ∅: no primitive is near enough."""


class WeightedString(NamedTuple):
    """Letters with no immediate repeat, and the number of ticks for which each lasted."""

    letters: np.ndarray
    weights: np.ndarray


@kernel
def mahalanobis(
    features: np.ndarray, means: np.ndarray, precisions: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The (moments, primitives) distances: the square root of the paper's equation 1."""
    distances = np.empty((len(features), len(means)))
    for letter in range(len(means)):
        apart, precision = differences(features, means[letter]), precisions[letter]
        for moment in range(len(features)):
            square = 0.0
            for i in range(FEATURES):
                inner = 0.0
                for j in range(FEATURES):
                    inner += precision[i, j] * weights[j] * apart[moment, j]
                square += weights[i] * apart[moment, i] * inner
            distances[moment, letter] = np.sqrt(square)
    return distances


@kernel
def recognise(distances: np.ndarray, rejection: float, stickiness: float) -> np.ndarray:
    """Each moment's nearest primitive, if that is nearer than `rejection`.

    The previous moment's letter has its distance cut by the share `stickiness`, against flicker.
    """
    letters = np.empty(len(distances), np.int64)
    previous = NO_LETTER
    for moment in range(len(distances)):
        nearest, least = NO_LETTER, rejection
        for letter in range(distances.shape[1]):
            distance = distances[moment, letter] * (1 - stickiness if letter == previous else 1.0)
            if distance < least:
                nearest, least = letter, distance
        letters[moment] = previous = nearest
    return letters


def prune(letters: np.ndarray) -> WeightedString:
    """Remove each ∅, then each isolated letter, then count the repeats (equations 2 to 4)."""
    letters = letters[letters != NO_LETTER]
    letters, weights = _merge_repeats(letters, np.ones(len(letters), np.int64))
    return WeightedString(*_merge_repeats(letters[weights > 1], weights[weights > 1]))


@kernel
def _merge_repeats(letters: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    merged, sums = np.empty(len(letters), np.int64), np.zeros(len(letters), np.int64)
    count = 0
    for index in range(len(letters)):
        if index == 0 or letters[index] != letters[index - 1]:
            merged[count] = letters[index]
            count += 1
        sums[count - 1] += weights[index]
    return merged[:count], sums[:count]
