"""Telling which player threw, from the ids that the tracker gives to people.

An id lasts only while its person is in view, and someone who steps into another's place may inherit
theirs. So a dart is the due player's, unless the camera has seen that they are someone else.
"""

from collections.abc import Sequence

from gestrel.darts.release import Release


class Lineup:
    """Remembers each player's last throw, which says who they were and who stood by."""

    def __init__(self) -> None:
        self._last: dict[int, Release] = {}
        self._vouched_for: int | None = None

    def note(self, player: int, release: Release) -> None:
        self._last[player], self._vouched_for = release, None

    def vouch_for(self, player: int) -> None:
        """Take whoever throws next to be this player."""
        self._vouched_for = player

    def stood_by(self, person: int, player: int) -> bool:
        """Whether this person was in view, as someone else, when the player last threw."""
        return player in self._last and person in self._last[player].bystanders

    def thrower(
        self, release: Release, due: int, waiting: Sequence[int], *, mid_turn: bool
    ) -> int | None:
        """Which of the players that may throw it was; None if it was none of them.

        Args:
            mid_turn: The due player has begun, and keeps the turn for as long as they are in view.
        """
        if due == self._vouched_for or self._could_be(due, release):
            return due
        if mid_turn and self._stands_by(due, release):
            return None
        known = self._known_as(release.person)
        possible = known or [player for player in waiting if self._could_be(player, release)]
        return next((player for player in waiting if player in possible), None)

    def _could_be(self, player: int, release: Release) -> bool:
        if player in self._last:
            return not (self._stands_by(player, release) or self.stood_by(release.person, player))
        has_stranger_by = not all(map(self._known_as, release.bystanders))
        return not (self._known_as(release.person) and has_stranger_by)

    def _stands_by(self, player: int, release: Release) -> bool:
        return player in self._last and self._last[player].person in release.bystanders

    def _known_as(self, person: int) -> list[int]:
        return [player for player, last in self._last.items() if last.person == person]
