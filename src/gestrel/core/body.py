"""Where one person's body is in one frame."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from gestrel.core.hand import Hand


class Joint(IntEnum):
    """Rows of `Body.joints`. Left and right are the performer's."""

    HEAD = 0
    LEFT_ELBOW = 1
    RIGHT_ELBOW = 2
    LEFT_WRIST = 3
    RIGHT_WRIST = 4
    LEFT_HAND = 5
    RIGHT_HAND = 6


SEEN = 0.5
"""The confidence from which a joint counts as seen rather than guessed."""
RAISED_HEIGHT = 1.2
"""Shoulder widths below the neck, above which a hand is up: clear of the waist, or of a desk."""


@dataclass(frozen=True, slots=True)
class Body:
    """One person's head, torso and hands.

    Attributes:
        person: The body tracker's id for them, which stays the same while they are in view.
        neck: Midway between the shoulders: pixel x, pixel y and metres away (NaN from colour).
        shoulder_width: Pixels between the shoulder joints if the person faced the camera, so it
            follows distance but not a turn of the body.
        joints: (len(Joint), 3) rows like `neck`. NaN where the tracker has not even a guess.
        confidence: (len(Joint),) from 0 to 1.
        silhouette: From depth, the frame's image with 0 wherever the person is not.
        partition_points: From depth, finds where the outline bends: (n, 3) metres right, down and
            away. Tracing an outline is dear, so it is left until someone asks.
        camera_shift: (2,) pixels by which the camera's own motion has moved the picture so far.
        owns: From colour, tells at which of (n, 2) pixels a change is this person's own doing.
        rough_hands: From colour, the last look at the end of each raised arm, left and right,
            however unsure. It is too rough for hand gestures, but helps to tell arm gestures apart.
    """

    person: int
    neck: np.ndarray
    shoulder_width: float
    joints: np.ndarray
    confidence: np.ndarray
    silhouette: np.ndarray | None = None
    partition_points: Callable[[], np.ndarray] | None = None
    camera_shift: np.ndarray = field(default_factory=lambda: np.zeros(2))
    owns: Callable[[np.ndarray], np.ndarray] | None = None
    rough_hands: tuple[Hand | None, Hand | None] = (None, None)
