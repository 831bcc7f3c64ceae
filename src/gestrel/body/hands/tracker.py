"""From colour frames to people with hands: follow the known hands, and search for new ones."""

import math
from itertools import combinations

import numpy as np

from gestrel.body.hands.candidates import are_same
from gestrel.body.hands.follower import HandFollower
from gestrel.body.hands.landmarks import Reading, region_on_arm
from gestrel.body.hands.owners import Owners
from gestrel.body.hands.search import HandSearch
from gestrel.body.showing import are_in_sight
from gestrel.body.tracker import MOST_PEOPLE, Tracker
from gestrel.core.body import Body
from gestrel.core.frame import Frame
from gestrel.core.observation import PALMS_PER_SHOULDER_WIDTH, Observation
from gestrel.core.region import Region
from gestrel.imaging.square import Square

LOST_SECONDS = 0.5  # for which a lost hand is still followed: a blurred swipe, or a passing glare
MIN_PALM_PIXELS = 12.0  # below this a finger is two pixels wide, and the network guesses
SHRINKAGE = 0.75  # of that, down to which a followed hand is kept: its size wavers as it turns


class HandTracker(Tracker):
    """Adds hands to the people whom `bodies` follows, and takes a lone hand for a person.

    Args:
        bodies: Should follow the whole picture, so that the hand of someone outside `region` is
            known to be theirs. With None, no pose network runs.

    Attributes:
        saw_small_hand: A hand in the stream so far was too small for its fingers to be read.
    """

    def __init__(self, bodies: Tracker | None = None, region: Region | None = None) -> None:
        super().__init__(region)
        self.saw_small_hand = False
        self._bodies = bodies
        self._followers: list[HandFollower] = []
        self._search: HandSearch
        self._owners = Owners()
        self._last: Frame | None = None

    @property
    def sees_only_hands(self) -> bool:
        return self._bodies is None

    def observe(self, frame: Frame) -> list[Observation]:
        """Everyone who is seen in the stream's next frame, the nearest first.

        Raises:
            NetworkError: On first use, if the networks cannot be had.
        """
        people = self._bodies.observe(frame) if self._bodies else []
        bodies = [seen.body for seen in people if seen.body]
        last, self._last = self._last, frame
        if last and last.time < frame.time and last.image.shape == frame.image.shape:
            self._follow(frame)
        else:
            self._followers, self._search = [], HandSearch(frame)
        followed = [each.hand for each in self._followers if each.seen_at == frame.time]
        lost = [each.hand for each in self._followers if each.seen_at < frame.time]
        for reading in self._search.look(frame, followed, lost, self._raised_arms(bodies)):
            if self._is_legible(reading.hand.size):
                self._take_up(frame, reading)
        self._followers = [
            each for each in self._followers if self._is_legible(each.hand.size / SHRINKAGE)
        ]
        everyone = self._owners.observe(frame, bodies, self._followers)
        inside = [seen for seen in everyone if self.region.holds(frame, *seen.origin)]
        return sorted(inside, key=lambda seen: -seen.scale)[:MOST_PEOPLE]

    def _follow(self, frame: Frame) -> None:
        # When one hand passes behind another, its follower leaps to the one in front. That is the
        # follower which was lost, or else the faster.
        unseen = {each: frame.time - each.seen_at for each in self._followers}
        for follower in self._followers:
            follower.follow(frame)
        kept = [each for each in self._followers if frame.time - each.seen_at <= LOST_SECONDS]
        seen = [each for each in kept if each.seen_at == frame.time]
        seen.sort(key=lambda each: (unseen[each], math.hypot(*each.velocity)))
        doubles = [b for a, b in combinations(seen, 2) if are_same(a.hand, b.hand)]
        self._followers = [each for each in kept if each not in doubles]

    def _raised_arms(self, bodies: list[Body]) -> list[Square]:
        return [
            region_on_arm(body, side)
            for body in bodies
            for side in np.flatnonzero(are_in_sight(body)).tolist()
            if self._is_legible(body.shoulder_width / PALMS_PER_SHOULDER_WIDTH)
        ]

    def _take_up(self, frame: Frame, reading: Reading) -> None:
        gaps = {each: each.gap_to(reading) for each in self._followers if each.seen_at < frame.time}
        if min(gaps.values(), default=math.inf) < math.inf:
            min(gaps, key=gaps.__getitem__).resume(frame, reading)
        elif len(self._followers) < 2 * MOST_PEOPLE:
            self._followers.append(HandFollower(frame, reading))

    def _is_legible(self, palm_pixels: float) -> bool:
        self.saw_small_hand |= palm_pixels < MIN_PALM_PIXELS
        return palm_pixels >= MIN_PALM_PIXELS
