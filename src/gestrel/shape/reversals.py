"""Where a sequence stops rising and starts falling, or the other way round."""

import numpy as np

from gestrel.core.compiled import kernel


@kernel
def reversals(values: np.ndarray, swing: int) -> np.ndarray:
    """Return the first and last index of each extreme that stands out by `swing` on both sides."""
    found = np.empty((len(values), 2), np.int32)
    count = trend = first = last = 0
    low = high = values[0]
    for index in range(1, len(values)):
        if trend == 0:
            low, high = min(low, values[index]), max(high, values[index])
            if high - low >= swing:
                trend = 1 if values[index] == high else -1
                first = last = index
            continue
        gain = trend * (values[index] - values[first])
        if gain <= -swing:
            found[count, 0], found[count, 1] = first, last
            count += 1
            trend = -trend
            first = last = index
        elif gain > 0:
            first = last = index
        elif gain == 0:
            last = index
    return found[:count]
