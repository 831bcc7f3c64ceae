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
        first = np.searchsorted(self._all_done, times)
        last = np.searchsorted(self._none_begun, times)
        values = self._values[first]
        for ahead in range((last - first).max(initial=0)):
            moving = first + ahead < last
            step = first[moving] + ahead
            start, end = self._starts[step], self._ends[step]
            done = np.clip((times[moving] - start) / (end - start), 0, 1)[:, None]
            eased = done**3 * (10 - 15 * done + 6 * done**2)
            values[moving] += eased * (self._values[step + 1] - self._values[step])
        return values
