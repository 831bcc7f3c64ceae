"""An evening of darts: calibrating, choosing a game, playing it and playing again."""

from dataclasses import replace
from typing import Any

from gestrel.core.errors import SettingError
from gestrel.core.frame import Kind
from gestrel.darts.calibration import Calibration
from gestrel.darts.lineup import Lineup
from gestrel.darts.match import Match, Move, Scoresheet
from gestrel.darts.memory import Memory
from gestrel.darts.release import Release
from gestrel.darts.scoreboard import scoreboard

MOST_MOVES = 2000
"""In one game, which is hours of play. A looping video would otherwise fill the memory."""


class Evening:
    """The state behind the page. Every change is saved."""

    def __init__(self, memory: Memory, kind: Kind) -> None:
        self._memory, self._kind = memory, kind
        self._match = self._saved_match()
        self._lineup = Lineup()
        self._throws = 0
        self.screen = "setup" if memory.calibration else "calibrate"

    @property
    def calibration(self) -> Calibration:
        return self._memory.calibration or Calibration()

    @property
    def is_playing(self) -> bool:
        """Whether throws count."""
        return bool(self.screen == "play" and self._match and not self._match.is_over)

    def awaits(self, person: int) -> bool:
        """Whether a throw is due, and this person is not known to be an onlooker."""
        match = self._match
        return bool(match and self.is_playing and not self._lineup.stood_by(person, match.due))

    def show(self, screen: str) -> None:
        if screen not in ("calibrate", "setup", "play"):
            raise SettingError(screen, "is not a screen", "Reload the page")
        self.screen = "setup" if screen == "play" and self._match is None else screen

    def calibrate(self, calibration: Calibration, *, warm_up: bool = False) -> None:
        """The game goes on, and the warm-ups are kept unless `warm_up` asks for new ones."""
        self._memory.recalibrate(calibration)
        if warm_up:
            self._memory.forget_knacks()
        self._match = self._saved_match()
        self.show("play")
        self._memory.save()

    def start(
        self, mode: str, names: list, warm_up: bool = False, straight_out: bool = False
    ) -> None:
        """Begin a game. New players warm up first; with `warm_up`, everyone does."""
        knacks = [self._memory.knack(self._kind, name) for name in names]
        match = Match(Scoresheet(mode, names, knacks, [0] * len(names), straight_out, warm_up))
        self._lineup, self.screen = Lineup(), "play"
        self._keep(match)

    def rematch(self) -> None:
        """Once a game is won, begin the same one again. The next player throws first."""
        if self._match and self._match.is_over:
            self._keep(_afresh(self._match))

    def skip(self) -> None:
        """End the present player's warm-up, and leave their knack as it was."""
        if (match := self._match) and match.is_warming_up:
            match.play(Move("skip", match.due))
            self._keep(match)

    def step_up(self, player: int) -> None:
        """Give the next dart to this player, whoever throws it."""
        if (match := self._match) and player in (match.due, *match.waiting):
            self._lineup.vouch_for(player)
            if player != match.due:
                match.play(Move("step_up", player))
                self._keep(match)

    def undo(self) -> None:
        """Who is who is forgotten too, since the dart may have gone to the wrong player."""
        if self._match:
            self._lineup = Lineup()
            self._keep(self._match.undone())

    def throw(self, release: Release) -> bool:
        """Score a dart for whoever threw it. False if it is not their turn, or nobody's."""
        match = self._match
        if match is None or not self.is_playing:
            return False
        mid_turn = bool(match.game.turn.beds)
        player = self._lineup.thrower(release, match.due, match.waiting, mid_turn=mid_turn)
        if player is None:
            return False
        self._lineup.note(player, release)
        self._throws += 1
        match.throw(player, release)
        self._keep(match if len(match.sheet.moves) <= MOST_MOVES else _afresh(match))
        return True

    def state(self) -> dict[str, Any]:
        """All that the page shows. `throws` never falls, so it tells a new dart from an undo."""
        return {
            "screen": self.screen,
            "calibration": self.calibration,
            "regulars": self._memory.regulars,
            "has_warm_ups": bool(self._memory.knacks),
            "estimated": self._kind is Kind.COLOUR,
            "can_undo": bool(self._match and self._match.sheet.moves),
            "throws": self._throws,
            "play": self._match and scoreboard(self._match),
        }

    def _saved_match(self) -> Match | None:
        sheet = self._memory.games.get(self._kind)
        return Match(sheet) if sheet else None

    def _keep(self, match: Match) -> None:
        self._match = match
        self._memory.note(self._kind, match)
        self._memory.save()


def _afresh(match: Match) -> Match:
    return Match(
        replace(match.sheet, knacks=match.knacks, wins=match.wins, warm_up=False, moves=[])
    )
