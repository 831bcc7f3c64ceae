import _thread
import json
import shutil
import signal
import threading
from dataclasses import replace

import pytest

from gestrel import Spotter
from gestrel.sources import open_source
from gestrel.sources.live import LiveSource


@pytest.fixture
def clip(gestures, tmp_path):
    return shutil.copy(gestures / "wave/ann_1.mkv", tmp_path / "clip.mkv")


@pytest.fixture
def actions(tmp_path):
    def actions(target, gesture="wave"):
        (file := tmp_path / "actions.toml").write_text(f'[[action]]\ngesture="{gesture}"\n{target}')
        return file

    return actions


def test_a_file_holds_what_is_printed(run, model, clip, tmp_path):
    result = run("spot", model, clip, "--json", "-o", tmp_path / "events.jsonl")
    assert [json.loads((tmp_path / "events.jsonl").read_text())] == result.records


def test_an_elan_file_beside_its_recording_is_ground_truth(run, model, clip):
    notes = clip.with_suffix(".eaf")
    assert run("spot", model, clip, "-o", notes).status == 0
    (result,) = run("evaluate", "--model", model, clip, "--json").records
    assert (result["streams"]["found"], result["streams"]["f1"]) == (1, 1)


@pytest.mark.parametrize("sources", [["absent.mkv"], ["absent.mkv", "gone.mkv"]])
def test_a_mistyped_source_leaves_earlier_results_alone(run, model, tmp_path, sources):
    (earlier := tmp_path / "events.csv").write_text("earlier")
    result = run("spot", model, *sources, "-o", earlier, "--force")
    assert result.status == 1 and "absent.mkv: does not exist" in result.errors[0]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_actions_are_checked_before_the_source_is_opened(run, model, actions):
    result = run("spot", model, "absent.mkv", "--actions", actions('keys = "a"', "clap"))
    (error,) = result.errors
    assert "no gesture 'clap'" in error and "point-left" in error


def test_a_dry_run_says_what_it_would_do(run, model, clip, actions):
    result = run("spot", model, clip, "--actions", actions('keys = "space"'), "--dry-run")
    assert result.status == 0 and "wave: would press space" in result.err


def test_a_dead_target_is_a_warning_and_spotting_goes_on(run, model, clip, actions, web):
    web.shutdown()
    web.server_close()
    hook = actions(f'webhook = "http://{web.host}/"')
    result = run("spot", model, clip, clip, "--json", "--actions", hook)
    assert (result.status, len(result.records)) == (0, 2)
    assert result.err.count("warning: wave: post to") == 2


@pytest.mark.parametrize(
    "line", ["spot URL MODEL", "info MODEL URL", "track a.mkv --fps=URL", "spot MODEL a -o URL"]
)
def test_an_address_in_the_wrong_place_keeps_its_password(run, model, line):
    url = "rtsp://ann:sec\\ret'secret@127.0.0.1/live?token=secret"
    words = [model if word == "MODEL" else word.replace("URL", url) for word in line.split()]
    (error,) = run(*words).errors
    assert "rtsp://127.0.0.1/live" in error and "secret" not in error


@pytest.mark.parametrize("copies", [1, 2])
def test_ctrl_c_inside_a_kernel_is_quiet(run, model, clip, monkeypatch, tmp_path, copies):
    def kernel(*_):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    monkeypatch.setattr(Spotter, "push_frame", kernel)
    result = run("spot", model, *[clip] * copies, "-o", tmp_path / "events.csv")
    assert (result.status, result.errors) == (130, [])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_one_stop_during_an_outage_finishes_the_files(
    run, model, clip, monkeypatch, tmp_path, stop
):
    with open_source(clip) as source:
        frame = next(iter(source))
    shown, connections = threading.Event(), []

    def connect():
        connections.append(True)
        if len(connections) == 1:
            while not shown.wait(0.01):
                yield frame, None
        elif len(connections) == 2:
            _thread.interrupt_main(stop)

    camera = LiveSource("camera:0", connect, lambda picture, time: replace(picture, time=time))
    monkeypatch.setattr("gestrel.Model.open", lambda *_, **__: camera)
    monkeypatch.setattr(Spotter, "push_frame", lambda *_: shown.set() or [])
    video, table = tmp_path / "out.mp4", tmp_path / "out.csv"
    result = run("spot", model, "camera:0", "--render", video, "-o", table)
    assert (result.status, result.errors) == (130, [])
    assert table.read_text().startswith("source,label")
    with open_source(video) as rendered:
        assert list(rendered)
