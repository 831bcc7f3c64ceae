"""Which parts of the body a clip, and so a gesture, is made with: the arms, the hands or both."""

from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from gestrel.core.track import Track
from gestrel.hands.clips import read_clip
from gestrel.hands.shape import WRIST, palm_length
from gestrel.motion.activity import moving_part
from gestrel.motion.hands import HANDS, are_seen
from gestrel.motion.paths import JOINTS
from gestrel.motion.posture import are_raised, hands

CLOSE = 0.14
"""A palm's length in picture heights, from which the hand is held out to the camera."""
LEGIBLE = 0.05
"""The same, from which a shape that the hand holds can be relied on."""
WELL_SEEN = 0.7
"""The share of the time for which an arm is up, for which its hand must have been read."""
STILL_ARM = 0.5
"""Body units that a hand's place varies by, when only the wrist and the fingers move."""
FOREARM, ON_THE_SPOT = 3.6, 1.5
"""Palm lengths that a wrist covers without the upper arm, and without much of the forearm."""
SHOWN_WITHIN = 1.2
"""Body units to either side of the neck. Further out, it is the arm that points."""


class Parts(Flag):
    """What is tracked and recognised."""

    NEITHER = 0
    ARMS = auto()
    HANDS = auto()
    BOTH = ARMS | HANDS


def with_body(track: Track) -> Track:
    """The samples in which the body was seen, and not just a hand."""
    if HANDS.name not in track.channels:
        return track
    is_seen = has_body(track[JOINTS.name])
    return track if is_seen.all() else track.rows(is_seen)


def is_bodiless(track: Track) -> bool:
    """Whether it says nothing of the arms: it is a photo, or mostly of a lone hand."""
    return len(track) == 1 or 2 * len(with_body(track)) < len(track)


def has_body(joints: np.ndarray) -> np.ndarray:
    """For each of (..., joints, 3) rows of a tracker that also finds lone hands."""
    return np.asarray(~np.isnan(joints[..., 0]).all(axis=-1))


def arm_movement(track: Track) -> Track | None:
    """What the arm recogniser would judge; None if no body is seen to move."""
    return moving_part(with_body(track))


def parts_of(track: Track) -> Parts:
    """What a clip or a photo shows a gesture with. `NEITHER` if it shows none."""
    return shown_with(track).parts


@dataclass(frozen=True, slots=True)
class Shown:
    """How a clip shows its gesture.

    Attributes:
        place: Where an arm brought the hand, in body units, if that might be the gesture instead.
    """

    parts: Parts
    place: np.ndarray | None = None


def shown_with(track: Track) -> Shown:
    reading, moving = read_clip(track), arm_movement(track)
    segment = reading and (reading.movement or reading.pose)
    if not segment:
        return Shown(Parts.ARMS if moving else Parts.NEITHER)
    if is_bodiless(track):
        return Shown(Parts.HANDS)
    palm = float(np.median([palm_length(hand) for hand in segment.hands]))
    if not moving:
        is_shown = palm >= CLOSE or are_raised(track[JOINTS.name]).any()
        return Shown(Parts.HANDS if is_shown else Parts.NEITHER)
    covered = np.linalg.norm(np.ptp(segment.hands[:, WRIST, :2], axis=0)) / palm
    if palm >= CLOSE:
        return Shown(Parts.HANDS if covered < FOREARM else Parts.BOTH)
    raised, places = are_raised(moving[JOINTS.name]), hands(moving[JOINTS.name])[..., :2]
    is_read = raised.any() and are_seen(moving[HANDS.name])[raised].mean() >= WELL_SEEN
    if palm < LEGIBLE or covered > ON_THE_SPOT or not is_read:
        return Shown(Parts.ARMS)
    if np.linalg.norm(np.ptp(places, axis=0), axis=1).max() < STILL_ARM:
        return Shown(Parts.HANDS)
    place = np.median(np.c_[np.abs(places[raised, 0]), places[raised, 1]], axis=0)
    return Shown(Parts.HANDS, place) if place[0] < SHOWN_WITHIN else Shown(Parts.ARMS)
