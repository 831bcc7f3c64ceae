"""Dense optical flow between two small grey pictures."""

import cv2
import numpy as np


class DenseFlow:
    """Dense inverse search (Kroeger et al., 2016), set for crops of about 72 pixels a side."""

    def __init__(self) -> None:
        self._search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._search.setFinestScale(0)  # a hand is only a few pixels wide

    def __call__(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """For each pixel of `after`, the (x, y) distance that it moved: (height, width, 2)."""
        return -self._search.calc(after, before, None)  # type: ignore[call-overload]
