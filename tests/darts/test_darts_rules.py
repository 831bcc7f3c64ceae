import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import SettingError
from gestrel.darts.board import BEDS, MISS, Bed, bed_at
from gestrel.darts.rules import Game

NAMED = {bed.name: bed for bed in (*BEDS, MISS)}
quickly = settings(derandomize=True, deadline=None, max_examples=60)


def played(darts, mode="301", players=1):
    game = Game(mode, players)
    for name in darts.split():
        game.throw(NAMED[name])
    return game


def needing(score, **options):
    game = Game("301", 1, **options)
    game.scores[0] = game.turn.before = score
    return game


@pytest.mark.parametrize(
    ("x", "y", "name", "score"),
    [
        (0, 0, "Bull", 50),
        (6, 0, "Bull", 50),
        (0, -7, "25", 25),
        (0, 17, "20", 20),
        (0, 98, "20", 20),
        (0, 103, "T20", 60),
        (0, 108, "20", 20),
        (166, 0, "D6", 12),
        (0, -166, "D3", 6),
        (-103, 0, "T11", 33),
        (20, 130, "20", 20),
        (21, 130, "1", 1),
        (-21, 130, "5", 5),
        (0, 171, "Miss", 0),
    ],
)
def test_places_in_millimetres_score_as_on_a_regulation_board(x, y, name, score):
    bed = bed_at(x / 1000, y / 1000)
    assert (bed.name, bed.score) == (name, score)


def test_the_numbers_run_clockwise_in_the_regulation_order():
    angles = [math.radians(18 * step) for step in range(20)]
    numbers = " ".join(bed_at(0.13 * math.sin(a), 0.13 * math.cos(a)).name for a in angles)
    assert numbers == "20 1 18 4 13 6 10 15 2 17 3 19 7 16 8 11 14 9 12 5"


@quickly
@given(st.floats(-math.pi, math.pi))
def test_the_rings_multiply_their_sectors_number(angle):
    beds = [bed_at(r * math.sin(angle), r * math.cos(angle)) for r in (0.05, 0.103, 0.13, 0.166)]
    assert [bed.score for bed in beds] == [beds[0].number * times for times in (1, 3, 1, 2)]


def test_a_nine_dart_finish_wins_501_and_later_darts_change_nothing():
    game = played("T20 T20 T20 T20 T20 T20 T20 T19 D12 T20", "501")
    assert (game.winner, game.scores, game.thrown(0)) == (0, [0], 9)
    assert game.average(0) == 167


@pytest.mark.parametrize("dart", ["T20", "20", "19", "D11"])
def test_too_many_or_leaving_one_or_no_double_is_a_bust(dart):
    game = needing(40)
    game.throw(Bed(20))
    game.throw(NAMED[dart])
    assert (game.turns[-1].bust, game.scores, game.winner) == (True, [40], None)


def test_a_bust_ends_the_turn():
    game = played("T20 T20 T20 1 1 1 T20 T20", players=2)
    assert (game.scores, game.turn.player) == ([121, 298], 1)


def test_the_bull_is_a_double_and_the_outer_bull_is_not():
    for score, bed, winner in ((50, "Bull", 0), (25, "25", None)):
        game = needing(score)
        game.throw(NAMED[bed])
        assert game.winner == winner


def test_practice_counts_up_and_four_players_take_turns():
    game = played("T20 " * 3 + "1 " * 3 + "Miss " * 3 + "Bull " * 3 + "5", "practice", 4)
    assert (game.scores, game.turn.player) == ([185, 3, 0, 150], 0)


def test_every_suggested_checkout_wins_and_only_the_known_scores_have_none():
    impossible = []
    for score in range(2, 172):
        game = needing(score)
        for bed in game.checkout:
            game.throw(bed)
        if game.winner is None:
            impossible.append(score)
    assert impossible == [159, 162, 163, 165, 166, 168, 169, 171]


@quickly
@given(st.integers(1, 4), st.lists(st.sampled_from(list(NAMED.values())), min_size=40, max_size=90))
def test_any_game_keeps_to_the_rules(players, beds):
    game = Game("301", players)
    for bed in beds:
        player, turn, before = game.turn.player, game.turn, list(game.scores)
        game.throw(bed)
        before[player] = turn.before if turn.bust else before[player] - bed.score
        assert game.scores == before
        assert len(turn.beds) <= 3
        if game.winner is not None:
            assert (game.winner, game.scores[player], bed.times) == (player, 0, 2)
            break
        assert min(game.scores) >= 2
        passes = turn.bust or len(turn.beds) == 3
        assert game.turn.player == (player + passes) % players


@quickly
@given(st.integers(2, 4), st.lists(st.integers(0, 3), min_size=30, max_size=60))
def test_whoever_steps_up_nobody_gains_a_turn(players, steps):
    game = Game("practice", players)
    for player in steps:
        if player in game.waiting:
            game.step_up(player)
        game.throw(MISS)
        order = [turn.player for turn in game.turns]
        visits = [order.count(player) for player in range(players)]
        assert max(visits) - min(visits) <= 1
        assert all(one != other for one, other in pairwise(order))


@pytest.mark.parametrize("score", [1, 19, 25, 57, 159, 180])
def test_straight_out_finishes_on_any_bed(score):
    game = needing(score, straight_out=True)
    for bed in game.checkout:
        game.throw(bed)
    assert game.winner == 0


def test_eight_rounds_go_to_the_higher_score_and_a_tie_to_another_round():
    assert played("1 " * 47, "rounds", 2).winner is None
    assert played("1 " * 47 + "Miss", "rounds", 2).winner == 0
    tied = played("1 " * 48, "rounds", 2)
    assert (tied.winner, tied.round) == (None, 9)
    assert played("1 " * 53 + "2", "rounds", 2).winner == 1


@pytest.mark.parametrize(("mode", "players"), [("cricket", 1), ("301", 0), ("301", 5)])
def test_other_games_are_refused(mode, players):
    with pytest.raises(SettingError):
        Game(mode, players)
