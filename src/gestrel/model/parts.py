"""Which parts of the body a clip, and so a gesture, is made with: the arms, the hands or both."""

from enum import Flag, auto

import numpy as np

from gestrel.core.observation import PALMS_PER_SHOULDER_WIDTH
from gestrel.core.track import Track
from gestrel.hands.clips import Reading, read_clip
from gestrel.hands.shape import WRIST, palm_length
from gestrel.motion.activity import moving_part
from gestrel.motion.hands import HANDS, are_seen
from gestrel.motion.paths import JOINTS
from gestrel.motion.posture import are_raised, hands

CLOSE = 0.11
"""A palm's length in picture heights, from which the hand is within about a metre of a webcam."""
LEGIBLE = 0.05
"""The same, from which a shape that the hand holds can be relied on."""
WELL_SEEN = 0.7
"""The share of the time for which an arm is up, for which its hand must have been read."""
STILL_ARM = 0.5
"""Body units that a hand's place varies by, when only the wrist and the fingers move."""
FOREARM = 1.0
"""Body units that a hand covers without the upper arm."""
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


def has_body(joints: np.ndarray) -> np.ndarray:
    """For each of (..., joints, 3) rows of a tracker that also finds lone hands."""
    return np.asarray(~np.isnan(joints[..., 0]).all(axis=-1))


def arm_movement(track: Track) -> Track | None:
    """What the arm recogniser would judge; None if no body is seen to move."""
    return moving_part(with_body(track))


def parts_of(track: Track) -> Parts:
    """What a clip or a photo shows a gesture with. `NEITHER` if it shows none."""
    reading, moving = read_clip(track), arm_movement(track)
    if reading is None or moving is None:
        return Parts.HANDS if reading else Parts.ARMS if moving else Parts.NEITHER
    if 2 * len(with_body(track)) < len(track):
        return Parts.HANDS
    segment = reading.pose or reading.movement
    assert segment is not None
    palm = float(np.median([palm_length(hand) for hand in segment.hands]))
    if palm >= CLOSE:
        covered = np.linalg.norm(np.ptp(segment.hands[:, WRIST, :2], axis=0)) / palm
        return Parts.HANDS if covered < FOREARM * PALMS_PER_SHOULDER_WIDTH else Parts.BOTH
    return Parts.HANDS if palm >= LEGIBLE and _fingers_carry(reading, moving) else Parts.ARMS


def _fingers_carry(reading: Reading, moving: Track) -> bool:
    """Whether the arm stays put, or only brings up a hand that then shows a pose."""
    raised = are_raised(moving[JOINTS.name])
    if not raised.any() or are_seen(moving[HANDS.name])[raised].mean() < WELL_SEEN:
        return False
    places = hands(moving[JOINTS.name])[..., :2]
    if reading.pose and not reading.movement:
        return bool(np.abs(places[raised, 0]).max() < SHOWN_WITHIN)
    return bool(np.linalg.norm(np.ptp(places, axis=0), axis=1).max() < STILL_ARM)
