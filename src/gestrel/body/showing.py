"""When a body's hands may be showing something with their fingers."""

import numpy as np

from gestrel.core.body import RAISED_HEIGHT, SEEN, Body, Joint

_HANDS = slice(Joint.LEFT_HAND, None)


def are_in_sight(body: Body) -> np.ndarray:
    """(2,): whether the left and the right hand are seen, and high enough."""
    is_high = body.joints[_HANDS, 1] < body.neck[1] + RAISED_HEIGHT * body.shoulder_width
    return is_high & (body.confidence[_HANDS] >= SEEN)
