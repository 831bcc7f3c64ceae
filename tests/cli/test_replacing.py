"""No command destroys a file on a slip, or puts a part in the place of a whole."""

import errno
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gestrel
from gestrel.sources import open_source

COMMANDS = {
    "a.csv": "spot MODEL clip.mkv -o",
    "a.jsonl": "spot MODEL clip.mkv -o",
    "a.vtt": "spot MODEL clip.mkv -o",
    "a.eaf": "spot MODEL clip.mkv -o",
    "spot.mkv": "spot MODEL clip.mkv --render",
    "track.mp4": "track clip.mkv --render",
    "a.gestrel": "train GESTURES/wave -o",
    "explain.html": "explain clip.mkv -o",
    "evaluate.html": "evaluate --model MODEL GESTURES/wave/ann_1.mkv --report",
}
BOTH = ["-o", "a.csv", "--render", "a.mp4"]


def keep_state_in(folder, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: folder)


@pytest.fixture(autouse=True)
def folder(gestures, tmp_path, tmp_path_factory, monkeypatch):
    shutil.copy(gestures / "wave/ann_1.mkv", tmp_path / "clip.mkv")
    monkeypatch.chdir(tmp_path)
    keep_state_in(tmp_path_factory.mktemp("state"), monkeypatch)


@pytest.fixture
def write(run, model, gestures):
    def write(command, *rest):
        words = (word.replace("GESTURES", str(gestures)) for word in command.split())
        return run(*(model if word == "MODEL" else word for word in words), *rest)

    return write


@pytest.fixture
def midway(monkeypatch):
    """Have something happen once, on the frame after the first event."""

    def midway(happen):
        real, events = gestrel.Spotter.push_frame, []

        def push_frame(spotter, frame):
            if events:
                monkeypatch.setattr(gestrel.Spotter, "push_frame", real)
                happen()
            events.extend(found := real(spotter, frame))
            return found

        monkeypatch.setattr(gestrel.Spotter, "push_frame", push_frame)

    return midway


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def frames_in(video):
    with open_source(video) as source:
        return sum(1 for _ in source)


@pytest.mark.parametrize(("name", "command"), COMMANDS.items())
def test_a_result_is_replaced_until_it_is_edited_and_then_by_force(write, name, command):
    assert write(command, name).status == write(command, name).status == 0
    edited = bytearray(Path(name).read_bytes())
    edited[len(edited) // 2] ^= 1
    Path(name).write_bytes(edited)
    (error,) = write(command, name).errors
    assert name in error and "--force" in error and Path(name).read_bytes() == edited
    assert write(command, name, "--force").status == 0
    assert contents().keys() == {"clip.mkv", name} and Path(name).read_bytes() != edited


@pytest.mark.parametrize("command", ["spot MODEL --render", "track --render"])
def test_a_forgotten_name_costs_no_recording(write, command):
    shutil.copy("clip.mkv", "first.mkv")
    before = contents()
    assert "--force" in write(command, "first.mkv", "clip.mkv").errors[0]
    assert "also an input" in write(command, "clip.mkv", "clip.mkv", "--force").errors[0]
    assert contents() == before


def test_a_result_of_another_kind_is_kept(write):
    write(COMMANDS["explain.html"], "a.html")
    assert "unedited report" in write(COMMANDS["evaluate.html"], "a.html").errors[0]


def test_with_no_state_folder_only_a_model_is_still_known(write, model, monkeypatch):
    keep_state_in(Path("clip.mkv"), monkeypatch)
    assert [write(COMMANDS["a.csv"], "a.csv").status for _ in range(2)] == [0, 1]
    shutil.copy(next(Path(__file__).parents[1].glob("model/version1/*.gestrel")), "old.gestrel")
    assert write(COMMANDS["a.gestrel"], "old.gestrel").status == 0


def test_a_file_saved_during_the_run_is_kept_and_so_is_the_result(run, model, stream, midway):
    midway(lambda: Path("a.csv").write_text("typed"))
    (error,) = run("spot", model, stream, "-o", "a.csv").errors
    assert "a-2.csv" in error and Path("a.csv").read_text() == "typed"
    assert len(Path("a-2.csv").read_text().splitlines()) == 4


def fail(error):
    raise error


@pytest.mark.parametrize(
    "mishap",
    [
        lambda: signal.raise_signal(signal.SIGTERM),
        lambda: signal.raise_signal(signal.SIGINT),
        lambda: fail(gestrel.core.errors.SourceError("clip", "breaks", "Mend it")),
    ],
)
def test_a_partial_result_is_kept_beside_the_whole_one(run, model, stream, midway, mishap):
    run("spot", model, "clip.mkv", *BOTH)
    before = contents()
    for _ in range(2):  # attempts do not pile up
        midway(mishap)
        result = run("spot", model, stream, *BOTH, "--force")
    assert result.status != 0 and "a.partial.csv" in result.err and "a.partial.mp4" in result.err
    assert contents().items() > before.items() and len(contents()) == len(before) + 2
    assert len(Path("a.partial.csv").read_text().splitlines()) == 2
    assert 0 < frames_in("a.partial.mp4") < frames_in(stream)


def test_a_model_that_lacks_a_clip_is_kept_beside_the_whole_one(run, gestures, model):
    shutil.copytree(gestures / "wave", "gestures/wave")
    Path("gestures/wave/cy_1.mkv").write_text("broken")
    shutil.copy(model, "a.gestrel")
    assert "a.partial.gestrel" in run("train", "gestures", "-o", "a.gestrel").err
    assert Path("a.gestrel").read_bytes() == model.read_bytes()
    assert gestrel.load("a.partial.gestrel").labels == ("wave",)


def test_each_run_of_a_camera_is_kept(run, model, stream, midway, monkeypatch):
    def camera(*_, **__):
        source = open_source(stream)
        source.live, source.close = True, lambda: None
        return source

    def watch(*options):
        midway(lambda: signal.raise_signal(signal.SIGINT))
        return run("spot", model, "camera:0", *BOTH, *options).err

    monkeypatch.setattr(gestrel.Model, "open", camera)
    assert "warning" not in watch()
    assert "a-2.csv" in watch()
    assert "warning" not in watch("--force")
    assert contents().keys() == {"clip.mkv", "a.csv", "a.mp4", "a-2.csv", "a-2.mp4"}


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["posix", "windows"])
def test_a_closed_pipe_is_no_full_disk_and_costs_no_earlier_file(run, model, stream, code):
    program = f"""
import io, os, stat, sys
from gestrel.cli import main
class Closed(io.FileIO):
    def write(self, data):
        if not stat.S_ISFIFO(os.fstat(1).st_mode):
            return len(data)
        raise OSError({code}, "closed")
sys.stdout = io.TextIOWrapper(io.BufferedWriter(Closed(1, "w")), "utf-8")
main()
"""
    run("spot", model, "clip.mkv", "-o", "a.csv")
    whole = Path("a.csv").read_bytes()
    command = [sys.executable, "-c", program, "spot", model, stream, "-o", "a.csv", "--force"]
    result = subprocess.run(command, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and "a.partial.csv" in line
    assert Path("a.csv").read_bytes() == whole


def test_saving_from_python_spares_what_is_no_model(model):
    loaded, before = gestrel.load(model), contents()
    with pytest.raises(gestrel.GestrelError, match="mkv: exists"):
        loaded.save("clip.mkv")
    assert contents() == before
    Path("damaged.gestrel").write_text("PK")
    Path("temporary").touch()
    for name in ("damaged.gestrel", "temporary", "temporary"):
        loaded.save(name)
        assert gestrel.load(name).labels == loaded.labels
