"""Deciding whether an event may act: the arming gesture and the cool-down."""

import math

from gestrel.core.event import Event
from gestrel.outputs.actions import Action, Arming


class Gate:
    """Keeps time by the source's clock, so a recording acts as it would have live."""

    def __init__(self, arming: Arming | None) -> None:
        self._arming = arming
        self._now = self._armed_until = -math.inf
        self._acted: dict[Action, float] = {}

    def arms(self, event: Event) -> bool:
        """Take the next event. True if it is the arming gesture, and wakes the others."""
        if event.decided < self._now:  # another source, with a clock of its own
            self._armed_until, self._acted = -math.inf, {}
        self._now = event.decided
        if self._arming is None:
            return False
        was_armed = event.start <= self._armed_until
        if was_armed or event.label == self._arming.gesture:
            self._armed_until = event.decided + self._arming.seconds
        return self.armed and not was_armed

    @property
    def armed(self) -> bool:
        return self._arming is None or self._now <= self._armed_until

    def admits(self, action: Action) -> bool:
        """Whether the action has cooled down. If so, it starts to again."""
        if self._now - self._acted.get(action, -math.inf) < action.cooldown:
            return False
        self._acted[action] = self._now
        return True
