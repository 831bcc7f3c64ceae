"""A pointer that follows a hand, with a pinch for its button."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gestrel.controls.fader import Level
from gestrel.controls.rewind import Rewind
from gestrel.controls.rules import Grip, Rule
from gestrel.controls.values import HandValues, State

DRAG_DISTANCE = 0.03
"""Of the reach. A hand that strays less after a press or a release leaves the pointer there, so a
click does not drag, and a second one lands on the first."""
CATCH_UP = 0.2
"""The share of a hand's movement that goes to undoing the offset that clicks have left."""


class Pointer:
    """Without a clutch, the reach is the screen. With one, the hand works like a mouse."""

    def __init__(self, rule: Rule, *, clicks: bool = True) -> None:
        self.level: Level | None = None
        self._rule, self._clicks, self._grip = rule, clicks, Grip(rule)
        self._at = np.full(2, rule.start)
        self._last: np.ndarray | None = None
        self._pinned: np.ndarray | None = None
        self._was_pinching = False
        self._rewind: Rewind[np.ndarray] = Rewind()

    def update(self, state: State, may_take: Callable[[int], bool]) -> list[Level]:
        """Take the next frame, and return the levels to send."""
        holder, levels = self._grip.holder, []
        hand = self._grip.update(state, may_take)
        if self._grip.holder != holder and self.level and self._last is not None:
            self.level = self._let_go(self.level, state.hand(holder))
            levels.append(self.level)
        if hand and (level := self._follow(hand)) != self.level:
            self.level = level
            levels.append(level)
        return levels

    def _follow(self, hand: HandValues) -> Level:
        place = np.array([hand.unbounded["x"], hand.unbounded["y"]])
        is_pressed = bool(self.level and self.level.is_pressed)
        if self._last is None:  # a hand that arrives pinched does not click
            self._last, self._was_pinching = place, hand.is_pinching
            self._at = self._at if self._rule.clutch else place
        self._move(place, self._last, is_pressed=is_pressed)
        self._rewind.add(hand, self._at)
        if self._clicks and hand.is_pinching != self._was_pinching:
            self._at, self._pinned = self._rewind.before_change(), place
            self._rewind = Rewind()
            self._rewind.add(hand, self._at)
            is_pressed = self._was_pinching = hand.is_pinching
        is_leaving = self._rule.is_posed and self._rewind.is_changing
        x, y = np.clip(self._rewind.before_change() if is_leaving else self._at, 0, 1).tolist()
        return Level(x, hand.person, hand.side, y=y, is_pressed=is_pressed)

    def _let_go(self, level: Level, hand: HandValues | None) -> Level:
        self._at = np.array([level.value, level.y])
        if self._rule.is_posed and hand:
            self._rewind.add(hand, self._at)
            self._at = self._rewind.before_change()
        self._last, self._pinned, self._rewind = None, None, Rewind()
        x, y = self._at.tolist()
        return replace(level, value=x, y=y, is_following=False, is_pressed=False)

    def _move(self, place: np.ndarray, last: np.ndarray, *, is_pressed: bool) -> None:
        self._last = place
        if self._pinned is not None and math.dist(place, self._pinned) < DRAG_DISTANCE:
            return
        self._pinned, step = None, place - last
        if self._rule.clutch:
            self._at = np.clip(self._at + self._rule.gain * step, 0, 1)
            return
        most = 0 if is_pressed else CATCH_UP * math.hypot(*step)
        self._at = self._at + step + np.clip(last - self._at, -most, most)
