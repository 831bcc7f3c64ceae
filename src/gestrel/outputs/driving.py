"""One control at work: its level, or everyone's."""

from collections.abc import Callable
from dataclasses import replace

from gestrel.controls import Fader, Level, Pointer, State
from gestrel.outputs.actions import Control

FORGET_SECONDS = 10.0
"""Out of view for so long, a person comes back with a new number, so their level can go."""


class Driver:
    """`level` is the last that any hand gave the control."""

    def __init__(self, control: Control) -> None:
        self.control = control
        self.level: Level | None = None
        rule = control.rule
        self._shared = Fader(rule) if rule.value else Pointer(rule, clicks=control.clicks)
        self._own: dict[int, tuple[Fader, float]] = {}

    def update(self, state: State, may_take: Callable[[int], bool]) -> list[Level]:
        """Take the next frame, and return the levels to send."""
        if self.control.each_person:
            levels = self._update_each(state, may_take)
        else:
            levels = self._shared.update(state, may_take)
        self.level = levels[-1] if levels else self.level
        return levels

    def _update_each(self, state: State, may_take: Callable[[int], bool]) -> list[Level]:
        for hand in state.hands:
            known = self._own.get(hand.person)
            self._own[hand.person] = known[0] if known else Fader(self.control.rule), state.time
        levels = []
        for person, (fader, seen) in list(self._own.items()):
            hands = tuple(hand for hand in state.hands if hand.person == person)
            levels += fader.update(replace(state, hands=hands), may_take)
            if state.time - seen > FORGET_SECONDS:
                del self._own[person]
        return levels
