"""One run of BlazePose's landmark network on a region that holds a person."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from gestrel.body.networks.fetch import LANDMARKS, read_network
from gestrel.body.networks.runtime import Network, sigmoid
from gestrel.core.body import Joint
from gestrel.imaging.square import Square

SIZE = 256  # pixels a side of the network's input
HEAT_SIZE = 64
HEAT_REACH = 3  # cells around a landmark in which its heat map may move it, as in MediaPipe
LEAST_HEAT = 0.5

# The network's own presence score passes lamps and shelves, but its heat maps stay dull on them.
CLARITY_ROWS = (0, 11, 12)  # nose and shoulders
LEAST_CLARITY = 0.53  # above what a person leaves behind, below someone with their face covered

# The network's rows: Joint's seven, the shoulders, and the two points that give the next region.
ROWS = np.array([0, 13, 14, 15, 16, 19, 20, 11, 12, 33, 34])
SIDES_SWAPPED = np.array([0, 2, 1, 4, 3, 6, 5, 8, 7, 9, 10])
LEFT_SHOULDER, RIGHT_SHOULDER, HIPS, TOP = 7, 8, 9, 10
NECK = len(Joint)
SCALE_ROWS = np.array([0, 11, 12, 13, 14, 15, 16, 23, 24])  # nose, arms and hips
SHOULDER_METRES = 0.31  # between the shoulders of the average body that the network imagines
SAME_SHIRT = 50.0  # colour levels: more than folds and shadows change from one run to the next
BACK_TURNED = 0.5  # shoulder widths by which the shoulders are reversed: more than in a profile


@dataclass(frozen=True, slots=True)
class Pose:
    """What one run found.

    Attributes:
        points: (8, 2) pixels: the rows of `Joint`, then `NECK`.
        confidence: (7,) from 0 to 1, for the rows of `Joint`.
        shoulder_width: In pixels, as if the person faced the camera.
        clarity: How plainly a face and shoulders show, from 0 to 1.
        shirt: (3,) the colour of the chest, by which to know the person again.
        region: Where the next run should look.
    """

    points: np.ndarray
    confidence: np.ndarray
    shoulder_width: float
    clarity: float
    shirt: np.ndarray
    region: Square

    def dressed_like(self, other: "Pose") -> bool:
        return math.dist(self.shirt, other.shirt) < SAME_SHIRT


def find_pose(image: np.ndarray, region: Square) -> Pose | None:
    """The pose of the person in `region`, or None if nobody is there."""
    picture = region.cut(image, SIZE, border=cv2.BORDER_REPLICATE)
    landmarks, heat, world = _network().run(picture, black=0, white=1)
    landmarks = landmarks.reshape(-1, 5).astype(float)
    scale = _pixels_per_metre(landmarks[SCALE_ROWS, :2], world.reshape(-1, 3)[SCALE_ROWS, :2])
    clarity = float(sigmoid(np.array([heat[..., row].max() for row in CLARITY_ROWS])).mean())
    if clarity < LEAST_CLARITY or scale <= 0:
        return None

    width = SHOULDER_METRES * scale
    points = np.array([_refine(landmarks[row, :2], heat[..., row]) for row in ROWS])
    confidence = sigmoid(landmarks[ROWS, 3:].min(axis=1))  # both in the picture and not hidden
    # Gestures are made towards the camera, so a back view is the network mistaking the sides.
    if points[RIGHT_SHOULDER, 0] - points[LEFT_SHOULDER, 0] > BACK_TURNED * width:
        points, confidence = points[SIDES_SWAPPED], confidence[SIDES_SWAPPED]
    points[NECK] = (points[LEFT_SHOULDER] + points[RIGHT_SHOULDER]) / 2
    x, y = points[NECK]
    chest = Square(x, y + 0.65 * width, 0.8 * width).cut(picture, 7, border=cv2.BORDER_REPLICATE)
    points = region.to_image(points - 0.5, SIZE)
    return Pose(
        points=points[: NECK + 1],
        confidence=confidence[:NECK],
        shoulder_width=width * region.side / SIZE,
        clarity=clarity,
        shirt=np.median(chest.reshape(-1, 3), axis=0),  # a median, as an arm may cross it
        region=Square.around_body(points[HIPS], points[TOP]),
    )


def _pixels_per_metre(pixels: np.ndarray, metres: np.ndarray) -> float:
    """The scale that best lays the network's 3D body on the picture.

    Unlike the distance between the shoulders, it barely heeds a turn or a raised arm.
    """
    metres = metres - metres.mean(axis=0)
    return float(np.vdot(pixels, metres) / np.vdot(metres, metres))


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
    outputs = ("Identity", "Identity_3", "Identity_4")
    return Network(read_network(LANDMARKS), outputs=outputs)
