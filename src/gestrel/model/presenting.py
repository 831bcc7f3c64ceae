"""Whether a hand is presented to the camera, or only hangs, talks or ends an outstretched arm."""

import numpy as np

from gestrel.core.body import Joint
from gestrel.hands.shape import palm_length
from gestrel.model.parts import CLOSE
from gestrel.motion.hands import are_seen
from gestrel.motion.posture import RAISED_HEIGHT

OVERHEAD, OUTSTRETCHED = 1.0, 1.75
"""Body units above the neck and to its side, past which it is the arm that is raised or points."""
CHEST, ABREAST = 0.6, 0.35
"""Body units below the neck and apart in height. Hands that are abreast there rest or talk."""
FACE = 0.35
"""Body units from the middle of the head, within which a hand touches it."""


def presented(hands: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """A row of the `HANDS` channel, without the hands that the row of joints shows to be elsewhere.

    A hand near the lens always counts, since the body's tracker misplaces it.
    """
    across, down = joints[Joint.LEFT_HAND :, :2].T
    is_away = (down >= RAISED_HEIGHT) | (down < -OVERHEAD) | (np.abs(across) > OUTSTRETCHED)
    is_away |= (down.max() > CHEST) & (abs(down[0] - down[1]) < ABREAST)
    is_away |= np.hypot(across - joints[Joint.HEAD, 0], down - joints[Joint.HEAD, 1]) < FACE
    for side in np.flatnonzero(is_away & are_seen(hands)):
        is_away[side] = palm_length(hands[side]) < CLOSE
    return np.where(is_away[:, None, None], 0, hands)
