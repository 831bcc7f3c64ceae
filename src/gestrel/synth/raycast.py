"""Draws solids, given in the camera's coordinates: right, down and away.

Each solid is tried only within its own bounds in the picture, so the cost follows the figure's
area. Depth needs `cast` alone; colour then runs `shade` on the pixels that were hit.
"""

import math

import numpy as np

from gestrel.core.compiled import compiled
from gestrel.synth.solids import AXES, BOX, COLOUR, FINISH, LENGTH, TAPER, Finish

NEAREST = 0.05
"""Metres within which the camera sees nothing."""
NOTHING = -1
"""The owner of a pixel that no solid has taken."""
FACE_EXTENT = 2.0
"""The face's picture covers this many head radii on each side of the skull's centre."""
AMBIENT = 0.55
"""The share of the light that comes from all around, as it does between pale walls."""
PALM_COLOUR, NAIL_COLOUR = (0.95, 0.68, 0.6), (1.0, 0.8, 0.76)
"""What any skin tends to on those parts."""
CREVICE_WIDTH = 0.004
"""Metres to which the shade between fingers reaches. A weaker one reaches thrice as far."""

Triple = tuple[float, float, float]


@compiled(nogil=True, error_model="numpy")
def cast(solids: np.ndarray, focal: float, depth: np.ndarray, owner: np.ndarray) -> None:
    """Where a solid is nearer than `depth`, write its distance there and its row in `owner`."""
    height, width = depth.shape
    for index in range(len(solids)):
        solid = solids[index]
        left, right = _bounds(solid, 0, focal, width)
        top, bottom = _bounds(solid, 1, focal, height)
        eye = _local(solid, -solid[0], -solid[1], -solid[2])
        step = _local(solid, 1 / focal, 0.0, 0.0)
        length, taper = solid[LENGTH], solid[TAPER]
        slope, closest = _slope(solid), _closest(solid)
        for y in range(top, bottom):
            first = _local(solid, -width / 2 / focal, (y - height / 2) / focal, 1.0)
            for x in range(left, right):
                if depth[y, x] < closest:
                    continue
                ray = _along(first, step, x)
                if length == BOX:
                    distance = _hit_box(eye, ray)
                else:
                    distance = _hit_rounded(eye, ray, length, taper, slope)
                if NEAREST < distance < depth[y, x]:
                    depth[y, x] = distance
                    owner[y, x] = index


@compiled(nogil=True, error_model="numpy")
def shade(
    solids: np.ndarray,
    focal: float,
    depth: np.ndarray,
    owner: np.ndarray,
    lamp: np.ndarray,
    face: np.ndarray,
    image: np.ndarray,
) -> None:
    """Paint the pixels that `cast` gave an owner, lit from the direction `lamp`."""
    height, width = depth.shape
    for y in range(height):
        for x in range(width):
            if owner[y, x] == NOTHING:
                continue
            solid, z = solids[owner[y, x]], depth[y, x]
            right, down = (x - width / 2) * z / focal, (y - height / 2) * z / focal
            point = _local(solid, right - solid[0], down - solid[1], z - solid[2])
            normal = _normal(solid, point)
            # Light that wraps past the edge of the lit side keeps shaded limbs looking round.
            lit = 0.5 + 0.5 * _dot(normal, (lamp[0], lamp[1], lamp[2]))
            light = (AMBIENT + (1 - AMBIENT) * 1.2 * lit * lit) * _pattern(solid, point)
            light *= 0.85 + 0.15 * abs(normal[2])
            painted = solid[FINISH] == Finish.FACE.value and point[2] < 0
            row = int((point[1] / FACE_EXTENT + 1) / 2 * len(face)) if painted else 0
            column = int((point[0] / FACE_EXTENT + 1) / 2 * len(face)) if painted else 0
            palm = nail = 0.0
            if solid[FINISH] >= Finish.HAND.value:
                palm, nail, crease = _hand_marks(solid, point)
                light *= (1 - crease) * _openness(depth, x, y, CREVICE_WIDTH * focal / z)
            for channel in range(3):
                colour = face[row, column, channel] if painted else solid[COLOUR + channel]
                colour += palm * (PALM_COLOUR[channel] - colour)
                colour += nail * (NAIL_COLOUR[channel] - colour)
                image[y, x, channel] = min(255.0, 255 * colour * light)


@compiled(error_model="numpy")
def _dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled(error_model="numpy")
def _along(start: Triple, step: Triple, count: float) -> Triple:
    return start[0] + count * step[0], start[1] + count * step[1], start[2] + count * step[2]


@compiled(error_model="numpy")
def _axis(solid: np.ndarray, index: int) -> Triple:
    at = AXES + 3 * index
    return solid[at], solid[at + 1], solid[at + 2]


@compiled(error_model="numpy")
def _local(solid: np.ndarray, x: float, y: float, z: float) -> Triple:
    """A vector in the solid's own coordinates."""
    a, b, c, v = _axis(solid, 0), _axis(solid, 1), _axis(solid, 2), (x, y, z)
    return _dot(a, v) / _dot(a, a), _dot(b, v) / _dot(b, b), _dot(c, v) / _dot(c, c)


@compiled(error_model="numpy")
def _slope(solid: np.ndarray) -> float:
    """The sine of the angle at which a rounded solid's side closes in."""
    return (1 - solid[TAPER]) / solid[LENGTH] if solid[LENGTH] > 0 else 0.0


@compiled(error_model="numpy")
def _radius(solid: np.ndarray, direction: int) -> float:
    """How far the unit ball or cube reaches along one of the camera's axes."""
    a, b, c = solid[AXES + direction], solid[AXES + 3 + direction], solid[AXES + 6 + direction]
    return abs(a) + abs(b) + abs(c) if solid[LENGTH] == BOX else math.sqrt(a * a + b * b + c * c)


@compiled(error_model="numpy")
def _closest(solid: np.ndarray) -> float:
    """The least depth of any part of the solid."""
    far_end = solid[2] + max(solid[LENGTH], 0.0) * solid[AXES + 5]
    return min(solid[2] - _radius(solid, 2), far_end - solid[TAPER] * _radius(solid, 2))


@compiled(error_model="numpy")
def _bounds(solid: np.ndarray, direction: int, focal: float, pixels: int) -> tuple[int, int]:
    """The range of columns (direction 0) or rows (1) that the solid can cover."""
    low, high = np.inf, -np.inf
    for along, scale in ((0.0, 1.0), (max(solid[LENGTH], 0.0), solid[TAPER])):
        centre = _along((solid[0], solid[1], solid[2]), _axis(solid, 1), along)
        wide, deep = scale * _radius(solid, direction), scale * _radius(solid, 2)
        for z in (max(centre[2] - deep, NEAREST), max(centre[2] + deep, NEAREST)):
            low = min(low, (centre[direction] - wide) / z)
            high = max(high, (centre[direction] + wide) / z)
    return max(int(low * focal + pixels / 2), 0), min(int(high * focal + pixels / 2) + 1, pixels)


@compiled(error_model="numpy")
def _hit_box(eye: Triple, ray: Triple) -> float:
    enter, leave = -np.inf, np.inf
    for start, step in ((eye[0], ray[0]), (eye[1], ray[1]), (eye[2], ray[2])):
        one, other = (-1 - start) / step, (1 - start) / step
        enter, leave = max(enter, min(one, other)), min(leave, max(one, other))
    return enter if enter < leave else np.inf


@compiled(error_model="numpy")
def _first_root(a: float, half_b: float, c: float) -> float:
    discriminant = half_b * half_b - a * c
    return (-half_b - math.sqrt(discriminant)) / a if discriminant >= 0 else np.inf


@compiled(error_model="numpy")
def _hit_ball(eye: Triple, ray: Triple, radius: float) -> float:
    return _first_root(_dot(ray, ray), _dot(eye, ray), _dot(eye, eye) - radius * radius)


@compiled(error_model="numpy")
def _hit_rounded(eye: Triple, ray: Triple, length: float, taper: float, slope: float) -> float:
    if length == 0:
        return _hit_ball(eye, ray, 1.0)
    # The side is the cone that touches both balls: (1 − slope²)(x² + z²) = (1 − slope·y)².
    flat, gap = 1 - slope * slope, 1 - slope * eye[1]
    side = _first_root(
        flat * (ray[0] * ray[0] + ray[2] * ray[2]) - (slope * ray[1]) ** 2,
        flat * (eye[0] * ray[0] + eye[2] * ray[2]) + slope * ray[1] * gap,
        flat * (eye[0] * eye[0] + eye[2] * eye[2]) - gap * gap,
    )
    if side == np.inf or slope <= eye[1] + side * ray[1] <= length + slope * taper:
        return side
    return min(_hit_ball(eye, ray, 1.0), _hit_ball((eye[0], eye[1] - length, eye[2]), ray, taper))


@compiled(error_model="numpy")
def _normal(solid: np.ndarray, point: Triple) -> Triple:
    """The surface's direction at a point of it, in the camera's coordinates."""
    x, y, z = point
    if solid[LENGTH] == BOX:
        most = max(abs(x), abs(y), abs(z))
        x, y, z = x * (abs(x) == most), y * (abs(y) == most), z * (abs(z) == most)
    else:
        y -= min(max(y - _slope(solid) * math.sqrt(x * x + z * z), 0.0), solid[LENGTH])
    a, b, c, zero = _axis(solid, 0), _axis(solid, 1), _axis(solid, 2), (0.0, 0.0, 0.0)
    normal = _along(_along(_along(zero, a, x / _dot(a, a)), b, y / _dot(b, b)), c, z / _dot(c, c))
    return _along(zero, normal, 1 / math.sqrt(_dot(normal, normal)))


@compiled(error_model="numpy")
def _ripple(phase: float) -> float:
    """A triangle wave from −1 to 1, of period 1."""
    return 4 * abs(phase - np.floor(phase) - 0.5) - 1


@compiled(error_model="numpy")
def _pattern(solid: np.ndarray, point: Triple) -> float:
    """The finish's brightness. It is fixed to the solid, so optical flow can follow it."""
    finish = solid[FINISH]
    if finish in (Finish.PLAIN.value, Finish.FACE.value) or finish >= Finish.HAND.value:
        return 1.0
    a, b, c = _axis(solid, 0), _axis(solid, 1), _axis(solid, 2)
    along = point[1] * math.sqrt(_dot(b, b))
    across = point[0] * math.sqrt(_dot(a, a)) + 0.6 * point[2] * math.sqrt(_dot(c, c))
    if finish == Finish.STRIPES.value:
        return 0.85 + min(max(0.5 * _ripple(along / 0.07), -0.2), 0.2)
    if finish == Finish.GRAIN.value:
        return 1 + 0.04 * _ripple(1.3 * across + 0.3 * _ripple(0.9 * along))
    folds = _ripple(11 * across + 6 * along + 0.4 * _ripple(5 * along))
    return 1 + 0.09 * folds * _ripple(3 * along - 4 * across)


@compiled(error_model="numpy")
def _hand_marks(solid: np.ndarray, point: Triple) -> Triple:
    """How much a point of a hand is palm, nail and crease: what tells its front from its back."""
    x, y, z = point
    front = min(max(0.5 + 1.5 * z, 0.0), 1.0)
    if solid[FINISH] == Finish.HAND.value:
        # Two lines cross the palm, bowed toward the wrist.
        lines = abs(abs(y / solid[LENGTH] - 0.72 + 0.15 * x * x) - 0.11)
        return 0.4 * front, 0.0, 0.16 * front * max(1 - lines / 0.03, 0.0)
    on_nail = (x / 0.6) ** 2 + ((y - solid[LENGTH]) / 0.8) ** 2 < 1 and z < 0
    nail = 0.6 if on_nail and solid[FINISH] == Finish.FINGERTIP.value else 0.0
    return 0.4 * front, nail, (0.08 + 0.17 * front) * max(1 - abs(y - 0.15) / 0.25, 0.0)


@compiled(error_model="numpy")
def _openness(depth: np.ndarray, x: int, y: int, radius: float) -> float:
    """The share of the light that reaches a pixel past its neighbours (ambient occlusion).

    Opposite neighbours are averaged, so that a slope does not shade itself.
    """
    height, width = depth.shape
    z, hidden = depth[y, x], 0.0
    for reach, weight in ((1.0, 0.11), (3.0, 0.06)):
        for dx, dy in ((1.0, 0.0), (0.7, 0.7), (0.0, 1.0), (-0.7, 0.7)):
            right, down = round(dx * reach * radius), round(dy * reach * radius)
            if abs(right) <= x < width - abs(right) and down <= y < height - down:
                one, other = z - depth[y + down, x + right], z - depth[y - down, x - right]
                most = 2 * reach * CREVICE_WIDTH
                sunk = min(max(one, -most), most) + min(max(other, -most), most)
                hidden += weight * min(max(sunk / most, 0.0), 1.0)
    return 1 - hidden
