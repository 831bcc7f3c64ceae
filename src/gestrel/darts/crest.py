"""A throw as a webcam sees it, end on: the hand comes over a crest, and falls.

The dart leaves at the crest. Its line is taken from where the hand is then, which a webcam sees
well, and its speed from how fast an arm must swing for the hand to fall so soon.
"""

import math

import numpy as np

from gestrel.darts.flight import Launch
from gestrel.darts.reach import Reach
from gestrel.darts.release import Release
from gestrel.darts.stroke import steadied

LOWEST = 0.1
"""Metres above the shoulders at which a crest lies, at least: about the chin."""
FALL = 0.2
"""Metres from the crest that make a throw. Drawing a dart back lowers it by half of that."""
LONGEST = 1.0
"""Seconds that the fall may take."""
LEVEL = 0.025
"""Metres below the crest within which a tracked hand is still on it."""
SWING = 0.5
"""Metres: the radius of the hand's arc, between a forearm's and a whole arm's."""
EAR = 0.25
"""Metres above the shoulder from which a dart is taken to set off."""
SHOULDER = 0.18
"""Metres from the neck."""


def last_fall(reach: Reach) -> slice | None:
    """The sightings from the hand's last crest until it is well below it; None if there is none."""
    heights = steadied(reach.offsets[:, 1])
    top = len(heights) - 1
    for index in reversed(range(top)):
        if heights[index] > heights[top]:
            top = index
        elif heights[index] < heights[top] - 2 * LEVEL:
            if heights[top] >= max(LOWEST, heights[top:].min() + FALL):
                break
            top = index
    drops = heights[top] - heights[top:]
    if heights[top] < LOWEST or drops.max() < FALL:
        return None
    last = int(np.argmax(drops >= FALL))
    first = int(np.flatnonzero(drops[:last] <= LEVEL)[-1])
    fall = slice(top + first, top + last + 1)
    return fall if np.ptp(reach.times[fall]) <= LONGEST else None


def estimate_release(reach: Reach, fall: slice, side: int) -> Release:
    """For the left (0) or right (1) hand."""
    times, (crest, *_, fallen) = reach.times[fall], reach.offsets[fall]
    turned = [math.acos(max(1 - drop / SWING, 0)) for drop in (LEVEL / 2, crest[1] - fallen[1])]
    speed = SWING * (turned[1] - turned[0]) / np.ptp(times)
    line = np.array([crest[0] - SHOULDER * (2 * side - 1), crest[1] - EAR, -SWING])
    velocity = speed * line / np.linalg.norm(line)
    return Release(float(times[0]), Launch.of(reach.places[fall.start], velocity))
