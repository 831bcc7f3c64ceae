"""A posture, which suits any body, and the joints that it gives one body."""

from dataclasses import dataclass

import numpy as np

from gestrel.synth.anatomy import hand_points
from gestrel.synth.scene import Build
from gestrel.synth.vectors import SIDES, turned

# Metres, for an adult of average height.
AVERAGE_HEIGHT = Build().height
HALF_SHOULDERS = 0.178
UPPER_ARM = 0.295
FOREARM = 0.255
PALM = 0.09
HALF_HIPS = 0.088
SPINE = 0.49
THIGH = 0.42
SHIN = 0.42
ANKLE = 0.07
SHRUG = 0.045
"""How far a shoulder follows its arm upward or forward."""


@dataclass(frozen=True, slots=True)
class Posture:
    """Which way each part points in the world, at T instants. Pairs are left, then right.

    Attributes:
        place: (T, 3) metres over the floor of the pelvis. Its height follows from the legs.
        pelvis, chest, head: (T, 3, 3) rotations.
        upper_arms, forearms, thighs, shins: (T, 2, 3) unit vectors, away from the trunk.
        hands: (T, 2, 3, 3) with columns toward the thumb, along the fingers and out of the palm.
        grips: (T, 2, channels) rows of `Grip.channels`.
    """

    place: np.ndarray
    pelvis: np.ndarray
    chest: np.ndarray
    head: np.ndarray
    upper_arms: np.ndarray
    forearms: np.ndarray
    hands: np.ndarray
    grips: np.ndarray
    thighs: np.ndarray
    shins: np.ndarray


@dataclass(frozen=True, slots=True)
class Joints:
    """Metres to the performer's left, up from the floor and forward.

    Single joints are (T, 3); pairs are (T, 2, 3), left then right. The neck is midway between the
    resting shoulders, the head is its centre and a hand is the middle of its knuckles.
    """

    pelvis: np.ndarray
    neck: np.ndarray
    head: np.ndarray
    shoulders: np.ndarray
    elbows: np.ndarray
    wrists: np.ndarray
    hands: np.ndarray
    hips: np.ndarray
    knees: np.ndarray
    ankles: np.ndarray


def shoulder_width(build: Build) -> float:
    """Metres between the shoulder joints."""
    return 2 * HALF_SHOULDERS * build.shoulders * build.height / AVERAGE_HEIGHT


def neck_height(build: Build, *, seated: bool) -> float:
    return (ANKLE + SHIN + (0 if seated else THIGH) + SPINE) * build.height / AVERAGE_HEIGHT


def place_joints(posture: Posture, build: Build) -> Joints:
    """Chain the bones from the pelvis outward, with the lower foot on the floor."""
    size = build.height / AVERAGE_HEIGHT
    legs = size * (THIGH * posture.thighs + SHIN * posture.shins)
    pelvis = posture.place.copy()
    pelvis[:, 1] = size * ANKLE - legs[:, :, 1].min(axis=1)
    hips = pelvis[:, None] + _either_side(posture.pelvis, size * HALF_HIPS * build.hips)

    neck = pelvis + size * SPINE * (0.3 * posture.pelvis[..., 1] + 0.7 * posture.chest[..., 1])
    head = neck + size * (0.1 * posture.chest[..., 1] + turned(posture.head, (0, 0.11, 0.02)))

    raised = np.maximum(posture.upper_arms @ posture.chest, 0) * (0, 1, 0.7)
    shoulders = neck[:, None] + _either_side(posture.chest, shoulder_width(build) / 2)
    shoulders += size * SHRUG * turned(posture.chest[:, None], raised)
    elbows = shoulders + size * build.arms * UPPER_ARM * posture.upper_arms
    wrists = elbows + size * build.arms * FOREARM * posture.forearms
    hands = wrists + size * PALM * posture.hands[..., 1]
    knees = hips + size * THIGH * posture.thighs
    return Joints(pelvis, neck, head, shoulders, elbows, wrists, hands, hips, knees, hips + legs)


def place_landmarks(posture: Posture, joints: Joints, build: Build) -> np.ndarray:
    """(T, 2, 21, 3) metres of both hands' landmarks, in MediaPipe's order."""
    points = hand_points(posture.grips, fingers=build.fingers, palm_width=build.palm_width)
    metres = PALM * build.height / AVERAGE_HEIGHT
    return joints.wrists[:, :, None] + metres * points @ np.swapaxes(posture.hands, -1, -2)


def _either_side(rotation: np.ndarray, metres: float) -> np.ndarray:
    return metres * SIDES[:, None] * rotation[:, None, :, 0]
