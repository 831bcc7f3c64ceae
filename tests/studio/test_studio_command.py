"""`gestrel studio` as a process, with a file as the camera."""

import socket
import subprocess
import sys
from contextlib import contextmanager

import gestrel
from gestrel.sources import VideoWriter, open_source
from tests.web.client import Client, wait_until


@contextmanager
def studio(root, source, *options):
    command = [sys.executable, "-m", "gestrel", "studio", root, "--source", source, "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *options], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_kill_during_a_recording_leaves_the_finished_takes(root, films, tmp_path):
    with open_source(films / "wave_1.mkv") as source, VideoWriter(tmp_path / "camera.mkv") as video:
        images = [frame.image for frame in source]
        for row, image in enumerate(images[:1] * 60 + images + images[-1:] * 20):
            video.write(image, row / 10)
    with studio(root, video.path) as process:
        Client(process.stdout.readline().strip()).call("record", label="wave", takes=5)
        wait_until((root / "wave/me_1.mkv").exists)
    assert gestrel.train(root).classify(films / "wave_1.mkv").accepted


def test_a_busy_port_is_one_line(root, films):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with studio(root, films / "wave_1.mkv", "--port", str(port)) as process:
            out, errors = process.communicate()
    assert (process.returncode, out) == (1, "")
    assert errors.splitlines()[-1].startswith(f"error: Port {port}: is in use")
