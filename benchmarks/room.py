"""Sets a depth clip whose background was removed in a furnished room, for `depth-room`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from gestrel.core.frame import Frame, Intrinsics

NOISE = 0.0015
"""Standard deviation in metres at one metre. It grows with the square of the distance."""
HOLES = 0.01
"""The share of pixels that lose their reading in each frame."""


def furnish(frames: Iterable[Frame], seed: int) -> Iterator[Frame]:
    """The frames with a floor, a wall, furniture, noise and holes. One seed gives one room."""
    random = np.random.default_rng(seed)
    room = None
    for frame in frames:
        if room is None:
            room = build_room(frame.image, frame.intrinsics, random)
        floor_and_wall, furniture = room
        depth = np.minimum(np.where(frame.image > 0, frame.image, floor_and_wall), furniture)
        depth += NOISE * depth**2 * random.standard_normal(depth.shape, np.float32)
        depth.flat[random.integers(depth.size, size=round(HOLES * depth.size))] = 0
        yield replace(frame, image=depth)


def build_room(
    person: np.ndarray, camera: Intrinsics, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Depth images of what lies behind the person and of what stands nearer (inf elsewhere)."""
    rows, columns = np.indices(person.shape)
    points = camera.lift(np.dstack([columns, rows, person]))[person > 0]
    middle, _, distance = np.median(points, axis=0)
    soles = np.quantile(points[:, 1], 0.995)
    across, down = (columns - camera.cx) / camera.fx, (rows - camera.cy) / camera.fy

    floor = np.where(down > 0, soles / np.maximum(down, 1e-6), np.inf)
    slant = random.choice([-1, 1]) * random.uniform(0.1, 0.3)
    wall = (distance + random.uniform(0.6, 1.0) - slant * middle) / (1 - slant * across)

    furniture = np.full(person.shape, np.inf)
    for side in (-1, 1):
        inner = middle + side * random.uniform(0.5, 0.8)
        left, right = sorted([inner, inner + side * random.uniform(0.4, 0.8)])
        front = distance - random.uniform(0.7, 1.3)
        low = (left, soles - random.uniform(0.5, 1.0), front)
        high = (right, soles, front + 0.4)
        furniture = np.minimum(furniture, _box(across, down, low, high))
    return np.minimum(floor, wall).astype(np.float32), furniture.astype(np.float32)


def _box(
    across: np.ndarray, down: np.ndarray, low: tuple[float, ...], high: tuple[float, ...]
) -> np.ndarray:
    """The depth at which each ray enters an upright box, or inf."""
    rays = np.stack([across, down, np.ones_like(across)]) + 1e-9
    first, second = (np.reshape(corner, (3, 1, 1)) / rays for corner in (low, high))
    enters, leaves = np.minimum(first, second).max(axis=0), np.maximum(first, second).min(axis=0)
    return np.where(enters < leaves, enters, np.inf)
