"""One run of MediaPipe's hand landmark network, and the squares that it should be shown."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from gestrel.body.networks.fetch import HAND, read_network
from gestrel.body.networks.runtime import Network
from gestrel.core.body import Body, Joint
from gestrel.core.hand import Hand
from gestrel.imaging.square import Square

SIZE = 224  # pixels a side of the network's input
DEPTH_SCALE = 2.5  # the network gives depths this many times too small
FRAMED = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # all but the fingers' ends, which come and go
REGION_SIDE, REGION_SHIFT = 2.0, 0.1  # of those landmarks' box, as the network was trained
ARM_REGION_SIDE = 0.92  # shoulder widths: an open hand, with the same margin
KNUCKLES = 0.7  # of the way from the body's wrist to its index finger
MAX_SHIFT, MAX_GROWTH, MAX_TURN = 0.12, 0.25, 0.5  # sides, log ratio, radians: still well framed
NEAR_MISS_PRESENCE = 0.2  # from this up it may be a blurred or a dim hand
STRETCHED_PERCENTILES = (5, 95)  # of a square's levels, which become black and white
MIN_STRETCHED_LEVELS = 32  # of 255: stretching fewer shows only noise


class Reading(NamedTuple):
    """What one run found.

    Attributes:
        rightness: The probability that it is a right hand.
        region: The square that frames this hand best.
        well_framed: The square that was shown was close to that, so another run would add little.
    """

    hand: Hand
    rightness: float
    region: Square
    well_framed: bool


def read_hand(image: np.ndarray, shown: Square, *, enhance: bool = False) -> Reading:
    """The hand in a square. There is always an answer: its confidence says whether to trust it.

    Args:
        enhance: Stretch the square's contrast, for a hand that is dark or of the wall's colour.
    """
    oversample = 2 if shown.side > 3 * SIZE else 1  # against aliasing, in a large photo
    picture = shown.cut(image, SIZE, oversample=oversample, border=cv2.BORDER_REPLICATE)
    if enhance:
        picture = _stretched(picture)
    points, presence, rightness = _network().run(picture, black=0, white=1)
    landmarks = points.reshape(-1, 3).astype(float)
    landmarks[:, :2] = shown.to_image(landmarks[:, :2] - 0.5, SIZE)
    landmarks[:, 2] = (landmarks[:, 2] - landmarks[0, 2]) * DEPTH_SCALE * shown.side / SIZE
    region = _region_around(landmarks[:, :2])
    hand = Hand(landmarks, float(presence[0]))
    return Reading(hand, float(rightness[0]), region, _are_alike(shown, region))


def region_on_arm(body: Body, side: int) -> Square:
    """The square at the end of an arm, turned so that the fingers point up."""
    wrist, finger = body.joints[[Joint.LEFT_WRIST + side, Joint.LEFT_HAND + side], :2]
    right, down = map(float, finger - wrist)
    x, y = map(float, wrist + KNUCKLES * (finger - wrist))
    return Square(x, y, ARM_REGION_SIDE * body.shoulder_width, math.atan2(right, -down))


def _stretched(picture: np.ndarray) -> np.ndarray:
    dark, light = np.percentile(picture[::8, ::8], STRETCHED_PERCENTILES)
    levels = (np.arange(256) - dark) * 255 / max(light - dark, MIN_STRETCHED_LEVELS)
    return cv2.LUT(picture, levels.clip(0, 255).astype(np.uint8))


def _region_around(points: np.ndarray) -> Square:
    right, down = (points[5] + 2 * points[9] + points[13]) / 4 - points[0]
    angle = math.atan2(right, -down)
    axes = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    upright = points[FRAMED] @ axes.T
    low, high = upright.min(axis=0), upright.max(axis=0)
    width, height = (high - low).tolist()
    x, y = (((low + high) / 2 - (0, REGION_SHIFT * height)) @ axes).tolist()
    return Square(x, y, REGION_SIDE * max(width, height, 1), angle)


def _are_alike(first: Square, second: Square) -> bool:
    return (
        math.dist((first.x, first.y), (second.x, second.y)) < MAX_SHIFT * second.side
        and abs(math.log(first.side / second.side)) < MAX_GROWTH
        and abs(math.remainder(first.angle - second.angle, math.tau)) < MAX_TURN
    )


@cache
def _network() -> Network:
    return Network(read_network(HAND), outputs=("Identity", "Identity_1", "Identity_2"))
