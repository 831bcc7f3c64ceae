"""Repeated motion. A wave of eight cycles is folded until it looks like one of two or three."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.core.track import Track
from gestrel.motion.activity import signed_motion
from gestrel.motion.edits import joined

STEP = 0.05
"""Seconds. The finest period that is told apart."""
SHORTEST_PERIOD, LONGEST_PERIOD = 0.2, 1.8
"""Seconds: from a quick knock to a slow circle of the whole arm."""
ALIKE = 0.45
"""The correlation between the motion and itself a period later that counts as a repeat."""
CYCLES_KEPT = 2.0
"""Folding leaves from this many to one more, so once, twice and repeatedly stay different."""


@dataclass(frozen=True, slots=True)
class Repetition:
    """From `start` to `end`, the motion repeats every `period`. All in seconds."""

    start: float
    end: float
    period: float

    @property
    def cycles(self) -> float:
        return (self.end - self.start) / self.period


def repetition(track: Track) -> Repetition | None:
    """The most convincing stretch of nearly two cycles or more, if there is one."""
    steps = round(track.duration / STEP)
    if steps < 2 * SHORTEST_PERIOD / STEP:
        return None
    motion = signed_motion(track, steps)  # so that a steady motion cannot pass for a repeating one
    lags = round(SHORTEST_PERIOD / STEP), round(LONGEST_PERIOD / STEP)
    first, length, lag = _best_run(motion @ motion.T, *lags, ALIKE)
    if lag == 0:
        return None
    step = track.duration / steps
    start = track.times[0] + first * step
    return Repetition(start, start + (length + lag) * step, lag * step)


def folded(track: Track) -> Track:
    """The track with surplus whole cycles cut from its middle."""
    found = repetition(track)
    if found is None or found.cycles < CYCLES_KEPT + 1:
        return track
    cut = found.start + found.period
    surplus = np.floor(found.cycles - CYCLES_KEPT) * found.period
    return joined([track.between(-np.inf, cut), track.between(cut + surplus - STEP, np.inf)])


@kernel
def _best_run(
    likeness: np.ndarray, shortest: int, longest: int, alike: float
) -> tuple[int, int, int]:
    """The start, length and lag of the diagonal run that most exceeds `alike`."""
    steps = len(likeness)
    best, found = 0.0, (0, 0, 0)
    for lag in range(shortest, min(longest, steps // 2) + 1):
        total, first, opposed = 0.0, 0, 0.0
        for i in range(steps - lag):
            if total <= 0:
                total, first, opposed = 0.0, i, 0.0
            # People drift off their own beat, so the neighbouring lags may stand in.
            repeat = max(likeness[i, i + lag], likeness[i, i + lag - 1])
            total += max(repeat, likeness[i, min(i + lag + 1, steps - 1)]) - alike
            opposed += likeness[i, i + lag // 2]
            length = i - first + 1
            if total > best and length >= 0.75 * lag and opposed < 0.1 * length:
                best, found = total, (first, length, lag)
    return found
