"""A low-pass filter that is steady at rest and prompt in motion.

It follows the One Euro filter (Casiez, Roussel and Vogel, 2012), whose cut-off rises in proportion
to speed. Here it rises with a power of how far the input has strayed, in units of its noise, which
leaves a wider gap between jitter and the slowest movement.
"""

import math

import numpy as np

REST_RATE = 0.1
"""A second: the share of its error that the output makes up at rest, so that it ends on target."""
NOISE_RATE = 8.0
"""The same, once the input has strayed by `noise`."""
STEEPNESS = 8
"""The power with which that rate rises."""
MOTION_MEMORY = 0.2
"""Seconds for which a movement keeps the filter open, as through the turn of a stroke."""


class Smoother:
    """Filters a number or a point. `value` is the latest output."""

    def __init__(self, time: float, value: np.ndarray) -> None:
        self.value, self._time = value, time
        self._motion = 0.0

    def update(self, time: float, value: np.ndarray, noise: float) -> np.ndarray:
        """Take a later input, whose jitter seldom exceeds `noise`."""
        seconds, self._time = time - self._time, time
        error = value - self.value
        strayed = math.hypot(*error) / noise
        self._motion = max(strayed, self._motion * math.exp(-seconds / MOTION_MEMORY))
        rate = REST_RATE + NOISE_RATE * self._motion**STEEPNESS
        self.value = value - error * math.exp(-rate * seconds)
        return self.value
