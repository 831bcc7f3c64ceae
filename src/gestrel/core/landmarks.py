"""What someone else's tracker saw in one frame, in place of a picture."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gestrel.core.body import Joint
from gestrel.core.frame import Kind


class Trunk(IntEnum):
    """The rows of a skeleton that follow those of `Joint`."""

    LEFT_SHOULDER = len(Joint)
    RIGHT_SHOULDER = len(Joint) + 1
    LEFT_HIP = len(Joint) + 2
    RIGHT_HIP = len(Joint) + 3
    LEFT_KNEE = len(Joint) + 4
    RIGHT_KNEE = len(Joint) + 5


SHOULDERS = [Trunk.LEFT_SHOULDER, Trunk.RIGHT_SHOULDER]
HIPS = [Trunk.LEFT_HIP, Trunk.RIGHT_HIP]


@dataclass(frozen=True, slots=True)
class Landmarks:
    """A skeleton or one hand, in the source's own unit, as a camera that faces them would see it.

    Attributes:
        points: Rows of right, down and away: those of `Joint` and `Trunk`, or a `Hand`'s. A point
            that was not seen is NaN. Away is 0 if the source has no third axis.
        axes: The signs that turn x and y back into the source's own.
        is_metric: The unit is known to be the metre.
    """

    kind: Kind
    points: np.ndarray
    axes: tuple[int, int]
    is_metric: bool = False
