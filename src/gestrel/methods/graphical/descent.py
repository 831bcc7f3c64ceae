"""The optimiser of `crf` and `hcrf`: Adam on small batches, for a fixed number of steps.

On hundreds of examples it needs far fewer passes than L-BFGS, and its time does not grow with them.
"""

from collections.abc import Callable

import numpy as np

from gestrel.core.compiled import compiled

# From a batch's indices, the weights and the pairwise tables to the mean loss and its gradients.
Loss = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[float, np.ndarray, np.ndarray]]

STEPS = 250  # 19 passes over 430 examples: more recognise no better
BATCH = 32  # examples
FIRST_RATE = 0.03  # log potential per step, falling to 0: a weight can travel about 6 in all
MOMENTUM, MEMORY = 0.9, 0.99  # Adam's two decay rates; the second is short, like the run
LEAST_SLOPE = 1e-8  # keeps a weight that has no gradient where it is


def descend(
    loss: Loss,
    weights: np.ndarray,
    pairwise: np.ndarray,
    *,
    examples: int,
    penalty: float,
    rng: np.random.Generator,
) -> None:
    """Minimise, in place, the loss summed over all examples plus `penalty` × |parameters|² / 2."""
    parameters = (weights, pairwise)
    means = [np.zeros(values.size) for values in parameters]
    squares = [np.zeros(values.size) for values in parameters]
    for step in range(1, STEPS + 1):
        _, *gradients = loss(rng.permutation(examples)[:BATCH], weights, pairwise)
        rate = FIRST_RATE * (1 - (step - 1) / STEPS)
        rate *= np.sqrt(1 - MEMORY**step) / (1 - MOMENTUM**step)
        for values, gradient, mean, square in zip(
            parameters, gradients, means, squares, strict=True
        ):
            _step(values.ravel(), gradient.ravel(), mean, square, penalty / examples, rate)


@compiled(fastmath=True, error_model="numpy")
def _step(
    values: np.ndarray,
    gradient: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
    decay: float,
    rate: float,
) -> None:
    for k in range(len(values)):
        slope = gradient[k] + decay * values[k]
        mean[k] += (1 - MOMENTUM) * (slope - mean[k])
        square[k] += (1 - MEMORY) * (slope * slope - square[k])
        values[k] -= rate * mean[k] / (np.sqrt(square[k]) + LEAST_SLOPE)
