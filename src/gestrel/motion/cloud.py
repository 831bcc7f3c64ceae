"""The motion cloud: where the picture around the body changes, as an ellipse (Fihl et al., §3).

A row holds the cloud's area, its centre from the neck, and its covariance, all in body units. The
columns are named below. A row of zeros means that nothing moved.
"""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from gestrel.core.body import Body
from gestrel.core.frame import Kind
from gestrel.core.observation import BodyObservation
from gestrel.imaging.crop import crop, thumbnail
from gestrel.imaging.ellipse import ellipse_axes, moments
from gestrel.imaging.light import relit, row_gains
from gestrel.imaging.regions import double_difference, grow_regions
from gestrel.motion.channel import Channel, Distortion

AREA, X, Y, XX, XY, YY = range(6)
COLUMNS = 6

STEP = 0.08
"""Seconds between the three pictures: the paper's frames 1-3-5 at 25 frames a second."""

WINDOW = 5.4
"""Body units a side: both arms stretched out, and from a raised hand down to the knees."""
WINDOW_DROP = 0.5
"""Body units from the neck down to the window's centre."""
PIXELS = 64
"""A side of the window. A pixel is then about 3 cm, and a forearm is three pixels wide."""
DRIFT = 0.25
"""Body units by which the body may leave the window's place or size before it is cut anew."""

COLOUR_THRESHOLDS = (0.2, 0.1)
"""Of the window's brightness: what starts a region (the paper's T1), and what extends it (T2)."""
DARKEST = 60.0
"""Levels of 255. In a darker picture noise does not fall with the light, so thresholds stay."""
DEPTH_THRESHOLDS = (0.1, 0.04)
"""The same in metres: more than a fold of cloth, and just above a sensor's noise."""
BACKDROP = 0.3
"""Metres behind the chest at which everything farther, or unread, is taken to be."""
FAR = 10.0
"""Metres. It stands for no reading, being past the range of depth cameras."""

LEAST_AREA = 0.05
"""Square body units, about half a hand. A smaller region is noise."""
LEAST_SHARE = 0.25
"""Of the largest region. A smaller one is clothing that the arm has tugged."""
MOST_AREA = 6.0
"""Square body units, more than a whole person covers. Then the light or the camera has moved."""
MOST_BREADTH = 0.65
"""Of the view. Arms make a long cloud, but only the light or the camera makes so broad a one."""


@dataclass(frozen=True, slots=True)
class _Window:
    """A square that stays put in the room, so that no wobble of tracker or camera is motion.

    Its centre is in pixels of the picture less `Body.camera_shift`.
    """

    x: float
    y: float
    side: float

    @classmethod
    def around(cls, body: Body) -> "_Window":
        unit = float(body.shoulder_width)
        x, y = (body.neck[:2] - body.camera_shift).tolist()
        return cls(x, y + WINDOW_DROP * unit, WINDOW * unit)

    def in_picture(self, body: Body) -> "_Window":
        dx, dy = body.camera_shift.tolist()
        return _Window(self.x + dx, self.y + dy, self.side)

    def is_near(self, other: "_Window") -> bool:
        apart = abs(self.x - other.x), abs(self.y - other.y), abs(self.side - other.side) / WINDOW
        return max(apart) < DRIFT * self.side / WINDOW

    def share_in_view(self, image: np.ndarray) -> float:
        """Of its width or its height, whichever the picture's edges cut shorter."""
        half = self.side / 2
        width = min(self.x + half, image.shape[1]) - max(self.x - half, 0)
        height = min(self.y + half, image.shape[0]) - max(self.y - half, 0)
        return min(width, height) / self.side

    def cut_colour(self, observation: BodyObservation) -> np.ndarray:
        image = observation.frame.image
        if observation.body.camera_shift.any():  # by parts of a pixel, which takes interpolation
            return crop(image, (self.x, self.y), self.side / PIXELS, (PIXELS, PIXELS), oversample=2)
        return thumbnail(image, self.x, self.y, self.side, PIXELS)

    def cut(self, observation: BodyObservation) -> np.ndarray:
        """(PIXELS, PIXELS, channels): levels of colour, or metres."""
        if observation.frame.kind is Kind.COLOUR:
            return self.in_picture(observation.body).cut_colour(observation)
        silhouette = observation.body.silhouette
        fine = crop(
            observation.frame.image if silhouette is None else silhouette,
            (self.x, self.y),
            self.side / (2 * PIXELS),
            (2 * PIXELS, 2 * PIXELS),
            interpolation=cv2.INTER_NEAREST,
        )
        # The nearest of four readings, which fills small holes.
        fine[fine == 0] = FAR
        return cv2.erode(fine, np.ones((2, 2), np.uint8))[1::2, 1::2, None]


class CloudMeter:
    """Measures the cloud as it was `step` seconds ago, since that takes a later picture too."""

    def __init__(self, step: float) -> None:
        self._step = step
        self._window: _Window | None = None
        self._recent: list[tuple[BodyObservation, np.ndarray]] = []

    def __call__(self, _: BodyObservation, now: BodyObservation) -> np.ndarray:
        wanted = _Window.around(now.body)
        if self._window is None or not self._window.is_near(wanted):
            self._window = wanted
            self._recent = [(seen, wanted.cut(seen)) for seen, _ in self._recent]
        self._recent.append((now, self._window.cut(now)))
        if len(self._recent) < 3:
            return np.zeros(COLUMNS, np.float32)
        middle = self._step_before(len(self._recent) - 1, earliest=1)
        first = self._step_before(middle, earliest=0)
        pictures = [self._recent[index][1] for index in (first, middle, -1)]
        del self._recent[:first]
        return _cloud(pictures, self._window.in_picture(now.body), now)

    def _step_before(self, index: int, *, earliest: int) -> int:
        times = [seen.frame.time for seen, _ in self._recent]
        return min(range(earliest, index), key=lambda i: abs(times[index] - times[i] - self._step))


def _cloud(pictures: list[np.ndarray], window: _Window, now: BodyObservation) -> np.ndarray:
    if now.frame.kind is Kind.COLOUR:
        first, middle, last = pictures
        first, last = (relit(each, middle, row_gains(each, middle)) for each in (first, last))
        pictures = [first, middle, last]
        brightness = max(*cv2.mean(pictures[1]), DARKEST)
        high, low = (share * brightness for share in COLOUR_THRESHOLDS)
    else:
        backdrop = np.float32(_chest_distance(pictures[1], now.body) + BACKDROP)
        pictures = [np.minimum(picture, backdrop) for picture in pictures]
        high, low = DEPTH_THRESHOLDS
    unit = now.body.shoulder_width
    pixel = window.side / PIXELS / unit
    pixels, sizes = grow_regions(double_difference(*pictures), high, low)
    if now.body.owns and len(pixels):
        own = now.body.owns((pixels - (PIXELS - 1) / 2) * pixel * unit + (window.x, window.y))
        pixels, sizes = pixels[own], sizes[own]
    pixels = pixels[sizes >= max(LEAST_AREA / pixel**2, LEAST_SHARE * sizes.max(initial=0))]
    area = len(pixels) * pixel**2
    if not 0 < area <= MOST_AREA:
        return np.zeros(COLUMNS, np.float32)
    x, y, xx, xy, yy = moments(pixels)
    # An even band has the spread of an ellipse whose minor axis is 4/√12 of its breadth.
    breadth = ellipse_axes(xx, xy, yy)[1] * 12**0.5 / 4
    if breadth > MOST_BREADTH * PIXELS * window.share_in_view(now.frame.image):
        return np.zeros(COLUMNS, np.float32)
    x = (x - (PIXELS - 1) / 2) * pixel + (window.x - now.body.neck[0]) / unit
    y = (y - (PIXELS - 1) / 2) * pixel + (window.y - now.body.neck[1]) / unit
    return np.array([area, x, y, xx * pixel**2, xy * pixel**2, yy * pixel**2], np.float32)


def _chest_distance(picture: np.ndarray, body: Body) -> float:
    """In metres. A reference point given by hand has no depth, so it is read from the picture."""
    if np.isfinite(body.neck[2]):
        return float(body.neck[2])
    chest = slice(PIXELS // 2 - 5, PIXELS // 2 + 5)
    return float(np.median(picture[chest, chest]))


def _mirror(clouds: np.ndarray) -> np.ndarray:
    return _distort(clouds, Distortion(np.diag([-1.0, 1.0]), np.zeros(2)))


def _distort(clouds: np.ndarray, distortion: Distortion) -> np.ndarray:
    (a, b), (c, d) = distortion.matrix
    moved = np.empty_like(clouds)
    moved[:, AREA] = clouds[:, AREA] * abs(a * d - b * c)
    moved[:, X : Y + 1] = clouds[:, X : Y + 1] @ distortion.matrix.T + distortion.shift
    # M C Mᵀ, written out for the three distinct terms of C.
    moved[:, XX:] = clouds[:, XX:] @ np.array(
        [[a * a, a * c, c * c], [2 * a * b, a * d + b * c, 2 * c * d], [b * b, b * d, d * d]]
    )
    moved[clouds[:, AREA] == 0] = 0
    return moved


def cloud_channel(step: float) -> Channel:
    """The cloud between pictures that are `step` seconds apart."""
    return Channel(
        "cloud",
        partial(CloudMeter, step),
        np.zeros(COLUMNS, np.float32),
        mirror=_mirror,
        distort=_distort,
    )


CLOUD = cloud_channel(STEP)
