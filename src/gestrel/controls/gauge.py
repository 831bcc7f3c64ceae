"""Measuring one hand's values in each frame, before smoothing."""

import math
from dataclasses import dataclass

import numpy as np

from gestrel.controls.reach import Reach
from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Kind
from gestrel.core.hand import PINCH_GAPS, Hand
from gestrel.core.observation import PALMS_PER_SHOULDER_WIDTH, Observation

READABLE_PALM = 15.0
"""Pixels. Where a hand would be larger, one that the hand tracker does not find is not there."""
PALM_METRES = 0.095
"""An adult's, from which its size in the picture gives its distance."""
USUAL_DISTANCE = 0.6
"""Metres at which landmarks of a hand are taken to begin, since their camera is unknown."""
ARM_METRES = 0.6
"""From the shoulder to the palm: the range of `near`."""
FINGERTIPS = slice(4, None, 4)

# How far the readings of a still hand stray.
PALM_NOISE = 0.08  # palm lengths
JOINT_NOISE = 0.3  # palm lengths, for the hand of a body tracker
FINGER_NOISE = 0.13  # palm lengths
SIZE_NOISE = 0.05  # of the palm's length
ROLL_NOISE = 0.03  # of a half turn
DEPTH_NOISE = 0.03  # metres


@dataclass(frozen=True, slots=True)
class Reading:
    """A number or a point, with how far it strays while the hand is still."""

    value: np.ndarray
    noise: float


def palm_of(seen: Observation, side: int) -> np.ndarray | None:
    """The pixel of a hand: from its landmarks, or from the body where there can be none."""
    if hand := seen.hands[side]:
        return hand.palm if hand.size else None
    is_readable = seen.scale >= READABLE_PALM * PALMS_PER_SHOULDER_WIDTH
    if seen.body is None or (seen.frame.kind is Kind.COLOUR and is_readable):
        return None
    joint = Joint.LEFT_HAND + side
    return seen.body.joints[joint, :2] if seen.body.confidence[joint] >= SEEN else None


class Gauge:
    """For one hand, from the frame in which it appears."""

    def __init__(self, seen: Observation, side: int, palm: np.ndarray) -> None:
        self.reach, self._side = Reach(seen, side, palm), side
        self._first_size: float | None = None

    def read(self, seen: Observation, palm: np.ndarray) -> dict[str, Reading]:
        """`place`, which is x and y, and those of `pinch`, `roll`, `near` and `fingers` in view."""
        self.reach.follow(seen)
        hand = seen.hands[self._side]
        length = hand.size if hand else seen.scale / PALMS_PER_SHOULDER_WIDTH
        noise = (PALM_NOISE if hand else JOINT_NOISE) * length / self.reach.size.mean()
        readings = {"place": Reading(self.reach.locate(palm), noise)}
        if hand:
            return readings | _finger_readings(hand) | {"near": self._near_by_size(seen, hand)}
        if seen.body and _has_metres(seen):
            ahead = seen.body.neck[2] - seen.body.joints[Joint.LEFT_HAND + self._side, 2]
            readings["near"] = _number(ahead / ARM_METRES, DEPTH_NOISE / ARM_METRES)
        return {name: each for name, each in readings.items() if np.isfinite(each.value).all()}

    def _near_by_size(self, seen: Observation, hand: Hand) -> Reading:
        """0.5 where the hand appeared, since one lens cannot tell a near hand from a large one."""
        first = self._first_size = self._first_size or hand.size
        frame = seen.frame
        began = USUAL_DISTANCE if frame.landmarks else frame.intrinsics.fx * PALM_METRES / first
        distance = began * first / hand.size
        return _number(0.5 + (began - distance) / ARM_METRES, SIZE_NOISE * distance / ARM_METRES)


def _finger_readings(hand: Hand) -> dict[str, Reading]:
    points = (hand.landmarks - hand.landmarks[0]) / hand.size
    gap = math.dist(points[4], points[8])
    touching, spread = PINCH_GAPS
    across, down, _ = points[9]
    return {
        # Not cut to the range yet, so that the smoothed value reaches both ends.
        "pinch": _number((spread - gap) / (spread - touching), FINGER_NOISE / (spread - touching)),
        "roll": _number(0.5 + math.atan2(-across, -down) / math.pi, ROLL_NOISE),
        "fingers": Reading(
            np.append(np.linalg.norm(points[FINGERTIPS], axis=1), gap), FINGER_NOISE
        ),
    }


def _has_metres(seen: Observation) -> bool:
    given = seen.frame.landmarks
    return seen.frame.kind is Kind.DEPTH or bool(given and given.is_metric)


def _number(value: float, noise: float) -> Reading:
    return Reading(np.array([value]), noise)
