import shutil
from operator import itemgetter

import pytest

import gestrel
from gestrel.darts.figure import SCENE, calibration_of
from gestrel.darts.memory import Memory


@pytest.fixture
def calibrated(config):
    Memory(config, calibration_of(SCENE)).save()


def test_json_prints_each_throw_and_ends_with_the_file(run, film, visit, calibrated):
    done = run("darts", film("depth"), "--json")
    assert done.status == 0
    assert [dart["time"] for dart in done.records] == pytest.approx(visit.times, abs=0.1)
    assert done.records == sorted(done.records, key=itemgetter("x"))
    for dart, true in zip(done.records, visit.truth(SCENE, calibration_of(SCENE)), strict=True):
        assert dart["speed"] == pytest.approx(true.speed, rel=0.2)
        assert dart["elevation"] == pytest.approx(true.elevation, abs=9)
        assert abs(dart["y"]) < 0.17
        assert dart["score"] > 0
        assert dart["estimated"] is False


def test_a_webcams_speed_is_said_to_be_estimated(run, film, visit, calibrated):
    done = run("darts", film("colour"), "--json")
    assert "speed is estimated" in done.err
    assert 1 <= len(done.records) <= 3
    for dart in done.records:
        assert min(abs(dart["time"] - time) for time in visit.times) < 0.25
        assert dart["estimated"] is True
        assert 1 < dart["speed"] < 5


def test_a_model_taught_only_throws_serves(run, film, visit, tmp_path):
    (tmp_path / "taught").mkdir()
    shutil.copy(film("depth"), tmp_path / "taught/ann.mkv")
    rows = [f"{time - 1.3},{time + 0.5},throw\n" for time in visit.times]
    (tmp_path / "taught/ann.csv").write_text("start,end,label\n" + "".join(rows))
    gestrel.train(tmp_path / "taught").save(tmp_path / "mine.gestrel")
    done = run("darts", film("depth"), "--json", "--model", tmp_path / "mine.gestrel")
    assert len(done.records) == 3


def test_with_no_camera_a_synthetic_player_throws(run, monkeypatch, config):
    monkeypatch.setattr("gestrel.sources.list_webcams", list)
    monkeypatch.setattr("gestrel.cli.darts.SYNTHETIC_THROWS", 2)
    done = run("darts", "--json")
    assert "synthetic player" in done.err
    assert [dart["score"] > 0 for dart in done.records] == [True, True]
    assert not config.exists()


def test_an_empty_room_has_no_throws(run, empty_room):
    done = run("darts", empty_room, "--json")
    assert (done.status, done.out) == (0, "")


def test_a_model_without_a_throw_is_refused(run, film, stage, tmp_path):
    stage.model("wave", takes=1).save(tmp_path / "wave.gestrel")
    done = run("darts", film("depth"), "--json", "--model", tmp_path / "wave.gestrel")
    assert done.status == 1
    assert "named throw" in done.errors[0]


@pytest.mark.parametrize(
    "text", ["", "[]", '{"calibration": {"tilt": 400}, "knacks": {}, "regulars": []}']
)
def test_a_broken_calibration_is_named_and_kept(run, film, config, text):
    config.parent.mkdir()
    config.write_text(text)
    done = run("darts", film("depth"), "--json")
    assert done.status == 1
    assert "darts.json: cannot be read" in done.errors[0]
    assert config.read_text() == text
