"""Where the picture has changed in a way that no followed hand explains."""

import math
from collections.abc import Sequence

import numpy as np

from gestrel.core.hand import Hand
from gestrel.imaging.change import CUT_LIKENESS, compare
from gestrel.imaging.crop import thumbnail
from gestrel.imaging.square import Square

THUMBNAIL_SIZE = 48  # cells a side, over the whole picture
MIN_CELLS = 3  # fewer changed cells are noise
RELIT_GAIN = 1.5  # so much more or less light may show a hand that was missed
HAND_RADIUS = 1.5  # palm lengths from the knuckles, within which a change is that hand's own
FOREARM_LENGTH, FOREARM_RADIUS = 5.0, 1.0  # palm lengths, likewise


class ChangeMap:
    """Keeps each change until it has had a number of `looks`, since one may miss a hand."""

    def __init__(self, image: np.ndarray, whole: Square, *, looks: int) -> None:
        self._whole, self._looks = whole, looks
        self._thumbnail = self._shrink(image)
        self._looks_left = np.zeros((THUMBNAIL_SIZE, THUMBNAIL_SIZE), np.int8)
        cells = np.indices(self._looks_left.shape)[::-1].transpose(1, 2, 0)
        self._pixels = whole.to_image(cells, THUMBNAIL_SIZE)

    def update(self, image: np.ndarray, followed: Sequence[Hand]) -> bool:
        """Take in the next picture. True if it is another scene, or in quite another light."""
        small = self._shrink(image)
        change = compare(self._thumbnail, small)
        is_relit = not 1 / RELIT_GAIN < np.sort(change.gains)[THUMBNAIL_SIZE // 2] < RELIT_GAIN
        # A still picture is not kept, so that slow movement adds up until it shows.
        if len(change.cells) < MIN_CELLS and not is_relit:
            return False
        self._thumbnail = small
        columns, rows = change.cells.astype(int).T
        for hand in followed:
            stray = ~_are_on_arm(self._pixels[rows, columns], hand)
            rows, columns = rows[stray], columns[stray]
        self._looks_left[rows, columns] = self._looks
        return is_relit or change.likeness < CUT_LIKENESS

    def mark(self, square: Square) -> None:
        """Count a square as changed."""
        self._looks_left[self._cells_in(square)] = self._looks

    def touches(self, square: Square) -> bool:
        return bool(self._looks_left[self._cells_in(square)].any())

    def spend_look(self) -> np.ndarray | None:
        """The (n, 2) pixels that still wait for a look, if there are enough to be worth one."""
        if np.count_nonzero(self._looks_left) < MIN_CELLS:
            return None
        waiting = self._looks_left > 0
        self._looks_left -= waiting
        return self._pixels[waiting]

    def _cells_in(self, square: Square) -> tuple[np.ndarray, ...]:
        columns = np.abs(self._pixels[0, :, 0] - square.x) <= square.side / 2
        rows = np.abs(self._pixels[:, 0, 1] - square.y) <= square.side / 2
        return np.ix_(rows, columns)

    def _shrink(self, image: np.ndarray) -> np.ndarray:
        return thumbnail(image, self._whole.x, self._whole.y, self._whole.side, THUMBNAIL_SIZE)


def _are_on_arm(pixels: np.ndarray, hand: Hand) -> np.ndarray:
    """Which pixels are on the hand, or on a forearm that goes straight on from it."""
    (wrist, knuckle), size = hand.landmarks[[0, 9], :2], hand.size
    backwards = (wrist - knuckle) / (math.dist(wrist, knuckle) + 1e-9)
    along = ((pixels - wrist) @ backwards).clip(0, FOREARM_LENGTH * size)
    on_forearm = np.hypot(*(pixels - wrist - along[:, None] * backwards).T) < FOREARM_RADIUS * size
    return on_forearm | (np.hypot(*(pixels - knuckle).T) < HAND_RADIUS * size)
