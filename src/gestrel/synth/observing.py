"""What a tracker would report of a performance, with no picture drawn and no network run."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gestrel.core.frame import Frame
from gestrel.core.hand import LANDMARKS, PALM, Hand
from gestrel.core.observation import Observation
from gestrel.synth.anatomy import KNUCKLE
from gestrel.synth.camera import Camera
from gestrel.synth.performance import Performance
from gestrel.synth.rendering import FPS, batches, true_bodies
from gestrel.synth.scene import Scene
from gestrel.synth.skeleton import Posture, place_joints, place_landmarks

WEBCAM_SIZE = (640, 480)

# A hand tracker's errors at a scene's noise of 1, as standard deviations in palm lengths.
JITTER = 0.008
"""Of each landmark, afresh in each frame."""
BLUR_JITTER = 0.004
"""More of the same for each palm length a second at which the landmark moves."""
BIAS = 0.022
"""Of each landmark, drifting over a few seconds."""
DEPTH_ERROR = 2.0
"""How many times larger the errors are along the line of sight."""
DEPTH_SCALE_ERROR = 0.15
"""Of the logarithm of the factor by which a tracker flattens or deepens one person's hands."""
FINGER_DEPTH = (0.45, 1.0)
"""The share of its true depth that a digit is given: hand networks see a curled one flatter."""
KNUCKLE_CEILING = (40.0, 90.0)
"""The most degrees that a knuckle is seen to bend: networks place it short of the bone's end."""
END_ON = (0.5, 0.9)
"""Cosines to the line of sight between which a finger comes to be seen end on."""
FOLDING = np.array([0, 0.2, 0.8, 1.5])
"""The most of its depth that each joint of such a finger then loses: networks take it for bent."""

_BASES = np.array([0, *np.repeat([1, 5, 9, 13, 17], 4)])
"""The landmark at which each landmark's digit begins."""


def observe(
    performance: Performance,
    scene: Scene,
    *,
    fps: float = FPS,
    size: tuple[int, int] = WEBCAM_SIZE,
) -> Iterator[Observation | None]:
    """Yield the performer for each frame of `render`, or None while nothing of them is in view.

    A hand is there while its palm is in the picture, even if hidden, with errors that follow
    `scene.noise`. The body is exact, and the frames' pictures are black.
    """
    bodies = true_bodies(performance, scene, fps=fps, size=size)
    camera = Camera.of(scene, size, performance.lead)
    black = np.broadcast_to(np.uint8(0), (size[1], size[0], 3))
    errors = _TrackingErrors(scene)
    for times in batches(performance.duration, fps):
        posture = errors.misread(performance.movement(times, scene.seated))
        points = place_landmarks(posture, place_joints(posture, scene.build), scene.build)
        pixels = camera.project(points)
        distance = pixels[:, :, :1, 2].copy()
        pixels[..., 2] = (pixels[..., 2] - distance) * camera.intrinsics.fx / distance
        palms = pixels[:, :, PALM, :2].mean(axis=2)
        seen = np.all((palms >= 0) & (palms < size), axis=-1) & (distance[..., 0] > 0)
        for time, pair, shown in zip(times, errors.added(pixels, times), seen, strict=True):
            left, right = (Hand(pair[side], 1.0) if shown[side] else None for side in (0, 1))
            body = None if scene.lone_hand else next(bodies)
            if scene.nobody or not (body or left or right):
                yield None
            else:
                frame = Frame(float(time), black, camera.intrinsics)
                yield Observation(1, frame, body, (left, right))


class _TrackingErrors:
    def __init__(self, scene: Scene) -> None:
        self._rng = rng = np.random.default_rng([scene.seed, 6])
        self._noise = scene.noise
        self._depth_scale = np.exp(scene.noise * rng.normal(0, DEPTH_SCALE_ERROR))
        self._flattening = min(scene.noise, 1) * (1 - rng.uniform(*FINGER_DEPTH))
        self._knuckle_ceiling = rng.uniform(*KNUCKLE_CEILING) if scene.noise else np.inf
        self._hertz = rng.uniform(0.05, 0.4, (2, LANDMARKS, 3))
        self._phases = rng.uniform(0, 2 * np.pi, (2, LANDMARKS, 3))
        self._folding = min(scene.noise, 1) * rng.uniform() * FOLDING

    def misread(self, posture: Posture) -> Posture:
        grips = posture.grips.copy()
        grips[..., KNUCKLE] = np.minimum(grips[..., KNUCKLE], self._knuckle_ceiling)
        return replace(posture, grips=grips)

    def added(self, pixels: np.ndarray, times: np.ndarray) -> np.ndarray:
        """(T, 2, LANDMARKS, 3) exact landmarks as a tracker would give them."""
        palm = np.linalg.norm(pixels[:, :, 9:10] - pixels[:, :, :1], axis=-1, keepdims=True)
        velocity = np.gradient(pixels, times, axis=0) if len(times) > 1 else 0 * pixels
        jitter = JITTER * palm + BLUR_JITTER * np.linalg.norm(velocity, axis=-1, keepdims=True)
        drift = np.sqrt(2) * np.sin(
            2 * np.pi * np.multiply.outer(times, self._hertz) + self._phases
        )
        error = BIAS * palm * drift + jitter * self._rng.standard_normal(pixels.shape)
        error[:, :, 0, 2] = 0  # depths are measured from the wrist
        folded = self._folded(pixels)
        flatter = folded - (0, 0, self._flattening) * (folded - folded[:, :, _BASES])
        return flatter * (1, 1, self._depth_scale) + self._noise * error * (1, 1, DEPTH_ERROR)

    def _folded(self, pixels: np.ndarray) -> np.ndarray:
        fingers = pixels[:, :, 5:].reshape(len(pixels), 2, 4, 4, 3)
        reach, tips = fingers - fingers[..., :1, :], fingers[..., -1, :] - pixels[:, :, :1]
        end_on = np.interp(np.abs(tips[..., 2]) / np.linalg.norm(tips, axis=-1), END_ON, (0, 1))
        lost = end_on[..., None] * self._folding * reach[..., 2]
        folded = pixels.copy()
        folded[:, :, 5:, 2] -= lost.reshape(len(pixels), 2, -1)
        return folded
