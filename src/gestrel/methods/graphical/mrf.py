"""One Markov random field for each gesture, with a clique for each start zone (Hu, eq. A.2).

Entities that start together are unordered, unlike in `hmm`. The clique potentials are kept
normalised, which makes the partition function 1 and so the classes' likelihoods comparable.
"""

from collections.abc import Sequence

import numpy as np

from gestrel.methods.graphical import generative
from gestrel.methods.graphical.descriptors import Descriptors
from gestrel.methods.graphical.forest import Forest, zone_cliques
from gestrel.methods.protocol import Arrays

STATES = 6  # of an entity or a zone: a few more than Hu's four zones, for other ways to perform


def fit(
    sequences: Sequence[Descriptors],
    labels: np.ndarray,
    *,
    types: int,
    zones: int,
    states: int = STATES,
    seed: int = 0,
) -> Arrays:
    """Fit each class's clique potentials and Gaussians."""
    return generative.fit(
        sequences,
        labels,
        _graph,
        links=2 * zones,
        states=states,
        types=types,
        zones=zones,
        seed=seed,
    )


def score(arrays: Arrays, sequences: Sequence[Descriptors]) -> np.ndarray:
    """Return the (sequences, classes) log likelihood per entity."""
    return generative.score(arrays, sequences, _graph)


def _graph(sequences: Sequence[Descriptors], zones: int) -> Forest:
    return zone_cliques([entities.zones for entities in sequences], zones)
