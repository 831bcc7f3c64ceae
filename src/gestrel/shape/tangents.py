"""The direction of a trace at each point: Hu's tangent sliding window (§3.3.1)."""

import numpy as np

from gestrel.core.compiled import kernel

REACH = 2  # points to either side: Hu's window of five


@kernel
def tangents_of(trace: np.ndarray, closed: bool) -> np.ndarray:
    """Return (dx, dy) across the window round each point. An open trace's ends cut it short."""
    last = len(trace) - 1
    tangents = np.empty((len(trace), 2), np.int32)
    for point in range(len(trace)):
        behind, ahead = point - REACH, point + REACH
        if behind < 0:
            behind = behind + last if closed else 0
        if ahead > last:
            ahead = ahead - last if closed else last
        for axis in range(2):
            tangents[point, axis] = trace[ahead, axis] - trace[behind, axis]
    return tangents
