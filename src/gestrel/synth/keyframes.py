"""Movement as a sum of overlapping minimum-jerk steps, which is how human reaching looks."""

import numpy as np


class Keyframes:
    """Channels that start at `values[0]` and ease to each later row between its start and end.

    A step may begin before the one before it has ended, and then the corner is rounded.
    """

    def __init__(self, starts: np.ndarray, ends: np.ndarray, values: np.ndarray) -> None:
        self._starts, self._ends, self._values = starts, ends, values
        self._all_done = np.maximum.accumulate(ends)
        self._none_begun = np.minimum.accumulate(starts[::-1])[::-1]

    def at(self, times: np.ndarray) -> np.ndarray:
        """(T, channels), at a cost that depends only on the steps under way."""
        first = np.searchsorted(self._all_done, times.min())
        last = max(first, np.searchsorted(self._none_begun, times.max()))
        starts, ends = self._starts[first:last], self._ends[first:last]
        done = np.clip((times[:, None] - starts) / (ends - starts), 0, 1)
        eased = done**3 * (10 - 15 * done + 6 * done**2)
        return self._values[first] + eased @ np.diff(self._values[first : last + 1], axis=0)
