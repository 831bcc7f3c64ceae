"""Looking for hands that are not being followed, at little cost while nothing new moves."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gestrel.body.hands.landmarks import Reading, read_hand, region_on_arm
from gestrel.body.hands.palms import FULL_SIZE, detect_palms
from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.frame import Frame
from gestrel.core.hand import Hand
from gestrel.imaging.change import compare
from gestrel.imaging.crop import thumbnail
from gestrel.imaging.square import Square

MIN_PRESENCE = 0.75  # for a new hand, on a square that frames it well
MAX_READINGS = 3  # of one candidate, each on the square that the last one gave
MAX_CANDIDATES = 4  # bounds the cost of one view
SAME_HAND = 0.6  # palm lengths between two palms that cannot be two hands

GLANCE_SIZE = 48  # cells a side, over the whole picture
MIN_CELLS = 3  # fewer changed cells are noise
CUT_LIKENESS = 0.6  # movement and changes of light keep the correlation above this
HAND_RADIUS = 1.5  # palm lengths from a palm, within which a change is that hand's own
FOREARM_LENGTH, FOREARM_RADIUS = 5.0, 1.0  # palm lengths, likewise
MIN_INTERVAL = 0.06  # seconds between looks; each that finds nothing doubles it, up to
MAX_INTERVAL = 0.25  # this while no hand is followed,
MAX_INTERVAL_FOLLOWING = 0.5  # and this while one is, whose arm and shadow keep moving
MIN_VIEW = 0.35  # of the picture's longer side: a little change may be the tip of a large hand
VIEW_MARGIN = 1.5  # times the extent of what has changed
SIZES = (128, 96, FULL_SIZE)  # pixels a side, tried in turn: for middling, close and small hands
LOST_VIEW, LOST_SIZE = 7.0, 96  # palm lengths around a hand just lost, and their pixels
CLOSE_UP = 0.6  # of the picture's longer side
ZOOMED_OUT = (2.5, FULL_SIZE)  # picture sides and pixels, for a hand that fills the picture


class HandSearch:
    """Looks everywhere at the start of a scene, and after that only where the picture changes."""

    def __init__(self) -> None:
        self._glance: np.ndarray | None = None
        self._changed = np.zeros((GLANCE_SIZE, GLANCE_SIZE), bool)
        self._looked_at = -math.inf
        self._misses = 0

    def look(
        self, frame: Frame, followed: Sequence[Hand], lost: Sequence[Hand], bodies: Sequence[Body]
    ) -> list[Reading]:
        """The new hands in the stream's next frame.

        Args:
            followed: The hands that are already known in this frame.
            lost: Those that were seen a moment ago, but not now.
        """
        height, width = frame.image.shape[:2]
        whole = Square((width - 1) / 2, (height - 1) / 2, max(height, width))
        finds = _Finds(frame.image, followed)
        if self._glance_at(frame.image, whole, followed):
            self._looked_at, self._misses = frame.time, 0
            _search_everywhere(finds, whole, bodies)
            return finds.readings
        for hand in lost:
            finds.search(Square(*hand.palm, LOST_VIEW * hand.size), LOST_SIZE)
        if not finds.readings and self._is_due(frame.time, is_following=bool(followed)):
            places = whole.to_image(np.argwhere(self._changed)[:, ::-1], GLANCE_SIZE)
            for region in _free_arms(bodies, followed):
                if _are_near(places, (region.x, region.y), region.side / 2).sum() >= MIN_CELLS:
                    finds.confirm(region)
            if not finds.readings:
                finds.search(_view_of(places, whole), SIZES[self._misses % len(SIZES)])
            self._looked_at, self._misses = frame.time, self._misses + 1
            self._changed[:] = False
        if finds.readings or lost:
            self._misses = 0
        return finds.readings

    def _glance_at(self, image: np.ndarray, whole: Square, followed: Sequence[Hand]) -> bool:
        """Note the changes that no followed hand explains. True if the scene is a new one."""
        before = self._glance
        self._glance = thumbnail(image, whole.x, whole.y, float(whole.side), GLANCE_SIZE)
        if before is None:
            return True
        change = compare(before, self._glance)
        if len(change.cells) < MIN_CELLS:
            self._glance = before  # so that slow movement adds up until it shows
            return False
        places = whole.to_image(change.cells, GLANCE_SIZE)
        stray = np.ones(len(places), bool)
        for hand in followed:
            stray &= ~_are_on_arm(places, hand)
        columns, rows = change.cells[stray].astype(int).T
        self._changed[rows, columns] = True
        return change.likeness < CUT_LIKENESS and not followed

    def _is_due(self, time: float, *, is_following: bool) -> bool:
        longest = MAX_INTERVAL_FOLLOWING if is_following else MAX_INTERVAL
        interval = min(MIN_INTERVAL * 2 ** min(self._misses, 8), longest)
        return time - self._looked_at >= interval and np.count_nonzero(self._changed) >= MIN_CELLS


class _Finds:
    """The new hands in one picture, each confirmed by the landmark network and none twice."""

    def __init__(self, image: np.ndarray, followed: Sequence[Hand]) -> None:
        self._image = image
        self._known = list(followed)
        self.readings: list[Reading] = []

    def search(self, view: Square, size: int) -> None:
        for palm in detect_palms(self._image, view, size)[:MAX_CANDIDATES]:
            if not any(is_on_palm(palm.centre, hand) for hand in self._known):
                self.confirm(palm.region)

    def confirm(self, region: Square) -> None:
        """A first square is rough. On its own square a hand grows surer, and anything else less."""
        reading = read_hand(self._image, region)
        for _ in range(MAX_READINGS - 1):
            if reading.hand.confidence < 0.02:
                return
            reading = read_hand(self._image, reading.region)
            if reading.well_framed:
                break
        is_new = not any(are_same(reading.hand, hand) for hand in self._known)
        if is_new and reading.well_framed and reading.hand.confidence >= MIN_PRESENCE:
            self._known.append(reading.hand)
            self.readings.append(reading)


def is_on_palm(point: np.ndarray, hand: Hand) -> bool:
    return math.dist(point, hand.palm) < SAME_HAND * hand.size


def are_same(first: Hand, second: Hand) -> bool:
    """Whether two readings are of one hand."""
    return is_on_palm(first.palm, second) or is_on_palm(second.palm, first)


def _search_everywhere(finds: _Finds, whole: Square, bodies: Sequence[Body]) -> None:
    finds.search(whole, FULL_SIZE)
    finds.search(whole, 96)
    for region in _free_arms(bodies, [reading.hand for reading in finds.readings]):
        finds.confirm(region)
    if not finds.readings:
        finds.search(Square(whole.x, whole.y, ZOOMED_OUT[0] * whole.side), ZOOMED_OUT[1])
    if not finds.readings:
        side = CLOSE_UP * whole.side
        for x in {min(side / 2, whole.x), max(2 * whole.x - side / 2, whole.x)}:
            for y in {min(side / 2, whole.y), max(2 * whole.y - side / 2, whole.y)}:
                finds.search(Square(x, y, side), FULL_SIZE)


def _free_arms(bodies: Sequence[Body], followed: Sequence[Hand]) -> Iterator[Square]:
    """The square at the end of each arm that is seen, and has no hand yet."""
    for body in bodies:
        for side in np.flatnonzero(body.confidence[Joint.LEFT_HAND :] >= SEEN).tolist():
            region = region_on_arm(body, side)
            if all(math.dist(h.palm, (region.x, region.y)) > region.side / 3 for h in followed):
                yield region


def _view_of(places: np.ndarray, whole: Square) -> Square:
    low, high = places.min(axis=0), places.max(axis=0)
    side = max(VIEW_MARGIN * (high - low).max(), MIN_VIEW * whole.side)
    return Square(*(low + high) / 2, side) if side < whole.side else whole


def _are_near(places: np.ndarray, centre: np.ndarray | tuple, radius: float) -> np.ndarray:
    return np.hypot(*(places - centre).T) < radius


def _are_on_arm(places: np.ndarray, hand: Hand) -> np.ndarray:
    """Which places are on the hand, or on a forearm that goes straight on from it."""
    wrist, knuckle = hand.landmarks[[0, 9], :2]
    backwards = (wrist - knuckle) / (math.dist(wrist, knuckle) + 1e-9)
    along = ((places - wrist) @ backwards).clip(0, FOREARM_LENGTH * hand.size)
    on_forearm = _are_near(places, wrist + along[:, None] * backwards, FOREARM_RADIUS * hand.size)
    return on_forearm | _are_near(places, knuckle, HAND_RADIUS * hand.size)
