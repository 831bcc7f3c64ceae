"""One run of MediaPipe's hand landmark network on a hand that the pose has found."""

import math
from functools import cache

import cv2
import numpy as np

from gestrel.body.networks.fetch import HAND, read_network
from gestrel.body.networks.runtime import Network
from gestrel.imaging.square import Square

SIZE = 224  # pixels a side of the network's input
SIDE = 0.92  # shoulder widths: an open hand, with the margin that the network was trained with
KNUCKLES = 0.7  # of the way from the wrist to the index finger


def hand_region(wrist: np.ndarray, finger: np.ndarray, shoulder_width: float) -> Square:
    """The square around a hand, turned so that its fingers point up."""
    right, down = map(float, finger - wrist)
    x, y = map(float, wrist + KNUCKLES * (finger - wrist))
    return Square(x, y, SIDE * shoulder_width, math.atan2(right, -down))


def find_hand(image: np.ndarray, region: Square) -> tuple[np.ndarray, float]:
    """The hand's (21, 2) landmarks in pixels, and how surely it is a hand, from 0 to 1."""
    picture = region.cut(image, SIZE, border=cv2.BORDER_REPLICATE)
    landmarks, presence = _network().run(picture, black=0, white=1)
    return region.to_image(landmarks.reshape(-1, 3)[:, :2], SIZE), float(presence[0])


@cache
def _network() -> Network:
    return Network(read_network(HAND), outputs=("Identity", "Identity_1"))
