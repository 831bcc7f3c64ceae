"""Carrying a limb from frame to frame by finding its colours again.

A limb is a strip from a root (the elbow) to a tip (the hand). Its look is the colours at fixed
places on that strip, which turns and stretches with it. Sparse optical flow was tried first, but
its square windows are mostly background, and it loses a fast hand without noticing.
"""

import math

import numpy as np

from gestrel.core.compiled import compiled, kernel

FASTEST = 10.0  # shoulder widths a second for a hand in a brisk wave
REACH = (0.4, 1.0)  # shoulder widths: bounds on the search's radius, whatever the frame rate
COARSE_STEP = 0.09  # shoulder widths: a third of a hand, so that the search cannot step over it
FINE_STEPS = (0.06, 0.06, 0.03, 0.03, 0.015)  # shoulder widths
ROOT_SHARES = (0.0, 0.4, 1.0)  # of the tip's move: a wave, a swing, and a step of the whole body
WORST_MATCH = 120.0  # colour levels: a place that is hidden costs no more than this
HUE_WEIGHT = 1.5  # against brightness, which changes as a limb turns to the light
ASIDE = 0.3  # shoulder widths: moved this far, the strip is off the limb, which shows its contrast
LEAST_CONTRAST = 5.0  # colour levels: the noise between two frames
MOVE_COST = 8.0  # colour levels per shoulder width: of equal matches, the nearest wins


def strip(*, half_width: float, behind: float, beyond: float) -> np.ndarray:
    """Places on a limb, as rows of: share of the way to the tip, further along, and across.

    The last two are in shoulder widths, like the arguments, which give the patch around the tip.
    """
    across = np.linspace(-half_width, half_width, 5)
    tip = [(1, along, side) for along in np.linspace(-behind, beyond, 6) for side in across]
    shaft = [(share, 0, side) for share in np.linspace(0.75, 0, 8) for side in across]
    return np.array(tip + shaft)


class Limb:
    """The look of one limb."""

    def __init__(self, places: np.ndarray) -> None:
        self._strip = places
        self._places = places[:0]
        self._colours = np.zeros((0, 3))
        self._contrast = LEAST_CONTRAST

    def learn(self, image: np.ndarray, ends: np.ndarray, shoulder_width: float) -> None:
        """Take the limb's look from `image`, in which its root and tip are at the (2, 2) `ends`."""
        places = self._strip * (1, shoulder_width, shoulder_width)
        colours, inside = _sample(image, places, ends.ravel())
        self._places, self._colours = places[inside], colours[inside]
        if inside.any():
            aside = _aside(image, self._places, self._colours, ends, ASIDE * shoulder_width)
            self._contrast = max(aside, LEAST_CONTRAST)

    def relight(self, gain: float) -> None:
        self._colours *= gain

    def find(
        self, image: np.ndarray, ends: np.ndarray, *, shoulder_width: float, seconds: float
    ) -> tuple[np.ndarray, float]:
        """Where the ends have gone in `seconds`, and the mismatch there: 1 is as bad as a miss."""
        if not len(self._places):
            return ends, 0.0
        reach = min(max(FASTEST * seconds, REACH[0]), REACH[1])
        look = self._places, self._colours
        found = _search(image, *look, ends.ravel(), shoulder_width, reach)
        root_x, root_y, tip_x, tip_y = found.tolist()
        mismatch = _mismatch(image, *look, root_x, root_y, tip_x, tip_y, math.inf) / self._contrast
        # Half new and half old: a turning hand is followed, and one bad match is not believed.
        self._colours += (_sample(image, self._places, found)[0] - self._colours) / 2
        return found.reshape(2, 2), mismatch


@kernel
def _aside(
    image: np.ndarray, places: np.ndarray, colours: np.ndarray, ends: np.ndarray, step: float
) -> float:
    """The mean mismatch of the limb moved by `step` pixels in each of four directions."""
    total = 0.0
    for dx, dy in ((step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)):
        root_x, root_y, tip_x, tip_y = ends[0, 0], ends[0, 1], ends[1, 0], ends[1, 1]
        total += _mismatch(
            image, places, colours, root_x + dx, root_y + dy, tip_x + dx, tip_y + dy, math.inf
        )
    return total / 4


@kernel
def _sample(
    image: np.ndarray, places: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The colour at each place, and whether the place is in the picture."""
    height, width = image.shape[:2]
    colours, inside = np.empty((len(places), 3)), np.empty(len(places), np.bool_)
    dx, dy = ends[2] - ends[0], ends[3] - ends[1]
    length = math.sqrt(dx * dx + dy * dy) + 1e-9
    for i in range(len(places)):
        x, y = _pixel(places, i, ends[0], ends[1], dx, dy, 1 / length)
        inside[i] = 0 <= x < width and 0 <= y < height
        for channel in range(3):
            colours[i, channel] = image[_clamp(y, height), _clamp(x, width), channel]
    return colours, inside


@kernel
def _search(
    image: np.ndarray,
    places: np.ndarray,
    colours: np.ndarray,
    ends: np.ndarray,
    unit: float,
    reach: float,
) -> np.ndarray:
    """Try the tip all over a disc, then nudge each end in turn. Ends are root x, y, tip x, y."""
    best = ends.copy()
    least = _mismatch(image, places, colours, ends[0], ends[1], ends[2], ends[3], math.inf)
    trial = ends.copy()
    steps = int(reach / COARSE_STEP)
    for share in ROOT_SHARES:
        for row in range(-steps, steps + 1):
            for column in range(-steps, steps + 1):
                if row * row + column * column <= steps * steps:
                    dx, dy = column * COARSE_STEP * unit, row * COARSE_STEP * unit
                    trial[0], trial[1] = ends[0] + share * dx, ends[1] + share * dy
                    trial[2], trial[3] = ends[2] + dx, ends[3] + dy
                    least = _keep_better(image, places, colours, ends, unit, trial, best, least)
    for step in FINE_STEPS:
        for end in (0, 2):
            trial = best.copy()
            x, y = best[end], best[end + 1]
            for row in range(-1, 2):
                for column in range(-1, 2):
                    trial[end], trial[end + 1] = x + column * step * unit, y + row * step * unit
                    least = _keep_better(image, places, colours, ends, unit, trial, best, least)
    return best


@kernel
def _keep_better(
    image: np.ndarray,
    places: np.ndarray,
    colours: np.ndarray,
    ends: np.ndarray,
    unit: float,
    trial: np.ndarray,
    best: np.ndarray,
    least: float,
) -> float:
    """Copy `trial` into `best` if it costs less than `least`, and return the lower cost."""
    root_move = math.sqrt((trial[0] - ends[0]) ** 2 + (trial[1] - ends[1]) ** 2)
    tip_move = math.sqrt((trial[2] - ends[2]) ** 2 + (trial[3] - ends[3]) ** 2)
    cost = MOVE_COST * (2 * root_move + tip_move) / unit
    cost += _mismatch(image, places, colours, trial[0], trial[1], trial[2], trial[3], least - cost)
    if cost >= least:
        return least
    for i in range(4):
        best[i] = trial[i]
    return cost


@compiled(fastmath={"contract", "reassoc", "arcp"})
def _mismatch(
    image: np.ndarray,
    places: np.ndarray,
    colours: np.ndarray,
    root_x: float,
    root_y: float,
    tip_x: float,
    tip_y: float,
    enough: float,
) -> float:
    """The mean difference from `colours`, in levels. It gives up once that is past `enough`."""
    height, width = image.shape[:2]
    dx, dy = tip_x - root_x, tip_y - root_y
    length = math.sqrt(dx * dx + dy * dy) + 1e-9
    total = 0.0
    for i in range(len(places)):
        x, y = _pixel(places, i, root_x, root_y, dx, dy, 1 / length)
        x, y = _clamp(x, width), _clamp(y, height)
        red = image[y, x, 0] - colours[i, 0]
        green = image[y, x, 1] - colours[i, 1]
        blue = image[y, x, 2] - colours[i, 2]
        hue = abs(red - green) + abs(green - blue)
        total += min(abs(red + green + blue) / 3 + HUE_WEIGHT * hue, WORST_MATCH)
        if total > enough * len(places):
            return math.inf
    return total / len(places)


@compiled(inline="always")
def _pixel(
    places: np.ndarray, i: int, x: float, y: float, dx: float, dy: float, per_length: float
) -> tuple[int, int]:
    along, across = places[i, 0] + places[i, 1] * per_length, places[i, 2] * per_length
    return int(x + along * dx - across * dy + 0.5), int(y + along * dy + across * dx + 0.5)


@compiled(inline="always")
def _clamp(index: int, length: int) -> int:
    return min(max(index, 0), length - 1)
