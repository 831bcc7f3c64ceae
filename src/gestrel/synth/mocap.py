"""Drives the figure from motion capture, whatever the skeleton's names, units and up axis.

Only the directions of bones carry over, so the figure keeps its own proportions.
"""

import os
import re
from dataclasses import fields, replace
from pathlib import Path

import numpy as np

from gestrel.core.errors import DataError
from gestrel.core.span import Span
from gestrel.synth.bvh import Bone, Capture, read_capture
from gestrel.synth.performance import Performance
from gestrel.synth.poses import ARM, LOOSE
from gestrel.synth.skeleton import Posture
from gestrel.synth.vectors import FORWARD, SIDES, UP, turned, unit, upright

REST_POSE_JUMP = 0.5
"""Arm lengths. A wrist that leaps so far after the first frame shows that frame to be a T-pose."""

_HELPER_BONE = re.compile("twist|roll", re.IGNORECASE)


def perform_bvh(path: str | os.PathLike[str], *, label: str | None = None) -> Performance:
    """The movement in a BVH file, turned to face forward, as one span.

    The label defaults to the file's name.

    Raises:
        DataError: The file is cut off or damaged, or its arms cannot be identified.
    """
    capture = read_capture(path)
    arms = _find_limbs(capture, "hand|wrist")
    if arms is None:
        names = ", ".join(bone.name[:30] for bone in capture.bones[:12])
        cause = f"has no two arms that can be identified among its joints ({names}, …)"
        remedy = "Name the wrists like LeftHand and RightHand, each below an elbow and a shoulder"
        raise DataError(path, cause, remedy)
    opening, _ = _follow(replace(capture, values=capture.values[:2]), arms)
    leap = np.linalg.norm(np.diff(opening, axis=0), axis=-1).max(initial=0)
    if leap > REST_POSE_JUMP * _arm_length(opening):
        capture = replace(capture, values=capture.values[1:])
    recorded = _postures(capture, arms)

    def movement(times: np.ndarray, seated: bool) -> Posture:
        posture = _between(recorded, times / capture.interval)
        if not seated:
            return posture
        thighs, shins = (np.broadcast_to(way, posture.thighs.shape) for way in (FORWARD, -UP))
        return replace(posture, place=0 * posture.place, thighs=thighs, shins=shins)

    duration = len(capture.values) * capture.interval
    return Performance(duration, [Span(0.0, duration, label or Path(path).stem)], movement)


def _find_limbs(capture: Capture, end: str) -> list[list[Bone]] | None:
    """The left and right limbs that finish in `end`, each as three joints from the trunk outward.

    Skeletons agree on what a hand is called, but not on whether a "shoulder" is the collarbone, so
    the two joints above are found by walking up the hierarchy.
    """
    limbs = []
    for side in ("(left|l)", "(right|r)"):
        pattern = re.compile(rf"\b({side} ?({end})|({end}) ?{side})\b")
        tip = next((bone for bone in capture.bones if pattern.search(_words(bone.name))), None)
        limb: list[Bone] = []
        for bone in tip.lineage() if tip else ():
            if len(limb) < 3 and not _HELPER_BONE.search(bone.name):
                limb.insert(0, bone)
        if len(limb) < 3:
            return None
        limbs.append(limb)
    joints = _follow(capture, limbs)[0]
    gaps = [np.diff(joints, axis=2), np.diff(joints[:, :, 0], axis=1)]
    return limbs if all(np.linalg.norm(gap, axis=-1).min() > 0 for gap in gaps) else None


def _words(name: str) -> str:
    """Both `rig:LeftHand` and `Hand_L` as lower-case words."""
    return " ".join(re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()


def _follow(capture: Capture, limbs: list[list[Bone]]) -> tuple[np.ndarray, np.ndarray]:
    """Positions and rotations with leading axes of frame, side and joint."""
    positions, rotations = zip(*(capture.follow(b) for limb in limbs for b in limb), strict=True)
    return (
        np.stack(positions, axis=1).reshape(-1, 2, 3, 3),
        np.stack(rotations, axis=1).reshape(-1, 2, 3, 3, 3),
    )


def _arm_length(joints: np.ndarray) -> float:
    return float(np.linalg.norm(np.diff(joints, axis=2), axis=-1).sum(axis=2).mean())


def _postures(capture: Capture, arm_bones: list[list[Bone]]) -> Posture:
    arms, rotations = _follow(capture, arm_bones)
    shoulders = arms[:, 0, 0] - arms[:, 1, 0]
    leg_bones = _find_limbs(capture, "foot|ankle")
    if leg_bones:
        legs = _follow(capture, leg_bones)[0]
        pelvis, hips = legs[:, :, 0].mean(axis=1), legs[:, 0, 0] - legs[:, 1, 0]
    else:
        pelvis, hips = capture.follow(capture.bones[0])[0], shoulders
    spine = unit(arms[:, :, 0].mean(axis=1) - pelvis)

    # A row vector times `world` is upright, and on average faces forward.
    usual = spine.mean(axis=0)
    world = upright(usual * (np.abs(usual) == np.abs(usual).max()), shoulders.mean(axis=0))
    spine, shoulders, hips = spine @ world, shoulders @ world, hips @ world
    bones = unit(np.diff(arms, axis=2)) @ world
    lower = unit(np.diff(legs, axis=2)) @ world if leg_bones else np.broadcast_to(-UP, bones.shape)
    return Posture(
        place=(pelvis - np.median(pelvis, axis=0)) @ world * ARM / _arm_length(arms),
        pelvis=upright(spine + UP, hips),
        chest=upright(spine, shoulders),
        head=upright(spine + UP, shoulders),
        upper_arms=bones[:, :, 0],
        forearms=bones[:, :, 1],
        hands=_hands(bones, world.T @ rotations, shoulders),
        grips=np.tile(LOOSE.channels, (len(spine), 2, 1)),
        thighs=lower[:, :, 0],
        shins=lower[:, :, 1],
    )


def _hands(bones: np.ndarray, rotations: np.ndarray, leftward: np.ndarray) -> np.ndarray:
    """Carry each hand's axes along with its wrist joint.

    A file does not say which way a palm faces. But with every angle at zero, a hand continues its
    forearm and faces along the elbow's hinge, and the motion itself shows where that hinge lies.
    """
    inverse = np.swapaxes(rotations, -1, -2)
    # The slight lean toward the body decides for an elbow that never bends.
    bends = np.cross(bones[:, :, 0], bones[:, :, 1]) - 0.01 * unit(leftward)[:, None]
    hinge = turned(inverse[:, :, 0], SIDES[:, None] * bends).mean(axis=0)
    along = turned(inverse[:, :, 1], bones[:, :, 1]).mean(axis=0)
    palm, along, _ = np.moveaxis(upright(along, hinge), -1, 0)
    thumb = SIDES[:, None] * np.cross(palm, along)
    return rotations[:, :, 2] @ np.stack([thumb, along, palm], axis=-1)


def _between(recorded: Posture, frames: np.ndarray) -> Posture:
    """The postures at fractional frames. Neighbours are so alike that a plain blend will do."""
    frames = np.clip(frames, 0, len(recorded.place) - 1)
    before, after = np.floor(frames).astype(int), np.ceil(frames).astype(int)

    def blend(values: np.ndarray) -> np.ndarray:
        share = (frames - before).reshape(-1, *[1] * (values.ndim - 1))
        return (1 - share) * values[before] + share * values[after]

    return Posture(*(blend(getattr(recorded, part.name)) for part in fields(Posture)))
