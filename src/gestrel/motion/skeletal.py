"""Measuring from joints alone, so that landmarks and video can stand in for each other."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from gestrel.core.body import Joint
from gestrel.core.frame import Kind
from gestrel.core.landmarks import Trunk
from gestrel.core.observation import BodyObservation
from gestrel.core.track import Track
from gestrel.motion.channel import Channel
from gestrel.motion.channels import BASIC
from gestrel.motion.field import FIELD
from gestrel.motion.limbs import LimbField
from gestrel.motion.paths import JOINTS, TRAVEL, from_neck

STANDS_IN_FOR = {
    Kind.SKELETON_3D: (Kind.SKELETON_2D, Kind.DEPTH, Kind.COLOUR),
    Kind.SKELETON_2D: (Kind.COLOUR,),
    Kind.COLOUR: (Kind.SKELETON_2D,),
}
"""For a kind of source, the other kinds whose every joint and axis it has, the likest first."""

_AT_REST = np.full((len(Trunk), 3), np.nan)
_AT_REST[:2] = (0.5, 0, 0), (-0.5, 0, 0)  # the shoulders, which a track does not keep


class _SkeletonMeter:
    """The field of all that a source's landmarks show."""

    def __init__(self) -> None:
        self._limbs, self._travel = LimbField(), TRAVEL.meter()

    def __call__(self, before: BodyObservation, now: BodyObservation) -> np.ndarray:
        assert now.frame.landmarks is not None
        points, seconds = now.frame.landmarks.points, now.frame.time - before.frame.time
        return self._limbs.update(from_neck(points, now), self._travel(before, now), seconds)


SKELETON_FIELD = replace(FIELD, meter=_SkeletonMeter)


def channels_as(kind: Kind, unmeasured: Iterable[Channel]) -> tuple[Channel, ...]:
    """Channels that give what `from_joints` makes of examples of this kind, from another kind."""
    known = np.ones(JOINTS.blank.shape, np.float32)
    known[:, 2] = kind is Kind.DEPTH
    if kind is Kind.DEPTH:
        known[Joint.LEFT_ELBOW : Joint.LEFT_HAND] = np.nan
    joints = replace(JOINTS, meter=partial(_Masked, JOINTS, known))
    travel = replace(TRAVEL, meter=partial(_Masked, TRAVEL, known[Joint.HEAD]))
    field = replace(FIELD, meter=partial(_ArmMeter, joints, travel))
    return joints, travel, field, *(channel.unmeasured() for channel in unmeasured)


def from_joints(track: Track) -> Track:
    """The basic channels of a track, with a field that is drawn from its head and arms."""
    limbs = LimbField()
    steps = zip(track["joints"], track["travel"], track.intervals.tolist(), strict=True)
    field = [limbs.update(np.vstack([joints, _AT_REST]), *step) for joints, *step in steps]
    return Track(track.times, {c.name: track[c.name] for c in BASIC} | {"field": np.array(field)})


class _Masked:
    def __init__(self, channel: Channel, mask: np.ndarray) -> None:
        self._meter, self._mask = channel.meter(), mask

    def __call__(self, before: BodyObservation, now: BodyObservation) -> np.ndarray:
        return self._meter(before, now) * self._mask


class _ArmMeter:
    def __init__(self, joints: Channel, travel: Channel) -> None:
        self._limbs, self._joints, self._travel = LimbField(), joints.meter(), travel.meter()

    def __call__(self, before: BodyObservation, now: BodyObservation) -> np.ndarray:
        points = np.vstack([self._joints(before, now), _AT_REST])
        seconds = now.frame.time - before.frame.time
        return self._limbs.update(points, self._travel(before, now), seconds)
