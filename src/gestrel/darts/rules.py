"""Turns and scores: practice, eight rounds, 301 and 501."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from gestrel.core.errors import SettingError
from gestrel.darts.board import BEDS, Bed

STARTS = {"practice": 0, "rounds": 0, "301": 301, "501": 501}
ROUNDS = 8
"""As in the arcade game Count-Up."""
MOST_PLAYERS = 4
DARTS_A_TURN = 3


@dataclass(slots=True)
class Turn:
    """One player's visit to the board. `before` is their score as it began."""

    player: int
    before: int
    beds: list[Bed] = field(default_factory=list)
    bust: bool = False

    @property
    def total(self) -> int:
        return 0 if self.bust else sum(bed.score for bed in self.beds)


class Game:
    """Practice counts up for ever, and rounds until one player leads after the last.

    301 and 501 count down, and end on a double unless they are `straight_out`. Everyone has one
    turn in each round, in any order, and nobody has two running.

    Attributes:
        turns: Those in which a dart has been thrown.
        turn: The one that the next dart belongs to, or that ended the game.
    """

    def __init__(
        self, mode: str, players: int, *, straight_out: bool = False, first: int = 0
    ) -> None:
        if mode not in STARTS:
            raise SettingError(mode, "is not a game", f"Choose {', '.join(STARTS)}")
        if not 1 <= players <= MOST_PLAYERS:
            raise SettingError(f"{players} players", "cannot play", f"Choose 1 to {MOST_PLAYERS}")
        self.mode, self.straight_out = mode, straight_out
        self.scores = [STARTS[mode]] * players
        self.turns: list[Turn] = []
        self.turn = Turn(first, self.scores[first])
        self.winner: int | None = None

    @property
    def round(self) -> int:
        """From 1."""
        earlier = len(self.turns) - bool(self.turn.beds)
        return earlier // len(self.scores) + 1

    @property
    def waiting(self) -> list[int]:
        """Who may begin a turn now, in their usual order."""
        is_last_turn = self.turn.beds and self._has_had_all_rounds
        return [] if self.winner is not None or is_last_turn else self._yet_to_throw

    @property
    def checkout(self) -> Sequence[Bed]:
        """A shortest way to finish within this turn; empty if there is none."""
        darts, score = DARTS_A_TURN - len(self.turn.beds), self.scores[self.turn.player]
        return _checkout(score, darts, self.straight_out) if STARTS[self.mode] else ()

    def thrown(self, player: int) -> int:
        return sum(len(turn.beds) for turn in self.turns if turn.player == player)

    def average(self, player: int) -> float:
        """Points for every three darts."""
        scored = abs(self.scores[player] - STARTS[self.mode])
        return DARTS_A_TURN * scored / max(self.thrown(player), 1)

    def best_turn(self, player: int) -> int:
        return max((turn.total for turn in self.turns if turn.player == player), default=0)

    def step_up(self, player: int) -> None:
        """Give the next dart to this player. Another's turn that is under way ends there."""
        if player != self.turn.player:
            if player not in self.waiting:
                raise SettingError("That player", "has had their turn", "Undo takes darts back")
            self.turn = Turn(player, self.scores[player])

    def throw(self, bed: Bed) -> None:
        """Score the next dart. Once the game is won, darts change nothing."""
        if self.winner is not None:
            return
        turn = self.turn
        if not turn.beds:
            self.turns.append(turn)
        turn.beds.append(bed)
        if STARTS[self.mode]:
            self._count_down(bed)
        else:
            self.scores[turn.player] += bed.score
        if self.winner is None and (turn.bust or len(turn.beds) == DARTS_A_TURN):
            self._end_turn()

    @property
    def _yet_to_throw(self) -> list[int]:
        players = len(self.scores)
        after = self.turns[-1].player + 1 if self.turns else self.turn.player
        order = [(after + step) % players for step in range(players)]
        just_thrown = {turn.player for turn in self.turns[-max(len(self.turns) % players, 1) :]}
        return [player for player in order if player not in just_thrown or players == 1]

    @property
    def _has_had_all_rounds(self) -> bool:
        rounds, in_round = divmod(len(self.turns), len(self.scores))
        return self.mode == "rounds" and rounds >= ROUNDS and in_round == 0

    def _count_down(self, bed: Bed) -> None:
        player = self.turn.player
        left = self.scores[player] - bed.score
        if left == 0 and (self.straight_out or bed.times == 2):
            self.scores[player], self.winner = 0, player
        elif left < (1 if self.straight_out else 2):  # no dart can finish from here
            self.scores[player], self.turn.bust = self.turn.before, True
        else:
            self.scores[player] = left

    def _end_turn(self) -> None:
        best = max(self.scores)
        if self._has_had_all_rounds and self.scores.count(best) == 1:
            self.winner = self.scores.index(best)
        else:
            player = self._yet_to_throw[0]
            self.turn = Turn(player, self.scores[player])


@cache
def _checkout(score: int, darts: int, straight_out: bool) -> tuple[Bed, ...]:
    finishes = {bed.score: bed for bed in reversed(BEDS) if straight_out or bed.times == 2}
    for before in range(darts):
        for beds in product(BEDS, repeat=before):
            if last := finishes.get(score - sum(bed.score for bed in beds)):
                return (*beds, last)
    return ()
