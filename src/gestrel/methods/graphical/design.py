"""Unary potentials that are linear in an entity's terms, with weights chosen by its type."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.methods.graphical.descriptors import Descriptors
from gestrel.methods.graphical.forest import Forest

SQUARE_SHARE = 0.25  # of x² under descent: at full size, the squares of outliers decide the fit


@dataclass(frozen=True, slots=True, eq=False)
class Design:
    """A sparse design matrix, from (rows, terms, models, states) weights to a forest's unaries.

    Attributes:
        forest: The graph. Nodes without an entity get no unary potential.
        rows: (entities, r) The rows of weights that each entity adds up.
        terms: (entities, terms) What each of those rows is multiplied by.
    """

    forest: Forest
    rows: np.ndarray
    terms: np.ndarray

    def unary(self, weights: np.ndarray) -> np.ndarray:
        unary = np.zeros((len(self.forest.parents), *weights.shape[2:]))
        flat = np.ascontiguousarray(weights).reshape(*weights.shape[:2], -1)
        by_node = unary.reshape(len(unary), flat.shape[2])
        _gather(self.forest.entity_nodes, self.rows, self.terms, flat, by_node)
        return unary

    def sums(self, marginals: np.ndarray, row_count: int) -> np.ndarray:
        """The transpose of `unary`: each weight's term, summed under `marginals`."""
        sums = np.zeros((row_count, self.terms.shape[1], *marginals.shape[1:]))
        flat = sums.reshape(*sums.shape[:2], -1)
        by_node = marginals.reshape(len(marginals), flat.shape[2])
        _scatter(self.forest.entity_nodes, self.rows, self.terms, by_node, flat)
        return sums


def gaussian_design(forest: Forest, entities: Descriptors) -> Design:
    """A row for each type, and the terms 1, x and x², in which a log Gaussian is linear."""
    return Design(forest, entities.types.reshape(-1, 1), _terms(entities, 1.0))


def zoned_design(forest: Forest, entities: Descriptors, zones: int) -> Design:
    """The same terms, and 1 + `zones` rows for each type: one always counts, the others by zone."""
    first = entities.types * (1 + zones)
    rows = np.column_stack([first, first + 1 + entities.zones])
    return Design(forest, rows, _terms(entities, SQUARE_SHARE))


def zoned_shape(scales: np.ndarray, zones: int) -> tuple[int, int]:
    """How many rows and terms a `zoned_design` has."""
    _, types, features = scales.shape
    return types * (1 + zones), 1 + 2 * features


def _terms(entities: Descriptors, square_share: float) -> np.ndarray:
    squares = square_share * entities.features**2
    return np.column_stack([np.ones(len(entities)), entities.features, squares])


@kernel
def _gather(
    nodes: np.ndarray, rows: np.ndarray, terms: np.ndarray, weights: np.ndarray, unary: np.ndarray
) -> None:
    for entity, node in enumerate(nodes):
        for row in rows[entity]:
            for term, value in enumerate(terms[entity]):
                for column in range(unary.shape[1]):
                    unary[node, column] += value * weights[row, term, column]


@kernel
def _scatter(
    nodes: np.ndarray, rows: np.ndarray, terms: np.ndarray, marginals: np.ndarray, sums: np.ndarray
) -> None:
    for entity, node in enumerate(nodes):
        for row in rows[entity]:
            for term, value in enumerate(terms[entity]):
                for column in range(marginals.shape[1]):
                    sums[row, term, column] += value * marginals[node, column]
