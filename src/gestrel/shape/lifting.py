"""Lift edge points to 3D through a median filter (Hu §3.6)."""

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.core.frame import Intrinsics

JUMP = 0.06  # metres: under a forearm's thickness, over a Kinect's depth step at 4 m (0.045)


def lift_points(
    points: np.ndarray, depth: np.ndarray, intrinsics: Intrinsics, *, jump: float = JUMP
) -> np.ndarray:
    """Turn (n, 2) pixels into (n, 3) float32 metres: right, down and away.

    A point's depth is the median of its 3×3 window. Readings more than `jump` metres from its own
    are left out, because at an edge up to half of the window is another surface. A point with no
    reading in its window is NaN.
    """
    return _lift(
        np.ascontiguousarray(points, np.int32),
        np.ascontiguousarray(depth, np.float32),
        (float(intrinsics.fx), float(intrinsics.fy), float(intrinsics.cx), float(intrinsics.cy)),
        float(jump),
    )


@kernel
def _lift(
    points: np.ndarray, depth: np.ndarray, camera: tuple[float, float, float, float], jump: float
) -> np.ndarray:
    fx, fy, cx, cy = camera
    height, width = depth.shape
    positions = np.empty((len(points), 3), np.float32)
    ordered = np.empty(9, np.float32)
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        own = depth[y, x] if 0 <= x < width and 0 <= y < height else 0.0
        near, far = (max(own - jump, 0.0), own + jump) if 0 < own < np.inf else (0.0, np.inf)
        count = 0
        for v in range(max(y - 1, 0), min(y + 2, height)):
            for u in range(max(x - 1, 0), min(x + 2, width)):
                reading = depth[v, u]
                if near < reading < far:
                    place = count
                    while place and ordered[place - 1] > reading:
                        ordered[place] = ordered[place - 1]
                        place -= 1
                    ordered[place] = reading
                    count += 1
        z = ordered[(count - 1) // 2] if count else np.nan
        positions[index, 0] = (x - cx) * z / fx
        positions[index, 1] = (y - cy) * z / fy
        positions[index, 2] = z
    return positions
