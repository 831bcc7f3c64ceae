"""One hidden conditional random field for all gestures (Hu, appendix A).

Each class has a chain of hidden states over the entities. Its probability is its share of the
potential of all chains, so the classes are trained against each other.
"""

from collections.abc import Sequence

import numpy as np

from gestrel.methods.graphical.descent import descend
from gestrel.methods.graphical.descriptors import (
    Descriptors,
    class_count,
    feature_scales,
    scaled,
)
from gestrel.methods.graphical.design import Design, zoned_design, zoned_shape
from gestrel.methods.graphical.forest import CHAIN_LINKS, chains
from gestrel.methods.graphical.inference import sum_product
from gestrel.methods.protocol import Arrays

STATES = 3  # for each class: more take longer and recognise no better
PENALTY = 4.0  # each weight's prior precision: with less, a few examples are learned by heart
FIRST_SPREAD = 0.1  # of the random first weights: equal states would get equal gradients for ever


def fit(
    sequences: Sequence[Descriptors],
    labels: np.ndarray,
    *,
    types: int,
    zones: int,
    states: int = STATES,
    penalty: float = PENALTY,
    seed: int = 0,
) -> Arrays:
    """Maximise the probability of the labels."""
    classes = class_count(sequences, labels)
    scales = feature_scales(sequences, types=types, zones=zones)
    rng = np.random.default_rng(seed)
    weights = rng.normal(0, FIRST_SPREAD, (*zoned_shape(scales, zones), classes, states))
    pairwise = np.zeros((CHAIN_LINKS, classes, states, states))

    def batch_loss(
        batch: np.ndarray, weights: np.ndarray, pairwise: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray]:
        design = _design([sequences[index] for index in batch], scales, zones)
        return loss(design, np.take(labels, batch), weights, pairwise)

    descend(batch_loss, weights, pairwise, examples=len(sequences), penalty=penalty, rng=rng)
    return {"scales": scales, "zones": np.array(zones), "weights": weights, "pairwise": pairwise}


def score(arrays: Arrays, sequences: Sequence[Descriptors]) -> np.ndarray:
    """Return the (sequences, classes) log probability. It is relative: a lone class gets 0."""
    design = _design(sequences, arrays["scales"], int(arrays["zones"]))
    beliefs = sum_product(design.forest, design.unary(arrays["weights"]), arrays["pairwise"])
    return _log_shares(beliefs.log_partition)


def loss(
    design: Design, labels: np.ndarray, weights: np.ndarray, pairwise: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the mean of −log p(label | sequence), and its gradients in both parameters."""
    beliefs = sum_product(design.forest, design.unary(weights), pairwise)
    log_shares = _log_shares(beliefs.log_partition)
    is_label = labels[:, None] == np.arange(log_shares.shape[1])
    marginals, counts = beliefs.expectations((np.exp(log_shares) - is_label) / len(labels))
    return -log_shares[is_label].mean(), design.sums(marginals, len(weights)), counts


def _design(sequences: Sequence[Descriptors], scales: np.ndarray, zones: int) -> Design:
    forest = chains([len(entities) for entities in sequences])
    return zoned_design(forest, scaled(sequences, scales, zones), zones)


def _log_shares(log_partition: np.ndarray) -> np.ndarray:
    return log_partition - np.logaddexp.reduce(log_partition, axis=1, keepdims=True)
