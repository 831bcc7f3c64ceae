"""What real cameras do to a perfect picture."""

import cv2
import numpy as np

from gestrel.core.compiled import compiled
from gestrel.synth.scene import Scene

# A structured-light sensor like the Kinect, at a scene's noise of 1.
DEPTH_NOISE = 0.0015
"""Metres of standard deviation at one metre. It grows with the square of the distance."""
DISPARITY_STEP = 0.0028
"""The step in 1 / metres between the depths that can be reported."""
BASELINE = 0.075
"""Metres from the lens to the projector, whose shadows have no reading."""
HOLE_SHARE = 0.006
EDGE = 0.06
"""The step in metres between neighbours at which a reading turns unreliable."""
EDGE_LOSS = 0.25
"""The share of readings lost at such a step."""
DEPTH_RANGE = (0.35, 9.0)
"""Metres."""

COLOUR_NOISE = 2.5
"""Grey levels of standard deviation: a webcam indoors."""
LENS_BLUR = 0.55
"""Pixels of standard deviation."""
SWITCH_PERIOD = 3.7
"""Seconds between flicks of the light switch."""
LIGHT_OFF = 0.4
"""The share of the light that the windows still give."""


class Sensor:
    """Spoils a scene's pictures, each one differently, and always in the same way for a seed."""

    def __init__(self, scene: Scene, size: tuple[int, int], focal: float) -> None:
        self._scene, self._focal = scene, focal
        self._rng = np.random.default_rng([scene.seed, 3])
        # Drawing noise costs more than drawing the figure, so frames take windows on one sheet.
        self._shape = height, width = size[1], size[0]
        self._normal = self._rng.standard_normal((2 * height, 2 * width), np.float32)
        blotches = self._rng.random((height, width), np.float32)
        self._chance = blotches.repeat(2, axis=0).repeat(2, axis=1)

    def depth(self, exact: np.ndarray) -> np.ndarray:
        """Metres, with 0 for no reading, from true distances with infinity for nothing."""
        if self._scene.noise == 0:
            return np.where(np.isfinite(exact), exact, np.float32(0))
        normal, chance = self._window(self._normal), self._window(self._chance)
        return _measure_depth(exact, normal, chance, self._focal, float(self._scene.noise))

    def colour(self, exact: np.ndarray, time: float) -> np.ndarray:
        soft = cv2.GaussianBlur(exact, (3, 3), LENS_BLUR)
        grain = float(COLOUR_NOISE * self._scene.noise)
        return _expose(soft, self._window(self._normal), self._brightness(time), grain)

    def _window(self, sheet: np.ndarray) -> np.ndarray:
        height, width = self._shape
        top, left = self._rng.integers(self._shape)
        return sheet[top : top + height, left : left + width]

    def _brightness(self, time: float) -> float:
        share = 1.0
        if self._scene.light == "changing":
            share = 0.8 + 0.2 * np.sin(time / 3.1) + 0.1 * np.sin(time / 0.83)
        elif self._scene.light == "switched" and time // SWITCH_PERIOD % 2:
            share = LIGHT_OFF
        return float(self._scene.brightness * share)


@compiled(nogil=True, error_model="numpy")
def _measure_depth(
    exact: np.ndarray, normal: np.ndarray, chance: np.ndarray, focal: float, noise: float
) -> np.ndarray:
    height, width = exact.shape
    measured = np.zeros((height, width), np.float32)
    step = DISPARITY_STEP * noise
    for y in range(height):
        lit_up_to = -np.inf
        for x in range(width):
            z = exact[y, x]
            if not DEPTH_RANGE[0] < z < DEPTH_RANGE[1]:
                continue
            # Seen from the projector, a shadowed point falls behind one that came before it.
            from_projector = x + focal * BASELINE / z
            shadowed = from_projector < lit_up_to - 1
            lit_up_to = max(lit_up_to, from_projector)
            beside = max(exact[y, max(x - 1, 0)], exact[y, min(x + 1, width - 1)])
            on_edge = max(beside, exact[max(y - 1, 0), x]) - z > EDGE * z
            if shadowed or chance[y, x] < noise * (EDGE_LOSS if on_edge else HOLE_SHARE):
                continue
            disparity = 1 / z + DEPTH_NOISE * noise * normal[y, x]
            measured[y, x] = 1 / (max(np.rint(disparity / step), 1.0) * step)
    return measured


@compiled(nogil=True)
def _expose(image: np.ndarray, normal: np.ndarray, brightness: float, grain: float) -> np.ndarray:
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            speck = grain * normal[y, x] + 0.5
            for channel in range(3):
                level = int(brightness * image[y, x, channel] + speck)
                image[y, x, channel] = min(max(level, 0), 255)
    return image
