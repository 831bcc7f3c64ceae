"""Performances made up from the examples: some should still pass, and some should not."""

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.channel import Distortion
from gestrel.motion.edits import backwards, distorted, joined, paced

SHIFT, STRETCH, SLANT = 0.25, 0.18, 0.15
"""Body units, log scale and radians by which another take typically differs."""
PACE, WAVER = 0.2, 0.35
"""Log factors by which its overall pace differs, and by which the pace changes on the way."""


def another_take(example: Track, random: np.random.Generator) -> Track:
    """The same gesture in a slightly different place, size and rhythm."""
    slant = SLANT * random.choice([-1, 1])
    turn = np.array([[np.cos(slant), -np.sin(slant)], [np.sin(slant), np.cos(slant)]])
    heading = random.uniform(0, 2 * np.pi)
    distortion = Distortion(
        turn * np.exp(STRETCH * random.choice([-1, 1], 2)),
        SHIFT * np.array([np.cos(heading), np.sin(heading)]),
    )
    phase = np.linspace(0, random.uniform(1, 2) * 2 * np.pi, len(example)) + heading
    pace = np.exp(random.normal(0, PACE) + WAVER * np.sin(phase))
    return paced(distorted(example, distortion), pace)


def hard_negatives(take: Track, stranger: Track, random: np.random.Generator) -> list[Track]:
    """Near misses: `take` backwards, broken off, begun late, shuffled, and run into `stranger`."""
    head, middle, tail = (_part(take, third / 3, (third + 1) / 3) for third in range(3))
    cut = random.uniform(0.3, 0.45)
    return [
        backwards(take),
        _part(take, 0, cut),
        _part(take, 1 - cut, 1),
        joined([tail, backwards(middle), head]),
        joined([_part(take, 0, cut), _part(stranger, cut, 1)]),
    ]


def _part(track: Track, start: float, end: float) -> Track:
    """From one share of the samples to another, and never fewer than two."""
    first = min(int(start * len(track)), len(track) - 2)
    return track.rows(slice(first, max(int(end * len(track)) + 1, first + 2)))
