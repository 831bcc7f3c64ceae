"""What changes in the picture apart from the people who are followed: newcomers, and screens."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gestrel.body.colour.outline import Outline
from gestrel.body.colour.territory import MARGIN
from gestrel.core.frame import Frame
from gestrel.imaging.change import CUT_LIKENESS, compare
from gestrel.imaging.crop import crop

CELLS = 48 * 36  # in the whole picture: a distant person is still a few cells wide
GLANCE_SECONDS = 0.19  # between glances: less than it takes to raise a hand
RELIT = 0.4  # log gain: so much more or less light may show someone who was missed
FAMILIAR_SECONDS = 3.0  # a cell that changed this recently is no news when it changes again
RESTLESS_GLANCES = 3.0  # a place that changes in so many is a screen, a fan or a curtain
MOST_GLANCES = 8.0  # are remembered,
CALMING = (
    0.15  # and this many forgotten at each glance, so that a screen may pause for some seconds
)
SPREAD = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class Stir:
    """What has changed since the last glance, as (n, 2) pixels.

    Attributes:
        unexplained: Away from the outline of everyone who is followed.
        recent: Those that began to change only a moment ago, unlike a screen.
        novel: Those that have just begun, out of the reach of anyone who moves.
        everywhere: The light or the whole scene has changed.
    """

    unexplained: np.ndarray
    recent: np.ndarray
    novel: np.ndarray
    everywhere: bool


@dataclass(frozen=True, slots=True)
class RestlessMap:
    """A grid over the picture, of cells `step` pixels wide."""

    cells: np.ndarray
    step: float

    def holds(self, pixels: np.ndarray) -> np.ndarray:
        """Which of (n, 2) pixels lie in a restless cell. One outside takes the nearest cell's."""
        columns, rows = (pixels / self.step).astype(np.intp).T
        return self.cells.flat[np.ravel_multi_index((rows, columns), self.cells.shape, mode="clip")]


class Backdrop:
    """Glances at the whole picture a few times a second."""

    def __init__(self, frame: Frame) -> None:
        height, width = frame.image.shape[:2]
        self._step = math.sqrt(height * width / CELLS)
        self._size = math.ceil(width / self._step), math.ceil(height / self._step)
        self._time, self._camera_shift = frame.time, np.zeros(2)
        self._glance = self._cut(frame.image, np.zeros(2))
        self._changed_at = np.full(self._size[::-1], -math.inf)
        self._began_at = self._changed_at.copy()
        self._glances = np.zeros(self._size[::-1], np.float32)
        self._restless: np.ndarray | None = None
        self._passed: list[Outline] = []

    def restless(self, *, shaken: bool) -> RestlessMap | None:
        """What changes by itself. So do the picture's edges, while the camera is `shaken`."""
        if not shaken:
            return None if self._restless is None else RestlessMap(self._restless, self._step)
        cells = np.ones(self._size[::-1], bool)
        cells[1:-2, 1:-2] = False if self._restless is None else self._restless[1:-2, 1:-2]
        return RestlessMap(cells, self._step)

    def watch(
        self, frame: Frame, people: Sequence[Outline], camera_shift: np.ndarray
    ) -> Stir | None:
        """What has stirred, if it is time for a glance."""
        if frame.time - self._time < GLANCE_SECONDS:
            return None
        shift, self._camera_shift = camera_shift - self._camera_shift, camera_shift
        glance = self._cut(frame.image, shift)
        change = compare(self._glance, glance)
        self._glance = self._cut(frame.image, np.zeros(2)) if shift.any() else glance
        then_and_now, self._passed, self._time = [*self._passed, *people], list(people), frame.time

        cells = change.cells
        if shift.any():
            cells = cells[((cells > 0) & (cells < np.subtract(self._size, 2))).all(axis=1)]
        pixels = (cells + 0.5) * self._step
        for outline in then_and_now:
            pixels = pixels[outline.distance(pixels) > MARGIN]
        recent, novel = self._learn(pixels, then_and_now) if len(pixels) else (pixels, pixels)
        self._calm()
        relit = abs(math.log(change.gains[len(change.gains) // 2])) > RELIT
        return Stir(pixels, recent, novel, relit or change.likeness < CUT_LIKENESS)

    def explain(self, newcomer: Outline) -> None:
        """What was restless round someone who has just been found was their own movement."""
        cells = np.argwhere(self._glances > 0)
        rows, columns = cells[newcomer.reaches((cells[:, ::-1] + 0.5) * self._step)].T
        self._glances[rows, columns] = 0
        self._calm()

    def _learn(
        self, pixels: np.ndarray, people: Sequence[Outline]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Count a glance in which these pixels changed. Returns the recent and the novel ones."""
        columns, rows = (pixels / self._step).astype(np.intp).T
        novel = self._time - self._changed_at[rows, columns] > FAMILIAR_SECONDS
        self._changed_at[rows, columns] = self._time
        self._began_at[rows[novel], columns[novel]] = self._time
        recent = self._time - self._began_at[rows, columns] < FAMILIAR_SECONDS
        # With nobody followed, it may be whoever is found next.
        unprompted = np.full(len(pixels), bool(people))
        for outline in people:
            if outline.is_moving:  # so might their shadow be, or a hand that was lost
                unprompted &= ~outline.reaches(pixels)
        changed = np.zeros_like(self._glances)
        changed[rows, columns] = CALMING + unprompted
        self._glances = np.minimum(self._glances + cv2.dilate(changed, SPREAD), MOST_GLANCES)
        return pixels[recent], pixels[novel & unprompted]

    def _calm(self) -> None:
        self._glances = np.maximum(self._glances - CALMING, 0)
        restless = self._glances > RESTLESS_GLANCES - 0.5
        self._restless = self._grown(restless) if restless.any() else None

    def _grown(self, restless: np.ndarray) -> np.ndarray:
        """Widened by the margin round people, in which a screen cannot be told from them."""
        unit = max((outline.unit for outline in self._passed), default=0.0)
        rounds = max(math.ceil(MARGIN * unit / self._step), 1)
        return cv2.dilate(restless.view(np.uint8), SPREAD, iterations=rounds).view(bool)

    def _cut(self, image: np.ndarray, shift: np.ndarray) -> np.ndarray:
        x, y = (np.multiply(self._size, self._step / 2) + shift).tolist()
        return crop(image, (x, y), self._step, self._size, oversample=2)
