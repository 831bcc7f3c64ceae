"""Each example as it is shipped, but for the port of its server."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from gestrel import synth
from gestrel.outputs import Dispatcher, load_actions
from tests.puppet import moving, observed, pose_model, states_of, stroke

EXAMPLES = Path(__file__).parents[2] / "examples"


def film(path, labels, kind="depth"):
    performance = synth.perform(labels, seed=1, style=1)
    synth.write_stream(path, performance, synth.Scene.random(1, room=False), kind=kind, fps=15)
    return path


def on_port(name, usual, port, folder):
    text = (EXAMPLES / name).read_text()
    assert f"127.0.0.1:{usual}/" in text
    (folder / name).write_text(text.replace(f"127.0.0.1:{usual}/", f"127.0.0.1:{port}/"))
    return folder / name


@pytest.fixture(scope="module")
def arming_and_waving(tmp_path_factory):
    return film(tmp_path_factory.mktemp("examples") / "lounge.mkv", ["raise-arm", "wave"])


def test_swipes_turn_slides(window, tmp_path):
    video = film(tmp_path / "talk.mkv", ["swipe-left", "swipe-right"])
    command = ["spot", "builtin", video, "--actions", EXAMPLES / "slides.toml"]
    subprocess.run([sys.executable, "-m", "gestrel", *command], env=window.environment, check=True)
    assert [window.take()[0], window.take()[0]] == ["Right", "Left"]


def test_a_wave_sends_what_the_lights_automation_waits_for(
    run, broker, arming_and_waving, tmp_path
):
    (automation,) = yaml.safe_load((EXAMPLES / "home-assistant.yaml").read_text())
    (trigger,) = automation["triggers"]
    inbox = broker.subscribe(trigger["topic"])
    actions = on_port("home-assistant.toml", 1883, broker.port, tmp_path)
    result = run("spot", "builtin", arming_and_waving, "--actions", actions)
    assert result.status == 0 and "raise-arm: armed" in result.err
    assert json.loads(inbox.take().payload)["event_type"] == trigger["payload"]


def test_an_installation_hears_every_gesture(run, osc, arming_and_waving, tmp_path):
    actions = on_port("installation.toml", 9000, osc.port, tmp_path)
    events = run("spot", "builtin", arming_and_waving, "--actions", actions, "--json").records
    assert [event["label"] for event in events] == ["raise-arm", "wave"]
    for event in events:
        measures = event["measures"]
        numbers = map(pytest.approx, [event["confidence"], measures["peak_speed"]["value"]])
        assert osc.take() == ("/gesture", event["label"], *numbers, measures["hand"])


def test_a_users_own_loop_spots_a_wave(tmp_path, monkeypatch, capsys):
    video = film(tmp_path / "hello.mp4", ["wave"], "colour")
    monkeypatch.setattr(sys, "argv", ["opencv_loop.py", str(video)])
    runpy.run_path(EXAMPLES / "opencv_loop.py")
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["wave"]


def test_a_thumb_pauses_and_a_pinch_turns_the_volume_up(spotting, window):
    points = moving((0, "thumb-up"), (1, "thumb-up"), *stroke("ok", 1.5, 0.3, 0.3 + 0.225))
    command = spotting(EXAMPLES / "media-keys.toml", points)
    subprocess.run(command, env=window.environment, check=True)
    keys = [window.take()[0] for _ in range(5)]  # a quarter of the reach, and of the 16 steps
    assert keys == ["XF86AudioPlay", *["XF86AudioRaiseVolume"] * 4] and window.empty()


def test_the_air_pointer_drags_with_one_hand_and_scrolls_with_the_other(spotting, window):
    aim = (0, "palm", 0.5), (0.5, "palm", 0.23), (1, "palm", 0.23), (1.2, "ok", 0.27)
    drag = (1.5, "ok", 0.27), (2, "ok", 0.7), (2.5, "ok", 0.7), (2.7, "palm", 0.6), (3, "palm", 0.6)
    for points in moving(*aim, *drag), moving(*stroke("ok", 0, 0.4, 0.6), side="left"):
        command = spotting(EXAMPLES / "air-pointer.toml", points)
        subprocess.run(command, env=window.environment, check=True)
    press, release, wheel = (window.changes.take() for _ in range(3))
    assert press[:2] == ("ButtonPress", "1") and press[2:] == pytest.approx((58, 120), abs=4)
    assert release[:2] == ("ButtonRelease", "1") and release[2] == pytest.approx(220, abs=12)
    assert wheel[:2] == ("ButtonPress", "5")  # down


def test_a_filmed_pinch_clicks(window, tmp_path):
    performance, video = synth.perform("pinch", seed=0, hand_up=True), tmp_path / "pinch.mp4"
    scene = synth.Scene.random(0, lone_hand=True)
    synth.write_stream(video, performance, scene, kind="colour", fps=15, size=(320, 240))
    pose_model().save(model := tmp_path / "poses.gestrel")
    command = ["spot", model, video, "--actions", EXAMPLES / "air-pointer.toml"]
    subprocess.run([sys.executable, "-m", "gestrel", *command], env=window.environment, check=True)
    press, release = window.changes.take(), window.changes.take()
    assert (press[0], release[0]) == ("ButtonPress", "ButtonRelease") and press[1:] == release[1:]


def test_a_fist_dims_the_light(spotting, broker, tmp_path):
    (automation,) = yaml.safe_load((EXAMPLES / "dimmer.yaml").read_text())
    inbox, found = map(broker.subscribe, [automation["triggers"][0]["topic"], "homeassistant/#"])
    actions = on_port("dimmer.toml", 1883, broker.port, tmp_path)
    subprocess.run(spotting(actions, moving(*stroke("fist", 0, 0.6, 0.42))), check=True)
    entity = found.take()
    assert entity.topic.startswith("homeassistant/sensor/")
    assert json.loads(entity.payload)["state_topic"] == "gestrel/dimmer"
    while abs(int(inbox.take().payload) - 20) > 2:
        pass


def test_two_hands_play_the_instrument(spotting, osc, run, tmp_path):
    file = on_port("instrument.toml", 9000, osc.port, tmp_path)
    right = moving((0, "palm", 0.7, 0.2), (1, "palm", 0.8, 0.75), (1.5, "palm", 0.8, 0.75))
    left = moving(
        (0, "palm", 0.3, 0.2), (1, "palm", 0.3, 0.75), (1.5, "palm", 0.3, 0.75), side="left"
    )
    with Dispatcher(load_actions(file, pose_model().labels)) as dispatcher:
        for state in states_of(observed(right, left)):
            dispatcher.follow(state)
    last = {address: values for address, *values in osc.drain()}
    assert last["/pitch"] == pytest.approx([66], abs=0.3)
    assert last["/loudness"] == pytest.approx([0.75, 0], abs=0.01)
    assert last["/cutoff"] == pytest.approx([4100], abs=100)

    assert run(*spotting(file, moving((0, "fist"), (1.5, "fist"), side="left"))[3:]).status == 0
    assert [values for address, *values in osc.drain() if address == "/sustain"] == [[1], [0]]
