import subprocess
import sys
from pathlib import Path

import pytest

from gestrel.synth import write_gesture_folder

ROOT = Path(__file__).parents[2]


def run(*arguments):
    command = [sys.executable, "-m", "benchmarks", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Two figures in the place of the UTD depth recordings."""
    folder = tmp_path_factory.mktemp("data")
    write_gesture_folder(
        folder / "utd-depth", ["clap", "raise-arm"], kind="depth", people=2, takes=1, fps=10
    )
    return folder


def test_cases_are_listed_by_group():
    lines = run("--list").stdout.splitlines()
    assert lines[0] == "accuracy"
    assert lines[1].split()[0] == "depth-strangers"


def test_an_unknown_case_is_named(tmp_path):
    done = run(tmp_path, "depth-friends")
    assert done.returncode == 2
    assert "no such case: depth-friends" in done.stderr


def test_figures_stand_beside_goals_and_missing_data_stops_only_its_case(data, tmp_path):
    done = run(data, "colour-utd", "depth-strangers", "depth-stream-strangers", "--cache", tmp_path)
    assert done.returncode == 1
    assert "colour-utd could not run" in done.stderr
    assert "Traceback" not in done.stderr
    text = " ".join(done.stdout.split())
    assert "accuracy (4 clips) 100.0% goal ≥ 97.0% met" in text
    assert "F1 (2 gestures)" in text  # raise-arm is not among the gestures that are taught

    written = {file: file.stat().st_mtime_ns for file in tmp_path.glob("*/*")}
    assert len(written) == 4 + 2  # each clip once, and each person's stream
    assert "100.0%" in run(data, "depth-strangers", "--cache", tmp_path).stdout
    assert {file: file.stat().st_mtime_ns for file in tmp_path.glob("*/*")} == written
