import json
from dataclasses import asdict, replace

import pytest

from gestrel.core.errors import SettingError
from gestrel.core.frame import Kind
from gestrel.darts.calibration import Calibration
from gestrel.darts.evening import Evening
from gestrel.darts.flight import Launch
from gestrel.darts.knack import Knack
from gestrel.darts.memory import Memory
from gestrel.darts.release import Release

GENTLE = Release(1.0, Launch((0.2, 0, 2.2), 0.8, 10, 20))
WIDE = Release(2.0, Launch((0.3, 0.1, 2.2), 0.9, 14, 22))


def opened(kind=Kind.DEPTH):
    return Evening(Memory.recall(), kind)


def play(evening):
    return evening.state()["play"]


def scores(evening):
    return [player["score"] for player in play(evening)["players"]]


def throw(evening, *releases):
    return [evening.throw(release) for release in releases]


def by(person, *bystanders):
    return replace(GENTLE, person=person, bystanders=bystanders)


def party(*names):
    """Each scores 50 with every dart."""
    knacks = {f"depth/{name}": Knack.fitted([GENTLE.hand]) for name in names}
    evening = Evening(Memory(None, Calibration(), knacks), Kind.DEPTH)
    evening.start("practice", list(names))
    return evening


@pytest.fixture
def evening():
    """Ann has warmed up for 301, with gentle throws."""
    evening = opened()
    evening.calibrate(Calibration("below", 20))
    evening.start("301", ["Ann"], warm_up=False)
    for _ in range(5):
        evening.throw(GENTLE)
    return evening


def test_the_warm_up_scores_nothing_and_makes_the_same_throw_a_bull(evening):
    assert (play(evening)["warm_up"], play(evening)["players"][0]["score"]) == (None, 301)
    evening.throw(GENTLE)
    assert play(evening)["turn"]["beds"] == ["Bull"]
    evening.undo()
    assert play(evening)["players"][0]["score"] == 301


def test_throws_do_not_count_in_a_menu(evening):
    evening.show("setup")
    evening.throw(GENTLE)
    assert play(evening)["turn"]["beds"] == []


def test_the_next_run_remembers_and_only_newcomers_warm_up(evening):
    later = opened()
    assert (later.screen, later.calibration) == ("setup", Calibration("below", 20))
    assert later.state()["regulars"] == ["Ann"]
    later.start("501", ["Ann", "Bob"], warm_up=False)
    assert (play(later)["player"], play(later)["warm_up"]) == (1, {"done": 0, "of": 5})


def test_a_file_of_the_first_release_opens_whole(config):
    calibration, knack = Calibration("below", 20, 0.9, 1.6), Knack(0.2, 0.1, 0.8, 10, 20, 0.3)
    knacks = {"colour/Ann": asdict(knack), "depth/Bob": asdict(knack)}
    saved = {"calibration": asdict(calibration), "knacks": knacks, "regulars": ["Ann", "Bob"]}
    config.parent.mkdir()
    config.write_text(json.dumps(saved))
    opened(Kind.COLOUR).start("301", ["Ann", "Bob"])
    assert json.loads(config.read_text()).items() >= saved.items()


def test_a_restart_keeps_the_game_and_its_undo(evening):
    throw(evening, GENTLE, WIDE)
    later = opened()
    assert scores(later) == scores(evening)
    assert play(later)["turn"] == play(evening)["turn"]
    later.undo()
    assert scores(later) == [251]


def test_another_kind_of_camera_has_its_own_warm_ups_and_game(evening):
    throw(evening, GENTLE)
    webcam = opened(Kind.COLOUR)
    webcam.start("501", ["Ann"])
    assert play(webcam)["warm_up"]
    assert scores(opened()) == [251]


def test_a_new_calibration_keeps_the_warm_ups_the_game_and_undo(evening):
    throw(evening, WIDE)
    before = scores(evening)
    evening.calibrate(Calibration("below", 20, board_height=1.43))
    assert (scores(evening), play(evening)["warm_up"]) == (before, None)
    evening.undo()
    throw(evening, replace(GENTLE, hand=replace(GENTLE.hand, point=(0.2, 0.3, 2.2))))
    assert play(evening)["turn"]["beds"] == ["Bull"]


def test_warming_up_again_keeps_the_score(evening):
    throw(evening, GENTLE)
    evening.calibrate(Calibration("above", 5), warm_up=True)
    assert Memory.recall().knacks == {}
    throw(evening, *[WIDE] * 6)
    assert scores(evening) == [201]


@pytest.mark.parametrize("warm_up", [False, True])
def test_calibrating_after_a_win_shows_the_result(evening, warm_up):
    evening.start("rounds", ["Ann"])
    throw(evening, *[GENTLE] * 24)
    evening.calibrate(Calibration("above", 5), warm_up=warm_up)
    assert (play(evening)["winner"], play(evening)["warm_up"]) == (0, None)
    evening.rematch()
    assert throw(evening, GENTLE) == [True]
    assert play(evening)["warm_up"] == ({"done": 1, "of": 5} if warm_up else None)


@pytest.mark.parametrize("name", ["Ann", "Bob"])
def test_a_warm_up_that_is_taken_back_is_forgotten(evening, name):
    before = Memory.recall().knacks
    evening.start("301", [name], warm_up=True)
    throw(evening, *[WIDE] * 5)
    assert Memory.recall().knacks != before
    evening.undo()
    evening.skip()
    assert Memory.recall().knacks == before


def test_a_skipped_warm_up_adapts_and_saves_no_knack(evening):
    evening.start("501", ["Bob"])
    evening.skip()
    throw(evening, *[GENTLE] * 6)
    assert play(evening)["last_turn"]["beds"] == ["Bull"] * 3
    assert "depth/Bob" not in Memory.recall().knacks


def test_an_endless_game_is_kept_within_bounds(monkeypatch):
    monkeypatch.setattr("gestrel.darts.evening.MOST_MOVES", 4)
    evening = party("Ann")
    throw(evening, *[GENTLE] * 6)
    assert scores(evening) == [50]


@pytest.mark.parametrize("people", [[1] * 9, [1, 1, 2, 3, 3, 3, 3, 4, 5]])
def test_people_who_are_never_seen_together_take_turns_in_order(people):
    evening = party("Ann", "Bob")
    throw(evening, *map(by, people))
    assert scores(evening) == [300, 150]


def test_the_turn_goes_to_whoever_steps_up():
    evening = party("Ann", "Bob", "Cat")
    ann, bob, cat = by(1, 2, 3), by(2, 1, 3), by(3, 1, 2)
    throw(evening, *[ann] * 3, *[bob] * 3, *[cat] * 3, *[bob] * 3, cat)
    assert scores(evening) == [150, 300, 200]


def test_a_fourth_dart_an_interruption_and_an_onlookers_dart_do_not_count():
    evening = party("Ann", "Bob")
    ann, bob = by(1, 2), by(2, 1)
    assert throw(evening, ann, bob, ann, ann, ann) == [True, False, True, True, False]
    assert throw(evening, bob, bob, bob, by(3, 1, 2)) == [True, True, True, False]
    assert (evening.awaits(1), evening.awaits(2)) == (True, False)


def test_a_player_who_walks_off_ends_their_turn():
    evening = party("Ann", "Bob")
    throw(evening, by(1, 2), by(2))
    assert scores(evening) == [50, 50]


def test_pressing_a_name_overrules_the_camera():
    evening = party("Ann", "Bob")
    throw(evening, by(1, 2))
    evening.step_up(1)
    assert throw(evening, by(1, 2), by(1, 2)) == [True, True]
    assert scores(evening) == [50, 100]


@pytest.mark.parametrize("names", [[], ["Ann", "Ann"], [" "], ["x" * 25], [7]])
def test_bad_names_leave_the_game_as_it_was(evening, names):
    with pytest.raises(SettingError):
        evening.start("501", names, warm_up=False)
    assert play(evening)["mode"] == "301"
