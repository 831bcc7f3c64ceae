"""From an image to its `Shape`: traces, partition points and tokens."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from gestrel.core.errors import SettingError, SourceError
from gestrel.core.frame import Intrinsics
from gestrel.shape.edges import brightness_edges, depth_edges, sharpened
from gestrel.shape.lifting import JUMP, lift_points
from gestrel.shape.partition import END, STRONG, WEAK, cut_tokens, partition
from gestrel.shape.tracing import trace_edges

CONTRAST = 20.0  # grey levels of 255: above a codec's blocks and the folds of plain clothes


class Strength(IntEnum):
    """Why a trace is cut at a partition point."""

    END = END  # an open trace starts or stops
    WEAK = WEAK  # a corner or an inflection
    STRONG = STRONG  # the trace turns back in x or y


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    """An image's edges as plain contiguous arrays, which compiled code can take as they are.

    Points lie on the nearer (or brighter) side of an edge, and every trace runs with that surface
    **on its right** as seen on screen: clockwise round an object. So (−dy, dx) points into the
    surface. A closed trace starts at a partition point and ends by repeating it.

    Attributes:
        points: (n, 2) int32 pixel x and y of all traces, one after another; steps are 8-connected.
        positions: (n, 3) float32 metres right, down and away. NaN for an ordinary image.
        trace_bounds: (t + 1,) int32. Trace i is `points[trace_bounds[i] : trace_bounds[i + 1]]`.
        trace_closed: (t,) bool.
        tangents: (n, 2) int32 dx and dy across the five points round each point.
        partition_points: (p,) int32 rising indices into `points`, with both ends of every trace.
            Hu's curve partition points (CPP).
        strengths: (p,) int8 `Strength`.
        token_ends: (k, 2) int32 indices into `points` of each token's first and last point. Hu's
            generic edge tokens (GET). They tile each trace in order, and neighbours share an end.
        token_traces: (k,) int32 number of the trace that each token is on.
        token_types: (k,) int8 `TokenType`.
        token_lengths: (k,) float32 pixels from end to end.
        token_bulges: (k,) float32 pixels from the chord to the farthest point. Positive where the
            nearer surface is convex, negative where it is concave.
    """

    points: np.ndarray
    positions: np.ndarray
    trace_bounds: np.ndarray
    trace_closed: np.ndarray
    tangents: np.ndarray
    partition_points: np.ndarray
    strengths: np.ndarray
    token_ends: np.ndarray
    token_traces: np.ndarray
    token_types: np.ndarray
    token_lengths: np.ndarray
    token_bulges: np.ndarray


def depth_shape(depth: np.ndarray, intrinsics: Intrinsics, *, jump: float = JUMP) -> Shape:
    """Describe the silhouettes in a depth image, and the steps in depth inside them.

    The outline of an arm carries on from the silhouette across the chest, and the chest's outline
    ends where the arm hides it. The image's border is not an edge, so leave a pixel of margin
    round a crop.

    Args:
        depth: (height, width) metres, with 0 for no reading.
        intrinsics: Of `depth`: for a crop, subtract its corner from `cx` and `cy`.
        jump: The step between neighbouring pixels, in metres, above which there is an edge.
    """
    if depth.ndim != 2 or depth.size == 0 or depth.dtype.kind != "f":
        raise SourceError(_name(depth), "not a depth image", "Pass (height, width) float metres")
    _require_positive("jump", jump)
    sharp = sharpened(np.ascontiguousarray(depth, np.float32), float(jump))
    points, bounds, closed = trace_edges(depth_edges(sharp, float(jump)))
    tangents, cuts, strengths = partition(points, bounds, closed)
    positions = lift_points(points, sharp, intrinsics, jump=jump)
    tokens = cut_tokens(points, tangents, bounds, cuts)
    return Shape(points, positions, bounds, closed, tangents, cuts, strengths, *tokens)


def image_shape(image: np.ndarray, *, contrast: float = CONTRAST) -> Shape:
    """Describe the edges of brightness in an ordinary image.

    Args:
        image: uint8, (height, width) grey or (height, width, 3) RGB.
        contrast: The least step that is an edge, in grey levels. It is raised in a noisy image.
    """
    is_picture = image.ndim >= 2 and image.shape[2:] in ((), (3,))
    if not is_picture or image.size == 0 or image.dtype != np.uint8:
        raise SourceError(_name(image), "not an ordinary image", "Pass uint8 grey or RGB")
    _require_positive("contrast", contrast)
    grey = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    points, bounds, closed = trace_edges(brightness_edges(grey, contrast))
    tangents, cuts, strengths = partition(points, bounds, closed)
    positions = np.full((len(points), 3), np.nan, np.float32)
    tokens = cut_tokens(points, tangents, bounds, cuts)
    return Shape(points, positions, bounds, closed, tangents, cuts, strengths, *tokens)


def _name(image: np.ndarray) -> str:
    return f"{image.dtype} array of shape {image.shape}"


def _require_positive(option: str, value: float) -> None:
    if not value > 0:
        raise SettingError(f"{option}={value}", "out of range", "Pass a number above 0")
