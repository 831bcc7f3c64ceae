"""Each example as it is shipped, but for the port of its server."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from gestrel import synth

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
