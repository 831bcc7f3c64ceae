"""Uneven samples to even steps."""

import numpy as np

from gestrel.core.compiled import compiled


def step_means(values: np.ndarray, progress: np.ndarray, steps: int) -> np.ndarray:
    """The mean of the rows over each of `steps` equal shares of the summed `progress`.

    Args:
        values: (samples, ...).
        progress: (samples,) how far each sample advances: its seconds, or its motion.

    Returns:
        (steps, width), with each row flattened.
    """
    rows = np.ascontiguousarray(values.reshape(len(values), -1), np.float32)
    progress = progress.astype(np.float64) + 1e-9
    return _step_means(rows, progress * (steps / progress.sum()), steps)


@compiled(fastmath=True)
def _step_means(rows: np.ndarray, progress: np.ndarray, steps: int) -> np.ndarray:
    means = np.zeros((steps, rows.shape[1]), np.float32)
    start = 0.0
    for i in range(len(rows)):
        end = start + progress[i]
        for step in range(max(int(start), 0), min(int(end) + 1, steps)):
            share = np.float32(max(min(end, step + 1) - max(start, step), 0))
            for column in range(rows.shape[1]):
                means[step, column] += share * rows[i, column]
        start = end
    return means


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1; a row of zeros stays as it is."""
    return rows / (np.sqrt((rows * rows).sum(axis=-1, keepdims=True)) + 1e-9)
