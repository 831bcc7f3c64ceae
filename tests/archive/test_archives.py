import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import cv2
import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster

import gestrel
from gestrel.archive import spot_archive
from gestrel.parallel.jobs import as_done, in_order, local_jobs
from gestrel.sources import open_source
from tests.programs import UNDER_WINE

FILES = ["long.mkv", "empty.mkv", "point.mkv", "wave.mkv"]
GOOD = [name for name in FILES if name != "empty.mkv"]
needs_dask = pytest.mark.skipif(UNDER_WINE, reason="Dask hangs without Windows' coarse clock")


@pytest.fixture(autouse=True)
def archive(tmp_path, monkeypatch, gestures, stream):
    """The longest file comes first, so that those after it finish sooner."""
    shutil.copy(stream, tmp_path / "long.mkv")
    shutil.copy(gestures / "point-left/ann_1.mkv", tmp_path / "point.mkv")
    shutil.copy(gestures / "wave/ann_1.mkv", tmp_path / "wave.mkv")
    (tmp_path / "empty.mkv").touch()
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def alone(run, model):
    result = run("spot", model, *FILES, "--json")
    assert [event["source"] for event in result.records] == ["long.mkv"] * 2 + GOOD
    assert (result.status, len(result.errors)) == (1, 1)
    return result.status, result.out, result.errors


@pytest.fixture
def opened(monkeypatch):
    """The sources that are opened in this process. Opening one in `faults` raises that, once."""

    class Opened(list):
        def __init__(self):
            self.faults = {}

    def spy(model, source, **camera):
        if source in names.faults:
            raise names.faults.pop(source)
        names.append(source)
        return real(model, source, **camera)

    names, real = Opened(), gestrel.Model.open
    monkeypatch.setattr(gestrel.Model, "open", spy)
    return names


def test_two_jobs_spot_train_and_evaluate_as_one_does(
    run, model, gestures, alone, opened, monkeypatch
):
    for name in ("point", "wave"):
        Path(f"{name}.csv").write_text("start,end,label\n0,9,wave\n")
    evaluation = ["evaluate", "--model", model, "point.mkv", "wave.mkv", "--json"]
    (expected,) = run(*evaluation).records
    assert (expected["streams"]["found"], expected["streams"]["f1"]) == (1, 0.5)
    opened.clear()

    # The commands share one pair of processes, since starting them is most of the cost.
    asked = []
    for module in ("gestrel.parallel.jobs", "gestrel.archive.run"):
        monkeypatch.setattr(f"{module}.local_jobs", lambda n: nullcontext(asked.append(n)))
    with local_jobs(2):
        spotted = run("spot", model, *FILES, "--json", "--jobs", 2)
        run("train", gestures, "-o", "two.gestrel", "--jobs", 2)
        evaluated = run(*evaluation, "--jobs", 2)
    assert (asked, opened) == ([2, 2, 2], [])
    assert (spotted.status, spotted.out, spotted.errors) == alone
    assert Path("two.gestrel").read_bytes() == model.read_bytes()
    assert evaluated.records == [expected]


def test_a_process_that_dies_costs_only_its_own_item():
    harmless, fatal = "0", "__import__('os')._exit(1)"
    with local_jobs(2):
        placed = as_done(eval, [harmless, fatal, harmless, fatal, harmless], str)
        assert list(in_order(placed)) == [0, fatal, 0, fatal, 0]


@needs_dask
def test_a_cluster_gives_the_same_although_it_loses_a_worker(run, model, alone, tmp_path):
    fuse = tmp_path / "fuse"
    fuse.touch()

    def die_once_on_a_file():
        def dying(model, source, **camera):
            if source.endswith("point.mkv") and fuse.exists():
                fuse.unlink()
                os._exit(1)
            return real(model, source, **camera)

        real, gestrel.Model.open = gestrel.Model.open, dying
        os.chdir("/")  # a real worker is started somewhere else

    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster,
    ):
        with Client(cluster) as client:
            client.run(die_once_on_a_file)
        result = run("spot", model, *FILES, "--json", "--scheduler", cluster.scheduler_address)
    assert not fuse.exists()
    assert (result.status, result.out, result.errors) == alone


def test_an_interrupted_run_resumes_and_ends_as_an_unbroken_one(run, model, opened):
    command = ["spot", model, "point.mkv", "wave.mkv", "-o"]
    run(*command, "unbroken.csv")
    opened.faults["wave.mkv"] = KeyboardInterrupt()
    assert run(*command, "events.csv").status == 130
    with Path("events.csv.journal").open("a") as journal:
        journal.write('\n{"key": "as a kill leaves i')
    opened.clear()

    assert run(*command, "events.csv").status == 0
    assert opened == ["wave.mkv"]
    assert Path("events.csv").read_text() == Path("unbroken.csv").read_text()
    assert not Path("events.csv.journal").exists()


def test_what_has_changed_since_is_read_again(run, model, opened):
    both = ["empty.mkv", "point.mkv"]

    def read(*options):
        opened.clear()
        run("spot", model, *both, "-o", "events.jsonl", *options)
        return opened

    assert read() == both
    assert read() == ["empty.mkv"]
    shutil.copy("wave.mkv", "point.mkv")
    assert read() == both
    assert read("--only", "wave") == both
    Path("camera.json").write_text('{"mirrored": true}')
    assert read() == both


def test_a_folder_whose_frames_were_saved_again_gives_the_new_events(run, model):
    def fill(clip):
        with open_source(clip) as source:
            pictures = [(frame.image * 1000).astype(np.uint16) for frame in source]
        for number in range(100):  # the same names each time, so the folder itself is untouched
            cv2.imwrite(f"frames/{number:03}.png", pictures[min(number, len(pictures) - 1)])

    def spotted():
        result = run("spot", model, "frames", "empty.mkv", "--fps", 15, "--json", "-o", "a.csv")
        return [event["label"] for event in result.records]

    Path("frames").mkdir()
    fill("wave.mkv")
    assert spotted() == ["wave"]
    fill("point.mkv")
    assert spotted() == ["point-left"]


def test_people_and_region_are_passed_on_and_make_a_journal_stale(model, opened):
    def events(**options):
        (found,) = spot_archive(gestrel.load(model), ["wave.mkv"], journal="a.journal", **options)
        return found.events

    assert events() == events() != ()
    assert len(opened) == 1
    assert events(region=(0, 0, 0.05, 0.05)) == ()
    assert events(people=2) and events(depth_scale=0.001)
    assert len(opened) == 4


def test_the_first_releases_imports_still_work():
    program = """
import gestrel
from gestrel.outputs.archive import spot_archive
with gestrel.model.jobs.local_jobs(2):
    pass
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_unforeseen_fault_in_one_file_spares_the_rest(run, model, opened):
    opened.faults["point.mkv"] = MemoryError()
    result = run("spot", model, "point.mkv", "wave.mkv", "-o", "events.jsonl", "--json")
    assert [event["source"] for event in result.records] == ["wave.mkv"]
    assert "point.mkv: failed (MemoryError" in result.errors[0]


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["camera:0", "--jobs", 2], "is a camera or a stream"),
        (["--jobs", 2, "--actions", "actions.toml"], "cannot be used with --jobs"),
        pytest.param(
            ["--scheduler", "nonsense://127.0.0.1"], "no Dask scheduler answers", marks=needs_dask
        ),
    ],
)
def test_what_cannot_be_spread_is_refused(run, model, opened, arguments, hint):
    (error,) = run("spot", model, *GOOD, *arguments).errors
    assert hint in error and opened == []
