"""Turns keyframed poses into postures: two-bone inverse kinematics, follow-through and sway."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from gestrel.synth.keyframes import Keyframes
from gestrel.synth.poses import ARM, Arm, Trunk, elbow_axes
from gestrel.synth.skeleton import FOREARM, THIGH, UPPER_ARM, Posture
from gestrel.synth.vectors import FORWARD, LEFT, SIDES, UP, about, dot, turned, unit

REACH_LIMITS = (0.24, 0.997)
"""Arm lengths from the shoulder to the wrist, with the elbow fully bent and all but straight."""
WRIST_LIMIT = 60.0
"""Degrees that a wrist bends to face the palm where it is wanted."""
WRIST_CONE = 75.0
"""The most degrees between a forearm and a hand that is told which way to point."""
WAG_LIMITS = (-50.0, 35.0)
"""Degrees toward the thumb. A wrist bends further toward the little finger."""
LAP = -0.68
"""The height of a seated person's resting wrists, in arm lengths from the shoulder."""
STEP = 0.68
"""Metres."""
HAND_LAG = 0.03
"""Seconds by which the hand trails the arm."""

Pose = TypeVar("Pose", Arm, Trunk)


class Step(NamedTuple, Generic[Pose]):
    """A pose that is approached from `start` and reached at `end`, in seconds."""

    start: float
    end: float
    pose: Pose


class Puppet:
    """Gives the posture at any times. Each list of steps begins with the pose to start in."""

    def __init__(
        self,
        arms: Sequence[Sequence[Step[Arm]]],
        trunk: Sequence[Step[Trunk]],
        rng: np.random.Generator,
    ) -> None:
        self._arms = [_keyframes(arm, _arm_channels([step.pose for step in arm])) for arm in arms]
        names = [field.name for field in fields(Trunk)]
        rows = [[getattr(step.pose, name) for name in names] for step in trunk]
        self._trunk = _keyframes(trunk, np.array(rows, float))
        self._follow = rng.uniform(0.5, 1.4)
        self._restless = rng.uniform(0.4, 1.2)
        self._hertz = rng.uniform(0.05, 0.33, (3, 12))
        self._phases = rng.uniform(0, 2 * np.pi, (3, 12))

    def __call__(self, times: np.ndarray, seated: bool) -> Posture:
        trunk = self._trunk.at(times).T
        lean, tilt, twist, nod, look, sit = trunk[:6]
        left, heading, stride, walked = trunk[6:] * (not seated)
        # The feet stay put, so the pelvis goes back to sit down and forward to get up.
        place = left[:, None] * LEFT + (1 if seated else -1) * THIGH * sit[:, None] * FORWARD
        sit = 1 - sit if seated else sit
        sway = self._sway(times)
        gait = np.pi * walked / STEP
        swing = (stride * np.sin(gait))[:, None] * SIDES

        arms = np.stack([arm.at(times) for arm in self._arms], axis=1)
        wrists = unit(arms[..., :3]) * arms[..., 3:4] + 0.006 * sway[:, :6].reshape(-1, 2, 3)
        wrists[..., 2] -= 0.3 * swing
        wrists = _lifted_onto_lap(wrists, sit)
        upper_arms, forearms, hinges = _bend_arms(wrists, arms[..., 4])
        trailing = np.stack([arm.at(times - HAND_LAG) for arm in self._arms], axis=1)
        hands = _turn_hands(forearms, hinges, trailing[..., 5:8])

        # The chest turns behind a reaching arm and leans away from a raised one.
        ahead = wrists[..., 2] - np.minimum(wrists[..., 0], 0)
        twist = twist - 9 * self._follow * ahead @ SIDES + 1.2 * sway[:, 6]
        tilt = tilt - 1.6 * self._follow * wrists[..., 1] @ SIDES + 0.6 * sway[:, 7]
        pelvis = about(UP, heading + 0.3 * twist) @ about(LEFT, 0.5 * lean)
        facing = about(UP, heading)
        bent = about(LEFT, lean + 0.6 * sway[:, 8]) @ about(FORWARD, -tilt)
        chest = about(UP, heading + twist) @ bent
        turn = heading + 0.3 * twist + look + 2.5 * sway[:, 9]
        head = about(UP, turn) @ about(LEFT, nod + 0.4 * lean + 1.5 * sway[:, 10])
        place[:, 0] += 0.006 * sway[:, 11] * (1 - sit)

        hip = np.radians(88 * sit[:, None] + 22 * swing)
        lifting = np.maximum((stride * np.cos(gait))[:, None] * SIDES, 0)
        knee = np.radians(88 * sit[:, None] + 45 * lifting)
        # Arms aim in the room rather than with the twisting chest, as a person's do.
        arm_frame = (facing @ bent)[:, None] * np.array([[[1, 1, 1]], [[-1, 1, 1]]])
        return Posture(
            place=place,
            pelvis=pelvis,
            chest=chest,
            head=head,
            upper_arms=turned(arm_frame, upper_arms),
            forearms=turned(arm_frame, forearms),
            hands=arm_frame @ hands,
            grips=trailing[..., 8:],
            thighs=turned(facing[:, None], _hanging(hip)),
            shins=turned(facing[:, None], _hanging(hip - knee)),
        )

    def _sway(self, times: np.ndarray) -> np.ndarray:
        """(T, 12) slow wanderings of about unit size, since nobody stands quite still."""
        waves = np.sin(2 * np.pi * self._hertz * times[:, None, None] + self._phases)
        return self._restless * waves.sum(axis=1) / 1.5


def _keyframes(steps: Sequence[Step[Pose]], values: np.ndarray) -> Keyframes:
    starts, ends = np.array([step[:2] for step in steps]).T
    return Keyframes(starts[1:], ends[1:], values)


def _arm_channels(poses: Sequence[Arm]) -> np.ndarray:
    """Rows of direction (3), reach, elbow, the wrist's three angles and the grip.

    Direction and reach are eased apart, so a stretched arm stays stretched between two poses.
    """
    wrists = np.array([(pose.out, pose.up, pose.forward) for pose in poses])
    elbow, flex, wag = np.array([(pose.elbow, pose.flex, pose.wag) for pose in poses], float).T
    reach = np.clip(np.linalg.norm(wrists, axis=1), *REACH_LIMITS)
    _, forearms, hinges = _bend_arms(wrists, elbow)
    palms = unit(np.array([pose.palm for pose in poses]))
    aimed = np.array([pose.fingers is not None for pose in poses])
    fingers = _within_cone(np.array([pose.fingers or FORWARD for pose in poses]), forearms)
    palms[aimed] = unit(palms - dot(palms, fingers) * fingers)[aimed]
    sideways = np.arctan2(-dot(np.cross(palms, fingers), forearms), dot(fingers, forearms))
    wag += aimed * np.clip(np.degrees(sideways[:, 0]), *WAG_LIMITS)
    toward_thumb = np.cross(hinges, forearms)
    roll = np.degrees(np.arctan2(-dot(palms, toward_thumb), dot(palms, hinges)))[:, 0]
    roll = (roll + 150) % 360 - 150  # a forearm turns further palm-down than palm-up
    bend = -np.degrees(np.arcsin(dot(palms, forearms)[:, 0]))
    bend = np.where(aimed, bend, np.clip(bend, -WRIST_LIMIT, 25))
    grips = np.array([pose.grip.channels for pose in poses])
    return np.column_stack([unit(wrists), reach, elbow, roll, bend + flex, wag, grips])


def _within_cone(fingers: np.ndarray, forearms: np.ndarray) -> np.ndarray:
    """The directions nearest to `fingers` in which a hand can point."""
    along = dot(fingers, forearms)
    angle = np.minimum(np.arccos(np.clip(along, -1, 1)), np.radians(WRIST_CONE))
    return np.cos(angle) * forearms + np.sin(angle) * unit(fingers - along * forearms)


def _bend_arms(wrists: np.ndarray, elbow: np.ndarray) -> tuple[np.ndarray, ...]:
    """The upper arms, the forearms and the elbows' inward axes that put the wrists in place."""
    aim = unit(wrists)
    reach = ARM * np.clip(np.linalg.norm(wrists, axis=-1, keepdims=True), *REACH_LIMITS)
    low, outward = elbow_axes(aim)
    swing = np.radians(elbow)[..., None]
    bulge = np.cos(swing) * low + np.sin(swing) * outward
    cosine = (UPPER_ARM**2 + reach**2 - FOREARM**2) / (2 * UPPER_ARM * reach)
    upper_arms = cosine * aim + np.sqrt(1 - cosine**2) * bulge
    return upper_arms, unit(reach * aim - UPPER_ARM * upper_arms), np.cross(bulge, aim)


def _turn_hands(forearms: np.ndarray, hinges: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Hand axes from the forearm's roll and the wrist's flex and wag."""
    roll, flex, wag = np.moveaxis(angles, -1, 0)
    neutral = np.stack([np.cross(hinges, forearms), forearms, hinges], axis=-1)
    return neutral @ about(UP, -roll) @ about(LEFT, flex) @ about(FORWARD, -wag)


def _lifted_onto_lap(wrists: np.ndarray, sit: np.ndarray) -> np.ndarray:
    below = sit[:, None] * np.logaddexp(0, 20 * (LAP - wrists[..., 1])) / 20
    return wrists + below[..., None] * (-0.5, 1, 1.1)


def _hanging(pitch: np.ndarray) -> np.ndarray:
    """Leg bones swung forward by (T, 2) radians, with the feet a little apart."""
    return unit(np.stack([0.03 * SIDES + 0 * pitch, -np.cos(pitch), np.sin(pitch)], axis=-1))
