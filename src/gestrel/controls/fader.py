"""A level that follows one value of a hand, directly or through a clutch."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from gestrel.controls.rewind import Rewind
from gestrel.controls.rules import Grip, Rule
from gestrel.controls.values import HandValues, State, bounded


@dataclass(frozen=True, slots=True)
class Level:
    """Where a control stands.

    Attributes:
        value: From 0 to 1, unless the control counts steps. For the pointer it is `x`.
        person, side: Whose hand it follows, or followed last.
        y, is_pressed: The pointer's height, rising upwards, and its button.
    """

    value: float
    person: int
    side: str
    is_following: bool = True
    y: float = 0.0
    is_pressed: bool = False


class Fader:
    """`level` is None until a hand has taken it."""

    def __init__(self, rule: Rule) -> None:
        self.level: Level | None = None
        self._rule, self._grip = rule, Grip(rule)
        self._value = 0.0 if rule.is_endless else rule.start
        self._last: HandValues | None = None
        self._rewind: Rewind[float] = Rewind()

    def update(self, state: State, may_take: Callable[[int], bool]) -> list[Level]:
        """Take the next frame, and return the levels to send."""
        before, holder = self.level, self._grip.holder
        hand = self._grip.update(state, may_take)
        if self._grip.holder != holder:
            self._let_go(state.hand(holder))
        if hand:
            self.level = Level(self._follow(hand), hand.person, hand.side)
        return [self.level] if self.level and self.level != before else []

    def _follow(self, hand: HandValues) -> float:
        rule, last, self._last = self._rule, self._last, hand
        assert rule.value is not None
        if rule.clutch is None and not rule.is_endless:
            return bounded(hand.unbounded[rule.value])
        if last:
            self._value += rule.gain * (hand.unbounded[rule.value] - last.unbounded[rule.value])
            self._value = self._value if rule.is_endless else bounded(self._value)
        self._rewind.add(hand, self._value)
        is_leaving = rule.is_posed and self._rewind.is_changing
        return self._rewind.before_change() if is_leaving else self._value

    def _let_go(self, hand: HandValues | None) -> None:
        if self.level and self._last:
            self._value = self.level.value
            if self._rule.is_posed and hand:
                self._rewind.add(hand, self._value)
                self._value = self._rewind.before_change()
            self.level = replace(self.level, value=self._value, is_following=False)
        self._last, self._rewind = None, Rewind()
