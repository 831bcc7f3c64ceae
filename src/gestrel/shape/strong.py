"""Strong partition points, where dx or dy changes sign (Hu §3.3.2)."""

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.shape.reversals import reversals
from gestrel.shape.tangents import REACH

SWING = 3  # pixels that a new sign must last for: a depth camera's outlines are ragged by two
SHORTEST_TOKEN = REACH + 1  # steps: the tangent window cannot tell closer points apart


@kernel
def strong_points(trace: np.ndarray, closed: bool) -> np.ndarray:
    """Return the indices, in order, at which `trace` turns back in x or in y."""
    # Three laps of a closed trace give every point of the middle lap its whole context.
    lap = len(trace) - 1 if closed else len(trace)
    laps = 3 if closed else 1
    path = np.empty((2, laps * lap), np.int32)
    for repeat in range(laps):
        for index in range(lap):
            path[0, repeat * lap + index] = trace[index, 0]
            path[1, repeat * lap + index] = trace[index, 1]
    turns = np.zeros(laps * lap, np.bool_)
    for axis in range(2):
        _mark_turns(path[axis], path[1], turns)

    low, high = (lap, 2 * lap) if closed else (SHORTEST_TOKEN, lap - SHORTEST_TOKEN)
    found = np.empty(lap, np.int32)
    count = 0
    first = last = -1
    for index in range(len(turns)):
        if turns[index]:
            first, last = index if first < 0 else first, index
        elif first >= 0 and index - last >= SHORTEST_TOKEN - 1:
            # A sharp tip turns in both x and y, and is one point.
            point = _middle(path[1], first, last)
            if low <= point < high:
                found[count] = point % lap
                count += 1
            first = -1
    return found[:count]


@kernel
def _mark_turns(values: np.ndarray, heights: np.ndarray, turns: np.ndarray) -> None:
    """The sign changes somewhere along a flat: at its corners if it has any, else in the middle."""
    flats = reversals(values, SWING)
    for flat in range(len(flats)):
        first, last = flats[flat, 0], flats[flat, 1]
        is_long = last - first > 2 * REACH
        corner_before = is_long and abs(values[first - SWING] - values[first]) == SWING
        corner_after = is_long and abs(values[last + SWING] - values[last]) == SWING
        turns[first] |= corner_before
        turns[last] |= corner_after
        if not (corner_before or corner_after):
            turns[_middle(heights, first, last)] = True


@kernel
def _middle(heights: np.ndarray, first: int, last: int) -> int:
    """The middle index. Of two, the one on the higher side, which a mirror does not change."""
    before, after = (first + last) // 2, (first + last + 1) // 2
    if before != after:
        for away in range(min(before + 1, len(heights) - after)):
            if heights[before - away] != heights[after + away]:
                return before if heights[before - away] < heights[after + away] else after
    return before
