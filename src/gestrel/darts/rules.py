"""Turns and scores: practice, 301 and 501."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from gestrel.core.errors import SettingError
from gestrel.darts.board import BEDS, Bed

STARTS = {"practice": 0, "301": 301, "501": 501}
MOST_PLAYERS = 4
DARTS_A_TURN = 3


@dataclass(slots=True)
class Turn:
    """One player's visit to the board. `before` is their score as it began."""

    player: int
    before: int
    beds: list[Bed] = field(default_factory=list)
    bust: bool = False


class Game:
    """Practice counts up for ever. 301 and 501 count down, and must end on a double.

    Attributes:
        turn: The turn of the latest dart, or the first. It stays until the next one's first dart.
        thrown: How many darts each player has used.
    """

    def __init__(self, mode: str, players: int) -> None:
        if mode not in STARTS:
            raise SettingError(mode, "is not a game", f"Choose {', '.join(STARTS)}")
        if not 1 <= players <= MOST_PLAYERS:
            raise SettingError(f"{players} players", "cannot play", f"Choose 1 to {MOST_PLAYERS}")
        self.mode = mode
        self.scores = [STARTS[mode]] * players
        self.thrown = [0] * players
        self.turn = Turn(0, STARTS[mode])
        self.winner: int | None = None

    @property
    def player(self) -> int:
        """Who throws next, or who has won."""
        return (self.turn.player + self._turn_is_over) % len(self.scores)

    @property
    def checkout(self) -> Sequence[Bed]:
        """A shortest way for the next player to finish in their turn; empty if there is none."""
        if self.mode == "practice":
            return ()
        used = 0 if self._turn_is_over else len(self.turn.beds)
        return _checkout(self.scores[self.player], DARTS_A_TURN - used)

    def average(self, player: int) -> float:
        """Points for every three darts."""
        scored = abs(self.scores[player] - STARTS[self.mode])
        return DARTS_A_TURN * scored / max(self.thrown[player], 1)

    def throw(self, bed: Bed) -> None:
        """Score the next dart. Once the game is won, darts change nothing."""
        if self.winner is not None:
            return
        player = self.player
        if self._turn_is_over:
            self.turn = Turn(player, self.scores[player])
        self.turn.beds.append(bed)
        self.thrown[player] += 1
        left = self.scores[player] - bed.score
        if self.mode == "practice":
            self.scores[player] += bed.score
        elif left == 0 and bed.times == 2:
            self.scores[player], self.winner = 0, player
        elif left < 2:  # no double can finish from here
            self.scores[player], self.turn.bust = self.turn.before, True
        else:
            self.scores[player] = left

    @property
    def _turn_is_over(self) -> bool:
        return self.winner is None and (self.turn.bust or len(self.turn.beds) == DARTS_A_TURN)


@cache
def _checkout(score: int, darts: int) -> tuple[Bed, ...]:
    doubles = {bed.score: bed for bed in BEDS if bed.times == 2}
    for before in range(darts):
        for beds in product(BEDS, repeat=before):
            if last := doubles.get(score - sum(bed.score for bed in beds)):
                return (*beds, last)
    return ()
