"""Telling a picture that was sent again, as virtual cameras and editors do, from a new one."""

import cv2
import numpy as np

GRID = 64
"""Pixels compared down the picture, at least."""
CHANGE = {np.uint8: 12, np.float32: 0.05}
"""Levels of colour, and metres of depth, that are more than compression alters."""
SHARE = 0.05
"""A repeat changes under this share of what the last picture did. Nobody stops so suddenly."""
FEW = 10
"""Changed values that are only noise, and say nothing of what must follow."""


class RepeatTest:
    """Compares each picture with the last one that was kept."""

    def __init__(self) -> None:
        self._kept: np.ndarray | None = None
        self._changed = 0

    def is_new(self, image: np.ndarray, *, overdue: bool) -> bool:
        """Keep the picture, unless it repeats the last one amid movement and is not `overdue`."""
        stride = max(len(image) // GRID, 1)
        size = max(image.shape[1] // stride, 1), len(image) // stride
        sparse, changed = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST), 0
        if self._kept is not None and self._kept.shape == sparse.shape:
            changed = int(
                np.count_nonzero(cv2.absdiff(sparse, self._kept) > CHANGE[sparse.dtype.type])
            )
            if changed < SHARE * (self._changed - FEW) and not overdue:
                return False
        self._kept, self._changed = sparse, changed
        return True
