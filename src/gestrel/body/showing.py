"""When a body's hands may be showing something with their fingers."""

import numpy as np

from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.observation import BodyObservation

MAX_DROP = 1.2
"""Shoulder widths below the neck, above which a hand may be showing something."""
MAX_SPEED = 2.0
"""Shoulder widths a second. A faster hand is only on its way, and blurred."""

_HANDS = slice(Joint.LEFT_HAND, None)


def are_in_sight(body: Body) -> np.ndarray:
    """(2,): whether the left and the right hand are seen, and high enough."""
    is_high = body.joints[_HANDS, 1] < body.neck[1] + MAX_DROP * body.shoulder_width
    return is_high & (body.confidence[_HANDS] >= SEEN)


def are_steady(before: BodyObservation, now: BodyObservation) -> np.ndarray:
    """(2,): whether each is slow enough to be sharp."""
    moves = np.linalg.norm(now.body.joints[_HANDS, :2] - before.body.joints[_HANDS, :2], axis=1)
    return moves <= MAX_SPEED * now.body.shoulder_width * (now.frame.time - before.frame.time)
