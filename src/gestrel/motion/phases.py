"""The phases of a gesture (Kendon, 1980): preparation, stroke and retraction.

An example shows one way into and out of its stroke. People also hold the end, or go straight on to
the next gesture, so the other forms are cut from it.
"""

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.core.track import Track
from gestrel.motion.activity import activity
from gestrel.motion.posture import hands

RISE = 0.5
"""Body units that a hand must climb from the start for there to be a preparation."""
WELL_UP, LEVELLED = 0.4, 0.25
"""The climb is over past this share of the highest point, once down to this share of top speed."""
RETURN_SHARE = 0.45
"""A gesture returns if it ends within this share of its farthest reach from where it began."""
SHORTEST_STROKE = 0.5
"""Seconds. Less than this between raising and lowering is only the turn of the arm."""


def stroke(example: Track) -> tuple[float, float]:
    """When the preparation ends and when the retraction starts, in seconds."""
    heights = np.ascontiguousarray(-hands(example["joints"])[..., 1], np.float64)
    first = _climb(heights, example.times.copy())
    last = len(example) - 1 - _climb(heights[::-1].copy(), -example.times[::-1])
    return example.times[min(first, last)], example.times[max(first, last)]


@kernel
def _climb(heights: np.ndarray, times: np.ndarray) -> int:
    """The sample at which the hands' first climb levels off; 0 if they do not begin by climbing."""
    last, rise, summit = len(times) - 1, np.empty(len(times)), 0.0
    for i in range(last + 1):
        rise[i] = max(heights[i, 0] - heights[0, 0], heights[i, 1] - heights[0, 1])
        summit = max(summit, rise[i])
    if summit < RISE:
        return 0
    fastest = 0.0
    for i in range(1, last):
        speed = (rise[i + 1] - rise[i - 1]) / (times[i + 1] - times[i - 1])
        fastest = max(fastest, speed)
        if rise[i] >= max(RISE, WELL_UP * summit) and speed < LEVELLED * fastest:
            return i
    return last


def returns(segment: Track) -> bool:
    """Whether the hands end about where they began."""
    path = hands(segment["joints"])
    reach = np.linalg.norm(path - path[0], axis=-1).max(axis=1)
    return bool(reach[-1] <= max(RETURN_SHARE * reach.max(), RISE))


def opening(segment: Track) -> Track:
    """The segment up to its retraction."""
    return segment.between(-np.inf, stroke(segment)[1])


def partial_forms(example: Track) -> list[Track]:
    """The example as if held at its end, and its stroke alone, where those say what it is."""
    start, end = stroke(example)
    # An arm that goes up and straight down again is not the same as one that stays up.
    forms = [opening(example)] if end - start >= SHORTEST_STROKE / 2 else []
    if has_stroke(example):
        forms.append(example.between(start, end))
    return [form for form in forms if len(form) > 2]


def has_stroke(example: Track) -> bool:
    """Whether anything happens between preparation and retraction. Pointing has only those."""
    start, end = stroke(example)
    inside = (example.times > start) & (example.times <= end)
    effort = np.sqrt(activity(example)) * example.intervals
    return end - start >= SHORTEST_STROKE and effort[inside].sum() >= 0.2 * effort.sum()
