"""Follow an edge map (see `edges`) into ordered chains of pixels."""

import numpy as np

from gestrel.core.compiled import compiled, kernel

SHORTEST_TRACE = 12  # points: speckles and small holes are shorter, a hand at 4 m is longer
LEAST_EXTENT = 6  # pixels: likewise, for the ragged clumps that speckles form by chance
NOISE_DENSITY = 0.25  # share of pixels on an edge: a person's crop has under 0.1, noise over 0.4


@kernel
def trace_edges(edges: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return all traces' (x, y) points, the bounds between traces, and which traces are closed.

    Successive points are 8-neighbours. A closed trace ends by repeating its first point.
    """
    width = edges.shape[1]
    sides = edges.ravel()
    edge_pixels = 0
    for pixel in range(len(sides)):
        edge_pixels += sides[pixel] != 0
    if edge_pixels > NOISE_DENSITY * len(sides):
        edge_pixels = 0

    points = np.empty((5 * edge_pixels, 2), np.int32)
    bounds = np.zeros(len(points) // SHORTEST_TRACE + 1, np.int32)
    closed = np.zeros(len(bounds), np.bool_)
    waiting = sides.copy()
    traces = 0
    for pixel in range(len(sides) if edge_pixels else 0):
        while waiting[pixel]:
            heading = 0
            while not waiting[pixel] >> heading & 1:
                heading += 1
            start = _rewind(sides, width, 4 * pixel + heading)
            stop, closed[traces] = _follow(sides, width, start, waiting, points, bounds[traces])
            if _has_shape(points[bounds[traces] : stop], closed[traces]):
                traces += 1
                bounds[traces] = stop
    return points[: bounds[traces]], bounds[: traces + 1], closed[:traces]


@compiled(inline="always")
def _neighbour(sides: np.ndarray, width: int, edge: int, way: int) -> int:
    """The edge after (`way` 1) or before (-1) this one, or -1. An edge is 4 × pixel + heading.

    The tightest turn round the edge's own surface wins, so a trace stays on that surface.
    """
    pixel, heading = edge >> 2, edge & 3
    inward, outward = (heading + way) & 3, (heading - way) & 3
    if sides[pixel] >> inward & 1:
        return 4 * pixel + inward
    ahead = pixel + way * _stride(heading, width)
    if not 0 <= ahead < len(sides) or (heading & 1 == 0 and max(pixel, ahead) % width == 0):
        return -1
    if sides[ahead] >> heading & 1:
        return 4 * ahead + heading
    diagonal = ahead + _stride((heading - 1) & 3, width)
    return 4 * diagonal + outward if sides[diagonal] >> outward & 1 else -1


@compiled(inline="always")
def _stride(heading: int, width: int) -> int:
    return (width if heading & 1 else 1) * (1 - (heading & 2))


@compiled(inline="always")
def _step(sides: np.ndarray, width: int, edge: int, way: int) -> int:
    """Move on only if both edges choose each other: a hidden outline ends at what hides it."""
    other = _neighbour(sides, width, edge, way)
    return other if other >= 0 and _neighbour(sides, width, other, -way) == edge else -1


@kernel
def _rewind(sides: np.ndarray, width: int, edge: int) -> int:
    """The first edge of the trace through `edge`; of a closed trace, any."""
    first = edge
    while True:
        earlier = _step(sides, width, first, -1)
        if earlier < 0 or earlier == edge:
            return first
        first = earlier


@kernel
def _follow(
    sides: np.ndarray, width: int, first: int, waiting: np.ndarray, points: np.ndarray, count: int
) -> tuple[int, bool]:
    """Append a trace to `points` at `count`. Return the new count, and whether the trace closed."""
    edge, previous, closed = first, -1, False
    while edge >= 0:
        pixel = edge >> 2
        waiting[pixel] &= ~(1 << (edge & 3))
        if pixel != previous:
            points[count, 1], points[count, 0] = divmod(pixel, width)
            count += 1
            previous = pixel
        if closed:
            break
        edge = _step(sides, width, edge, 1)
        closed = edge == first
    return count, closed


@kernel
def _has_shape(trace: np.ndarray, closed: bool) -> bool:
    """False for specks, and for outlines round a thread with no inside."""
    if len(trace) < SHORTEST_TRACE:
        return False
    left = right = trace[0, 0]
    top = bottom = trace[0, 1]
    twice_area = 0
    for index in range(1, len(trace)):
        x, y = trace[index, 0], trace[index, 1]
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        twice_area += trace[index - 1, 0] * y - trace[index - 1, 1] * x
    # A hole is traced on the pixels round it, which adds about a pixel of area for each point.
    least_twice_area = len(trace) if twice_area >= 0 else 2 * len(trace)
    is_thread = closed and abs(twice_area) < least_twice_area
    return max(right - left, bottom - top) >= LEAST_EXTENT and not is_thread
