"""One arm's recent movement, in the board's axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Intrinsics
from gestrel.darts.calibration import Calibration
from gestrel.motion.dynamics import BOX, NORMAL

SHOULDERS = 0.35
"""Metres between an adult's shoulder joints. From colour, this is all that gives distance."""
UPPER_ARM = 0.85
"""As a share of the length from the elbow to the knuckles."""
LONGEST = 90
"""The percentile of a forearm's lengths in the picture at which it is taken to be side on."""


@dataclass(frozen=True, slots=True)
class Moment:
    """What the game keeps of a frame.

    Attributes:
        neck, shoulder_width, joints, confidence: As in `Body`. The neck always has a distance.
        dynamics: The frame's row of `DYNAMICS`; None from colour.
    """

    time: float
    neck: np.ndarray
    shoulder_width: float
    joints: np.ndarray
    confidence: np.ndarray
    dynamics: np.ndarray | None


@dataclass(frozen=True, slots=True)
class Reach:
    """A hand in each frame in which it was seen.

    Attributes:
        places, necks: (T, 3).
        flatness: (T,) 1 for a level palm and 0 for an upright one. NaN where unmeasured.
        sizes: (T,) of the hand, in any unit. NaN where unmeasured.
    """

    times: np.ndarray
    places: np.ndarray
    necks: np.ndarray
    flatness: np.ndarray
    sizes: np.ndarray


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
        hands[:, 2] = necks[:, 2] - _ahead(seen, side)
        flatness = sizes = np.full(len(seen), np.nan)
    else:
        rows = np.array([m.dynamics for m in seen])[:, side]
        flatness, sizes = np.abs(calibration.turn(rows[:, NORMAL])[:, 1]), rows[:, BOX]
    places, necks = (calibration.place(lens.lift(pixels)) for pixels in (hands, necks))
    return Reach(np.array([m.time for m in seen]), places, necks, flatness, sizes)


def _ahead(moments: Sequence[Moment], side: int) -> np.ndarray:
    """Metres from the shoulder toward a colour camera, by how much each bone is foreshortened."""
    arm = [Joint.LEFT_ELBOW + side, Joint.LEFT_HAND + side]
    joints = np.array([(m.joints[arm, :2] - m.neck[:2]) / m.shoulder_width for m in moments])
    elbows, hands = SHOULDERS * joints.transpose(1, 0, 2)
    upper = np.linalg.norm(elbows - (SHOULDERS * (0.5 - side), 0), axis=1)
    fore = np.linalg.norm(hands - elbows, axis=1)
    length = np.percentile(fore, LONGEST)
    hidden = np.array([(UPPER_ARM * length) ** 2 - upper**2, length**2 - fore**2])
    return np.sqrt(np.maximum(hidden, 0)).sum(axis=0)
