"""When the dart leaves the hand, and how the hand is moving then (Hu, eq. 7.5)."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import polynomial

from gestrel.darts.flight import Launch
from gestrel.darts.reach import Reach
from gestrel.darts.stroke import REFITS, Stroke, fading, trust

WEIGHTS = (0.94, 0.03, 0.03)
"""Of speed, palm and size. A far hand is a few dozen readings, so the last two only nudge."""
INSTANTS = 101
"""Those tried in a stroke. Whole frames would add their rounding to the aim."""
SMOOTHING = 0.15
"""The share of a stroke's time over which the palm and the size are averaged."""
SET_OFF = 0.02
"""The progress from which the hand's path gives the aim."""
RADIUS = 0.45
"""Metres: how a hand's path usually bends downward, between a forearm's length and an arm's."""
STIFFNESS = np.array([0.0003, 0.005])
"""How firmly x keeps straight and y to that bend. Just after the release, a depth camera may lose
the fingers, and the tracked hand slips down the forearm."""
FEWEST = 4
"""Sightings on that path. A slow camera's are made up from just before and after it."""


@dataclass(frozen=True, slots=True)
class Release:
    """The instant, and the hand's place and movement.

    Attributes:
        person, bystanders: The tracker's ids of who threw, and of everyone else in view.
    """

    time: float
    hand: Launch
    person: int = 0
    bystanders: tuple[int, ...] = ()


def find_release(reach: Reach, stroke: Stroke) -> Release:
    instants = np.linspace(stroke.start, stroke.end, INSTANTS)
    cues = (
        stroke.rate(instants),
        *(_cue(values, reach.times, instants) for values in (reach.flatness, reach.sizes)),
    )
    score = sum(weight * _normalised(cue) for weight, cue in zip(WEIGHTS, cues, strict=True))
    time = float(instants[np.argmax(score)])

    arc, done = _arc(reach, stroke), stroke.progress(time)
    point = np.append(polynomial.polyval(done, arc), stroke.origin - stroke.travel * done)
    tangent = np.append(polynomial.polyval(done, polynomial.polyder(arc)), -stroke.travel)
    return Release(time, Launch.of(point, tangent * stroke.rate(time)))


def _arc(reach: Reach, stroke: Stroke) -> np.ndarray:
    """(3, 2) coefficients: the hand's x and y as parabolas in the stroke's progress."""
    timely = stroke.progress(reach.times)
    first, last = np.searchsorted(timely, (SET_OFF, float(stroke.progress(stroke.spent))))
    first = max(first - max(FEWEST + 1 - (last - first), 0) // 2, 0)
    rows = slice(first, max(last + 1, first + FEWEST))
    say = fading(reach.times[rows], stroke.spent)
    say[:FEWEST] = 1
    done, across = (stroke.origin - reach.places[rows, 2]) / stroke.travel, reach.places[rows, :2]
    powers, off = polynomial.polyvander(done, 2), stroke.travel * (done - timely[rows])
    bends = np.array([0, -(stroke.travel**2) / (2 * RADIUS)])
    weights = trust(off)
    for _ in range(REFITS):
        weights *= say
        weighted = powers.T * weights / weights.sum()
        normal = weighted @ powers + STIFFNESS[:, None, None] * np.diag([0, 0, 1])
        pulls = (weighted @ across).T + np.outer(STIFFNESS * bends, (0, 0, 1))
        arc = (np.linalg.pinv(normal) @ pulls[..., None])[..., 0].T
        weights = trust(np.hypot(off, np.linalg.norm(powers @ arc - across, axis=1)))
    return arc


def _cue(values: np.ndarray, times: np.ndarray, instants: np.ndarray) -> np.ndarray:
    known = np.isfinite(values)
    if not known.any():
        return np.zeros(len(instants))
    bell = np.exp(-0.5 * ((instants[:, None] - instants) / (SMOOTHING * np.ptp(instants))) ** 2)
    return bell @ np.interp(instants, times[known], values[known]) / bell.sum(axis=1)


def _normalised(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / max(np.ptp(values), 1e-9)
