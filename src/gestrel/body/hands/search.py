"""When and where to look for hands that are not being followed."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gestrel.body.hands.candidates import Candidates, Rejections
from gestrel.body.hands.changes import ChangeMap
from gestrel.body.hands.landmarks import Reading
from gestrel.body.hands.palms import FULL_SIZE
from gestrel.core.frame import Frame
from gestrel.core.hand import Hand
from gestrel.imaging.square import Square

NEAR_SIZE = 96  # pixels a side at which the detector is shown a view that a hand may half fill
SIZES = (128, NEAR_SIZE, FULL_SIZE)  # tried in turn: for middling, near and small hands
MIN_INTERVAL = 0.06  # seconds between looks; each that finds nothing doubles it, up to
MAX_INTERVAL = 0.25  # this. A first and a second followed hand each double it again
ARM_INTERVAL = 0.12  # seconds between looks at the ends of raised arms that have no hand
SCENE_INTERVAL = 1.0  # seconds between searches of everything, should every frame be a new scene
MIN_VIEW = 0.35  # of the picture's longer side: a little change may be the tip of a large hand
VIEW_MARGIN = 1.5  # times the extent of what has changed
LOST_VIEW = 7.0  # palm lengths a side, around a hand that was just lost
ZOOMED_OUT = 2.5  # times the picture's longer side, for a hand that fills the picture
CLOSE_UP = 0.6  # of it, for a small hand


class HandSearch:
    """Looks everywhere at the start of a scene, and after that only where the picture changes."""

    def __init__(self, first: Frame) -> None:
        height, width = first.image.shape[:2]
        self._whole = Square((width - 1) / 2, (height - 1) / 2, float(max(height, width)))
        self._changes = ChangeMap(first.image, self._whole, looks=len(SIZES))
        self._rejections = Rejections()
        self._is_new_scene = True
        self._everywhere_at = self._lost_at = self._arms_at = self._changes_at = -math.inf
        self._misses = 0
        self._sizes = deque(SIZES)

    def look(
        self, frame: Frame, followed: Sequence[Hand], lost: Sequence[Hand], arms: Sequence[Square]
    ) -> list[Reading]:
        """The new hands in the stream's next frame.

        Args:
            followed: The hands that are already known in this frame.
            lost: Those that were seen a moment ago, but not now.
            arms: Where the bodies in view should have a hand.
        """
        found, time = Candidates(frame, followed, self._rejections), frame.time
        self._is_new_scene |= self._changes.update(frame.image, followed) and not followed
        if self._is_new_scene and time - self._everywhere_at >= SCENE_INTERVAL:
            self._is_new_scene, self._everywhere_at = False, time
            self._look_everywhere(found, arms)
            return found.readings
        if time - self._arms_at >= ARM_INTERVAL:
            for arm in arms:
                if self._changes.touches(arm):
                    self._arms_at = time
                    found.examine(arm)
        if lost and time - self._lost_at >= MIN_INTERVAL:
            self._lost_at, self._misses = time, 0
            for hand in lost[len(found.readings) :]:
                self._changes.mark(_square(hand.palm, hand.size))
                found.detect(_square(hand.palm, LOST_VIEW * hand.size), NEAR_SIZE)
        elif not found.readings and time - self._changes_at >= self._interval(len(followed)):
            self._look_at_changes(found, time, followed)
        return found.readings

    def _interval(self, followed: int) -> float:
        backed_off = min(MIN_INTERVAL * 2.0 ** min(self._misses, 8), MAX_INTERVAL)
        return backed_off * 2.0 ** min(followed, 2)

    def _look_at_changes(self, found: Candidates, time: float, followed: Sequence[Hand]) -> None:
        if (pixels := self._changes.spend_look()) is None:
            self._misses = 0
            return
        low, high = pixels.min(axis=0), pixels.max(axis=0)
        side = max(VIEW_MARGIN * (high - low).max(), MIN_VIEW * self._whole.side)
        view = _square((low + high) / 2, side) if side < self._whole.side else self._whole
        found.detect(view, self._sizes[0])
        self._changes_at = time
        if found.readings or (found.has_near_miss and not followed):
            self._misses = 0
        else:
            self._misses += 1
            self._sizes.rotate(-1)

    def _look_everywhere(self, found: Candidates, arms: Sequence[Square]) -> None:
        whole = self._whole
        found.detect(whole, FULL_SIZE, extend=False)
        found.detect(whole, NEAR_SIZE, extend=False)
        for arm in arms:
            found.examine(arm)
        zoomed_out = replace(whole, side=ZOOMED_OUT * whole.side)
        for view, extend in ((zoomed_out, False), (whole, True), (zoomed_out, True)):
            if not found.readings:
                found.detect(view, FULL_SIZE, extend=extend)
        if not found.readings:
            side = CLOSE_UP * whole.side
            for x in _at_both_ends(whole.x, side):
                for y in _at_both_ends(whole.y, side):
                    found.detect(Square(x, y, side), FULL_SIZE)


def _square(centre: np.ndarray, side: float) -> Square:
    return Square(float(centre[0]), float(centre[1]), side)


def _at_both_ends(middle: float, side: float) -> list[float]:
    """The centres of the squares that cover the picture along one axis."""
    slack = middle - side / 2
    return [middle - slack, middle + slack] if slack > 0 else [middle]
