"""The phases of a gesture (Kendon, 1980): preparation, stroke and retraction.

An example shows one way into and out of its stroke. People also hold the end, or go straight on to
the next gesture, so the other forms are cut from it.
"""

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.activity import activity
from gestrel.motion.edits import backwards, joined
from gestrel.motion.posture import hands

RISE = 0.5
"""Body units that a hand must climb from the start for there to be a preparation."""
LEVEL_SHARE = 0.75
"""The climb is over once this share of the first summit is reached and the hand slows or turns."""
RETURN_SHARE = 0.45
"""A gesture returns if it ends within this share of its farthest reach from where it began."""
SHORTEST_STROKE = 0.5
"""Seconds. Less than this between raising and lowering is only the turn of the arm."""


def stroke(example: Track) -> tuple[float, float]:
    """When the preparation ends and when the retraction starts, in seconds."""
    heights = -hands(example["joints"])[..., 1]
    first = _climb(heights, example.times)
    last = len(example) - 1 - _climb(heights[::-1], -example.times[::-1])
    return example.times[min(first, last)], example.times[max(first, last)]


def _climb(heights: np.ndarray, times: np.ndarray) -> int:
    """The sample at which the hands' first climb levels off; 0 if they do not begin by climbing."""
    rise = (heights - heights[0]).max(axis=1)
    if rise.max() < RISE:
        return 0
    speed = np.gradient(rise, times)
    fastest = np.maximum.accumulate(speed)
    levelled = (rise >= max(RISE, 0.4 * rise.max())) & (speed < (1 - LEVEL_SHARE) * fastest)
    return int(np.argmax(levelled)) if levelled.any() else len(rise) - 1


def returns(segment: Track) -> bool:
    """Whether the hands end about where they began."""
    path = hands(segment["joints"])
    reach = np.linalg.norm(path - path[0], axis=-1).max(axis=1)
    return bool(reach[-1] <= max(RETURN_SHARE * reach.max(), RISE))


def completed(example: Track) -> Track | None:
    """An example that ends in a hold, with the hands brought back the way they came."""
    if returns(example):
        return None
    prepared, _ = stroke(example)
    way_in = example.between(-np.inf, prepared)
    return joined([example, backwards(way_in if len(way_in) > 2 else example)])


def partial_forms(example: Track) -> list[Track]:
    """The example up to its retraction, and its stroke alone, where those say what it is."""
    start, end = stroke(example)
    forms = [example.between(-np.inf, end)] if end - start >= SHORTEST_STROKE / 2 else []
    if has_stroke(example):
        forms.append(example.between(start, end))
    return [form for form in forms if len(form) > 2]


def has_stroke(example: Track) -> bool:
    """Whether anything happens between preparation and retraction. Pointing has only those."""
    start, end = stroke(example)
    inside = (example.times > start) & (example.times <= end)
    effort = np.sqrt(activity(example)) * example.intervals
    return end - start >= SHORTEST_STROKE and effort[inside].sum() >= 0.2 * effort.sum()
