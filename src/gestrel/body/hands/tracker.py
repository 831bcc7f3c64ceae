"""From colour frames to people with hands: follow the known hands, and search for new ones."""

import math

from gestrel.body.hands.follower import HandFollower
from gestrel.body.hands.landmarks import Reading
from gestrel.body.hands.owners import Owners
from gestrel.body.hands.search import HandSearch, are_same
from gestrel.body.tracker import MOST_PEOPLE, Tracker
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.core.region import Region

LOST_SECONDS = 0.3  # for which a lost hand is looked for where it was: the blur of one swipe
RESUME_DISTANCE = 4.0  # palm lengths from there, within which a hand that is found is that one
MIN_PALM_PIXELS = 10.0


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
        self._search = HandSearch()
        self._owners = Owners()
        self._last: Frame | None = None

    def observe(self, frame: Frame) -> list[Observation]:
        """Everyone who is seen in the stream's next frame, the nearest first.

        Raises:
            NetworkError: On first use, if the networks cannot be had.
        """
        people = self._bodies.observe(frame) if self._bodies else []
        bodies = [seen.body for seen in people if seen.body]
        self._follow(frame)
        followed = [each.hand for each in self._followers if each.seen_at == frame.time]
        lost = [each.hand for each in self._followers if each.seen_at < frame.time]
        for reading in self._search.look(frame, followed, lost, bodies):
            self._take_up(frame, reading)
        everyone = self._owners.observe(frame, bodies, self._followers)
        inside = [seen for seen in everyone if self.region.holds(frame, *seen.origin)]
        return sorted(inside, key=lambda seen: -seen.scale)[:MOST_PEOPLE]

    def _follow(self, frame: Frame) -> None:
        last, self._last = self._last, frame
        if last is None or frame.time <= last.time or frame.image.shape != last.image.shape:
            self._followers, self._search = [], HandSearch()
            return
        kept: list[HandFollower] = []
        for follower in self._followers:
            if follower.seen_at == last.time:
                follower.follow(frame)
            is_double = any(
                are_same(follower.hand, older.hand) and older.seen_at == follower.seen_at
                for older in kept
            )
            if frame.time - follower.seen_at <= LOST_SECONDS and not is_double:
                kept.append(follower)
        self._followers = kept

    def _take_up(self, frame: Frame, reading: Reading) -> None:
        hand = reading.hand
        if hand.size < MIN_PALM_PIXELS:
            self.saw_small_hand = True
            return
        gaps = {
            follower: math.dist(follower.hand.palm, hand.palm) / hand.size
            for follower in self._followers
            if follower.seen_at < frame.time
        }
        if gaps and min(gaps.values()) < RESUME_DISTANCE:
            min(gaps, key=gaps.__getitem__).resume(frame, reading)
        else:
            self._followers.append(HandFollower(frame, reading))
