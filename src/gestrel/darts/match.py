"""One game with its warm-ups, kept as a list of moves.

All else follows from playing them in order. So undoing a move leaves no trace of it, and a game
outlives the program.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from gestrel.core.errors import SettingError
from gestrel.darts.dart import Dart
from gestrel.darts.flight import Launch
from gestrel.darts.knack import PRACTICE_THROWS, Knack
from gestrel.darts.release import Release
from gestrel.darts.rules import Game

LONGEST_NAME = 24
"""Characters that fit on the scoreboard."""


@dataclass(frozen=True, slots=True)
class Move:
    """`skip` ends a player's warm-up, and `refit` makes everyone warm up again."""

    action: Literal["throw", "step_up", "skip", "refit"]
    player: int = 0
    dart: Dart | None = None


@dataclass(frozen=True, slots=True)
class Scoresheet:
    """How a match began, and what has happened since.

    Attributes:
        knacks: Each player's at the start, if they had one.
        warm_up: Whether those who had one warm up too.
        wins: Each player's in the games that this is a rematch of.
    """

    mode: str
    names: list[str]
    knacks: list[Knack | None]
    wins: list[int]
    straight_out: bool = False
    warm_up: bool = False
    moves: list[Move] = field(default_factory=list)

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        knacks = [knack and Knack(**knack) for knack in saved["knacks"]]
        moves = [
            Move(move["action"], move["player"], move["dart"] and Dart.from_saved(move["dart"]))
            for move in saved["moves"]
        ]
        return replace(cls(**saved), knacks=knacks, moves=moves)

    def raised(self, metres: float) -> Self:
        """With every hand so much higher above the bull. No dart lands elsewhere."""
        knacks = [knack and knack.raised(metres) for knack in self.knacks]
        moves = [replace(move, dart=move.dart and move.dart.raised(metres)) for move in self.moves]
        return replace(self, knacks=knacks, moves=moves)


class Match:
    """What a scoresheet comes to.

    Attributes:
        unfitted: The players who have yet to warm up. The first is doing so.
        warm_up: That player's throws so far.
        darts: Those in the board: of the last turn, or of the last warm-up.
    """

    def __init__(self, sheet: Scoresheet) -> None:
        players = len(sheet.names)
        first = sum(sheet.wins) % max(players, 1)
        self.game = Game(sheet.mode, players, straight_out=sheet.straight_out, first=first)
        _check_names(sheet.names)
        self.sheet, self.knacks = replace(sheet, moves=[]), list(sheet.knacks)
        self.unfitted = [n for n in range(players) if sheet.warm_up or not self.knacks[n]]
        self.warm_up: list[Release] = []
        self.darts: list[Dart] = []
        self._hands: list[list[Launch]] = [[] for _ in range(players)]
        for move in sheet.moves:
            self.play(move)

    @property
    def is_over(self) -> bool:
        return self.game.winner is not None

    @property
    def is_warming_up(self) -> bool:
        return bool(self.unfitted) and not self.is_over

    @property
    def due(self) -> int:
        """Who throws next."""
        return self.unfitted[0] if self.is_warming_up else self.game.turn.player

    @property
    def waiting(self) -> list[int]:
        """Who may step up instead."""
        return [] if self.is_warming_up else self.game.waiting

    @property
    def wins(self) -> list[int]:
        return [wins + (n == self.game.winner) for n, wins in enumerate(self.sheet.wins)]

    def undone(self) -> "Match":
        return Match(replace(self.sheet, moves=self.sheet.moves[:-1]))

    def throw(self, player: int, release: Release) -> None:
        knack = self.knacks[player] or Knack.adapted(self._hands[player], release.hand)
        self.play(Move("throw", player, Dart.of(release, knack)))

    def play(self, move: Move) -> None:
        match move:
            case Move("throw", player, Dart() as dart) if self.is_warming_up:
                self._warm_up(player, dart.release)
            case Move("throw", player, Dart() as dart):
                self._score(player, dart)
            case Move("step_up", player):
                self.game.step_up(player)
            case Move("skip", player):
                self.unfitted.remove(player)
                self.warm_up, self.darts = [], []
            case Move("refit"):
                self.unfitted, self.warm_up = list(range(len(self.knacks))), []
                self.knacks = [None for _ in self.unfitted]
                self._hands = [[] for _ in self.unfitted]
        self.sheet.moves.append(move)

    def _warm_up(self, player: int, release: Release) -> None:
        """The darts are shown as the fit so far would land them."""
        self.warm_up.append(release)
        knack = Knack.fitted([thrown.hand for thrown in self.warm_up])
        self.darts = [Dart.of(thrown, knack) for thrown in self.warm_up]
        if len(self.warm_up) == PRACTICE_THROWS:
            self.unfitted.remove(player)
            self.knacks[player], self.warm_up = knack, []

    def _score(self, player: int, dart: Dart) -> None:
        self.game.step_up(player)
        self.game.throw(dart.bed)
        self._hands[player].append(dart.release.hand)
        self.darts = [*self.darts, dart][-len(self.game.turns[-1].beds) :]


def _check_names(names: list) -> None:
    for name in names:
        if not (isinstance(name, str) and name.strip() and len(name) <= LONGEST_NAME):
            raise SettingError("A name", "does not fit", f"Use 1 to {LONGEST_NAME} characters")
        if names.count(name) > 1:
            raise SettingError(name, "is the name of two players", "Give each their own")
