"""Cut traces into tokens at their partition points (Hu's algorithm 1)."""

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.shape.bins import arctangent_bins, without_flicker
from gestrel.shape.strong import SHORTEST_TOKEN, strong_points
from gestrel.shape.tangents import REACH, tangents_of
from gestrel.shape.tokens import measure, token_type
from gestrel.shape.weak import SMALLEST_PEAK, weak_points

END, WEAK, STRONG = 0, 1, 2
UNMARKED = -1


@kernel
def partition(
    points: np.ndarray, bounds: np.ndarray, closed: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the tangents, the partition points and their strengths.

    Closed traces are rotated in place to start at a partition point, so that no token wraps round.
    """
    tangents = np.empty((len(points), 2), np.int32)
    marks = np.full(len(points), UNMARKED, np.int8)
    for number in range(len(closed)):
        start, stop = bounds[number], bounds[number + 1]
        trace = points[start:stop]
        strong = strong_points(trace, closed[number])
        shift = strong[0] if closed[number] and len(strong) else 0
        if shift:
            _rotate(trace, shift)
        marks[start] = marks[stop - 1] = STRONG if closed[number] else END
        for index in range(len(strong)):
            marks[start + strong[index] - shift] = STRONG
        along = tangents_of(trace, closed[number])
        for index in range(len(trace)):
            tangents[start + index, 0] = along[index, 0]
            tangents[start + index, 1] = along[index, 1]
        first = start
        for last in range(start + 1, stop):
            if marks[last] != UNMARKED:
                _mark_weak(points, tangents, first, last, marks)
                first = last

    found, strengths = np.empty(len(points), np.int32), np.empty(len(points), np.int8)
    count = 0
    for index in range(len(points)):
        if marks[index] != UNMARKED:
            found[count], strengths[count] = index, marks[index]
            count += 1
    return tangents, found[:count], strengths[:count]


@kernel
def cut_tokens(
    points: np.ndarray, tangents: np.ndarray, bounds: np.ndarray, partition_points: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return each token's ends, trace, type, length and bulge."""
    count = len(partition_points) - (len(bounds) - 1)
    ends, traces = np.empty((count, 2), np.int32), np.empty(count, np.int32)
    types = np.empty(count, np.int8)
    lengths, bulges = np.empty(count, np.float32), np.empty(count, np.float32)
    trace = 0
    for token in range(count):
        if partition_points[token + trace] == bounds[trace + 1] - 1:
            trace += 1
        first, last = partition_points[token + trace], partition_points[token + trace + 1]
        ends[token, 0], ends[token, 1], traces[token] = first, last, trace
        lengths[token], bulges[token] = measure(points[first : last + 1])
        dx, dy = points[last, 0] - points[first, 0], points[last, 1] - points[first, 1]
        types[token] = token_type(dx, dy, bulges[token], _bins(points, tangents, first, last))
    return ends, traces, types, lengths, bulges


@kernel
def _rotate(loop: np.ndarray, shift: int) -> None:
    original, lap = loop.copy(), len(loop) - 1
    for index in range(len(loop)):
        source = index + shift if index + shift < lap else index + shift - lap
        loop[index, 0], loop[index, 1] = original[source, 0], original[source, 1]


@kernel
def _mark_weak(
    points: np.ndarray, tangents: np.ndarray, first: int, last: int, marks: np.ndarray
) -> None:
    if last - first < 2 * SMALLEST_PEAK:
        return
    weak = weak_points(_bins(points, tangents, first, last))
    downward = points[last, 1] >= points[first, 1]
    previous = 0
    for index in range(len(weak)):
        steps = REACH + weak[index]
        if previous + SHORTEST_TOKEN <= steps <= last - first - SHORTEST_TOKEN:
            marks[first + steps if downward else last - steps] = WEAK
            previous = steps


@kernel
def _bins(points: np.ndarray, tangents: np.ndarray, first: int, last: int) -> np.ndarray:
    """The bins between two partition points, less the tangents that reach round those points.

    Each tangent is summed with those of its window, or a ragged outline would leave no peaks.
    The piece is read downward and flipped to run rightward, so its mirror image reads the same.
    """
    dx, dy = points[last, 0] - points[first, 0], points[last, 1] - points[first, 1]
    upright = np.empty((max(last - first + 1 - 2 * REACH, 0), 2), np.int32)
    for step in range(len(upright)):
        index = first + REACH + step if dy >= 0 else last - REACH - step
        run = rise = 0
        for near in range(max(index - REACH, first + REACH), min(index + REACH, last - REACH) + 1):
            run, rise = run + tangents[near, 0], rise + tangents[near, 1]
        upright[step, 0] = run if dx >= 0 else -run
        upright[step, 1] = rise if dy >= 0 else -rise
    return without_flicker(arctangent_bins(upright))
