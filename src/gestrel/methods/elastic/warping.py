"""Dynamic time warping of one sequence against many (Sakoe and Chiba, 1978)."""

import numpy as np

from gestrel.core.compiled import compiled

_UNREACHED = np.float32(1e30)  # finite, because the kernel is compiled with fastmath


def bank_of(sequences: np.ndarray) -> np.ndarray:
    """Lay (count, steps, width) sequences out as (steps, width, count), so that they vectorise."""
    return np.ascontiguousarray(sequences.transpose(1, 2, 0), np.float32)


def warped_distances(sequence: np.ndarray, bank: np.ndarray, *, band: int) -> np.ndarray:
    """The mean Euclidean distance between matched steps, for each sequence in the bank.

    Args:
        sequence: (steps, width).
        bank: From `bank_of`, with the same steps and width.
        band: How many steps a match may stray from the diagonal.
    """
    if sequence.shape != bank.shape[:2]:
        raise ValueError(
            f"a sequence of shape {sequence.shape} does not fit a bank of {bank.shape}"
        )
    sequence = np.ascontiguousarray(sequence, np.float32)
    return _warp(sequence, bank, band, bank.shape[2])


def mutual_distances(bank: np.ndarray, *, band: int) -> np.ndarray:
    """`warped_distances` between every two sequences of a bank."""
    lower = np.zeros((bank.shape[2],) * 2, np.float32)
    for row, sequence in enumerate(np.ascontiguousarray(bank.transpose(2, 0, 1))):
        lower[row, :row] = _warp(sequence, bank, band, row)
    return lower + lower.T


@compiled(fastmath=True)
def _warp(sequence: np.ndarray, bank: np.ndarray, band: int, count: int) -> np.ndarray:
    steps, width = sequence.shape
    above = np.full((steps + 1, count), _UNREACHED)
    row = np.full((steps + 1, count), _UNREACHED)
    squares = np.empty(count, np.float32)
    above[0] = 0
    for i in range(steps):
        first = max(i - band, 0)
        row[first] = _UNREACHED
        for j in range(first, min(i + band + 1, steps)):
            squares[:] = 0
            for axis in range(width):
                value, others = sequence[i, axis], bank[j, axis]
                for k in range(count):
                    apart = value - others[k]
                    squares[k] += apart * apart
            diagonal, up, left, here = above[j], above[j + 1], row[j], row[j + 1]
            for k in range(count):
                cost = np.sqrt(squares[k])
                # A diagonal move counts twice, so that every path has the same total weight.
                here[k] = cost + min(diagonal[k] + cost, up[k], left[k])
        above, row = row, above
    return above[steps] / np.float32(2 * steps)
