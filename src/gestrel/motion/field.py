"""The motion field: how much of the picture around the body moves which way, cell by cell.

A value is an area times a speed (square body units × body units a second), so it does not depend
on the frame rate, the resolution or the distance. Its shape is (CELLS, CELLS, WAYS): rows, columns,
then eight compass directions clockwise from the picture's right, toward the camera, and away.
"""

import math
from collections.abc import Callable

import cv2
import numpy as np

from gestrel.core.compiled import fast_kernel, kernel
from gestrel.core.observation import BodyObservation
from gestrel.imaging.crop import crop, crop_to_image, picks, thumbnail
from gestrel.imaging.flow import dense_flow
from gestrel.imaging.light import relit, row_gains
from gestrel.motion.channel import Channel, Distortion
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

Window = tuple[float, float, float]
"""The x and y of its centre and its side, in the frame's pixels."""


class FieldMeter:
    """Measures the field between two observations of one person."""

    def __init__(self) -> None:
        self._activity = math.inf
        self._last_cut: tuple[BodyObservation, Window, bool, np.ndarray] | None = None

    def __call__(self, before: BodyObservation, now: BodyObservation) -> np.ndarray:
        if before is now:
            return np.zeros((CELLS, CELLS, WAYS), np.float32)
        field = self._measure(before, now)
        limit, activity = SUDDEN_GAIN * self._activity + SUDDEN_FLOOR, float(field.sum())
        self._activity = min(activity, limit)
        return field * np.float32(limit / activity) if activity > limit else field

    def _measure(self, before: BodyObservation, now: BodyObservation) -> np.ndarray:
        if before.body is now.body:  # someone at rest, in depth
            return np.zeros((CELLS, CELLS, WAYS), np.float32)
        # Both pictures are cut by the same window, so a wobble of the tracker is not motion.
        (x, y, z), unit = now.body.neck.tolist(), float(now.body.shoulder_width)
        window = x, y + WINDOW_DROP * unit, WINDOW * unit
        if before.body.silhouette is None or now.body.silhouette is None:
            grey_before, grey_now = self._greys(before, now, window)
            depth_before = depth_now = _NO_DEPTH
            change = cv2.absdiff(grey_before, grey_now)
        else:
            scale = z, shoulder_metres(now)
            fine_before, depth_before = _shade(before.body.silhouette, window, *scale)
            fine_now, depth_now = _shade(now.body.silhouette, window, *scale)
            grey_before, grey_now = _halve(fine_before), _halve(fine_now)
            change = _halve(_solid_change(fine_before, fine_now))
        change = cv2.blur(change, (3, 3))
        if now.body.owns:
            _keep_own(change, window, now.body.owns)
        if change.max() <= GREY_NOISE:
            return np.zeros((CELLS, CELLS, WAYS), np.float32)
        flow = dense_flow(grey_before, grey_now)
        return _pool(flow, change, depth_before, depth_now, now.frame.time - before.frame.time)

    def _greys(
        self, before: BodyObservation, now: BodyObservation, window: Window
    ) -> tuple[np.ndarray, np.ndarray]:
        """The same piece of the room in both frames, and in the same light."""
        dx, dy = (now.body.camera_shift - before.body.camera_shift).tolist()
        x, y, side = window
        shaken = bool(dx or dy)
        earlier = self._grey(before, (x - dx, y - dy, side), subpixel=shaken)[..., None]
        later = self._grey(now, window, subpixel=shaken)[..., None]
        return relit(earlier, later, row_gains(earlier, later))[..., 0], later[..., 0]

    def _grey(self, seen: BodyObservation, window: Window, *, subpixel: bool) -> np.ndarray:
        """While the window stays put in the room, each frame is cut only once."""
        last = self._last_cut
        if not (
            last and last[0] is seen and math.dist(last[1], window) < 1e-6 and last[2] == subpixel
        ):
            grey = _cut_grey(seen.frame.image, window, subpixel=subpixel)
            last = self._last_cut = seen, window, subpixel, grey
        return last[3]


def _keep_own(change: np.ndarray, window: Window, owns: Callable[[np.ndarray], np.ndarray]) -> None:
    """Erase the change that is not the person's doing."""
    cells = cv2.findNonZero((change > GREY_NOISE).view(np.uint8))
    if cells is not None:
        cells = cells.reshape(-1, 2)
        affine = crop_to_image(window[:2], window[2] / PIXELS, (PIXELS, PIXELS))
        foreign = cells[~owns(cells * affine[0, 0] + affine[:, 2])]
        change[foreign[:, 1], foreign[:, 0]] = 0


def _cut_grey(image: np.ndarray, window: Window, *, subpixel: bool) -> np.ndarray:
    """Colour as grey; or a whole depth picture, for a fixed body that has no silhouette.

    Args:
        subpixel: Interpolate, which is slower, so that a shift by part of a pixel is undone too.
    """
    x, y, side = window
    if subpixel:
        fine = crop(image, (x, y), side / FINE, (FINE, FINE), border=cv2.BORDER_REPLICATE)
        return _halve(cv2.cvtColor(fine, cv2.COLOR_RGB2GRAY))
    if image.ndim == 3:
        return cv2.cvtColor(thumbnail(image, *window, PIXELS), cv2.COLOR_RGB2GRAY)
    fine = crop(image, (x, y), side / FINE, (FINE, FINE), interpolation=cv2.INTER_NEAREST)
    return _halve(cv2.convertScaleAbs(fine, alpha=GREYS_PER_METRE))


@kernel
def _halve(fine: np.ndarray) -> np.ndarray:
    half = np.empty((PIXELS, PIXELS), np.uint8)
    for y in range(PIXELS):
        for x in range(PIXELS):
            upper = fine[2 * y, 2 * x] + fine[2 * y, 2 * x + 1]
            lower = fine[2 * y + 1, 2 * x] + fine[2 * y + 1, 2 * x + 1]
            half[y, x] = (upper + lower + 2) >> 2
    return half


@fast_kernel
def _shade(
    silhouette: np.ndarray, window: Window, neck: float, unit: float
) -> tuple[np.ndarray, np.ndarray]:
    """A fine cut as grey (nearer is brighter), and halved as body units behind the neck."""
    rows = picks(window[1], window[2], FINE, silhouette.shape[0])
    columns = picks(window[0], window[2], FINE, silhouette.shape[1])
    grey = np.zeros((FINE, FINE), np.uint8)
    behind = np.full((PIXELS, PIXELS), np.nan, np.float32)
    first, stop = _occupied(silhouette, rows, columns)
    for y in range(FINE):
        if rows[y] < 0:
            continue
        left = np.float32(0)
        for x in range(first, stop):
            reading = own = silhouette[rows[y], columns[x]]
            if own == 0 and left > 0 and x + 1 < stop and silhouette[rows[y], columns[x + 1]] > 0:
                reading = left  # fills a one-pixel hole
            if reading > 0:
                depth = behind[y // 2, x // 2] = (reading - neck) / unit
                grey[y, x] = 255 * min(max((FARTHEST - depth) / (FARTHEST - NEAREST), 0.1), 1.0)
            left = own
    return grey, behind


@fast_kernel
def _occupied(silhouette: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> tuple[int, int]:
    """The range of `columns` that hold any of the person. It is seldom a third of them."""
    sums = np.zeros(silhouette.shape[1], np.float32)
    for row in rows:
        for x in range(len(sums) if row >= 0 else 0):
            sums[x] += silhouette[row, x]
    first, stop = FINE, 0
    for x in range(FINE):
        if columns[x] >= 0 and sums[columns[x]] > 0:
            first, stop = min(first, x), x + 1
    return first, stop


@kernel
def _solid_change(before: np.ndarray, now: np.ndarray) -> np.ndarray:
    """Outlines and holes flicker by a pixel even at rest. Erosion leaves only real change."""
    change, pairs = np.empty((FINE, FINE), np.uint8), np.full(FINE + 1, 255, np.uint8)
    for y in range(FINE):
        above = max(y - 1, 0)
        for x in range(FINE):
            upper = max(before[above, x], now[above, x]) - min(before[above, x], now[above, x])
            lower = max(before[y, x], now[y, x]) - min(before[y, x], now[y, x])
            pairs[x + 1] = min(np.uint8(upper), np.uint8(lower))
        for x in range(FINE):
            change[y, x] = min(pairs[x], pairs[x + 1])
    return change


@kernel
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
            dx, dy = flow[0, y, x], flow[1, y, x]
            speed = min(math.hypot(dx, dy) * pixel / seconds, TOP_SPEED) - SWAY
            if speed > 0:
                spread_heading(field, row, column, math.atan2(dy, dx), area * speed)
            from_y, from_x = round(y - dy), round(x - dx)
            if 0 <= from_y < PIXELS and 0 <= from_x < PIXELS:
                retreat = now[y, x] - before[from_y, from_x]
                speed = (abs(retreat) - DEPTH_NOISE) / seconds - SWAY
                if 0 < speed < TOP_SPEED:
                    spread(field, row, column, AWAY if retreat > 0 else TOWARD, area * speed)
    return field


@kernel
def spread_heading(
    field: np.ndarray, row: float, column: float, angle: float, amount: float
) -> None:
    """Add `amount` at a place, shared between the two compass directions nearest to `angle`."""
    way = angle * COMPASS / (2 * math.pi)
    lower = math.floor(way)
    spread(field, row, column, lower % COMPASS, amount * (lower + 1 - way))
    spread(field, row, column, (lower + 1) % COMPASS, amount * (way - lower))


@kernel
def spread(field: np.ndarray, row: float, column: float, way: int, amount: float) -> None:
    """Add `amount` to one way, shared between the four cells round a place."""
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
    np.zeros((CELLS, CELLS, WAYS), np.float32),
    mirror=lambda fields: fields[:, :, ::-1][..., _MIRRORED_WAYS],
    reverse=lambda fields: fields[..., _REVERSED_WAYS],
    distort=_distort,
    is_rate=True,
)
