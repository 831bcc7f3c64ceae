"""Films a performance in a scene, and says where the joints truly are in each frame."""

import math
from collections.abc import Iterator

import numpy as np

from gestrel.core.body import Body
from gestrel.core.errors import SettingError
from gestrel.core.frame import VIDEO_KINDS, Frame, Kind
from gestrel.synth.camera import Camera
from gestrel.synth.figure import figure_solids, paint_face
from gestrel.synth.performance import Performance
from gestrel.synth.raycast import NOTHING, cast, shade
from gestrel.synth.room import room_solids
from gestrel.synth.scene import Scene
from gestrel.synth.sensor import Sensor
from gestrel.synth.skeleton import shoulder_width
from gestrel.synth.solids import COLUMNS, moved
from gestrel.synth.vectors import unit

FPS = 20.0
SIZE = (320, 240)
SIDE_LIMITS = (16, 4096)
"""Pixels, for the width and for the height."""
MAX_FPS = 1000
BATCH = 64
"""Frames posed at once: enough to hide NumPy's overhead, few enough to keep memory flat."""
BLANK = 235
"""The grey behind a figure that has no room."""


def render(
    performance: Performance,
    scene: Scene,
    *,
    kind: Kind | str,
    fps: float = FPS,
    size: tuple[int, int] = SIZE,
) -> Iterator[Frame]:
    """Yield the frames one at a time, `size` being their width and height.

    The same arguments give the same pixels, and colour and depth line up exactly.
    """
    check_camera(kind, fps, size)
    return _frames(performance, scene, Kind(kind), fps, size)


def true_bodies(
    performance: Performance, scene: Scene, *, fps: float = FPS, size: tuple[int, int] = SIZE
) -> Iterator[Body]:
    """Yield what a perfect tracker would report for each frame of `render`.

    Distances are to the joints themselves, a few centimetres under the skin. Confidence is 1 for a
    joint within the picture, even a hidden one, and 0 outside.
    """
    check_camera(Kind.DEPTH, fps, size)
    camera = Camera.of(scene, size, performance.lead)
    for times in batches(performance.duration, fps):
        joints = performance.joints(times, scene)
        rows = [joints.head[:, None], joints.elbows, joints.wrists, joints.hands]
        pixels = camera.project(np.concatenate(rows, axis=1))
        for neck, points in zip(camera.project(joints.neck), pixels, strict=True):
            inside = np.all((points[:, :2] >= 0) & (points[:, :2] < size), axis=1)
            width = shoulder_width(scene.build) * camera.intrinsics.fx / neck[2]
            yield Body(0, neck, width, points, (inside & (not scene.nobody)).astype(float))


def check_camera(kind: Kind | str, fps: float, size: tuple[int, int]) -> None:
    least, most = SIDE_LIMITS
    if kind not in VIDEO_KINDS:
        raise SettingError(kind, "is not a kind of camera", "Choose colour or depth")
    if not 0 < fps <= MAX_FPS:
        raise SettingError(f"{fps} fps", "is out of range", f"Choose above 0 and up to {MAX_FPS}")
    if not least <= min(size) <= max(size) <= most:
        remedy = f"Choose sides of {least} to {most} pixels"
        raise SettingError(f"{size[0]}×{size[1]}", "is out of range", remedy)


def batches(duration: float, fps: float) -> Iterator[np.ndarray]:
    """The times of a film's frames, a few at a time."""
    count = max(1, math.ceil(duration * fps - 1e-6))
    for first in range(0, count, BATCH):
        yield np.arange(first, min(first + BATCH, count)) / fps


def _frames(
    performance: Performance, scene: Scene, kind: Kind, fps: float, size: tuple[int, int]
) -> Iterator[Frame]:
    camera = Camera.of(scene, size, performance.lead)
    focal = camera.intrinsics.fx
    sensor = Sensor(scene, size, focal)
    face = paint_face(scene.look, metres_per_pixel=scene.distance / focal)
    lamp = unit(np.random.default_rng([scene.seed, 4]).uniform((-0.8, -1, -1), (0.8, -0.4, -0.6)))

    def draw(solids: np.ndarray, depth: np.ndarray, image: np.ndarray) -> None:
        owner = np.full(depth.shape, NOTHING, np.int16)
        cast(solids, focal, depth, owner)
        if kind is Kind.COLOUR:
            shade(solids, focal, depth, owner, lamp, face, image)

    # The room stands still, so it is drawn once and the figure is drawn over a copy.
    room_depth = np.full(size[::-1], np.inf, np.float32)
    room_image = np.full((*size[::-1], 3), BLANK, np.uint8)
    if scene.room:
        draw(moved(room_solids(scene), camera.rotation, camera.shift), room_depth, room_image)

    for times in batches(performance.duration, fps):
        figures = np.empty((len(times), 0, COLUMNS))
        if not scene.nobody:
            posture = performance.movement(times, scene.seated)
            figures = figure_solids(posture, scene)
        for time, figure in zip(times, moved(figures, camera.rotation, camera.shift), strict=True):
            depth, image = room_depth.copy(), room_image.copy()
            draw(figure, depth, image)
            seen = sensor.depth(depth) if kind is Kind.DEPTH else sensor.colour(image, time)
            yield Frame(float(time), seen, camera.intrinsics)
