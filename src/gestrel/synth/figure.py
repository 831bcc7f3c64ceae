"""Puts flesh, clothes and a face on a skeleton. Lengths are metres at the average height."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from gestrel.synth.raycast import FACE_EXTENT
from gestrel.synth.scene import Build, Look, Scene
from gestrel.synth.skeleton import AVERAGE_HEIGHT, Joints, Posture, place_joints, place_landmarks
from gestrel.synth.solids import COLUMNS, LENGTH, Finish, ellipsoid, limb
from gestrel.synth.vectors import FORWARD, LEFT, SIDES, turned

SKULL_RADIUS = 0.076
_SKULL_ABOVE_CENTRE = 0.022
_SHOES = (0.12, 0.11, 0.11)
_FACE_PIXELS = 192

# At each joint of each digit, from the thumb's base to the little finger's tip.
_DIGIT_RADII = 0.001 * np.array(
    [
        [21, 14, 11.5, 9.5],
        [12, 10.5, 9.7, 8.8],
        [12, 10.5, 9.8, 9],
        [11.5, 10.3, 9.5, 8.7],
        [11, 9.6, 8.8, 8.2],
    ]
)
_BONE_FINISHES = np.array([Finish.HAND, Finish.FINGER, Finish.FINGERTIP])


def figure_solids(posture: Posture, scene: Scene) -> np.ndarray:
    """What the scene shows of the figure at each instant, as (T, solids, COLUMNS)."""
    size, look = scene.build.height / AVERAGE_HEIGHT, scene.look
    # The figure is made at the average height and then scaled about the floor under its pelvis.
    build = replace(scene.build, height=AVERAGE_HEIGHT)
    joints = place_joints(posture, build)
    parts = list(_hands(posture, place_landmarks(posture, joints, build), look))
    if scene.lone_hand:
        parts += _arms(_leaving_picture(joints), build, look)
    else:
        parts += _arms(joints, build, look)
        parts += _head(posture, joints, look)
        parts += _trunk(posture, joints, build, look)
        parts += _legs(posture, joints, build, look)
    solids = np.concatenate([part.reshape(len(part), -1, COLUMNS) for part in parts], axis=1)
    solids[..., :LENGTH] *= size
    solids[..., [0, 2]] += (1 - size) * posture.place[:, None, [0, 2]]
    return solids


def paint_face(look: Look, *, metres_per_pixel: float) -> np.ndarray:
    """The front of the head as a square RGB picture, blurred to what the camera resolves."""
    face = np.full((_FACE_PIXELS, _FACE_PIXELS, 3), look.skin, np.float32)
    scale = _FACE_PIXELS / (2 * FACE_EXTENT * SKULL_RADIUS)
    skin = np.array(look.skin)

    def oval(x: float, down: float, wide: float, high: float, colour: np.ndarray) -> None:
        for side in SIDES:
            centre = (_FACE_PIXELS / 2 + side * x * scale, _FACE_PIXELS / 2 + down * scale)
            cv2.ellipse(face, (centre, (wide * scale, high * scale), 0), colour.tolist(), -1)

    oval(0.032, 0.016, 0.046, 0.032, 0.8 * skin)  # sockets
    oval(0.033, 0.0, 0.042, 0.009, 0.5 * np.array(look.hair))  # brows
    oval(0.032, 0.017, 0.031, 0.014, 0.3 * skin)  # lashes
    oval(0.032, 0.019, 0.028, 0.01, np.full(3, 0.85))
    oval(0.032, 0.018, 0.014, 0.014, np.array([0.1, 0.07, 0.05]))
    oval(0.009, 0.06, 0.018, 0.009, 0.5 * skin)  # nostrils
    oval(0, 0.084, 0.05, 0.018, skin * (0.85, 0.55, 0.58))  # lips
    oval(0, 0.083, 0.044, 0.004, 0.3 * skin)
    oval(0.023, 0.079, 0.012, 0.005, 0.5 * skin)  # corners of the mouth
    return cv2.GaussianBlur(face, (0, 0), 0.3 * metres_per_pixel * scale)


def _head(posture: Posture, joints: Joints, look: Look) -> Iterator[np.ndarray]:
    def at(left: float, up: float, forward: float) -> np.ndarray:
        return joints.head + turned(posture.head, (left, up, forward))

    skull, jaw, across = at(0, _SKULL_ABOVE_CENTRE, 0), at(0, -0.058, 0.018), posture.head[..., 0]
    radii = (SKULL_RADIUS, 0.052)
    yield limb(skull, jaw, radii, look.skin, Finish.FACE, across=across, squash=(1.05, 1.2))
    yield limb(at(0, 0.005, 0.084), at(0, -0.026, 0.094), (0.007, 0.013), look.skin)
    for side in SIDES:
        yield ellipsoid(at(side * 0.074, -0.008, 0), posture.head, (0.01, 0.028, 0.016), look.skin)
    yield ellipsoid(at(0, 0.048, -0.016), posture.head, (0.083, 0.072, 0.099), look.hair)
    nape, width = (at(0, -0.11, -0.05), 0.095) if look.long_hair else (at(0, -0.02, -0.035), 0.065)
    yield limb(at(0, 0.03, -0.035), nape, (0.08, width), look.hair, across=across, squash=(1, 0.8))
    shaded = (0.88 * look.skin[0], 0.86 * look.skin[1], 0.86 * look.skin[2])
    yield limb(
        joints.neck + 0.03 * posture.chest[..., 1], at(0, -0.04, -0.01), (0.06, 0.05), shaded
    )


def _trunk(posture: Posture, joints: Joints, build: Build, look: Look) -> Iterator[np.ndarray]:
    cloth = Finish.STRIPES if look.striped else Finish.CLOTH
    chest = joints.neck + turned(posture.chest, (0, -0.085, 0.005))
    waist = joints.pelvis + turned(posture.pelvis, (0, 0.17, 0.005))
    hem = joints.pelvis + turned(posture.pelvis, (0, 0.06, 0))
    ribs = 0.168 * build.shoulders * build.girth**0.3
    belly, hips = 0.148 * build.girth, 0.172 * build.hips * build.girth**0.5
    thick = 0.66 * build.girth**0.5
    across = posture.chest[..., 0]
    yield limb(chest, waist, (ribs, belly), look.shirt, cloth, across=across, squash=(0.75, thick))
    across = posture.pelvis[..., 0]
    yield limb(waist, hem, (belly, hips), look.shirt, cloth, across=across, squash=(0.3, thick))
    seat = (0.97 * hips, 0.12, 0.97 * hips * thick)
    yield ellipsoid(joints.pelvis, posture.pelvis, seat, look.trousers, Finish.CLOTH)
    collar = joints.neck + turned(posture.chest, (0, 0.048, -0.022))
    collars = np.broadcast_to(collar[:, None], joints.shoulders.shape)
    yield limb(collars, _deltoids(joints), (0.058, 0.047), look.shirt, cloth)


def _leaving_picture(joints: Joints) -> Joints:
    """Arms that run straight on from the forearm and never upward, so that no shoulder shows."""
    back = joints.elbows - joints.wrists
    back[..., 1] = -np.abs(back[..., 1])
    return replace(joints, elbows=joints.wrists + back, shoulders=joints.wrists + 4 * back)


def _deltoids(joints: Joints) -> np.ndarray:
    """The fullest part of each shoulder, a little way down the arm so that the shoulder slopes."""
    return joints.shoulders + 0.05 * (joints.elbows - joints.shoulders)


def _arms(joints: Joints, build: Build, look: Look) -> Iterator[np.ndarray]:
    cloth = Finish.STRIPES if look.striped else Finish.CLOTH
    shoulder, elbow, wrist = 0.052 * build.girth**0.7, 0.039 * build.girth**0.7, 0.025
    if look.long_sleeves:
        cuffs = joints.wrists + 0.14 * (joints.elbows - joints.wrists)
        yield limb(_deltoids(joints), joints.elbows, (shoulder, 1.15 * elbow), look.shirt, cloth)
        yield limb(joints.elbows, cuffs, (1.15 * elbow, 0.033), look.shirt, cloth)
        yield limb(cuffs, joints.wrists, (0.027, wrist), look.skin)
    else:
        cuffs = joints.shoulders + 0.45 * (joints.elbows - joints.shoulders)
        yield limb(_deltoids(joints), cuffs, (shoulder, shoulder), look.shirt, cloth)
        yield limb(cuffs, joints.elbows, (0.9 * shoulder, elbow), look.skin)
        yield limb(joints.elbows, joints.wrists, (1.04 * elbow, wrist), look.skin)


def _hands(posture: Posture, points: np.ndarray, look: Look) -> Iterator[np.ndarray]:
    thumbward, along, palmward = np.moveaxis(posture.hands, -1, 0)
    hinge = np.cross(along, palmward)
    heel = points[:, :, 0] + 0.012 * along
    ball = points[:, :, [5, 9, 13, 17]].mean(axis=2) - 0.004 * along
    yield limb(heel, ball, (0.032, 0.044), look.skin, Finish.HAND, across=hinge, squash=(0.5, 0.4))

    # The pad along the palm's outer edge, and the web between the thumb and the index finger.
    starts = np.stack([heel - 0.012 * thumbward + 0.005 * palmward, points[:, :, 2]], axis=2)
    ends = np.stack([points[:, :, 17], 0.8 * points[:, :, 5] + 0.2 * heel], axis=2)
    radii = (np.array([0.02, 0.012]), np.array([0.012, 0.012]))
    yield limb(starts, ends, radii, look.skin, Finish.HAND, across=hinge[:, :, None])

    digits = points[:, :, 1:].reshape(len(points), 2, 5, 4, 3)
    starts, ends = digits[..., :-1, :], digits[..., 1:, :]
    hinges = np.broadcast_to(hinge[:, :, None, None], starts.shape).copy()
    hinges[:, :, 0] = np.cross((ends - starts)[:, :, 0], (palmward - 0.6 * thumbward)[:, :, None])
    radii = (_DIGIT_RADII[:, :-1], _DIGIT_RADII[:, 1:])
    yield limb(starts, ends, radii, look.skin, _BONE_FINISHES, across=hinges)


def _legs(posture: Posture, joints: Joints, build: Build, look: Look) -> Iterator[np.ndarray]:
    thigh, knee = 0.088 * build.girth**0.7, 0.06 * build.girth**0.5
    yield limb(joints.hips, joints.knees, (thigh, knee), look.trousers, Finish.CLOTH)
    yield limb(joints.knees, joints.ankles, (knee, 0.044), look.trousers, Finish.CLOTH)
    heels = joints.ankles - (0, 0.028, 0)
    toes = heels + turned(posture.pelvis[:, None], 0.04 * SIDES[:, None] * LEFT + 0.15 * FORWARD)
    yield limb(heels, toes, (0.044, 0.038), _SHOES)
