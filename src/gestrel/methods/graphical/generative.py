"""What `hmm` and `mrf` share: one model for each class, fitted by expectation-maximisation.

A node's latent state depends on its parent's. It emits the entity's type and, given the type,
Gaussian features. Every estimate is drawn towards that of all classes together, so one example is
enough and nothing unseen is impossible.
"""

from collections.abc import Callable, Sequence

import numpy as np

from gestrel.methods.graphical.descriptors import (
    Descriptors,
    class_count,
    feature_scales,
    scaled,
)
from gestrel.methods.graphical.design import Design, gaussian_design
from gestrel.methods.graphical.forest import Forest
from gestrel.methods.graphical.inference import sum_product
from gestrel.methods.protocol import Arrays

Graph = Callable[[Sequence[Descriptors], int], Forest]  # from sequences and the number of zones

ROUNDS = 10  # of EM: more change the accuracy on new people by about a point
PRIOR_COUNT = 0.1  # imagined uses of each type and each transition, so that none is ruled out
PRIOR_ENTITIES = 1.0  # imagined average entities behind each Gaussian: more drown a lone example
LEAST_VARIANCE = 0.2  # of a standardised feature: a few examples understate how people vary


def fit(
    sequences: Sequence[Descriptors],
    labels: np.ndarray,
    graph: Graph,
    *,
    links: int,
    states: int,
    types: int,
    zones: int,
    seed: int,
) -> Arrays:
    """Fit a model of `states` states to each class, on a graph with `links` pairwise tables."""
    classes = class_count(sequences, labels)
    scales = feature_scales(sequences, types=types, zones=zones)
    everything = _design(sequences, graph, scales, zones)
    prior = _pooled_moments(everything, types)
    rng = np.random.default_rng(seed)
    weights, pairwise = [], []
    for label in range(classes):
        examples = [entities for entities, of in zip(sequences, labels, strict=True) if of == label]
        design = _design(examples, graph, scales, zones)
        marginals = _by_phase(design.forest, examples, states, rng)
        counts = np.zeros((links, 1, states, states))
        for _ in range(ROUNDS):
            unary = design.unary(_emissions(design.sums(marginals, types), prior))
            beliefs = sum_product(design.forest, unary, _log_shares(counts, axis=-1))
            marginals, counts = beliefs.expectations()
        weights.append(_emissions(design.sums(marginals, types), prior))
        pairwise.append(_log_shares(counts, axis=-1))
    return {
        "scales": scales,
        "zones": np.array(zones),
        "weights": np.concatenate(weights, axis=2),
        "pairwise": np.concatenate(pairwise, axis=1),
    }


def score(arrays: Arrays, sequences: Sequence[Descriptors], graph: Graph) -> np.ndarray:
    """Each class's log likelihood per entity. A sequence without entities scores 0 throughout."""
    design = _design(sequences, graph, arrays["scales"], int(arrays["zones"]))
    beliefs = sum_product(design.forest, design.unary(arrays["weights"]), arrays["pairwise"])
    return beliefs.log_partition / [[max(len(entities), 1)] for entities in sequences]


def _design(
    sequences: Sequence[Descriptors], graph: Graph, scales: np.ndarray, zones: int
) -> Design:
    entities = scaled(sequences, scales, zones)
    return gaussian_design(graph(sequences, zones), entities)


def _pooled_moments(design: Design, types: int) -> np.ndarray:
    """The mean of each type's terms, whatever the class, counting one standard normal entity."""
    sums = design.sums(np.ones((len(design.forest.parents), 1, 1)), types)
    sums[:, 0] += 1
    sums[:, 1 + sums.shape[1] // 2 :] += 1
    return sums / sums[:, :1]


def _by_phase(
    forest: Forest, examples: Sequence[Descriptors], states: int, rng: np.random.Generator
) -> np.ndarray:
    """Starting marginals in which the states take turns through each example, a little blurred."""
    phases = np.concatenate([np.linspace(0, states - 1, len(entities)) for entities in examples])
    nearness = np.exp(-((phases[:, None] - np.arange(states)) ** 2))
    nearness *= rng.uniform(0.5, 1, nearness.shape)
    marginals = np.zeros((len(forest.parents), 1, states))
    marginals[forest.entity_nodes, 0] = nearness / nearness.sum(axis=1, keepdims=True)
    return marginals


def _emissions(sums: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Turn expected sums of 1, x and x² into their weights in log p(type, x | state)."""
    moments = sums + PRIOR_ENTITIES * prior
    mean, mean_square = np.split(moments[:, 1:] / moments[:, :1], 2, axis=1)
    variance = np.maximum(mean_square - mean**2, LEAST_VARIANCE)
    normaliser = (mean**2 / variance + np.log(2 * np.pi * variance)).sum(axis=1, keepdims=True) / 2
    constant = _log_shares(sums[:, :1], axis=0) - normaliser
    return np.concatenate([constant, mean / variance, -0.5 / variance], axis=1)


def _log_shares(counts: np.ndarray, *, axis: int) -> np.ndarray:
    smoothed = counts + PRIOR_COUNT
    return np.log(smoothed / smoothed.sum(axis=axis, keepdims=True))
