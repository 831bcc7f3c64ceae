import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PureWindowsPath
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

import gestrel
from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.sources import CameraSettings, find_recordings, open_source

# A recorder whose camera hangs after the last frame of a clip, and says so.
HANGING_RECORDER = """
import sys, time
from gestrel.cli import main
from gestrel.sources.video import Video

def hanging(video, frames=Video.__iter__):
    yield from frames(video)
    print("hanging", flush=True)
    time.sleep(60)

Video.__iter__ = hanging
main(sys.argv[1:])
"""


def read(path, **camera):
    with open_source(path, CameraSettings(**camera)) as source:
        return list(source)


@pytest.fixture
def served(gestures):
    """The URL, with a password and a token, of a clip on a loopback server."""
    video = (gestures / "wave/ann_1.mkv").read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + video)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://ann:secret@127.0.0.1:{server.server_port}/clip?token=secret"
        server.shutdown()


def test_takes_follow_a_countdown_and_keep_the_depth_exactly(run, stream, tmp_path):
    options = "--label ../x --person cy --takes 2 --seconds 0.5 --countdown 2 --depth-scale 0.00025"
    result = run("record", stream, "--folder", tmp_path, *options.split())
    assert result.status == 0
    assert result.err.splitlines()[:3] == [
        f"Take 1 of 2: ../x{s}" for s in (" in 2", " in 1", ". Go!")
    ]
    takes = find_recordings(tmp_path)
    assert [(t.label, t.person, t.take) for t in takes] == [("../x", "cy", n) for n in "12"]
    assert result.out.splitlines() == [str(take.path) for take in takes]
    shown = [frame for frame in read(stream, depth_scale=0.00025) if 2 <= frame.time < 2.5]
    for before, after in zip(shown, read(takes[0].path), strict=True):
        assert np.array_equal(before.image, after.image)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_take_survives_its_recorder_and_trains(gestures, tmp_path, stop):
    clip = gestures / "wave/ann_1.mkv"
    shutil.copytree(gestures / "point-left", tmp_path / "point-left")
    options = ["--label", "wave", "--countdown", "0", "--seconds", "30", "--folder", tmp_path]
    command = [sys.executable, "-c", HANGING_RECORDER, "record", clip, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as recorder:
        assert recorder.stdout.readline() == "hanging\n"
        recorder.send_signal(signal.Signals[stop])
        assert recorder.wait() == (-signal.SIGKILL if stop == "SIGKILL" else 130)

    lost = read(clip)[-1].time - read(tmp_path / "wave/me_1.mkv")[-1].time
    assert lost < (0.5 if stop == "SIGKILL" else 0.01)
    assert "wave/me_1.mkv" in [example.name for example in gestrel.train(tmp_path).examples]


@pytest.mark.parametrize(
    ("option", "hint"),
    [
        ("--seconds=nan", "--seconds"),
        ("--person=a_b", "hyphen"),
        ("--countdown=99", "ended before"),
    ],
)
def test_a_recording_that_cannot_be_made_leaves_nothing(run, stream, tmp_path, option, hint):
    result = run("record", stream, "--label", "wave", "--folder", tmp_path, option)
    assert result.status == 1 and hint in result.errors[0]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["spot", "classify"])
def test_results_name_a_url_without_its_password(run, model, served, monkeypatch, command):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    result = run(command, model, served, "--json")
    assert result.records[0]["source"].endswith("/clip")
    assert "secret" not in result.out + result.err


def test_the_models_kind_picks_between_depth_and_colour(model, tmp_path):
    cv2.imwrite(str(tmp_path / "1.color.png"), np.zeros((48, 64, 3), np.uint8))
    cv2.imwrite(str(tmp_path / "1.depth.png"), np.zeros((48, 64), np.uint16))
    taught = gestrel.load(model)
    for kind in VIDEO_KINDS:
        with gestrel.Model(taught.recipe, {kind: taught.taught[Kind.DEPTH]}).open(
            tmp_path
        ) as source:
            assert source.kind is kind


def test_cameras_are_listed_by_the_source_that_opens_them(run, monkeypatch):
    found = [SimpleNamespace(index=2, name="Logitech BRIO", path="")]
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda backend: found)
    monkeypatch.setitem(sys.modules, "pyrealsense2", None)
    result = run("cameras")
    assert (result.status, result.out) == (0, "camera:2  Logitech BRIO\n")
    assert "pip install pyrealsense2" in result.err
    assert run("cameras", "--json").records == [{"source": "camera:2", "name": "Logitech BRIO"}]
    found.clear()
    assert "No camera was found" in run("cameras").err


def test_a_take_is_recorded_as_its_folder_says(run, stream, tmp_path):
    (tmp_path / "camera.json").write_text('{"mirrored": true}')

    def record(source, *options):
        brief = ["--label", "wave", "--takes", "1", "--seconds", "0.3", "--countdown", "0"]
        return run("record", source, "-o", tmp_path, *brief, *options).out.strip()

    assert read(record(stream))[0].mirrored
    plain = record(stream, "--no-mirrored")
    assert not read(plain)[0].mirrored
    assert not read(record(plain))[0].mirrored


def test_a_password_stays_hidden_in_a_windows_path(run, monkeypatch):
    def load(path):
        raise gestrel.GestrelError(repr(str(PureWindowsPath("C:/here", path))), "is absent", "Look")

    monkeypatch.setattr(gestrel, "load", load)
    result = run("classify", "rtsp://ann:secret@127.0.0.1/live/", "clip.mp4")
    assert "127.0.0.1/live" in result.err and "secret" not in result.err
