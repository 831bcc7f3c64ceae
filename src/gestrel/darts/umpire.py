"""Whether a hand's last advance has the shape of an overarm throw, and is over."""

import math

import numpy as np

from gestrel.darts.reach import Reach
from gestrel.darts.stroke import last_advance

SHORTEST = 0.2
"""Metres forward: a forearm that swings through 35°."""
SLOWEST = 0.3
"""Metres a second on average: a third of a careful throw's speed."""
LOWEST = -0.15
"""Metres above the shoulders at which a stroke starts. Lifting an arm takes it forward too."""
WIDEST = 50.0
"""Degrees off straight ahead, beyond which a hand is going sideways, up or down."""
FOLLOW_THROUGH = 0.2
"""Seconds for which a hand must stay out, or swing on down, to count at once."""
REBOUND = 0.25
"""The share of its advance by which a hand has come back, if it was a feint or a knock."""
BEAT = 0.8
"""Seconds within which feints and knocks follow each other."""
COMMITTED = 1.3
"""How many times longer the throw is than a feint just before it."""
AIM_SECONDS, AIM_WIDTH, AIM_HEIGHTS = 1.0, 0.1, (0.1, 0.55)
"""To aim is to keep a hand this long, within so many metres sideways, and beside the head."""


def finished_throw(reach: Reach, waited: float) -> slice | None:
    """The sightings of such an advance, `waited` seconds after the hand's last one."""
    advance = last_advance(reach)
    if advance is None or not _is_overarm(reach, advance) or _is_repeat(reach, advance):
        return None
    since = reach.times[-1] + waited - reach.times[advance.stop - 1]
    return advance if since >= (BEAT if _rebounds(reach, advance) else FOLLOW_THROUGH) else None


def last_attempt(reach: Reach) -> slice | None:
    """The last advance from beside the head, even one too short or too wide to be a throw."""
    advance = last_advance(reach)
    return advance if advance and reach.offsets[advance.start, 1] >= AIM_HEIGHTS[0] else None


def was_aimed(reach: Reach, start: float) -> bool:
    """Whether the player took aim until this time."""
    first, last = np.searchsorted(reach.times, (start - AIM_SECONDS, start), "right")
    if first == 0:
        return False
    across, heights, _ = reach.offsets[first - 1 : last].T
    beside_head = AIM_HEIGHTS[0] <= heights.min() and heights.max() <= AIM_HEIGHTS[1]
    return bool(beside_head and np.ptp(across) <= AIM_WIDTH)


def _is_overarm(reach: Reach, advance: slice) -> bool:
    first, last = reach.places[advance][[0, -1]]
    travel = _travel(reach, advance)
    return bool(
        travel >= max(SHORTEST, SLOWEST * np.ptp(reach.times[advance]))
        and travel >= np.linalg.norm(last - first) * math.cos(math.radians(WIDEST))
        and reach.offsets[advance.start, 1] >= LOWEST
    )


def _is_repeat(reach: Reach, advance: slice) -> bool:
    earlier = last_advance(reach.rows(slice(advance.start + 1)))
    return bool(
        earlier
        and reach.offsets[earlier.start, 1] >= LOWEST
        and reach.times[advance.start] - reach.times[earlier.stop - 1] < BEAT
        and _travel(reach, advance) < COMMITTED * _travel(reach, earlier)
    )


def _rebounds(reach: Reach, advance: slice) -> bool:
    after = reach.places[advance.stop - 1 :, 2]
    back = after - np.minimum.accumulate(after) > REBOUND * _travel(reach, advance)
    return bool((back & (reach.offsets[advance.stop - 1 :, 1] > 0)).any())


def _travel(reach: Reach, advance: slice) -> float:
    return float(reach.places[advance.start, 2] - reach.places[advance.stop - 1, 2])
