"""Noticing when a person has come to rest, or is holding still."""

from enum import Enum, auto
from itertools import pairwise

import numpy as np

from gestrel.core.body import RAISED_HEIGHT
from gestrel.core.track import Sample, Track
from gestrel.motion.activity import QUIET, STIRRING, activity, activity_of, moving_part
from gestrel.motion.phases import RISE
from gestrel.motion.posture import are_raised, hands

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
NEAR_HOME = 0.5
"""Body units from where a hand last stayed."""
LONGEST = 10.0
"""Seconds after which a movement that never rests is cut anyway."""
LIFT = 0.25
"""Body units that a hand must rise again for its lowest point to be known."""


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
        level, now = activity_of(sample), sample.time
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
        return (
            State.RESTING
            if (at_home | ~are_raised(sample.values["joints"])).all()
            else State.MOVING
        )


class Dips:
    """Finds where raised hands drop and rise again, which people in a hurry do without a lull."""

    def __init__(self) -> None:
        self._top = self._bottom = -np.inf
        self._lowest_at = 0.0

    def update(self, sample: Sample) -> float | None:
        """The time of a dip, on the sample that shows it to be over."""
        height = -float(hands(sample.values["joints"])[:, 1].min())
        dipped = self._bottom < min(self._top - RISE, height - LIFT, -RAISED_HEIGHT)
        if dipped or height > self._top:
            self._top = self._bottom = height
        elif height < self._bottom:
            self._bottom, self._lowest_at = height, sample.time
        return self._lowest_at if dipped else None


def are_down(sample: Sample) -> bool:
    return not are_raised(sample.values["joints"]).any()


def lulled(track: Track) -> float:
    """The seconds of lull between its first movement and its last."""
    level = activity(track)
    is_lull = level <= LULL_SHARE * level.max()
    busy = np.flatnonzero(~is_lull)
    return float((track.intervals * is_lull)[busy[0] : busy[-1]].sum()) if len(busy) else 0.0


def has_dip(track: Track) -> bool:
    return any(time is not None for time in map(Dips().update, track.samples()))


def movements(track: Track) -> list[Track]:
    """The track cut wherever the person rests or holds still, without the stillness."""
    samples = list(track.samples())
    rests = Rests(samples[0])
    at_rest = np.array([rests.update(sample) is not State.MOVING for sample in samples])
    cuts = [0]
    for row in range(1, len(track)):
        stops = at_rest[row] and not at_rest[row - 1]
        if stops or row == len(track) - 1 or track.times[row] - track.times[cuts[-1]] > LONGEST:
            cuts.append(row)
    pieces = (moving_part(track.rows(slice(start, end + 1))) for start, end in pairwise(cuts))
    return [piece for piece in pieces if piece is not None]
