"""Whose gestures are reported, when more people are in view than were asked for."""

IDLE_TIMEOUT = 5.0
"""Seconds for which someone keeps their place after a gesture: a pause between commands."""


class Attention:
    """A few places. Only a gesture takes one, so a portrait or a spectator never does."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._gestured: dict[int, float] = {}

    def admits(self, person: int, time: float) -> bool:
        """Whether a gesture of this person would be reported now."""
        holders = {who for who, last in self._gestured.items() if time - last < IDLE_TIMEOUT}
        return person in holders or len(holders) < self._places

    def claim(self, person: int, time: float) -> bool:
        """Take or keep a place with a gesture, if one is to be had."""
        if is_admitted := self.admits(person, time):
            self._gestured[person] = time
        return is_admitted

    def release(self, person: int) -> None:
        """Free the place of someone who is no longer seen."""
        self._gestured.pop(person, None)
