import pytest

from gestrel.core.errors import SettingError
from gestrel.core.frame import Kind
from gestrel.darts.calibration import Calibration
from gestrel.darts.evening import Evening
from gestrel.darts.flight import Launch
from gestrel.darts.memory import Memory
from gestrel.darts.release import Release

GENTLE = Release(1.0, Launch((0.2, 0, 2.2), 0.8, 10, 20))


def opened(kind=Kind.DEPTH):
    return Evening(Memory.recall(), kind)


def play(evening):
    return evening.state()["play"]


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


def test_another_camera_or_calibration_needs_a_new_warm_up(evening):
    webcam = opened(Kind.COLOUR)
    webcam.start("301", ["Ann"], warm_up=False)
    evening.calibrate(Calibration("above", 5))
    assert play(webcam)["warm_up"]
    assert play(evening)["warm_up"]


@pytest.mark.parametrize("names", [[], ["Ann", "Ann"], [" "], ["x" * 25], [7]])
def test_bad_names_leave_the_game_as_it_was(evening, names):
    with pytest.raises(SettingError):
        evening.start("501", names, warm_up=False)
    assert play(evening)["mode"] == "301"
