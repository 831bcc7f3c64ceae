"""The torso, as the most symmetric pair of long upright tokens below the head (Hu §4.4)."""

import numpy as np

from gestrel.core.compiled import fast_kernel

TORSO_WIDTH, TORSO_HEIGHT = 0.34, 0.62
"""Metres across the ribs, and from the top of the shoulders to the hips."""
SHORTEST_FLANK = 0.12
"""Metres: shorter upright tokens are ears, hands and folds."""


@fast_kernel
def torso_sides(
    starts: np.ndarray, ends: np.ndarray, centre: float, top: float
) -> tuple[float, float, float]:
    """The x of the torso's two sides, and the confidence in them from 0 to 1.

    Args:
        starts, ends: (tokens, 3) positions of each token's first and last point.
        centre: The x of the central line.
        top: The y at which the torso begins.
    """
    lengths = np.zeros(len(starts))  # signed: a trace runs up the left side and down the right
    for t in range(len(starts)):
        dx, dy = ends[t, 0] - starts[t, 0], ends[t, 1] - starts[t, 1]
        beside = top < (starts[t, 1] + ends[t, 1]) / 2 < top + TORSO_HEIGHT
        if beside and abs(dy) > max(SHORTEST_FLANK, 2 * abs(dx)):
            lengths[t] = dy
    best = (centre - TORSO_WIDTH / 2, centre + TORSO_WIDTH / 2, 0.0)
    for a in range(len(starts)):
        left = centre - (starts[a, 0] + ends[a, 0]) / 2
        if lengths[a] >= 0 or left <= 0:
            continue
        for b in range(len(starts)):
            right = (starts[b, 0] + ends[b, 0]) / 2 - centre
            if lengths[b] <= 0 or right <= 0:
                continue
            alike_in_length = min(-lengths[a], lengths[b]) / max(-lengths[a], lengths[b])
            alike_in_place = min(left, right) / max(left, right)
            size = np.exp(-(((left + right - TORSO_WIDTH) / 0.1) ** 2))
            confidence = np.sqrt(alike_in_length) * alike_in_place * size
            if confidence > best[2]:
                best = (centre - left, centre + right, confidence)
    return best
