"""The `pgse` method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gestrel.core.shapes import check_shapes
from gestrel.core.track import Track
from gestrel.methods.pgse.settings import check_range
from gestrel.methods.pgse.svm import fit_svm, svm_scores
from gestrel.methods.pgse.weighting import element_count, weighted
from gestrel.methods.protocol import Arrays
from gestrel.motion.channel import Channel
from gestrel.motion.dynamics import DYNAMICS
from gestrel.motion.histogram import entity_histogram


@dataclass(frozen=True, slots=True, kw_only=True)
class Pgse:
    """Hu's histogram of salience entities, classified by support vector machines.

    Attributes:
        sparseness: Also count the time between entities of one type: 90 elements instead of 60.
        gamma: How fast likeness falls with χ² distance. It is fixed, not fitted to the examples'
            spread, because one example has none.
        cost: The price of an example on the wrong side of the margin.
    """

    name: ClassVar[str] = "pgse"

    sparseness: bool = True
    gamma: float = 0.15
    cost: float = 30.0

    def __post_init__(self) -> None:
        check_range("gamma", self.gamma, 0.001, 10.0)
        check_range("cost", self.cost, 0.01, 1000.0)

    @property
    def channels(self) -> tuple[Channel, ...]:
        return (DYNAMICS,)

    def fit(self, segments: Sequence[Track], labels: np.ndarray, *, seed: int) -> Arrays:
        histograms = np.array([self._histogram(segment) for segment in segments])
        return fit_svm(histograms, labels, gamma=self.gamma, cost=self.cost)

    def score(self, learned: Arrays, segment: Track) -> np.ndarray:
        return svm_scores(learned, self._histogram(segment))

    def check(self, learned: Arrays, gestures: int) -> None:
        forms = {
            "supports": f"real examples {element_count(sparseness=self.sparseness)}",
            "weights": f"real {gestures} examples",
            "biases": f"real {gestures}",
            "gamma": "real",
        }
        check_shapes(learned, forms)

    def _histogram(self, segment: Track) -> np.ndarray:
        return weighted(entity_histogram(segment), sparseness=self.sparseness)
