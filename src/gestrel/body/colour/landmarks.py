"""One run of BlazePose's landmark network on a region that holds a person."""

import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from gestrel.body.networks.fetch import LANDMARKS, read_network
from gestrel.body.networks.runtime import Network, sigmoid
from gestrel.core.body import Joint
from gestrel.core.compiled import kernel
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
BODY_MARGIN = 1.25  # the network was trained with this much room around the body
SHIRT_GAIN = 1.25  # flicker, or a step towards a lamp, brightens a shirt by up to this factor
SAME_SHIRT = 50.0  # colour levels: more than folds and shadows change from one run to the next
KNOWN_SHIRT = 28.0  # stricter, to know someone again after a loss: strangers come within 50
SAME_SIZE = 0.3  # log ratio: more than the network errs, or a walker grows while hidden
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

    def moved(self, shift: np.ndarray) -> "Pose":
        return replace(self, points=self.points + shift, region=self.region.moved(shift))

    def unlikeness(self, other: "Pose") -> float:
        """How much the two differ in shirt or in size. From 1 they are different people."""
        growth = abs(math.log(self.shoulder_width / other.shoulder_width))
        return max(self._shirt_gap(other) / KNOWN_SHIRT, growth / SAME_SIZE)

    def dressed_like(self, other: "Pose") -> bool:
        return self._shirt_gap(other) < SAME_SHIRT

    def _shirt_gap(self, other: "Pose") -> float:
        gain = (other.shirt.sum() + 1) / (self.shirt.sum() + 1)
        return math.dist(self.shirt * min(max(gain, 1 / SHIRT_GAIN), SHIRT_GAIN), other.shirt)


def body_region(hips: np.ndarray, top: np.ndarray) -> Square:
    """What the network is shown, from the two points that give the circle around a whole body."""
    right, down = map(float, top - hips)
    side = 2 * BODY_MARGIN * math.hypot(right, down)
    return Square(float(hips[0]), float(hips[1]), side, math.atan2(right, -down))


def find_pose(image: np.ndarray, region: Square) -> Pose | None:
    """The pose of the person in `region`, or None if nobody is there."""
    picture = region.cut(image, SIZE, border=cv2.BORDER_REPLICATE)
    landmarks, heat, world = _network().run(picture, black=0, white=1)
    landmarks = landmarks.reshape(-1, 5).astype(float)
    scale = _pixels_per_metre(landmarks[SCALE_ROWS, :2], world.reshape(-1, 3)[SCALE_ROWS, :2])
    clarity = _clarity(heat)
    if clarity < LEAST_CLARITY or scale <= 0:
        return None

    width = SHOULDER_METRES * scale
    points = _refined(landmarks, heat)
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
        region=body_region(points[HIPS], points[TOP]),
    )


@kernel
def _clarity(logits: np.ndarray) -> float:
    """The mean peak of the heat maps of `CLARITY_ROWS`."""
    total = 0.0
    for row in CLARITY_ROWS:
        peak = -math.inf
        for y in range(HEAT_SIZE):
            for x in range(HEAT_SIZE):
                peak = max(peak, logits[y, x, row])
        total += 1 / (1 + math.exp(-peak))
    return total / len(CLARITY_ROWS)


@kernel
def _pixels_per_metre(pixels: np.ndarray, metres: np.ndarray) -> float:
    """The scale that best lays the network's 3D body on the picture.

    Unlike the distance between the shoulders, it barely heeds a turn or a raised arm.
    """
    centred = metres - metres.sum(axis=0) / len(metres)
    return (pixels * centred).sum() / ((centred * centred).sum() + 1e-12)


@kernel
def _refined(landmarks: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """The landmarks of `ROWS`, each moved to the centre of the heat around it, if there is any."""
    points, cell = np.empty((len(ROWS), 2)), SIZE / HEAT_SIZE
    for index, row in enumerate(ROWS):
        points[index, 0], points[index, 1] = landmarks[row, 0], landmarks[row, 1]
        x, y = math.floor(landmarks[row, 0] / cell), math.floor(landmarks[row, 1] / cell)
        if not (0 <= x < HEAT_SIZE and 0 <= y < HEAT_SIZE):
            continue
        peak = total = across = down = 0.0
        for v in range(max(y - HEAT_REACH, 0), min(y + HEAT_REACH + 1, HEAT_SIZE)):
            for u in range(max(x - HEAT_REACH, 0), min(x + HEAT_REACH + 1, HEAT_SIZE)):
                heat = 1 / (1 + math.exp(-logits[v, u, row]))
                peak, total = max(peak, heat), total + heat
                across, down = across + heat * u, down + heat * v
        if peak >= LEAST_HEAT:
            points[index, 0], points[index, 1] = cell * across / total, cell * down / total
    return points


@cache
def _network() -> Network:
    outputs = ("Identity", "Identity_3", "Identity_4")
    return Network(read_network(LANDMARKS), outputs=outputs)
