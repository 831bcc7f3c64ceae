"""What moves in the middle one of three pictures (Fihl et al., §3)."""

import numpy as np

from gestrel.core.compiled import kernel


@kernel
def double_difference(first: np.ndarray, middle: np.ndarray, last: np.ndarray) -> np.ndarray:
    """By how much each pixel of `middle` differs from both of the other pictures.

    A threshold on this equals a threshold on each difference followed by AND. The pictures are
    (height, width, channels), and the channel that differs most counts.
    """
    height, width, channels = middle.shape
    difference = np.empty((height, width), np.float32)
    for y in range(height):
        for x in range(width):
            since = until = np.float32(0)
            for c in range(channels):
                level = np.float32(middle[y, x, c])
                since = max(since, abs(level - np.float32(first[y, x, c])))
                until = max(until, abs(level - np.float32(last[y, x, c])))
            difference[y, x] = min(since, until)
    return difference


@kernel
def grow_regions(strength: np.ndarray, high: float, low: float) -> tuple[np.ndarray, np.ndarray]:
    """Grow a region from each pixel above `high` through its neighbours above `low`.

    Labelling with `scipy.ndimage` or OpenCV, and then choosing regions, is several times slower.

    Returns:
        The (n, 2) x and y of the pixels in the regions, and the (n,) size of each one's region.
    """
    height, width = strength.shape
    taken = np.zeros((height, width), np.bool_)
    pixels = np.empty((height * width, 2), np.int64)  # its tail is the growing region's queue
    sizes = np.empty(height * width, np.int64)
    kept = 0
    for seed_y in range(height):
        for seed_x in range(width):
            if strength[seed_y, seed_x] <= high or taken[seed_y, seed_x]:
                continue
            taken[seed_y, seed_x] = True
            pixels[kept, 0], pixels[kept, 1] = seed_x, seed_y
            visited, found = kept, kept + 1
            while visited < found:
                from_x, from_y = pixels[visited, 0], pixels[visited, 1]
                visited += 1
                for y in range(max(from_y - 1, 0), min(from_y + 2, height)):
                    for x in range(max(from_x - 1, 0), min(from_x + 2, width)):
                        if strength[y, x] > low and not taken[y, x]:
                            taken[y, x] = True
                            pixels[found, 0], pixels[found, 1] = x, y
                            found += 1
            sizes[kept:found] = found - kept
            kept = found
    return pixels[:kept], sizes[:kept]
