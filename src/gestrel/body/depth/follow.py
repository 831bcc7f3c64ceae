"""Following one person's head and shoulders from frame to frame."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from gestrel.body.depth.bust import ABOVE_SHOULDERS, BESIDE_ARMS, CHEST, Bust
from gestrel.body.depth.fitting import MOST_HIDDEN, Fit, fit
from gestrel.body.depth.grid import Grid, pixel_of
from gestrel.body.depth.search import cell_step, grid_around, people
from gestrel.body.depth.stillness import StillnessTest
from gestrel.core.compiled import fast_kernel
from gestrel.core.frame import Frame

WINDOW = (1.15, 1.1, 1.7)
"""Metres beside, above and below the neck that hold every limb."""
TOP_SPEED = 2.0
"""Metres a second at which a neck may move: a quick lunge."""
SIDESTEP = 0.6
"""Metres within which someone who is found again at once counts as the same person."""
SEARCH_INTERVAL = 0.3
"""Seconds between searches of the whole frame while the model fits badly."""
POOR_FIT = 0.72
"""The quality below which the model may have slipped; a clear view gives 0.8 to 0.95."""
SUDDEN_DROP = 0.12
"""The fall in quality from one frame to the next that suggests a jump in the video."""
OUTER_WIDTH = 0.45
"""Metres across a typical adult's upper arms, just below the shoulder joints."""
GIRTH_SHARE = 0.45
"""The share of an unusual width that is put down to build: widths vary more than limbs do."""
SLIMMEST, BROADEST = -0.04, 0.1
"""The limits of that, in typical widths. Anyone narrower is a child, and anyone wider is tall."""
SIZE_SAMPLES = 150
"""Widths whose median gives the size: several seconds' worth, so that it holds through gestures."""
SETTLING_TIME = 1.0
"""Seconds without movement after which the smoothed joints have arrived, and the work can stop."""
BRIEF_LOSS = 0.5
"""Seconds unseen after which it takes a good fit, and not just something solid, to be them."""
LONGEST_LOSS = 3.0
"""Seconds for which a person may go unseen and still be the same person afterwards."""
LONGEST_POOR_REST = 5.0
"""Seconds after which something motionless that fits badly is taken for the chair they left."""
VELOCITY_RATE = 4.0
"""Per second: velocity is averaged over about a quarter of a second, which is half a stride."""
JITTER = 0.02
"""Metres of apparent movement below which the neck is mostly held still."""


class Follower:
    """One person's bust, kept steady and kept on them.

    Attributes:
        bust: Where they are now.
        fit: The last frame's evidence, before smoothing.
        grid: The last frame around them.
        is_seen: They were in the last frame.
    """

    def __init__(self, frame: Frame, found: Fit) -> None:
        self.bust, self.fit, self.is_seen = found.bust, found, True
        self._time = self._seen = self._searched = frame.time
        self._velocity, self._still_for = np.zeros(3), 0.0
        self._step = cell_step(frame, self.bust)
        self._widths: deque[float] = deque(maxlen=SIZE_SAMPLES)
        self.grid = self._sample(frame, self.bust)
        for _ in range(2):  # size and place depend on each other
            self._widths.clear()
            self._measure()
            self.fit = fit(self.grid, self.bust, radius=0.05, stiffness=0.0)
            self.bust = self.fit.bust
        self.grid = self._sample(frame, self.bust)
        self._stillness = StillnessTest(frame.time, self.grid)

    @property
    def is_resting(self) -> bool:
        """Nothing within their reach has moved for a while, so the last frame was not fitted."""
        return self.is_seen and self._still_for > SETTLING_TIME

    @property
    def is_gone(self) -> bool:
        if self._still_for > LONGEST_POOR_REST and self.fit.quality < POOR_FIT:
            return not (self.is_seen and self.fit.is_person)
        return not 0 <= self._unseen_for <= LONGEST_LOSS

    @property
    def _unseen_for(self) -> float:
        return self._time - self._seen

    @property
    def _drift(self) -> np.ndarray:
        """How far they have walked while unseen, if they kept going."""
        return self._velocity * (0.0 if self.is_seen else self._unseen_for)

    def distance(self, bust: Bust) -> float:
        """Metres from `bust` to the nearest place on the way that they were going."""
        offset, drift = bust.neck - self.bust.neck, self._drift
        along = min(max(offset @ drift / (drift @ drift + 1e-9), 0.0), 1.0)
        return float(np.linalg.norm(offset - along * drift))

    def could_be(self, bust: Bust) -> bool:
        return self.distance(bust) < SIDESTEP * self.bust.size

    def advance(self, frame: Frame, others: Sequence["Follower"]) -> None:
        """Move on to the next frame, keeping off the `others`."""
        elapsed = min(max(frame.time - self._time, 0.01), 0.15)
        self._time = frame.time
        expected = self.bust if self.is_seen else replace(self.bust, neck=self._expected_neck())
        self.grid = self._sample(frame, expected)
        self._still_for = self._stillness.update(frame.time, self.grid, expected)
        if self.is_resting:
            self._seen = frame.time
            return
        # The search starts from the last fit, since the smoothed bust lags behind it.
        neck = self.fit.bust.neck if self.is_seen else expected.neck
        guess = Bust(neck, self.bust.size, self.fit.bust.lean, self.bust.breadth)
        found = fit(self.grid, guess, radius=0.04 + TOP_SPEED * elapsed / 2, stiffness=6.0)
        worsened = found.quality < self.fit.quality - SUDDEN_DROP or not found.is_present
        poor = found.quality < POOR_FIT and frame.time > self._searched + SEARCH_INTERVAL
        if (worsened or poor) and self._unseen_for <= BRIEF_LOSS:
            found = self._search_nearby(frame, found, others)
        if self._is_credible(found, [other.bust for other in others if other.is_seen]):
            self._accept(found, elapsed)
        else:
            self.is_seen = False

    def resume(self, frame: Frame, found: Fit) -> None:
        """Go on from where a search has found them again."""
        self.grid, self.fit = self._refit(frame, found.bust)
        self.bust, self._velocity = self.fit.bust, np.zeros(3)
        self.is_seen, self._seen, self._still_for = True, frame.time, 0.0
        self._stillness = StillnessTest(frame.time, self.grid)

    def _expected_neck(self) -> np.ndarray:
        neck = self.bust.neck + self._drift
        neck[2] = max(neck[2], self.bust.neck[2] / 2)  # nobody walks through the lens
        return neck

    def _is_credible(self, found: Fit, others: Sequence[Bust]) -> bool:
        if not found.is_present or any(map(found.bust.overlaps, others)):
            return False
        if not self.is_seen and self._unseen_for > BRIEF_LOSS:
            return found.quality >= POOR_FIT and found.hidden <= MOST_HIDDEN
        return found.hidden <= MOST_HIDDEN or not any(map(found.bust.is_behind, others))

    def _accept(self, found: Fit, elapsed: float) -> None:
        moved = (found.bust.neck - self.fit.bust.neck) * (1, 0, 1)
        if self.is_seen and math.hypot(*moved) < TOP_SPEED * elapsed:
            share = (1 - math.exp(-VELOCITY_RATE * elapsed)) * (1 - found.hidden) ** 4
            self._velocity += share * (moved / elapsed - self._velocity)
        self.fit, self.is_seen, self._seen = found, True, self._time
        self._settle(found.bust, elapsed)
        self._measure()

    def _search_nearby(self, frame: Frame, found: Fit, others: Sequence["Follower"]) -> Fit:
        limit = SIDESTEP if found.is_present else 1.6 * SIDESTEP

        def is_nearby(bust: Bust) -> bool:
            offset = (bust.neck - self.bust.neck) / self.bust.size
            # Someone passing behind is near in the picture, but not in depth.
            is_close = math.hypot(*offset) < limit and offset[2] < 0.7 * limit
            return is_close and all(self.distance(bust) < o.distance(bust) for o in others)

        self._searched = frame.time
        for candidate in people(frame, is_nearby):
            grid, refit = self._refit(frame, candidate.bust)
            if refit.quality > found.quality + 0.03 or not found.is_present:
                self.grid = grid
                return refit
        return found

    def _refit(self, frame: Frame, place: Bust) -> tuple[Grid, Fit]:
        guess = replace(self.bust, neck=place.neck, lean=place.lean)
        grid = grid_around(frame, guess, self._step, WINDOW)
        return grid, fit(grid, guess, radius=0.06, stiffness=0.0)

    def _sample(self, frame: Frame, bust: Bust) -> Grid:
        wanted = cell_step(frame, bust)
        if not 0.88 < wanted / self._step < 1.12:  # a new step moves every cell, so it is rare
            self._step = wanted
        return grid_around(frame, bust, self._step, WINDOW)

    def _settle(self, seen: Bust, elapsed: float) -> None:
        """Take a large move at once and a small one slowly."""
        neck = _steadied(self.bust.neck, seen.neck, JITTER * self.bust.size, elapsed)
        lean = self.bust.lean + (seen.lean - self.bust.lean) * (1 - math.exp(-8 * elapsed))
        self.bust = Bust(neck, self.bust.size, lean, self.bust.breadth)

    def _measure(self) -> None:
        """Refine the size from the width of the shoulders, whenever both arms hang."""
        agreement = self.fit.agreement
        if min(agreement[CHEST], agreement[ABOVE_SHOULDERS]) < 0.5 or agreement[BESIDE_ARMS] < 0.3:
            return
        x, y, z = pixel_of(self.grid.camera, self.bust.neck)
        cell = z / self.grid.camera.fx
        slab = z - 0.12 * self.bust.size, self.fit.back
        cells = _outer_width(self.grid.depth, x, y, slab, self.bust.size * self.bust.breadth / cell)
        if cells == 0:
            return
        self._widths.append(cells * cell / OUTER_WIDTH)
        width = median(self._widths)
        size = width - min(max(GIRTH_SHARE * (width - 1), SLIMMEST), BROADEST)
        self.bust = Bust(self.bust.neck, size, self.bust.lean, width / size)


@fast_kernel
def _steadied(neck: np.ndarray, seen: np.ndarray, jitter: float, elapsed: float) -> np.ndarray:
    steady = np.empty(3)
    for axis in range(3):
        move = seen[axis] - neck[axis]
        rate = 3.0 + 12.0 * (move / jitter) ** 2
        steady[axis] = neck[axis] + move * (1 - np.exp(-rate * elapsed))
    return steady


@fast_kernel
def _outer_width(
    depth: np.ndarray, x: float, y: float, slab: tuple[float, float], scale: float
) -> float:
    """Cells across the upper arms, or 0 if one is raised, hidden or out of view."""
    top, rows, total, count = round(y), round(0.09 * scale), 0.0, 0
    for i in range(max(top, 0), min(top + rows, depth.shape[0])):
        width, offset, clear = 1, 0.0, True
        for way in (-1, 1):
            j = edge = round(x)
            while clear and abs(j - edge) < 4:  # holes are stepped over
                j += way
                clear = 0 <= j < depth.shape[1] and abs(edge - x) < 0.32 * scale
                if clear and 0 < depth[i, j] < slab[1]:
                    edge = j
            clear = clear and depth[i, edge - way] > slab[0] and abs(edge - x) > 0.12 * scale
            width, offset = width + abs(edge - round(x)), offset + edge - x
        if clear and abs(offset) < 0.04 * scale:  # an arm that starts to lift widens its side
            total, count = total + width, count + 1
    return total / count if count > 0.6 * rows else 0.0
