"""A furnished room, laid out from the scene's seed so that nothing hides the performer's arms."""

from collections.abc import Iterator

import numpy as np

from gestrel.synth.scene import Colour, Scene
from gestrel.synth.skeleton import AVERAGE_HEIGHT, SHIN
from gestrel.synth.solids import box, moved
from gestrel.synth.vectors import UP, about

CEILING = 2.7
"""Metres."""
_FAR = 30.0
"""Metres that the floor and the walls run on, well past any camera."""


def room_solids(scene: Scene) -> np.ndarray:
    """The floor, walls and furniture, as (solids, COLUMNS) in the world."""
    rng = np.random.default_rng([scene.seed, 2])
    back = -rng.uniform(0.8, 1.8)
    walls = np.array([*_shell(rng, back, scene.distance), *_along_the_wall(rng, back)])
    parts = [
        moved(walls, about(UP, scene.viewpoint + rng.uniform(-14, 14)), np.zeros(3)),
        moved(np.array([*_table(rng)]), about(UP, scene.viewpoint), np.zeros(3)),
    ]
    if scene.seated:
        parts.append(np.array([*_chair(rng, SHIN * scene.build.height / AVERAGE_HEIGHT)]))
    return np.concatenate(parts)


def _paint(rng: np.random.Generator, darkest: float, lightest: float, tint: float) -> Colour:
    return tuple((rng.uniform(darkest, lightest) + rng.uniform(-tint, tint, 3)).tolist())


def _wood(rng: np.random.Generator) -> Colour:
    return tuple((rng.uniform(0.3, 0.75) * np.array([1, 0.8, rng.uniform(0.55, 0.8)])).tolist())


def _shell(rng: np.random.Generator, back: float, distance: float) -> Iterator[np.ndarray]:
    wall = _paint(rng, 0.65, 0.9, 0.05)
    yield box((-_FAR, -0.1, -_FAR), (_FAR, 0, _FAR), _wood(rng))
    yield box((-_FAR, CEILING, -_FAR), (_FAR, CEILING + 0.1, _FAR), (0.95, 0.95, 0.95))
    yield box((-_FAR, 0, back - 0.1), (_FAR, CEILING, back), wall)
    yield box((-_FAR, 0, back), (_FAR, 0.1, back + 0.015), (0.9, 0.9, 0.88))
    for side in (-1, 1):
        x = side * (rng.uniform(1.5, 3) + 0.25 * distance)
        yield box((x, 0, back), (x + side * 0.1, CEILING, _FAR), wall)


def _along_the_wall(rng: np.random.Generator, back: float) -> Iterator[np.ndarray]:
    """Doors, pictures, cupboards and bookshelves, with gaps between them."""
    left = rng.uniform(-3, -2.5)
    while left < 2.5:
        right = left + rng.uniform(0.6, 1.0)
        match rng.choice(["door", "picture", "cupboard", "shelves"]):
            case "door":
                yield box((left, 0, back), (right, 2.05, back + 0.04), _wood(rng))
            case "picture":
                low, high = rng.uniform(1.1, 1.4), rng.uniform(1.7, 2.1)
                yield box((left, low, back), (right, high, back + 0.02), _wood(rng))
                corner = (right - 0.05, high - 0.05, back + 0.025)
                yield box((left + 0.05, low + 0.05, back), corner, _paint(rng, 0.3, 0.7, 0.2))
            case "cupboard":
                corner = (right, rng.uniform(0.6, 1.9), back + rng.uniform(0.25, 0.4))
                yield box((left, 0, back), corner, _paint(rng, 0.25, 0.8, 0.08))
            case "shelves":
                yield from _shelves(rng, left, right, back)
        left = right + rng.uniform(0.2, 0.9)


def _shelves(
    rng: np.random.Generator, left: float, right: float, back: float
) -> Iterator[np.ndarray]:
    wood = _wood(rng)
    for height in np.arange(0.4, rng.uniform(1.2, 2), 0.38):
        yield box((left, height - 0.03, back), (right, height, back + 0.26), wood)
        for x in rng.uniform(left, right - 0.1, 5):
            corner = (x + rng.uniform(0.04, 0.1), height + rng.uniform(0.15, 0.3), back + 0.2)
            yield box((x, height, back), corner, _paint(rng, 0.25, 0.6, 0.2))


def _table(rng: np.random.Generator) -> Iterator[np.ndarray]:
    """To one side, and nearer to the camera than the performer is."""
    side, wood = rng.choice([-1, 1]), _wood(rng)
    inner, far, top = side * rng.uniform(0.65, 0.9), rng.uniform(0.45, 0.6), rng.uniform(0.5, 0.75)
    outer, near = inner + side * 0.9, far + 0.5
    yield box((inner, top - 0.04, far), (outer, top, near), wood)
    for x in (inner + side * 0.05, outer - side * 0.05):
        for z in (far + 0.05, near - 0.05):
            yield box((x - 0.025, 0, z - 0.025), (x + 0.025, top - 0.04, z + 0.025), wood)


def _chair(rng: np.random.Generator, seat: float) -> Iterator[np.ndarray]:
    colour = _paint(rng, 0.12, 0.4, 0.05)
    yield box((-0.23, seat - 0.06, -0.2), (0.23, seat, 0.27), colour)
    yield box((-0.21, seat, -0.22), (0.21, seat + 0.45, -0.17), colour)
    for x in (-0.2, 0.2):
        for z in (-0.18, 0.23):
            yield box((x - 0.02, 0, z - 0.02), (x + 0.02, seat, z + 0.02), colour)
