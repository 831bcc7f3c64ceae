"""Exact sum-product and max-product on a `Forest`, for several models at once.

A labelling's log potential is the sum, over its nodes, of

    unary[node, model, state] + pairwise[links[node], model, parent's state, state]

Messages are kept as logarithms, so neither long sequences nor extreme unaries underflow. Pairwise
entries must be finite and under 700 in size: they are exponentiated once, not once for each node.
"""

from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import compiled, kernel
from gestrel.methods.graphical.forest import ROOT, Forest

NEGLIGIBLE = 1e-10  # a weight that changes no gradient; most wrong classes soon fall below it


@dataclass(frozen=True, slots=True, eq=False)
class Beliefs:
    """The outcome of passing messages from the leaves to the roots.

    Attributes:
        log_partition: (trees, models) The log of the summed potentials of all labellings.
    """

    log_partition: np.ndarray
    _forest: Forest
    _evidence: np.ndarray
    _tables: np.ndarray

    def expectations(self, weights: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return each node's marginals, and the expected count of each pairwise entry.

        With (trees, models) `weights`, these are the gradients of `(weights * log_partition).sum()`
        with respect to `unary` and `pairwise`.
        """
        forest = self._forest
        if weights is None:
            weights = np.ones_like(self.log_partition)
        return _distribute(
            forest.bounds, forest.parents, forest.links, self._evidence, self._tables, weights
        )


def sum_product(forest: Forest, unary: np.ndarray, pairwise: np.ndarray) -> Beliefs:
    """Sum over all labellings of each tree, under each model."""
    evidence, tables = unary.astype(np.float64, order="C"), np.exp(pairwise, order="C")
    log_partition = _collect(forest.bounds, forest.parents, forest.links, evidence, tables)
    return Beliefs(log_partition, forest, evidence, tables)


def max_product(forest: Forest, unary: np.ndarray, pairwise: np.ndarray) -> np.ndarray:
    """Return the (nodes, models) states of the labelling with the greatest potential."""
    best = unary.astype(np.float64, order="C")
    return _decode(forest.parents, forest.links, best, np.ascontiguousarray(pairwise))


@compiled(fastmath={"reassoc", "contract"})
def _collect(
    bounds: np.ndarray,
    parents: np.ndarray,
    links: np.ndarray,
    evidence: np.ndarray,
    tables: np.ndarray,
) -> np.ndarray:
    """Turn `evidence` from log unaries into each subtree's likelihood, scaled to peak at 1."""
    _, models, states = evidence.shape
    log_partition = np.zeros((len(bounds) - 1, models))
    for tree in range(len(bounds) - 1):
        for node in range(bounds[tree + 1] - 1, bounds[tree] - 1, -1):
            parent, link = parents[node], links[node]
            for model in range(models):
                peak = -np.inf
                for state in range(states):
                    peak = max(peak, evidence[node, model, state])
                for state in range(states):
                    evidence[node, model, state] = np.exp(evidence[node, model, state] - peak)
                log_partition[tree, model] += peak
                for above in range(1 if parent == ROOT else states):
                    message = 0.0
                    for state in range(states):
                        message += tables[link, model, above, state] * evidence[node, model, state]
                    if parent == ROOT:
                        log_partition[tree, model] += np.log(message)
                    else:
                        evidence[parent, model, above] += np.log(message)
    return log_partition


@compiled(fastmath={"reassoc", "contract"})
def _distribute(
    bounds: np.ndarray,
    parents: np.ndarray,
    links: np.ndarray,
    evidence: np.ndarray,
    tables: np.ndarray,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    _, models, states = evidence.shape
    marginals, counts = np.zeros(evidence.shape), np.zeros(tables.shape)
    for tree in range(len(bounds) - 1):
        for node in range(bounds[tree], bounds[tree + 1]):
            parent, link = parents[node], links[node]
            for model in range(models):
                weight = weights[tree, model]
                if abs(weight) < NEGLIGIBLE:
                    continue
                for above in range(1 if parent == ROOT else states):
                    message = 0.0
                    for state in range(states):
                        message += tables[link, model, above, state] * evidence[node, model, state]
                    share = (
                        weight if parent == ROOT else marginals[parent, model, above]
                    ) / message
                    for state in range(states):
                        joint = tables[link, model, above, state] * evidence[node, model, state]
                        marginals[node, model, state] += share * joint
                        counts[link, model, above, state] += share * joint
    return marginals, counts


@kernel
def _decode(
    parents: np.ndarray, links: np.ndarray, best: np.ndarray, pairwise: np.ndarray
) -> np.ndarray:
    nodes, models, states = best.shape
    choices = np.zeros((nodes, models, states), np.int64)  # for each state of the parent
    labelling = np.empty((nodes, models), np.int64)
    for model in range(models):
        for node in range(nodes - 1, -1, -1):
            for above in range(states):
                top = -np.inf
                for state in range(states):
                    potential = (
                        best[node, model, state] + pairwise[links[node], model, above, state]
                    )
                    if potential > top:
                        top, choices[node, model, above] = potential, state
                if parents[node] != ROOT:
                    best[parents[node], model, above] += top
        for node in range(nodes):
            above = 0 if parents[node] == ROOT else labelling[parents[node], model]
            labelling[node, model] = choices[node, model, above]
    return labelling
