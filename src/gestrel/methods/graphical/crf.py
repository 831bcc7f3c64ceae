"""A conditional random field that labels each entity with a class (Hu, eq. A.3).

Its cliques are the start zones. "No gesture" is a class like any other, learned from its examples.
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
from gestrel.methods.graphical.forest import ROOT, zone_cliques
from gestrel.methods.graphical.inference import max_product, sum_product
from gestrel.methods.protocol import Arrays

PENALTY = 4.0  # each weight's prior precision: with less, a few examples are learned by heart
AGREEMENT = 4.0  # prior log odds that neighbours share a label: near enough for descent to settle


def fit(
    sequences: Sequence[Descriptors],
    labels: np.ndarray,
    *,
    types: int,
    zones: int,
    penalty: float = PENALTY,
    seed: int = 0,
) -> Arrays:
    """Maximise the probability that every entity has its sequence's label."""
    classes = class_count(sequences, labels)
    scales = feature_scales(sequences, types=types, zones=zones)
    weights = np.zeros((*zoned_shape(scales, zones), 1, classes))
    agreement = np.tile(AGREEMENT * np.eye(classes), (2 * zones, 1, 1, 1))
    agreement[0] = 0  # the first hub has no neighbour before it
    learned = np.zeros_like(agreement)

    def batch_loss(
        batch: np.ndarray, weights: np.ndarray, learned: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray]:
        design = _design([sequences[index] for index in batch], scales, zones)
        node_labels = np.repeat(np.take(labels, batch), np.diff(design.forest.bounds))
        return loss(design, node_labels, weights, agreement + learned)

    rng = np.random.default_rng(seed)
    descend(batch_loss, weights, learned, examples=len(sequences), penalty=penalty, rng=rng)
    pairwise = agreement + learned
    return {"scales": scales, "zones": np.array(zones), "weights": weights, "pairwise": pairwise}


def score(arrays: Arrays, sequences: Sequence[Descriptors]) -> np.ndarray:
    """Return the (sequences, classes) log of the share of nodes expected to have each label.

    It is relative: a lone class gets 0.
    """
    design = _design(sequences, arrays["scales"], int(arrays["zones"]))
    bounds = design.forest.bounds
    beliefs = sum_product(design.forest, design.unary(arrays["weights"]), arrays["pairwise"])
    marginals, _ = beliefs.expectations()
    shares = np.add.reduceat(marginals[:, 0], bounds[:-1]) / np.diff(bounds)[:, None]
    return np.log(np.maximum(shares, np.finfo(np.float64).tiny))


def label_entities(arrays: Arrays, entities: Descriptors) -> np.ndarray:
    """Return the most probable class of each entity, chosen jointly."""
    design = _design([entities], arrays["scales"], int(arrays["zones"]))
    labelling = max_product(design.forest, design.unary(arrays["weights"]), arrays["pairwise"])
    return labelling[design.forest.entity_nodes, 0]


def loss(
    design: Design, node_labels: np.ndarray, weights: np.ndarray, pairwise: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the mean of −log p(labelling | tree), and its gradients in both parameters."""
    forest, unary = design.forest, design.unary(weights)
    beliefs = sum_product(forest, unary, pairwise)
    marginals, counts = beliefs.expectations()

    parent_labels = np.where(forest.parents == ROOT, 0, node_labels[forest.parents])
    true_states = (np.arange(len(unary)), 0, node_labels)
    true_pairs = (forest.links, 0, parent_labels, node_labels)
    marginals[true_states] -= 1
    np.subtract.at(counts.reshape(-1), np.ravel_multi_index(true_pairs, counts.shape), 1)
    total = beliefs.log_partition.sum() - unary[true_states].sum() - pairwise[true_pairs].sum()
    trees = len(beliefs.log_partition)
    return total / trees, design.sums(marginals, len(weights)) / trees, counts / trees


def _design(sequences: Sequence[Descriptors], scales: np.ndarray, zones: int) -> Design:
    entities = scaled(sequences, scales, zones)
    forest = zone_cliques([sequence.zones for sequence in sequences], zones)
    return zoned_design(forest, entities, zones)
