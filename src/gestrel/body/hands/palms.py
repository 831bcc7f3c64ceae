"""Finding hands with MediaPipe's palm detector."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from gestrel.body.networks.fetch import PALMS, read_network
from gestrel.body.networks.runtime import Network, sigmoid
from gestrel.imaging.square import Square

FULL_SIZE = 192  # pixels a side of the input that the network was trained on
ANCHOR_GRIDS = ((8, 2), (16, 6))  # pixels between cells, and anchors in each cell
MIN_SCORE = 0.2  # MediaPipe asks for 0.5, but the landmark network is the better judge
REGION_SIDE, REGION_SHIFT = 2.6, 0.5  # palm boxes: the whole hand's square, as MediaPipe cuts it


class Palm(NamedTuple):
    """A likely hand: the pixel of its palm, and where the landmark network should look."""

    centre: np.ndarray
    region: Square
    score: float


def detect_palms(image: np.ndarray, view: Square, size: int, *, extend: bool) -> list[Palm]:
    """The palms in `view`, the surest first.

    Args:
        size: Pixels a side at which the view is shown, a multiple of 32. Half the size costs a
            quarter, and suits hands that are twice as large.
        extend: Repeat the picture's edge outwards, instead of black. That gives a hand at the edge
            a wrist, but a wide band of streaks can hide a hand elsewhere.
    """
    border = cv2.BORDER_REPLICATE if extend else cv2.BORDER_CONSTANT
    picture = view.cut(image, size, oversample=2, border=border)
    boxes, logits = _network(size).run(picture, black=0, white=1)
    scores = sigmoid(logits[:, 0])
    found = scores >= MIN_SCORE
    scores, boxes = scores[found], boxes[found].reshape(-1, 9, 2)
    widths = np.abs(boxes[:, 1, 0]) * view.side / size
    points = boxes[:, [0, 2, 4]] + _anchors(size)[found, None]  # centre, wrist, middle knuckle
    points = view.to_image(points - 0.5, size)

    palms = []
    while scores.any():
        best = scores.argmax()
        same = np.linalg.norm(points[:, 0] - points[best, 0], axis=1) <= widths[best] / 2
        centre, wrist, knuckle = np.average(points[same], axis=0, weights=scores[same])
        width = float(np.average(widths[same], weights=scores[same]))
        angle = math.atan2(knuckle[0] - wrist[0], wrist[1] - knuckle[1])
        x, y = centre + REGION_SHIFT * width * np.array([math.sin(angle), -math.cos(angle)])
        palms.append(Palm(centre, Square(x, y, REGION_SIDE * width, angle), float(scores[best])))
        scores[same] = 0
    return palms


@cache
def _network(size: int) -> Network:
    return Network(_resized(read_network(PALMS), size), outputs=("Identity", "Identity_1"))


def _resized(content: bytes, size: int) -> bytes:
    """The same weights for another size of picture, which convolutions allow.

    Only the input and the targets of the upsampling steps state a size. LiteRT infers the rest.
    """
    from ai_edge_litert.schema_py_generated import BuiltinOptions, Model

    edited = bytearray(content)
    model = Model.GetRootAs(edited)
    graph = model.Subgraphs(0)
    graph.Tensors(graph.Inputs(0)).ShapeAsNumpy()[1:3] = size
    for operator in map(graph.Operators, range(graph.OperatorsLength())):
        if operator.BuiltinOptionsType() == BuiltinOptions.ResizeBilinearOptions:
            stored = model.Buffers(graph.Tensors(operator.Inputs(1)).Buffer())
            target = stored.DataAsNumpy().view("<i4")
            target[:] = target * size // FULL_SIZE
    return bytes(edited)


@cache
def _anchors(size: int) -> np.ndarray:
    grids = []
    for stride, repeats in ANCHOR_GRIDS:
        centres = np.arange(stride / 2, size, stride)
        grid = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
        grids.append(grid.repeat(repeats, axis=0))
    return np.concatenate(grids)
