"""The motion field: how much of the picture around the body moves which way, cell by cell.

A value is an area times a speed (square body units × body units a second), so it does not depend
on the frame rate, the resolution or the distance. Its shape is (CELLS, CELLS, WAYS): rows, columns,
then eight compass directions clockwise from the picture's right, toward the camera, and away.
"""

import math

import cv2
import numpy as np
from numba import njit

from gestrel.core.body import Body
from gestrel.imaging.crop import crop
from gestrel.imaging.flow import dense_flow
from gestrel.motion.channel import Channel, Distortion, Sighting
from gestrel.motion.paths import shoulder_metres

CELLS = 8
COMPASS = 8
TOWARD, AWAY = COMPASS, COMPASS + 1
WAYS = COMPASS + 2

WINDOW = 5.4
"""Body units a side: both arms stretched out, and from a raised hand down to the knees."""
WINDOW_DROP = 0.6
"""Body units from the neck down to the window's centre."""
PIXELS = 80
"""A side of the crop. A pixel is then about 2.3 cm, and a hand is a few pixels wide."""
FINE = 2 * PIXELS
"""The crop is cut this large and then averaged down, against noise and jagged edges."""

SWAY = 0.2
"""Body units a second (7 cm/s) taken off every speed: standing people and sensors do that much."""
TOP_SPEED = 12.0
"""Body units a second. Anything faster is an edge that was uncovered, not a limb."""
GREY_NOISE = 3.0
"""Grey levels by which a still pixel may change. Flow on such pixels is a guess."""
DEPTH_NOISE = 0.04
"""Body units (1.5 cm) by which a still surface may flicker from one frame to the next."""
NEAREST, FARTHEST = -2.4, 1.2
"""Body units from the neck, in depth, that span the grey scale on which flow is found."""
GREYS_PER_METRE = 50.0
"""The same for a whole room, which then spans 5 m."""

SUDDEN_GAIN, SUDDEN_FLOOR = 4.0, 0.15
"""A body cannot leap from rest. Activity past gain × the last + floor is a cut, and is capped."""

_NO_DEPTH = np.full((PIXELS, PIXELS), np.nan, np.float32)


class FieldMeter:
    """Measures the field between two sightings of one person."""

    def __init__(self) -> None:
        self._activity = math.inf

    def __call__(self, before: Sighting, now: Sighting) -> np.ndarray:
        if before is now:
            return np.zeros((CELLS, CELLS, WAYS), np.float32)
        field = _measure(before, now)
        limit, activity = SUDDEN_GAIN * self._activity + SUDDEN_FLOOR, float(field.sum())
        self._activity = min(activity, limit)
        return field * np.float32(limit / activity) if activity > limit else field


def _measure(before: Sighting, now: Sighting) -> np.ndarray:
    # Both pictures are cut by the same box, so a wobble of the tracker is not motion.
    if before.body.silhouette is None or now.body.silhouette is None:
        grey_now = _grey(_cut(now.frame.image, now.body))
        grey_before = _in_same_light(_grey(_cut(before.frame.image, now.body)), grey_now)
        depth_before = depth_now = _NO_DEPTH
        change = cv2.absdiff(grey_before, grey_now)
    else:
        scale = now.body.neck[2], shoulder_metres(now)
        fine_before, depth_before = _shade(_cut(before.body.silhouette, now.body), *scale)
        fine_now, depth_now = _shade(_cut(now.body.silhouette, now.body), *scale)
        grey_before, grey_now = _halve(fine_before), _halve(fine_now)
        # Outlines and holes flicker by a pixel even at rest. Erosion leaves only real change.
        change = _halve(cv2.erode(cv2.absdiff(fine_before, fine_now), np.ones((2, 2), np.uint8)))
    change = cv2.blur(change, (3, 3))
    if change.max() <= GREY_NOISE:
        return np.zeros((CELLS, CELLS, WAYS), np.float32)
    flow = dense_flow(grey_before, grey_now)
    return _pool(flow, change, depth_before, depth_now, now.frame.time - before.frame.time)


def _cut(image: np.ndarray, body: Body) -> np.ndarray:
    centre = (body.neck[0], body.neck[1] + WINDOW_DROP * body.shoulder_width)
    step = WINDOW * body.shoulder_width / FINE
    return crop(image, centre, step, (FINE, FINE), interpolation=cv2.INTER_NEAREST)


def _halve(fine: np.ndarray) -> np.ndarray:
    return cv2.resize(fine, (PIXELS, PIXELS), interpolation=cv2.INTER_AREA)


def _grey(fine: np.ndarray) -> np.ndarray:
    """Colour as grey; or a whole depth picture, for a fixed body that has no silhouette."""
    if fine.ndim == 2:
        return _halve(cv2.convertScaleAbs(fine, alpha=GREYS_PER_METRE))
    return _halve(cv2.cvtColor(fine, cv2.COLOR_RGB2GRAY))


def _in_same_light(before: np.ndarray, now: np.ndarray) -> np.ndarray:
    """Rescale `before` by the typical ratio of brightness, which a moving arm does not change."""
    sparse_before, sparse_now = before[::6, ::6], now[::6, ::6]
    lit = sparse_before > 16
    if not lit.any():
        return now
    ratios = np.sort(sparse_now[lit] / sparse_before[lit])
    return cv2.convertScaleAbs(before, alpha=ratios[len(ratios) // 2])


@njit(cache=True)
def _shade(metres: np.ndarray, neck: float, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """A fine silhouette as grey (nearer is brighter), and halved as body units behind the neck."""
    grey = np.zeros((FINE, FINE), np.uint8)
    behind = np.full((PIXELS, PIXELS), np.nan, np.float32)
    for y in range(FINE):
        for x in range(1, FINE - 1):
            reading = metres[y, x]
            if reading == 0 and metres[y, x + 1] > 0:
                reading = metres[y, x - 1]  # fills a one-pixel hole
            if reading > 0:
                depth = behind[y // 2, x // 2] = (reading - neck) / unit
                grey[y, x] = 255 * min(max((FARTHEST - depth) / (FARTHEST - NEAREST), 0.1), 1.0)
    return grey, behind


@njit(cache=True)
def _pool(
    flow: np.ndarray, change: np.ndarray, before: np.ndarray, now: np.ndarray, seconds: float
) -> np.ndarray:
    """Share each changed pixel's velocity between the two nearest directions and four cells."""
    field = np.zeros((CELLS, CELLS, WAYS), np.float32)
    pixel = WINDOW / PIXELS
    for y in range(PIXELS):
        for x in range(PIXELS):
            if change[y, x] <= GREY_NOISE:
                continue
            area = pixel * pixel * min(change[y, x] / GREY_NOISE - 1, 1.0)
            row, column = (y + 0.5) * CELLS / PIXELS - 0.5, (x + 0.5) * CELLS / PIXELS - 0.5
            dx, dy = flow[y, x, 0], flow[y, x, 1]
            speed = min(math.hypot(dx, dy) * pixel / seconds, TOP_SPEED) - SWAY
            if speed > 0:
                _spread_heading(field, row, column, math.atan2(dy, dx), area * speed)
            from_y, from_x = round(y - dy), round(x - dx)
            if 0 <= from_y < PIXELS and 0 <= from_x < PIXELS:
                retreat = now[y, x] - before[from_y, from_x]
                speed = (abs(retreat) - DEPTH_NOISE) / seconds - SWAY
                if 0 < speed < TOP_SPEED:
                    _spread(field, row, column, AWAY if retreat > 0 else TOWARD, area * speed)
    return field


@njit(cache=True)
def _spread_heading(
    field: np.ndarray, row: float, column: float, angle: float, amount: float
) -> None:
    way = angle * COMPASS / (2 * math.pi)
    lower = math.floor(way)
    _spread(field, row, column, lower % COMPASS, amount * (lower + 1 - way))
    _spread(field, row, column, (lower + 1) % COMPASS, amount * (way - lower))


@njit(cache=True)
def _spread(field: np.ndarray, row: float, column: float, way: int, amount: float) -> None:
    row, column = min(max(row, 0.0), CELLS - 1.0), min(max(column, 0.0), CELLS - 1.0)
    top, left = min(int(row), CELLS - 2), min(int(column), CELLS - 2)
    down, right = row - top, column - left
    field[top, left, way] += amount * (1 - down) * (1 - right)
    field[top, left + 1, way] += amount * (1 - down) * right
    field[top + 1, left, way] += amount * down * (1 - right)
    field[top + 1, left + 1, way] += amount * down * right


_MIRRORED_WAYS = [(COMPASS // 2 - way) % COMPASS for way in range(COMPASS)] + [TOWARD, AWAY]
_REVERSED_WAYS = [(way + COMPASS // 2) % COMPASS for way in range(COMPASS)] + [AWAY, TOWARD]


def _distort(fields: np.ndarray, distortion: Distortion) -> np.ndarray:
    """Move each cell's content to where the distortion takes it. Directions stay as they are."""
    cell = WINDOW / CELLS
    centres = (np.arange(CELLS) + 0.5) * cell - WINDOW / 2
    places = np.stack(np.meshgrid(centres, centres + WINDOW_DROP), axis=-1).reshape(-1, 2)
    moved = np.clip(places @ distortion.matrix.T + distortion.shift, places[0], places[-1])
    shares = np.maximum(1 - np.abs(places[:, None] - moved) / cell, 0).prod(axis=-1)
    return (shares.astype(np.float32) @ fields.reshape(-1, CELLS**2, WAYS)).reshape(fields.shape)


FIELD = Channel(
    "field",
    FieldMeter,
    mirror=lambda fields: fields[:, :, ::-1][..., _MIRRORED_WAYS],
    reverse=lambda fields: fields[..., _REVERSED_WAYS],
    distort=_distort,
    is_rate=True,
)
