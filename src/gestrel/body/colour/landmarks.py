"""One run of BlazePose's landmark network on a region that holds a person."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from gestrel.body.colour.fetch import LANDMARKS, read_network
from gestrel.body.colour.region import Region
from gestrel.body.colour.runtime import Network, sigmoid

SIZE = 256  # pixels a side of the network's input
HEAT_SIZE = 64
HEAT_REACH = 3  # cells around a landmark in which its heat map may move it, as in MediaPipe
LEAST_HEAT = 0.5
LEAST_PRESENCE = 0.5

# The network's rows for: Joint's seven, the shoulders, and the two points that give the region.
ROWS = np.array([0, 13, 14, 15, 16, 19, 20, 11, 12, 33, 34])
JOINTS = slice(0, 7)
SHOULDERS = slice(7, 9)
HIPS, TOP = 9, 10


@dataclass(frozen=True, slots=True)
class Pose:
    """Landmarks in the order of `ROWS`: (n, 2) pixels and (n,) confidence."""

    points: np.ndarray
    confidence: np.ndarray

    @property
    def region(self) -> Region:
        return Region.around_body(self.points[HIPS], self.points[TOP])


def find_pose(image: np.ndarray, region: Region) -> Pose | None:
    """The pose of the person in `region`, or None if nobody is there."""
    picture = region.cut(image, SIZE, border=cv2.BORDER_REPLICATE)
    landmarks, presence, heat = _network().run(picture, black=0, white=1)
    if presence[0] < LEAST_PRESENCE:
        return None
    landmarks = landmarks.reshape(-1, 5)[ROWS].astype(float)
    points = np.array(
        [_refine(point, heat[..., row]) for point, row in zip(landmarks[:, :2], ROWS, strict=True)]
    )
    return Pose(region.to_image(points - 0.5, SIZE), sigmoid(landmarks[:, 3:].min(axis=1)))


def _refine(point: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Move a landmark to the centre of the heat around it, if there is any."""
    x, y = (int(value * HEAT_SIZE // SIZE) for value in point)
    if not (0 <= x < HEAT_SIZE and 0 <= y < HEAT_SIZE):
        return point
    left, top = max(x - HEAT_REACH, 0), max(y - HEAT_REACH, 0)
    heat = sigmoid(logits[top : y + HEAT_REACH + 1, left : x + HEAT_REACH + 1])
    if heat.max() < LEAST_HEAT:
        return point
    sums = cv2.moments(heat)
    centre = np.array([left + sums["m10"] / sums["m00"], top + sums["m01"] / sums["m00"]])
    return centre * (SIZE / HEAT_SIZE)


@cache
def _network() -> Network:
    return Network(read_network(LANDMARKS), outputs=("Identity", "Identity_1", "Identity_3"))
