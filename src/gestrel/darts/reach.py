"""One arm's recent movement, in the board's axes."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Intrinsics
from gestrel.darts.calibration import Calibration
from gestrel.motion.dynamics import BOX, NORMAL

SHOULDERS = 0.35
"""Metres between an adult's shoulder joints. From colour, this is all that gives distance."""
AHEAD = 0.25
"""Metres before the neck at which a hand lets go. From colour, it is taken to be there always."""


@dataclass(frozen=True, slots=True)
class Moment:
    """What the game keeps of a frame.

    Attributes:
        neck, joints, confidence: As in `Body`. The neck always has a distance.
        dynamics: The frame's row of `DYNAMICS`; None from colour.
    """

    time: float
    neck: np.ndarray
    joints: np.ndarray
    confidence: np.ndarray
    dynamics: np.ndarray | None


@dataclass(frozen=True, slots=True)
class Reach:
    """A hand in each frame in which it was seen.

    Attributes:
        places: (T, 3).
        offsets: (T, 3) the same, from the neck.
        flatness: (T,) 1 for a level palm and 0 for an upright one. NaN where unmeasured.
        sizes: (T,) of the hand, in any unit. NaN where unmeasured.
    """

    times: np.ndarray
    places: np.ndarray
    offsets: np.ndarray
    flatness: np.ndarray
    sizes: np.ndarray

    def rows(self, rows: slice) -> "Reach":
        return Reach(*(getattr(self, field.name)[rows] for field in fields(self)))


def reach_of(
    moments: Sequence[Moment], side: int, lens: Intrinsics, calibration: Calibration
) -> Reach | None:
    """The left (0) or right (1) hand; None if it was hardly seen."""
    seen = [m for m in moments if m.confidence[Joint.LEFT_HAND + side] >= SEEN]
    if len(seen) < 3:
        return None
    hands = np.array([m.joints[Joint.LEFT_HAND + side] for m in seen])
    necks = np.array([m.neck for m in seen])
    if seen[0].dynamics is None:
        hands[:, 2] = necks[:, 2] - AHEAD
        flatness = sizes = np.full(len(seen), np.nan)
    else:
        rows = np.array([m.dynamics for m in seen])[:, side]
        flatness, sizes = np.abs(calibration.turn(rows[:, NORMAL])[:, 1]), rows[:, BOX]
    places, necks = (calibration.place(lens.lift(pixels)) for pixels in (hands, necks))
    times = np.array([m.time for m in seen])
    return Reach(times, places, places - necks, flatness, sizes)
