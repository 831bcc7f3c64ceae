"""Find the edges of a depth or an ordinary image.

An edge lies between two pixels and belongs to the nearer, or the brighter, one. An edge map holds
four bits a pixel, one for each of its sides, named by the heading that keeps the pixel on the right
hand: bit 0 is east along its top, then south, west and north. The image's border is not an edge.
"""

import cv2
import numpy as np

from gestrel.core.compiled import kernel

BLUR = 1.5  # pixels: enough to quiet sensor and codec noise, and fingers still stay apart
NOISE_MARGIN = 3.0  # times the median gradient: pure noise exceeds it at one pixel in 500
RAMP = 2.0  # jumps across a 3×3 window: a surface this steep is a blurred step


def sharpened(depth: np.ndarray, jump: float) -> np.ndarray:
    """Move each pixel on a blurred step to the surface, near or far, that it is closer to.

    Sensors and codecs smear a step over a few pixels, which would trace as many broken edges.
    """
    known = _with_holes_far(depth)
    window = np.ones((3, 3), np.uint8)
    return _snap(known, cv2.erode(known, window), cv2.dilate(known, window), RAMP * jump)


@kernel
def _with_holes_far(depth: np.ndarray) -> np.ndarray:
    known = np.empty_like(depth)
    for y in range(depth.shape[0]):
        for x in range(depth.shape[1]):
            known[y, x] = depth[y, x] if depth[y, x] > 0 else np.float32(np.inf)
    return known


@kernel
def _snap(depth: np.ndarray, nearest: np.ndarray, farthest: np.ndarray, ramp: float) -> np.ndarray:
    snapped = np.empty_like(depth)
    for y in range(depth.shape[0]):
        for x in range(depth.shape[1]):
            own, near, far = depth[y, x], nearest[y, x], farthest[y, x]
            side = near if own - near <= far - own else far
            snapped[y, x] = side if (far - near > np.float32(ramp)) & (own < np.inf) else own
    return snapped


@kernel
def depth_edges(depth: np.ndarray, jump: float) -> np.ndarray:
    """Mark the sides beyond which a `sharpened` image is more than `jump` metres farther."""
    height, width = depth.shape
    edges = np.empty((height, width), np.uint8)
    # Padding by repetition leaves the inner loop without branches, so it is vectorised.
    padded = np.empty(width + 2, np.float32)
    for y in range(height):
        above, row, below = depth[max(y - 1, 0)], depth[y], depth[min(y + 1, height - 1)]
        for x in range(width):
            padded[x + 1] = row[x]
        padded[0], padded[width + 1] = row[0], row[width - 1]
        for x in range(width):
            limit = row[x] + np.float32(jump)
            edges[y, x] = (
                (above[x] > limit)
                | (padded[x + 2] > limit) << 1
                | (below[x] > limit) << 2
                | (padded[x] > limit) << 3
            )
    return edges


def brightness_edges(grey: np.ndarray, contrast: float) -> np.ndarray:
    """Mark the Laplacian's zero crossings that are as steep as a step of `contrast` grey levels.

    Zero crossings, unlike ridges of the gradient, always join up into unbroken curves.
    """
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), BLUR)
    slope = cv2.magnitude(*(cv2.Sobel(smooth, -1, dx, 1 - dx, scale=1 / 8) for dx in (0, 1)))
    slope_of_step = contrast / (BLUR * np.sqrt(2 * np.pi))
    least_slope = max(slope_of_step, NOISE_MARGIN * float(np.median(slope[::3, ::3])))
    return _crossings(cv2.Laplacian(smooth, -1) < 0, slope > least_slope)


@kernel
def _crossings(bright: np.ndarray, steep: np.ndarray) -> np.ndarray:
    height, width = bright.shape
    edges = np.zeros((height, width), np.uint8)
    for y in range(height):
        for x in range(width):
            if not (steep[y, x] and bright[y, x]):
                continue
            for heading, (u, v) in enumerate(((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y))):
                if 0 <= u < width and 0 <= v < height and not bright[v, u]:
                    edges[y, x] |= 1 << heading
    return edges
