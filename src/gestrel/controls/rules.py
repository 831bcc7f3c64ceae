"""Which hand a control follows, and when."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from gestrel.controls.values import HandValues, State
from gestrel.core.errors import SettingError
from gestrel.core.event import Event
from gestrel.core.region import Region

PINCH = "pinch"
"""The clutch that needs no model: the thumb and the index finger touch."""
LOST_SECONDS = 0.25
"""For which a control waits for its hand: a few missed frames, but no felt delay."""
IDLE_SECONDS = 2.0
"""Of stillness, after which a hand without a clutch gives way to one that moves."""
LOWERED = -0.15
"""The unbounded `y` below which a hand hangs or rests, well under its reach."""


@dataclass(frozen=True, slots=True)
class Limits:
    """Only this hand counts, and only people who are in this part of the picture."""

    hand: str | None = None
    region: Region | None = None

    def admit(self, hand: str | None, position: tuple[float, float], state: State | None) -> bool:
        if self.hand not in (None, hand):
            return False
        if self.region is None:
            return True
        if state is None or state.size is None:
            remedy = "Give pictures, not landmarks; in Python, call Dispatcher.follow on each one"
            raise SettingError("region", "needs the size of the picture", remedy)
        return self.region.holds_fraction(position[0] / state.size[0], position[1] / state.size[1])


@dataclass(frozen=True, slots=True)
class Rule:
    """What a control follows.

    Attributes:
        value: One of `VALUES`; None for the pointer, which follows both `x` and `y`.
        clutch: It follows only while this gesture is held, or during a `PINCH`.
        clutch_by_other: The hand that holds the clutch is not the one that is followed.
        is_endless: It counts steps, so its level begins at 0 and has no ends.
        start: The level from which a clutch first takes up.
        gain: How far the level moves for each unit of the value, under a clutch or if endless.
    """

    value: str | None
    clutch: str | None = None
    clutch_by_other: bool = False
    limits: Limits = Limits()
    is_endless: bool = False
    start: float = 0.5
    gain: float = 1.0

    @property
    def is_posed(self) -> bool:
        """Whether the hand that is followed must itself form and leave the clutch."""
        return self.clutch is not None and not self.clutch_by_other


class Grip:
    """Chooses the one hand that a control follows, and stays with it.

    Attributes:
        holder: The person and the side, also while that hand is missed for a moment.
    """

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self.holder: tuple[int, str] | None = None
        self._seen = -math.inf

    def update(self, state: State, may_take: Callable[[int], bool]) -> HandValues | None:
        """The holder's values in this frame. `may_take` says whether a person can become it."""
        own = state.hand(self.holder)
        if own is None and self.holder and 0 <= state.time - self._seen <= LOST_SECONDS:
            return None
        if own and not self._qualifies(own, state):
            own = None
        if own is None or (self._rule.clutch is None and _is_idle(own)):
            takers = (h for h in state.hands if self._takes(h, state) and may_take(h.person))
            own = next(takers, own)
        self.holder, self._seen = (own.person, own.side) if own else None, state.time
        return own

    def _takes(self, hand: HandValues, state: State) -> bool:
        return bool(self._rule.clutch or not _is_idle(hand)) and self._qualifies(hand, state)

    def _qualifies(self, hand: HandValues, state: State) -> bool:
        rule = self._rule
        if rule.value not in (None, *hand.unbounded):
            return False
        if not rule.limits.admit(hand.side, hand.position, state):
            return False
        if rule.clutch is None:
            return hand.unbounded["y"] > LOWERED
        if rule.clutch == PINCH:
            return any(self._clutches(hand, h.person, h.side) for h in state.hands if h.is_pinching)
        return any(self._holds(hand, event) for event in state.held)

    def _holds(self, hand: HandValues, event: Event) -> bool:
        is_clutch = event.label == self._rule.clutch
        return is_clutch and self._clutches(hand, event.person, event.measures.hand)

    def _clutches(self, hand: HandValues, person: int, side: str | None) -> bool:
        is_that_side = side == "both" or (side != hand.side) == self._rule.clutch_by_other
        return person == hand.person and is_that_side


def _is_idle(hand: HandValues) -> bool:
    return hand.moved is None or hand.time - hand.moved > IDLE_SECONDS
