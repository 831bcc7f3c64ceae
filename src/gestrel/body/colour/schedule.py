"""When the landmark network is worth its cost."""

import math
from typing import NamedTuple

STILL_SECONDS = 3.0  # between runs while nothing moves, only to confirm that it is a person
STILL_BACKOFF = 4.0  # each such run makes the next wait this many times longer, as for a portrait
STIRRING_SECONDS = 0.4  # the longest that carried joints go unchecked after anything has moved
TRAVEL = 2.0  # shoulder widths that a hand may be carried before its look has changed too much
MISMATCH = 1.5  # summed over frames; a clean match adds about a quarter
STRAY_CELLS = 20.0  # summed over frames: a hand's area of change where no limb is known to be
STRAY_SECONDS = 0.09  # between runs for that reason alone, as it may be a passer-by or a screen


class Evidence(NamedTuple):
    """One frame's reasons to doubt the carried joints.

    Attributes:
        travel: The furthest that a joint was carried, in shoulder widths.
        mismatch: The worst match of a limb that moved, where 1 is as bad as a miss.
        stray_cells: Changed cells within the arms' reach that no limb accounts for.
    """

    travel: float
    mismatch: float
    stray_cells: int


class Schedule:
    """Adds up the doubt since the last run, starting from one at `time`."""

    def __init__(self, time: float) -> None:
        self._ran = time
        self._stirred = -math.inf
        self._wait = STILL_SECONDS
        self._deadline = time + self._wait
        self._drift = self._stray = 0.0

    @property
    def undisturbed(self) -> bool:
        """Nothing has moved since before the last run, so that another can tell nothing new."""
        return self._stirred < self._ran

    def note(self, time: float, evidence: Evidence) -> None:
        if any(evidence):
            self._stirred = time
            self._deadline = min(self._deadline, time + STIRRING_SECONDS)
        self._drift += evidence.travel / TRAVEL + evidence.mismatch / MISMATCH
        self._stray += evidence.stray_cells / STRAY_CELLS

    def restart(self, time: float) -> None:
        """After a run. One on a moving, blurred frame is always followed by another."""
        self._wait = self._wait * STILL_BACKOFF if self.undisturbed else STILL_SECONDS
        self._ran = time
        self._deadline = time + (self._wait if self.undisturbed else STIRRING_SECONDS)
        self._drift = self._stray = 0.0

    def due(self, time: float, patience: float) -> bool:
        """With a `patience` of 2, a moving person gets about half as many runs as with 1."""
        stray = self._stray if time - self._ran >= patience * STRAY_SECONDS else 0.0
        overdue = time - self._deadline >= (patience - 1) * STIRRING_SECONDS
        return self._drift + stray >= patience or overdue
