"""Limb tokens, their spanning trees, and the point that leads each hand (Hu §4.5 and §4.6)."""

import numpy as np

from gestrel.core.compiled import fast_kernel

NEIGHBOURS = 0.08
"""Metres within which points on different traces are joined: Hu's own figure."""
DETOUR = 2.0
"""How much dearer than a limb's own edges the edges to the root are, which only connect it."""
INHERITED = 0.5
"""The share of a token's distance that passes to the next, so one arm cannot claim both."""
SAMPLES = 5
"""Points that stand for a token in the Hausdorff distance. Tokens are smooth, so few are needed."""


@fast_kernel
def group_tokens(positions: np.ndarray, token_ends: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """For each token, the seed (0 or 1) whose group it joins.

    Groups grow from the two shoulders. The token nearest to any member goes next, so a forearm
    follows its own upper arm across the body.
    """
    count = len(token_ends)
    samples = np.empty((count + 2, SAMPLES, 3))
    for s in range(SAMPLES):
        for axis in range(3):
            samples[count, s, axis], samples[count + 1, s, axis] = seeds[0, axis], seeds[1, axis]
            for t in range(count):
                first, last = token_ends[t, 0], token_ends[t, 1]
                samples[t, s, axis] = positions[first + (last - first) * s // (SAMPLES - 1), axis]
    groups, nearest = np.zeros(count + 2, np.int64), np.full(count, np.inf)
    groups[count + 1] = 1
    joined, member = np.zeros(count + 2, np.bool_), count
    for _ in range(count + 2):
        joined[member] = True
        following = count + 1
        for t in range(count):
            if not joined[t]:
                apart = hausdorff(samples[t], samples[member])
                apart += INHERITED * nearest[member] if member < count else 0.0
                if apart < nearest[t]:
                    nearest[t], groups[t] = apart, groups[member]
                if member != count and (following > count or nearest[t] < nearest[following]):
                    following = t
        member = following
    return groups[:count]


@fast_kernel
def hausdorff(first: np.ndarray, second: np.ndarray) -> float:
    """The farthest that a point of either (n, 3) set lies from the other set."""
    worst = 0.0
    for one, other in ((first, second), (second, first)):
        for a in range(len(one)):
            best = np.inf
            for b in range(len(other)):
                dx, dy = one[a, 0] - other[b, 0], one[a, 1] - other[b, 1]
                best = min(best, dx * dx + dy * dy + (one[a, 2] - other[b, 2]) ** 2)
            worst = max(worst, best)
    return np.sqrt(worst)


@fast_kernel
def limb_tree(
    points: np.ndarray, traces: np.ndarray, root: np.ndarray, clearance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Prim's tree over one limb's partition points, and each point's salience (equation 4.6).

    Args:
        traces: The trace that each of the (n, 3) `points` lies on.
        clearance: Each point's distance from the head and torso.

    Returns:
        Each point's parent, or −1 for the root, and its weight from 0 to 1.
    """
    count = len(points)
    parents, done = np.full(count, -1), np.zeros(count, np.bool_)
    direct, path, cost = np.empty(count), np.empty(count), np.empty(count)
    for p in range(count):
        direct[p] = path[p] = _distance(points[p], root)
        cost[p] = DETOUR * direct[p]
    longest_direct = longest_path = clearest = 1e-9
    for _ in range(count):
        new = -1
        for p in range(count):
            if not done[p] and (new < 0 or cost[p] < cost[new]):
                new = p
        done[new] = True
        longest_direct, longest_path = (
            max(longest_direct, direct[new]),
            max(longest_path, path[new]),
        )
        clearest = max(clearest, clearance[new])
        for p in range(count):
            apart = _distance(points[p], points[new])
            if not done[p] and apart < cost[p] and (traces[p] == traces[new] or apart < NEIGHBOURS):
                parents[p], cost[p], path[p] = new, apart, path[new] + apart
    weights = np.empty(count)
    for p in range(count):
        weights[p] = direct[p] / longest_direct * path[p] / longest_path * clearance[p] / clearest
    return parents, weights


@fast_kernel
def _distance(a: np.ndarray, b: np.ndarray) -> float:
    return np.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)
