"""The forward stroke of an overarm throw, as a smooth curve through a few noisy sightings."""

from dataclasses import dataclass

import numpy as np

from gestrel.darts.reach import Reach

LEAST = 0.15
"""Metres forward that make an advance. Swaying, or a flick of the wrist, covers less."""
DURATIONS = np.geomspace(0.2, 2.0, 36)
"""Seconds that are tried, from a hard throw's to a very careful one's."""
MIDDLES = 61
"""Times that are tried for the greatest speed: a few milliseconds apart."""
SPENT = 0.75
"""The share of a stroke's time after which it is only follow-through."""
FADE = 0.07
"""Seconds over which sightings lose their say, so that one frame more or less changes little."""
MARGIN = 0.15
"""Seconds of the hand at either end that are fitted too. They show where the stroke stops."""
ENDS = 0.08
"""The share of the whole advance within which a hand is still at an end of it."""
JITTER = 0.005
"""Metres by which a tracked hand strays. One that points at the camera may jump much further."""
USUAL_TRAVEL, TRAVEL_SPREAD = 0.85, 0.2
"""A stroke's travel as a share of the whole advance. This steadies a fit to very few sightings."""
REFITS = 3
"""Rounds in which such jumps lose their weight."""


@dataclass(frozen=True, slots=True)
class Stroke:
    """A minimum-jerk advance toward the board, which is how people reach (Flash and Hogan, 1985).

    Attributes:
        middle: The time of its greatest speed.
        origin: Metres from the board at its start.
        travel: Metres forward.
    """

    middle: float
    duration: float
    origin: float
    travel: float

    @property
    def start(self) -> float:
        return self.middle - self.duration / 2

    @property
    def end(self) -> float:
        return self.middle + self.duration / 2

    @property
    def spent(self) -> float:
        """When the follow-through begins. Nothing later has a say in the aim."""
        return self.start + SPENT * self.duration

    def progress(self, times: np.ndarray | float) -> np.ndarray:
        """From 0 at the start to 1 at the end."""
        return _eased((times - self.start) / self.duration)

    def rate(self, times: np.ndarray | float) -> np.ndarray:
        """Of progress, a second."""
        done = np.clip((times - self.start) / self.duration, 0, 1)
        return 30 * (done * (1 - done)) ** 2 / self.duration


def last_advance(reach: Reach) -> slice | None:
    """The sightings from one end to the other of the hand's last advance; None if it made none."""
    steady = steadied(reach.places[:, 2])
    near = far = len(steady) - 1
    for index in reversed(range(len(steady))):
        if steady[far] - steady[near] >= LEAST and steady[index] < steady[far] - LEAST / 3:
            break
        if steady[index] < steady[near]:
            near = far = index
        elif steady[index] > steady[far]:
            far = index
    if (travel := steady[far] - steady[near]) < LEAST:
        return None
    done = (steady[far] - steady[far : near + 1]) / travel
    last = int(np.argmax(done >= 1 - ENDS))
    return slice(far + int(np.flatnonzero(done[:last] <= ENDS)[-1]), far + last + 1)


def fit_stroke(reach: Reach, advance: slice) -> Stroke:
    """Fit the whole advance, and then again without the follow-through that this reveals.

    The first fit places that cut by the follow-through itself, so only a third is free of it.
    """
    first, last = reach.times[advance][[0, -1]]
    middles, seen = np.linspace(first, last, MIDDLES), np.ptp(reach.places[advance, 2])

    def until(time: float) -> Stroke:
        say = fading(reach.times, time)
        rows = (reach.times >= first - MARGIN) & (say > 0)
        return _fitted(reach.times[rows], reach.places[rows, 2], say[rows], middles, seen)

    return until(until(until(last + MARGIN).spent).spent)


def _fitted(
    times: np.ndarray, distances: np.ndarray, say: np.ndarray, middles: np.ndarray, seen: float
) -> Stroke:
    """Every middle and duration is tried, and the results are averaged by how well they fit."""
    middles, durations = (grid.reshape(-1, 1) for grid in np.meshgrid(middles, DURATIONS))
    done = _eased(0.5 + (times - middles) / durations)
    weights = np.ones_like(done)
    for _ in range(REFITS):
        weights *= say
        weights /= weights.sum(axis=1, keepdims=True)
        centred = done - (weights * done).sum(axis=1, keepdims=True)
        spread = (weights * centred**2).sum(axis=1, keepdims=True)
        travels = -(weights * centred * distances).sum(axis=1, keepdims=True) / (spread + 1e-12)
        origins = (weights * (distances + travels * done)).sum(axis=1, keepdims=True)
        weights = trust(origins - travels * done - distances)
    surprise = np.log(np.maximum(travels[:, 0], 1e-3) / (USUAL_TRAVEL * seen)) / TRAVEL_SPREAD
    fitness = np.log(weights) @ say - surprise**2
    odds = np.exp(fitness - fitness.max())
    return Stroke(*(odds @ np.hstack([middles, durations, origins, travels]) / odds.sum()).tolist())


def steadied(values: np.ndarray) -> np.ndarray:
    """Without jumps that last for one sighting."""
    padded = np.pad(values, 1, mode="edge")
    return np.sort([padded[:-2], padded[1:-1], padded[2:]], axis=0)[1]


def fading(times: np.ndarray, cut: float) -> np.ndarray:
    """The weight of sightings: 1 before the time `cut` and 0 after it, with a ramp between."""
    return np.clip(0.5 + (cut - times) / FADE, 0, 1)


def trust(misfits: np.ndarray) -> np.ndarray:
    """The weight of sightings that lie so many metres off a curve."""
    return 1 / (1 + (misfits / JITTER) ** 2)


def _eased(share: np.ndarray | float) -> np.ndarray:
    done = np.clip(share, 0, 1)
    return done * done * done * (10 + done * (6 * done - 15))
