"""An evening of darts: calibrating, choosing a game, warming up and playing."""

from collections import deque
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from gestrel.core.errors import SettingError
from gestrel.core.frame import Kind
from gestrel.darts.calibration import Calibration
from gestrel.darts.dart import Dart
from gestrel.darts.knack import PRACTICE_THROWS, Knack
from gestrel.darts.memory import Memory
from gestrel.darts.release import Release
from gestrel.darts.rules import Game

LONGEST_NAME = 24
"""Characters that fit on the scoreboard."""
UNDO_DEPTH = 24
"""Darts that can be taken back: two rounds of four players."""


@dataclass(slots=True)
class _Play:
    """All that a dart changes.

    Attributes:
        unfitted: The players who have yet to warm up. The first is doing so.
        darts: Those in the board: of this turn, or of this warm-up.
    """

    game: Game
    names: list[str]
    unfitted: list[int]
    warm_up: list[Release] = field(default_factory=list)
    darts: list[Dart] = field(default_factory=list)


class Evening:
    """The state behind the page. Throws count only while `screen` is "play"."""

    def __init__(self, memory: Memory, kind: Kind) -> None:
        self._memory, self._kind = memory, kind
        self._play: _Play | None = None
        self._earlier: deque[_Play] = deque(maxlen=UNDO_DEPTH)
        self.screen = "setup" if memory.calibration else "calibrate"

    @property
    def calibration(self) -> Calibration:
        return self._memory.calibration or Calibration()

    def show(self, screen: str) -> None:
        if screen not in ("calibrate", "setup", "play"):
            raise SettingError(screen, "is not a screen", "Reload the page")
        self.screen = "setup" if screen == "play" and self._play is None else screen

    def calibrate(self, calibration: Calibration) -> None:
        """Knacks were measured through the old calibration, so a new one forgets them."""
        if calibration != self.calibration:
            self._memory.knacks.clear()
            if self._play:
                self._play.unfitted, self._play.warm_up = list(range(len(self._play.names))), []
                self._earlier.clear()
        self._memory.calibration = calibration
        self.show("play")
        self._memory.save()

    def start(self, mode: str, names: list, warm_up: bool) -> None:
        """Begin a game. New players warm up first; with `warm_up`, everyone does."""
        game = Game(mode, len(names))
        for name in names:
            if not (isinstance(name, str) and name.strip() and len(name) <= LONGEST_NAME):
                raise SettingError("A name", "does not fit", f"Use 1 to {LONGEST_NAME} characters")
            if names.count(name) > 1:
                raise SettingError(name, "is the name of two players", "Give each their own")
        known = () if warm_up else self._memory.knacks
        unfitted = [player for player, name in enumerate(names) if self._key(name) not in known]
        self._play, self.screen = _Play(game, names, unfitted), "play"
        self._earlier.clear()
        self._memory.regulars = names
        self._memory.save()

    def skip(self) -> None:
        """End the present player's warm-up, and leave their knack as it was."""
        if self._play and self._play.unfitted:
            self._earlier.append(deepcopy(self._play))
            self._play.unfitted.pop(0)
            self._play.warm_up, self._play.darts = [], []

    def undo(self) -> None:
        if self._earlier:
            self._play = self._earlier.pop()

    def throw(self, release: Release) -> None:
        play = self._play
        if self.screen != "play" or play is None or play.game.winner is not None:
            return
        self._earlier.append(deepcopy(play))
        if play.unfitted:
            self._warm_up(play, release)
            return
        knack = self._memory.knacks.get(self._key(play.names[play.game.player]), Knack())
        dart = Dart(release, knack)
        play.game.throw(dart.bed)
        play.darts = [*play.darts, dart][-len(play.game.turn.beds) :]

    def state(self) -> dict[str, Any]:
        """All that the page shows."""
        return {
            "screen": self.screen,
            "calibration": self.calibration,
            "regulars": self._memory.regulars,
            "estimated": self._kind is Kind.COLOUR,
            "can_undo": bool(self._earlier),
            "play": self._play and _described(self._play),
        }

    def _warm_up(self, play: _Play, release: Release) -> None:
        """The darts are shown as the fit so far would land them."""
        play.warm_up.append(release)
        knack = Knack.fitted([thrown.hand for thrown in play.warm_up])
        play.darts = [Dart(thrown, knack) for thrown in play.warm_up]
        if len(play.warm_up) == PRACTICE_THROWS:
            play.warm_up = []
            self._memory.knacks[self._key(play.names[play.unfitted.pop(0)])] = knack
            self._memory.save()

    def _key(self, name: str) -> str:
        """A webcam measures the same arm differently from a depth camera."""
        return f"{self._kind}/{name}"


def _described(play: _Play) -> dict[str, Any]:
    game, turn = play.game, play.game.turn
    return {
        "mode": game.mode,
        "players": [
            {"name": name, "score": game.scores[n], "average": game.average(n)}
            for n, name in enumerate(play.names)
        ],
        "player": play.unfitted[0] if play.unfitted else game.player,
        "winner": game.winner,
        "warm_up": {"done": len(play.warm_up), "of": PRACTICE_THROWS} if play.unfitted else None,
        "turn": {
            "player": turn.player,
            "beds": [bed.name for bed in turn.beds],
            "total": sum(bed.score for bed in turn.beds),
            "bust": turn.bust,
        },
        "checkout": [bed.name for bed in game.checkout],
        "darts": [
            {
                **dart.record(),
                "path": dart.path,
                "flight": dart.flight.duration,
                "usual": dart.knack,
            }
            for dart in play.darts
        ],
    }
