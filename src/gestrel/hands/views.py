"""What is compared between two segments. Each view is a (steps, width) array.

A view is scaled so that two performances of one gesture are typically 1 apart in it.
"""

from collections.abc import Mapping

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.hands.segments import Segment
from gestrel.hands.shape import (
    FACING,
    INDEX_TIP,
    OUTLINE,
    POINTING,
    WIDTH,
    WRIST,
    describe,
    palm_length,
)

Views = Mapping[str, np.ndarray]

STEPS = 16
"""To which a movement is resampled, evenly along its way and whatever its pace."""
POSE_VIEWS = {"shape": (1, 2 * WIDTH)}
MOVEMENT_VIEWS = {
    "range": (1, 4 * WIDTH),  # the least and the most of each number of the shape
    "size": (1, 4),  # how far the index fingertip and the wrist go, across and down
    "sense": (1, 3),  # which way the index fingertip goes round, about each axis
    "path": (STEPS, 2),  # of the index fingertip, at unit size
    "heading": (STEPS, 2),  # of all the fingertips
    "shape": (STEPS, 2 * WIDTH),
}
"""With their shapes, the cheapest first: most segments are ruled out before the last."""
POSE_SPREAD = 0.55
MOVEMENT_SPREADS = np.array([0.8, 0.45, 0.4, 0.27, 0.25, 0.5], np.float32)
"""By which two performances differ in each view, before it is scaled."""
IMPORTANCE = np.array([3, 0.6, 0.4, 1.5, 2, 1.3]) / 8.8
"""Of each view of a movement that is made on the spot."""
CARRIED = 0.9
"""Palm lengths that the wrist covers in a movement whose fingers matter half as much."""
NOISE = 0.35
"""Palm lengths added to the size of a path, so that a tiny one is not magnified."""
LOOP = 2.0
"""Twice the square palm lengths that a fingertip encloses, from which it plainly goes round."""
TILT = 0.6
"""The share of the way a hand points that counts in a movement, which tilts it anyway."""

_OF_FINGERS = np.isin(list(MOVEMENT_VIEWS), ("range", "shape"))
_SIDEWAYS = (POINTING.start, FACING.start)


def views_of(segment: Segment, *, swapped: bool = False) -> Views:
    """`swapped` has two hands exchange their shapes."""
    hands, sides = segment.hands, np.array([keyframe.side for keyframe in segment.keyframes])
    shapes = np.zeros((len(hands), 2, WIDTH), np.float32)
    if segment.others is None:
        shapes[:, 0] = _describe_all(hands, sides)
    else:
        place = segment.side ^ swapped
        shapes[:, place] = _describe_all(hands, sides)
        shapes[:, 1 - place] = _describe_all(segment.others, 1 - sides)
        hands = (hands + segment.others) / 2
    if segment.is_dwell:
        return {"shape": shapes.reshape(1, -1) / np.float32(POSE_SPREAD)}
    # Left and right are the path's to tell, so that a movement is the same with either hand.
    shapes[..., _SIDEWAYS] = np.abs(shapes[..., _SIDEWAYS])
    shapes[..., POINTING] *= TILT
    along = np.cumsum([0.0, *(keyframe.step for keyframe in segment.keyframes[1:])])
    size = np.float32((palm_length(hands[0]) + palm_length(hands[-1])) / 2)
    views = _movement_views(shapes.reshape(len(hands), -1), hands / size, along)
    return {
        name: view / spread
        for name, view, spread in zip(MOVEMENT_VIEWS, views, MOVEMENT_SPREADS, strict=True)
    }


def importance_of(views: Views) -> np.ndarray:
    """The weight of each view, 1 in all at most. The further a hand goes, the less fingers say."""
    if views.keys() == POSE_VIEWS.keys():
        return np.ones(1)
    covered = np.linalg.norm(np.exp(views["size"][0, 2:] * MOVEMENT_SPREADS[1]) - NOISE)
    return IMPORTANCE / np.where(_OF_FINGERS, 1 + (covered / CARRIED) ** 2, 1)


@kernel
def _describe_all(hands: np.ndarray, sides: np.ndarray) -> np.ndarray:
    shapes = np.empty((len(hands), WIDTH), np.float32)
    for row in range(len(hands)):
        shapes[row] = describe(hands[row], sides[row])
    return shapes


@kernel
def _movement_views(
    shapes: np.ndarray, hands: np.ndarray, along: np.ndarray
) -> tuple[np.ndarray, ...]:
    shape = _resampled(shapes, along)
    extremes = np.empty((1, 2 * shape.shape[1]), np.float32)
    for column in range(shape.shape[1]):
        ordered = np.sort(shape[:, column])
        extremes[0, 2 * column], extremes[0, 2 * column + 1] = ordered[1], ordered[-2]

    tip, wrist = _resampled(hands[:, INDEX_TIP, :2], along), _resampled(hands[:, WRIST, :2], along)
    size = np.empty((1, 4), np.float32)
    for axis in range(2):
        size[0, axis] = np.log(np.ptp(tip[:, axis]) + NOISE)
        size[0, axis + 2] = np.log(np.ptp(wrist[:, axis]) + NOISE)

    around = hands[:, INDEX_TIP] - hands[:, INDEX_TIP].sum(axis=0) / np.float32(len(hands))
    swept = np.cross(around[:-1], around[1:]).sum(axis=0)
    sense = (swept / np.sqrt((swept * swept).sum() + LOOP**2)).astype(np.float32).reshape(1, 3)

    path = tip - tip.sum(axis=0) / np.float32(STEPS)
    path /= np.sqrt((path * path).sum() / STEPS + NOISE**2)

    tips, heading = np.zeros_like(tip), np.empty_like(tip)
    for point in OUTLINE[1:]:
        tips += _resampled(hands[:, point, :2], along) / 5
    for row in range(STEPS):
        before, after = max(row - 1, 0), min(row + 1, STEPS - 1)
        way = (tips[after] - tips[before]) * (STEPS / (after - before))
        heading[row] = way / np.sqrt((way * way).sum() + (NOISE * (along[-1] + 1)) ** 2)
    return extremes, size, sense, path, heading, shape


@kernel
def _resampled(values: np.ndarray, along: np.ndarray) -> np.ndarray:
    steps, row = np.empty((STEPS, values.shape[1]), np.float32), 0
    for step in range(STEPS):
        place = along[-1] * step / (STEPS - 1)
        while row < len(along) - 2 and along[row + 1] < place:
            row += 1
        share = (place - along[row]) / (along[row + 1] - along[row])
        for column in range(values.shape[1]):
            before, after = values[row, column], values[row + 1, column]
            steps[step, column] = before + share * (after - before)
    return steps
