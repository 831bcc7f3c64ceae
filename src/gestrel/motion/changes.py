"""The five change sequences of each hand (Hu, §5.2), on an even clock."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.core.track import Track
from gestrel.motion.dynamics import BOX, DYNAMICS, NORMAL, PLACE
from gestrel.motion.paths import SIZE, TRAVEL


class Hand(IntEnum):
    """The performer's own."""

    LEFT = 0
    RIGHT = 1


class Property(IntEnum):
    """What changes. Each grows as in Hu's table 4.

    X grows to the performer's right, Y upward and Z toward the camera, all through the room. They
    and SIZE are in body units. ORIENTATION is in degrees: 0 edge on, 90 facing the camera.
    """

    X = 0
    Y = 1
    Z = 2
    SIZE = 3
    ORIENTATION = 4


STEP = 1 / 30
"""Seconds between the ticks of the clock, near enough, whatever the camera's rate."""
BLUR = np.array([0.05, 0.05, 0.05, 0.12, 0.12])
"""Seconds (a Gaussian's σ) for each property. Places keep a quick wave; shapes are far noisier."""

_FROM_COLOUR = (Property.X, Property.Y, Property.SIZE)


@dataclass(frozen=True, slots=True, eq=False)
class ChangeSequences:
    """How both hands change through a track.

    Attributes:
        times: (n + 1,) evenly spaced seconds, from the track's first sample to its last.
        courses: (2, 5, n + 1) each `Hand`'s `Property` at those times, smoothed. Places start from
            where the neck first was. What was never seen stays 0.
        properties: Those that this camera measures.
    """

    times: np.ndarray
    courses: np.ndarray
    properties: tuple[Property, ...]

    @property
    def step(self) -> float:
        return float(self.times[1] - self.times[0])

    @property
    def rates(self) -> np.ndarray:
        """(2, 5, n) change a second between the times: the bars of Hu's figures."""
        return np.diff(self.courses) / self.step


def change_sequences(track: Track) -> ChangeSequences:
    """The sequences of a track of two samples or more, with `DYNAMICS` and the basic channels."""
    rows = track[DYNAMICS.name]
    journey = np.cumsum(track[TRAVEL.name] * track.intervals[:, None], axis=0)
    measured = np.empty((len(Hand), len(Property), len(track)))
    by_sample = measured.transpose(2, 0, 1)
    # Hu's three axes all point against the track's.
    by_sample[..., PLACE] = -(rows[..., PLACE] + journey[:, None])
    by_sample[..., Property.SIZE] = rows[..., BOX]
    facing = np.minimum(np.abs(rows[..., NORMAL][..., 2]), 1)
    by_sample[..., Property.ORIENTATION] = np.degrees(np.arcsin(facing))

    times = np.linspace(track.times[0], track.times[-1], max(round(track.duration / STEP), 1) + 1)
    courses = _smooth_courses(track.times.astype(float), measured, times, BLUR)
    has_depth = np.isfinite(track[SIZE.name][0])
    return ChangeSequences(times, courses, tuple(Property) if has_depth else _FROM_COLOUR)


@kernel
def _smooth_courses(
    times: np.ndarray, measured: np.ndarray, ticks: np.ndarray, blurs: np.ndarray
) -> np.ndarray:
    courses = np.zeros((*measured.shape[:2], len(ticks)))
    for hand in range(len(measured)):
        for quantity, blur in enumerate(blurs):
            even = _resample(times, measured[hand, quantity], ticks)
            _blur(even, blur / (ticks[1] - ticks[0]), courses[hand, quantity])
    return courses


@kernel
def _resample(times: np.ndarray, values: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    """Join the measured values with straight lines, and hold the first and the last."""
    even, tick, last = np.zeros(len(ticks)), 0, -1
    for k in range(len(times)):
        if math.isfinite(values[k]):
            while tick < len(ticks) and ticks[tick] <= times[k]:
                even[tick] = values[k]
                if last >= 0:
                    share = (times[k] - ticks[tick]) / (times[k] - times[last])
                    even[tick] += share * (values[last] - values[k])
                tick += 1
            last = k
    if last >= 0:
        even[tick:] = values[last]
    return even


@kernel
def _blur(values: np.ndarray, sigma: float, blurred: np.ndarray) -> None:
    reach, total = min(math.ceil(2.5 * sigma), len(values)), 0.0
    for shift in range(-reach, reach + 1):
        weight = math.exp(-0.5 * (shift / sigma) ** 2)
        total += weight
        for k in range(len(values)):
            blurred[k] += weight * values[min(max(k + shift, 0), len(values) - 1)]
    for k in range(len(values)):
        blurred[k] /= total
