"""Deciding whether an event may act: each person's arming gesture and cool-downs."""

import math

from gestrel.core.event import Event
from gestrel.outputs.actions import Action, Arming

MAX_GESTURE_AGE = 60.0
"""Seconds from a gesture's start to its event. None is so slow."""


class Gate:
    """Keeps time by the source's clock, so a recording acts as it would have live."""

    def __init__(self, arming: Arming | None) -> None:
        self._arming = arming
        self._now = -math.inf
        self._armed_until: dict[int, float] = {}
        self._acted: dict[tuple[int, Action], float] = {}

    def arms(self, event: Event) -> bool:
        """Take the next event. True if it is the arming gesture, and wakes the person's others."""
        self.advance(event.decided)
        if self._arming is None:
            return False
        was_armed = event.start <= self._armed_until.get(event.person, -math.inf)
        if was_armed or event.label == self._arming.gesture:
            self._armed_until[event.person] = event.decided + self._arming.seconds
        return self.is_armed(event.person) and not was_armed

    def is_armed(self, person: int) -> bool:
        return self._arming is None or self._now <= self._armed_until.get(person, -math.inf)

    def admits(self, person: int, action: Action) -> bool:
        """Whether the action has cooled down for this person. If so, it starts to again."""
        if self._now - self._acted.get((person, action), -math.inf) < action.cooldown:
            return False
        self._acted[person, action] = self._now
        return True

    def advance(self, now: float) -> None:
        """Forget what can no longer matter, so that visitors do not pile up."""
        if now < self._now:  # another source, with a clock of its own
            self._armed_until, self._acted = {}, {}
        self._now = now
        earliest_start = now - MAX_GESTURE_AGE
        self._armed_until = {p: t for p, t in self._armed_until.items() if t >= earliest_start}
        self._acted = {key: t for key, t in self._acted.items() if now - t < key[1].cooldown}
