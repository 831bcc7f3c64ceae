"""The box in the picture that a hand covers in comfort."""

import numpy as np

from gestrel.core.observation import PALMS_PER_SHOULDER_WIDTH, Observation

REACH = np.array([2.0, 1.6])
"""Shoulder widths across and down: what a forearm sweeps with little help from the upper arm."""
CENTRES = np.array([(0.5, 0.1), (-0.5, 0.1)])
"""Shoulder widths from the neck, for the left hand and the right: before its own shoulder."""
EDGE_MARGIN = 0.1
"""Of the picture. Nearer to its edge, a hand is partly outside."""
NECK_SLACK = 0.15
"""Shoulder widths by which the neck and the shoulders sway or jitter, and the box stays."""


class Reach:
    """Goes with the body, if the hand was found with one. A lone hand has the whole picture."""

    def __init__(self, seen: Observation, side: int, palm: np.ndarray) -> None:
        hand = seen.hands[side]
        self._side, self._scale = side, seen.scale
        self._neck = seen.origin if seen.body else None
        hand_scale = PALMS_PER_SHOULDER_WIDTH * hand.size if hand else 0.0
        self._zoom = max(hand_scale / seen.scale, 1)  # a hand near the lens sweeps more pixels
        self._picture = None if seen.frame.landmarks else np.array(seen.frame.image.shape[1::-1])
        if self._neck is not None:
            self._place_at_body(self._neck)
        elif self._picture is None:
            self._place(palm, REACH * self._scale)
        else:
            self._place(self._picture / 2, self._picture)

    def follow(self, seen: Observation) -> None:
        if self._neck is None or seen.body is None:
            return
        slack = NECK_SLACK * seen.scale
        self._neck = np.clip(self._neck, seen.origin - slack, seen.origin + slack)
        self._scale = min(max(self._scale, seen.scale - slack), seen.scale + slack)
        self._place_at_body(self._neck)

    def locate(self, pixel: np.ndarray) -> np.ndarray:
        """From 0 to 1 inside the box, rising to the performer's right and upwards."""
        return 0.5 - (pixel - self._centre) / self.size

    def pixel(self, place: np.ndarray) -> np.ndarray:
        """The inverse of `locate`."""
        return self._centre + (0.5 - place) * self.size

    def _place_at_body(self, neck: np.ndarray) -> None:
        self._place(neck + CENTRES[self._side] * self._scale, REACH * self._zoom * self._scale)

    def _place(self, centre: np.ndarray, size: np.ndarray) -> None:
        if self._picture is not None:
            margin = EDGE_MARGIN * self._picture
            size = np.minimum(size, self._picture - 2 * margin)
            centre = np.clip(centre, margin + size / 2, self._picture - margin - size / 2)
        self._centre, self.size = centre, size
