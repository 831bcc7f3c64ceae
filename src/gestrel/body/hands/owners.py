"""Whose each hand is, and which of their two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from gestrel.body.hands.follower import HandFollower
from gestrel.body.hands.sides import SURE
from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.frame import Frame
from gestrel.core.hand import Hand
from gestrel.core.observation import PALMS_PER_SHOULDER_WIDTH, Observation

ABSENCE_SECONDS = 3.0  # for which someone unseen keeps their id
ARM_REACH = 2.6  # shoulder widths from the neck to the palm of a stretched arm, and some slack
AT_WRIST = 0.6  # shoulder widths from a body's wrist, within which a hand is on that arm
MIN_SIZE_RATIO = 0.35  # of the size that a body's hand should have: a smaller one is behind them
NEAR_LENS_RATIO = 1.4  # and a larger one is held out, where the pose network loses the arm
PAIR_SPAN = 12.0  # palm lengths between one person's hands
PAIR_SIZE_RATIO = 2.0  # between one person's hands


@dataclass(eq=False, slots=True)
class _Person:
    """Someone in view, or lately so.

    Attributes:
        body_id: What the body tracker calls them, or called them last.
        hands: Their left and their right, including one that has only just been lost.
        last_hand: By which to know them again if they have no body.
    """

    number: int
    seen_at: float
    body: Body | None = None
    body_id: int | None = None
    hands: list[HandFollower | None] = field(default_factory=lambda: [None, None])
    last_hand: Hand | None = None

    @property
    def held(self) -> list[HandFollower]:
        return [follower for follower in self.hands if follower]

    def keep(self, followers: Sequence[HandFollower]) -> None:
        self.hands = [each if each in followers else None for each in self.hands]

    def release(self, follower: HandFollower) -> None:
        self.hands[self.hands.index(follower)] = None

    def beside(self, follower: HandFollower) -> list[HandFollower]:
        """Their other hands that are seen together with this one."""
        return [f for f in self.held if f is not follower and f.seen_at == follower.seen_at]

    def take(self, follower: HandFollower) -> None:
        """Give a new hand its likelier side, unless a hand that is seen has that."""
        self.note_arm(follower)
        side = int(follower.handedness.votes > 0)
        self.hands[1 - side if self.hands[side] in self.beside(follower) else side] = follower
        self.last_hand = follower.hand

    def settle_sides(self) -> None:
        """Only on sure votes, so that a lone closed hand keeps its side through a gesture."""
        left, right = (each.handedness.votes if each else 0.0 for each in self.hands)
        if left - right > SURE:
            self.hands.reverse()

    def note_arm(self, follower: HandFollower) -> None:
        """Only with both wrists in sight: the pose network may give a single arm either side."""
        if self.body:
            gaps = _wrist_gaps(self.body, follower.hand)
            if min(gaps) < AT_WRIST < max(gaps) - min(gaps) < math.inf:
                follower.handedness.add_arm(gaps.index(min(gaps)))


class Owners:
    """Gives bodies and hands to people. A hand stays with its owner while that is possible."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._people: list[_Person] = []

    def observe(
        self, frame: Frame, bodies: Sequence[Body], followers: Sequence[HandFollower]
    ) -> list[Observation]:
        """Everyone who has a body or a hand in this frame. `followers` come oldest first."""
        self._people = [p for p in self._people if 0 <= frame.time - p.seen_at <= ABSENCE_SECONDS]
        for person in self._people:
            person.body = next((body for body in bodies if body.person == person.body_id), None)
            person.keep(followers)
        for body in bodies:
            if not any(person.body is body for person in self._people):
                person = self._owner_of_body(body) or self._newcomer(frame)
                person.body, person.body_id = body, body.person
        for follower in followers:
            if follower.seen_at == frame.time:
                self._place(follower, frame)
        return [seen for person in self._people if (seen := _observe(person, frame))]

    def _newcomer(self, frame: Frame) -> _Person:
        self._people.append(_Person(next(self._numbers), frame.time))
        return self._people[-1]

    def _owner_of_body(self, body: Body) -> _Person | None:
        """Someone known only by a hand that this new body accounts for."""
        gaps = {
            person: min(_gap_to_body(body, follower) for follower in person.held)
            for person in self._people
            if person.body is None and person.held
        }
        return _nearest(gaps)

    def _place(self, follower: HandFollower, frame: Frame) -> None:
        owner = next((person for person in self._people if follower in person.hands), None)
        if owner and _is_foreign(follower, owner):
            owner.release(follower)
            owner = None
        if owner is None:
            (self._claimant(follower, self._people) or self._newcomer(frame)).take(follower)
        elif owner.body:
            owner.note_arm(follower)
        elif len(owner.held) == 1:
            # A hand that is all there is of a person may yet turn out to be someone else's.
            others = [p for p in self._people if p.body or (p.held and p.number < owner.number)]
            if claimant := self._claimant(follower, others):
                owner.release(follower)
                owner.last_hand = None
                claimant.take(follower)

    def _claimant(self, follower: HandFollower, people: Sequence[_Person]) -> _Person | None:
        """Who has a hand to spare and could own this one. A body has the first claim."""
        free = [
            person
            for person in people
            if len(person.beside(follower)) < 2 and not _is_foreign(follower, person)
        ]
        by_body = {p: _gap_to_body(p.body, follower) for p in free if p.body}
        by_hand = {
            p: _gap_to_hand(p.last_hand, follower.hand) for p in free if p.last_hand and not p.body
        }
        return _nearest(by_body) or _nearest(by_hand)


def _observe(person: _Person, frame: Frame) -> Observation | None:
    person.settle_sides()
    left, right = (f.hand if f and f.seen_at == frame.time else None for f in person.hands)
    if not (person.body or left or right):
        return None
    person.seen_at, person.last_hand = frame.time, left or right or person.last_hand
    body = person.body and replace(person.body, person=person.number)
    return Observation(person.number, frame, body, (left, right))


def _is_foreign(follower: HandFollower, person: _Person) -> bool:
    """Whether a hand cannot be this person's: out of reach, or a second one of the same side."""
    if person.body:
        if min(_wrist_gaps(person.body, follower.hand)) < AT_WRIST:
            return False
        if not _is_in_reach(person.body, follower.hand):
            return True
    return any(
        other.found_at <= follower.found_at and other.handedness.is_surely_like(follower.handedness)
        for other in person.beside(follower)
    )


def _nearest(gaps: dict[_Person, float]) -> _Person | None:
    person = min(gaps, key=gaps.__getitem__, default=None)
    return person if person and gaps[person] < math.inf else None


def _gap_to_body(body: Body, follower: HandFollower) -> float:
    """Shoulder widths from a hand to the arm that it may be on. Infinite if there is none."""
    hand = follower.hand
    if not _is_in_reach(body, hand):
        return math.inf
    gaps = _wrist_gaps(body, hand)
    if min(gaps) < AT_WRIST:
        return min(gaps)
    is_arm_elsewhere = gaps[follower.handedness.votes > 0] < math.inf
    if is_arm_elsewhere and _size_ratio(body, hand) < NEAR_LENS_RATIO:
        return math.inf
    return AT_WRIST + math.dist(hand.palm, body.neck[:2]) / body.shoulder_width


def _gap_to_hand(known: Hand, hand: Hand) -> float:
    """Palm lengths between two hands. Infinite if they cannot be one person's."""
    smaller, larger = sorted([known.size, hand.size])
    gap = math.dist(known.palm, hand.palm) / larger
    return gap if gap < PAIR_SPAN and larger < PAIR_SIZE_RATIO * smaller else math.inf


def _wrist_gaps(body: Body, hand: Hand) -> list[float]:
    """Shoulder widths from a hand to the left wrist and the right. Infinite for one not seen."""
    return [
        math.dist(body.joints[wrist, :2], hand.landmarks[0, :2]) / body.shoulder_width
        if body.confidence[wrist] >= SEEN
        else math.inf
        for wrist in (Joint.LEFT_WRIST, Joint.RIGHT_WRIST)
    ]


def _is_in_reach(body: Body, hand: Hand) -> bool:
    """A hand that is nearer the lens looks larger, and so does its distance from the neck."""
    ratio = _size_ratio(body, hand)
    reach = ARM_REACH * body.shoulder_width * max(ratio, 1)
    return ratio > MIN_SIZE_RATIO and math.dist(hand.palm, body.neck[:2]) < reach


def _size_ratio(body: Body, hand: Hand) -> float:
    return hand.size * PALMS_PER_SHOULDER_WIDTH / body.shoulder_width
