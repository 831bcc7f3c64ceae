import subprocess
import sys
from pathlib import Path

import pytest

from gestrel.sources import VideoWriter
from gestrel.synth import Scene, perform, render

ROOT = Path(__file__).parents[2]


def run(*arguments):
    command = [sys.executable, "-m", "benchmarks", *map(str, arguments)]
    return subprocess.run(
        command, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace", check=False
    )


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Two takes of two gestures, in the place of the UTD depth recordings."""
    folder = tmp_path_factory.mktemp("data")
    for label in ("clap", "point-right"):
        (folder / "utd-depth" / label).mkdir(parents=True)
        for person in (1, 2):
            performance = perform(label, seed=person)
            with VideoWriter(folder / "utd-depth" / label / f"s{person}_1.mkv") as writer:
                for frame in render(performance, Scene(room=False), kind="depth", fps=10):
                    writer.write(frame.image, frame.time)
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
    assert "F1 (2 gestures)" in text  # point-right is not among the gestures that are taught

    written = {file: file.stat().st_mtime_ns for file in tmp_path.glob("*/*")}
    assert len(written) == 4 + 2  # each clip once, and each person's stream
    assert "100.0%" in run(data, "depth-strangers", "--cache", tmp_path).stdout
    assert {file: file.stat().st_mtime_ns for file in tmp_path.glob("*/*")} == written
