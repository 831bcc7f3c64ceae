"""Uneven samples to even steps."""

import numpy as np


def step_means(values: np.ndarray, progress: np.ndarray, steps: int) -> np.ndarray:
    """The mean of the rows over each of `steps` equal shares of the summed `progress`.

    Args:
        values: (samples, ...).
        progress: (samples,) how far each sample advances: its seconds, or its motion.

    Returns:
        (steps, width), with each row flattened.
    """
    reached = np.cumsum(progress + 1e-9)
    reached *= steps / reached[-1]
    covered = np.clip(reached - np.arange(steps)[:, None], 0, 1)
    shares = np.diff(covered, axis=1, prepend=0).astype(np.float32)
    return shares @ values.reshape(len(values), -1)


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1; a row of zeros stays as it is."""
    return rows / (np.sqrt((rows * rows).sum(axis=-1, keepdims=True)) + 1e-9)
