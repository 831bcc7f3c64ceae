"""One-against-rest support vector machines on histograms, with a χ²-RBF kernel (Hu, §6.3)."""

import numpy as np

from gestrel.core.compiled import compiled
from gestrel.methods.protocol import Arrays

ORIGIN_WEIGHT = 100.0
"""Examples that the kernel's origin counts for, so that no fit gives it up as an outlier."""


def fit_svm(histograms: np.ndarray, labels: np.ndarray, *, gamma: float, cost: float) -> Arrays:
    """Fit a machine for each label from 0. Rows with a negative label count against all of them."""
    from sklearn.svm import SVC

    # One more counter-example resembles nothing: the origin of the kernel's space. It pins the
    # score of anything unfamiliar at −1 or less, and gives a lone gesture something to oppose.
    kernel = np.pad(np.exp(-gamma * chi_squared(histograms, histograms)), (0, 1))
    importance = np.append(np.ones(len(labels)), ORIGIN_WEIGHT)
    weights, biases = np.zeros((labels.max() + 1, len(kernel))), np.zeros(labels.max() + 1)
    for label in range(len(biases)):
        machine = SVC(C=cost, kernel="precomputed")
        machine.fit(kernel, np.append(labels == label, False), sample_weight=importance)
        weights[label, machine.support_] = machine.dual_coef_[0]
        biases[label] = machine.intercept_[0]
    used = np.flatnonzero(weights[:, :-1].any(axis=0))
    return {
        "supports": histograms[used],
        "weights": weights[:, used],
        "biases": biases,
        "gamma": np.array(gamma),
    }


def svm_scores(learned: Arrays, histogram: np.ndarray) -> np.ndarray:
    """Each machine's decision: about 1 on its own examples and −1 on the unfamiliar."""
    distances = chi_squared(histogram[None], learned["supports"])[0]
    return learned["weights"] @ np.exp(-learned["gamma"] * distances) + learned["biases"]


@compiled(fastmath=True, error_model="numpy")
def chi_squared(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Σ (a − b)² / (a + b) between every row of `first` and every row of `second`."""
    distances = np.empty((len(first), len(second)))
    for i in range(len(first)):
        for j in range(len(second)):
            total = 0.0
            for k in range(first.shape[1]):
                a, b = first[i, k], second[j, k]
                total += (a - b) ** 2 / (a + b + 1e-12)
            distances[i, j] = total
    return distances
