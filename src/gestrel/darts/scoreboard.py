"""A match as the page shows it."""

from typing import Any

from gestrel.darts.dart import Dart
from gestrel.darts.knack import PRACTICE_THROWS
from gestrel.darts.match import Match
from gestrel.darts.rules import ROUNDS, Turn


def scoreboard(match: Match) -> dict[str, Any]:
    """`turn` and `checkout` are the due player's, and `last_turn` is that of the latest dart."""
    game, warm_up = match.game, {"done": len(match.warm_up), "of": PRACTICE_THROWS}
    return {
        "mode": game.mode,
        "straight_out": game.straight_out,
        "round": game.round,
        "rounds": ROUNDS if game.mode == "rounds" else None,
        "players": [_player(match, n) for n in range(len(game.scores))],
        "player": match.due,
        "winner": game.winner,
        "is_under_way": bool(game.turns or match.warm_up) and not match.is_over,
        "warm_up": warm_up if match.is_warming_up else None,
        "turn": _turn(game.turn),
        "last_turn": _turn(game.turns[-1]) if game.turns else None,
        "checkout": [bed.name for bed in game.checkout],
        "darts": [_dart(dart) for dart in match.darts],
    }


def _player(match: Match, player: int) -> dict[str, Any]:
    game = match.game
    return {
        "name": match.sheet.names[player],
        "score": game.scores[player],
        "thrown": game.thrown(player),
        "average": game.average(player),
        "best_turn": game.best_turn(player),
        "wins": match.wins[player],
        "may_throw": not match.is_over and player in (match.due, *match.waiting),
    }


def _turn(turn: Turn) -> dict[str, Any]:
    beds = [bed.name for bed in turn.beds]
    return {"player": turn.player, "beds": beds, "total": turn.total, "bust": turn.bust}


def _dart(dart: Dart) -> dict[str, Any]:
    return {**dart.record(), "path": dart.path, "flight": dart.flight.duration, "usual": dart.knack}
