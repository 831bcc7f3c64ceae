"""Finding people with BlazePose's detector, which looks for a face and guesses the body."""

from functools import cache
from typing import NamedTuple

import numpy as np

from gestrel.body.colour.landmarks import body_region
from gestrel.body.networks.fetch import DETECTOR, read_network
from gestrel.body.networks.runtime import Network, sigmoid
from gestrel.imaging.square import Square

SIZE = 224  # pixels a side of the network's input
ANCHOR_GRIDS = ((28, 2), (14, 2), (7, 6))  # cells a side, and anchors in each cell
LEAST_SCORE = 0.5  # MediaPipe's own default


class Detection(NamedTuple):
    """The pixel of a face, and where the landmark network should look for its body."""

    face: np.ndarray
    region: Square


def detect_people(image: np.ndarray, view: Square) -> list[Detection]:
    """Each person in `view`, the surest first."""
    boxes, logits = _network().run(view.cut(image, SIZE), black=-1, white=1)
    scores = sigmoid(logits[:, 0])
    found = scores >= LEAST_SCORE
    scores, boxes = scores[found], boxes[found].reshape(-1, 6, 2)
    face_sizes = boxes[:, 1, 0]
    points = boxes[:, [0, 2, 3]] + _anchors()[found, None]  # face, hips, top

    people = []
    while scores.any():
        best = scores.argmax()
        apart = np.linalg.norm(points[:, 0] - points[best, 0], axis=1)
        same_face = apart <= abs(face_sizes[best]) / 2
        merged = np.average(points[same_face], axis=0, weights=scores[same_face])
        face, hips, top = view.to_image(merged - 0.5, SIZE)
        people.append(Detection(face, body_region(hips, top)))
        scores[same_face] = 0
    return people


@cache
def _network() -> Network:
    return Network(read_network(DETECTOR), outputs=("Identity", "Identity_1"))


@cache
def _anchors() -> np.ndarray:
    grids = []
    for cells, repeats in ANCHOR_GRIDS:
        centres = (np.arange(cells) + 0.5) * SIZE / cells
        grid = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
        grids.append(grid.repeat(repeats, axis=0))
    return np.concatenate(grids)
