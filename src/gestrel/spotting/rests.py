"""Noticing when a person has come to rest, or is holding still."""

from enum import Enum, auto
from itertools import pairwise

import numpy as np

from gestrel.core.track import Sample, Track
from gestrel.motion.activity import QUIET, STIRRING, moving_part
from gestrel.motion.posture import hands

LULL_SHARE = 0.12
"""Activity under this share of its recent peak is a lull, however noisy the sensor."""
STILL_SHARE = 0.035
"""Under this share, not even the fingers move."""
PEAK_HALF_LIFE = 2.0
"""Seconds. A small gesture soon after a large one is then no longer taken for a lull."""
DWELL = 0.4
"""Seconds of stillness that make a hold. The turn of a slow stroke takes less."""
LONG_LULL = 0.9
"""Seconds of lull that make a hold on a sensor too noisy to show stillness."""
HANDS_DOWN = 1.2
"""Body units below the neck: the waist, or a desk."""
NEAR_HOME = 0.5
"""Body units from where a hand last stayed."""


class State(Enum):
    MOVING = auto()
    """Includes a brief lull with a hand up, as at the turn of a wave."""
    RESTING = auto()
    """A lull with the hands down, or back where they last stayed."""
    HOLDING = auto()
    """Still for a while, wherever the hands are."""


class Rests:
    """Tells the state of each sample of one unbroken track.

    Attributes:
        busy: The last time that was not a lull.
        restless: The last time that was not stillness.
    """

    def __init__(self, first: Sample) -> None:
        self._time = self.restless = self.busy = first.time
        self._peak = self._level = 0.0
        self._home = hands(first.values["joints"])

    def update(self, sample: Sample) -> State:
        level, now = float(sample.values["field"].sum()), sample.time
        steady = min(level, self._level)  # one restless frame is a glitch
        self._peak = max(self._peak * 0.5 ** ((now - self._time) / PEAK_HALF_LIFE), steady)
        self._time, self._level = now, level
        if steady > max(STILL_SHARE * self._peak, 1.5 * QUIET):
            self.restless = now
        if level > max(LULL_SHARE * self._peak, STIRRING):
            if steady > max(LULL_SHARE * self._peak, STIRRING):
                self.busy = now
            return State.MOVING
        place = hands(sample.values["joints"])
        if now - self.restless >= DWELL or now - self.busy >= LONG_LULL:
            self._home = place
            return State.HOLDING
        at_home = np.linalg.norm(place - self._home, axis=1) < NEAR_HOME
        return State.RESTING if (at_home | (place[:, 1] > HANDS_DOWN)).all() else State.MOVING


def movements(track: Track) -> list[Track]:
    """The track cut wherever the person rests or holds still, without the stillness."""
    samples = list(track.samples())
    rests = Rests(samples[0])
    at_rest = np.array([rests.update(sample) is not State.MOVING for sample in samples])
    cuts = [0, *(np.flatnonzero(at_rest[1:] & ~at_rest[:-1]) + 1), len(track) - 1]
    pieces = (moving_part(track.rows(slice(start, end + 1))) for start, end in pairwise(cuts))
    return [piece for piece in pieces if piece is not None]
