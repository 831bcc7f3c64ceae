import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.cli import console

HELP_FOR_ALL = """
import sys
from gestrel import cli
for command in ([], *([name] for name in cli.COMMANDS)):
    try:
        cli.main([*command, "--help"])
    except SystemExit as stop:
        assert stop.code == 0
assert not (heavy := {"numpy", "cv2", "av", "numba", "rich"} & set(sys.modules)), heavy
"""


def test_help_loads_no_heavy_library():
    done = subprocess.run([sys.executable, "-c", HELP_FOR_ALL], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Usage: gestrel spot" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("spto", "spto"),
        ("spot", "MODEL"),
        ("spot m v --sensitivity high", "high"),
        ("spot m v w --render out.mp4", "--render"),
        ("spot m v --fps 0", "fps"),
        ("train d -o m --set ridge", "KEY=VALUE"),
        ("train d -o m --reference 3", "--reference"),
        ("evaluate d --model m --method hmm", "--method"),
        ("evaluate d --report table.csv", "table.csv"),
        ("synth d --gestures moonwalk", "moonwalk"),
        ("info absent.gestrel", "absent.gestrel"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(run, arguments, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments.split())
    assert result.status != 0
    assert result.out == ""
    (line,) = result.err.splitlines()
    assert named in line
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_is_quiet(model):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "gestrel", "info", model]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_json_is_rounded_and_never_nan(capsys):
    console.show_json({"time": 0.1 + 0.2, "at": (float("nan"), float("inf"))})
    assert json.loads(capsys.readouterr().out) == {"time": 0.3, "at": [None, None]}


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters()))
def test_any_text_prints_as_one_line_without_escapes(text):
    shown = console.printable(f"a{text}\x1b[2J\udcff")
    assert len(shown.encode().decode().splitlines()) == 1
    assert "\x1b" not in shown


def test_the_demo_spots_its_gestures_and_leaves_earlier_files_alone(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = tmp_path / "gestrel-demo" / "spotted.mp4"
    mine.parent.mkdir()
    mine.write_text("mine")
    result = run("demo")
    assert result.status == 0
    assert "Spotted 5 of 5 gestures, with 0 false events." in result.out
    assert (tmp_path / "gestrel-demo-2" / "spotted.mp4").stat().st_size > 10_000
    assert mine.read_text() == "mine"
