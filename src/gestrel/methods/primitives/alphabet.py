"""Learning the primitives and their number, which Fihl et al. chose by hand (§4.2)."""

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.methods.primitives.features import ANGLES, SCALES, circular_mean, differences

MOST_PRIMITIVES = 64
"""More add time to every score, and did not add accuracy even with 27 gestures."""
MOST_MOMENTS = 4000
"""A random choice of this many leaves about 60 for each primitive, and bounds the time."""
ROUNDS_PER_SPLIT, FINAL_ROUNDS = 3, 10
"""Of k-means. The groups need only settle roughly before the next split."""
PRIOR_SHARE = 0.5
"""Of each covariance is a fixed one. So none is singular, and one person's habits do not rule."""
PRIOR = np.diag((SCALES / 2) ** 2)

UNRELATED = 1.6
"""The distance, in `SCALES`, from which two primitives have nothing in common."""


def learn_alphabet(
    features: np.ndarray, clouds: np.ndarray, weights: np.ndarray, *, spread: float, seed: int
) -> dict[str, np.ndarray]:
    """Group the moments into primitives, adding more until their spread is down to `spread`.

    Args:
        features, clouds: One row for each moment.
        weights: Of the features, with a length of 1.

    Returns:
        One row for each primitive: its features' `means` and `precisions` (inverse covariances),
        its mean cloud in `clouds`, and its `unlikeness` to each other one, from 0 to 1.
    """
    random = np.random.default_rng(seed)
    chosen = random.permutation(len(features))[:MOST_MOMENTS]
    features, clouds = features[chosen], clouds[chosen]
    groups = _group(_flatten(features, weights), spread, random) if len(chosen) else chosen
    count = len(np.unique(groups))
    alphabet = {
        "means": np.empty((count, len(SCALES))),
        "precisions": np.empty((count, *PRIOR.shape)),
        "clouds": np.empty((count, clouds.shape[1])),
        "unlikeness": np.empty((count, count), np.float32),
    }
    for letter, group in enumerate(np.unique(groups)):
        members = groups == group
        mean = alphabet["means"][letter] = circular_mean(features[members])
        apart = differences(features[members], mean)
        covariance = (1 - PRIOR_SHARE) * apart.T @ apart / len(apart) + PRIOR_SHARE * PRIOR
        # A feature without weight must not act through its correlation with the others.
        used = weights > 0
        covariance = np.where(np.outer(used, used), covariance, PRIOR)
        alphabet["precisions"][letter] = np.linalg.inv(covariance)
        alphabet["clouds"][letter] = clouds[members].mean(axis=0)
    for letter, mean in enumerate(alphabet["means"]):
        apart = differences(alphabet["means"], mean) * weights / SCALES
        alphabet["unlikeness"][letter] = np.minimum(np.linalg.norm(apart, axis=1) / UNRELATED, 1)
    return alphabet


def _flatten(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Points whose plain distances are the weighted ones: each angle becomes a circle."""
    factors, angles = weights / SCALES, features[:, ANGLES]
    straight = np.delete(features * factors, ANGLES, axis=1)
    circles = np.cos(angles) * factors[ANGLES], np.sin(angles) * factors[ANGLES]
    return np.ascontiguousarray(np.hstack([straight, *circles]))


def _group(points: np.ndarray, spread: float, random: np.random.Generator) -> np.ndarray:
    """K-means that keeps splitting its worst group. Returns each point's group."""
    centres = points[:1].copy()
    groups, errors = _settle(points, centres, ROUNDS_PER_SPLIT)
    while errors.mean() > spread**2 and len(centres) < MOST_PRIMITIVES:
        worst = np.flatnonzero(groups == np.bincount(groups, errors).argmax())
        centres = np.vstack([centres, points[random.choice(worst)]])
        groups, errors = _settle(points, centres, ROUNDS_PER_SPLIT)
    return _settle(points, centres, FINAL_ROUNDS)[0]


@kernel
def _settle(points: np.ndarray, centres: np.ndarray, rounds: int) -> tuple[np.ndarray, np.ndarray]:
    """Move `centres` in place. Returns each point's nearest one, and the squared distance to it."""
    groups, errors = np.zeros(len(points), np.int64), np.zeros(len(points))
    axes = points.shape[1]
    for _ in range(rounds):
        sums, counts = np.zeros(centres.shape), np.zeros(len(centres))
        for point in range(len(points)):
            nearest, least = 0, np.inf
            for centre in range(len(centres)):
                error = 0.0
                for axis in range(axes):
                    error += (points[point, axis] - centres[centre, axis]) ** 2
                if error < least:
                    nearest, least = centre, error
            groups[point], errors[point] = nearest, least
            counts[nearest] += 1
            for axis in range(axes):
                sums[nearest, axis] += points[point, axis]
        for centre in range(len(centres)):
            if counts[centre] > 0:
                for axis in range(axes):
                    centres[centre, axis] = sums[centre, axis] / counts[centre]
    return groups, errors
