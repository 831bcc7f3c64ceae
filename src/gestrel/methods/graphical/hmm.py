"""One hidden Markov model for each gesture, over its entities in start order (Hu, eq. A.1)."""

from collections.abc import Sequence

import numpy as np

from gestrel.methods.graphical import generative
from gestrel.methods.graphical.descriptors import Descriptors
from gestrel.methods.graphical.forest import CHAIN_LINKS, Forest, chains
from gestrel.methods.protocol import Arrays

STATES = 6  # phases of a gesture: out, stroke and back, each with a start and an end


def fit(
    sequences: Sequence[Descriptors],
    labels: np.ndarray,
    *,
    types: int,
    zones: int,
    states: int = STATES,
    seed: int = 0,
) -> Arrays:
    """Fit each class's model by Baum-Welch."""
    return generative.fit(
        sequences,
        labels,
        _graph,
        links=CHAIN_LINKS,
        states=states,
        types=types,
        zones=zones,
        seed=seed,
    )


def score(arrays: Arrays, sequences: Sequence[Descriptors]) -> np.ndarray:
    """Return the (sequences, classes) log likelihood per entity."""
    return generative.score(arrays, sequences, _graph)


def _graph(sequences: Sequence[Descriptors], zones: int) -> Forest:
    return chains([len(entities) for entities in sequences])
