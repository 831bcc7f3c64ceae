import logging
import threading
import time
import traceback
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel import GestrelError
from gestrel.sources import find_recordings, open_source, shown_name

STREAMS = [("http", "/mjpeg"), ("http", "/ts"), ("rtsp", "/live")]


def test_a_slow_reader_skips_to_the_newest_picture(network_camera):
    with open_source(network_camera.url("http", "/mjpeg")) as source:
        frames = iter(source)
        first = next(frames)
        behind = network_camera.sent
        while network_camera.sent < behind + 30:
            time.sleep(0.01)
        second = next(frames)
    assert int(second.image[0, 0, 1]) - int(first.image[0, 0, 1]) > 10


@pytest.mark.parametrize(("scheme", "path"), STREAMS)
def test_an_outage_is_a_gap_in_time_and_logs_no_secret(network_camera, caplog, scheme, path):
    caplog.set_level(logging.DEBUG)
    with open_source(network_camera.url(scheme, f"{path}?token=secret")) as source:
        frames = iter(source)
        before = next(frames)
        network_camera.working = False
        threading.Timer(0.3, setattr, [network_camera, "working", True]).start()
        while (after := next(frames)).time - before.time < 1:
            assert after.time > before.time
            before = after
        assert "secret" not in str(threading.enumerate())
    assert f"{path}: reconnected" in caplog.text and "secret" not in caplog.text


@pytest.mark.parametrize(
    ("scheme", "path", "login", "cause"),
    [
        ("http", "/mjpeg", "ann:secret2", "refused the login"),
        ("rtsp", "/live", "ann:secret2", "refused the login"),
        ("http", "/file?key=secret", "ann:secret", "is not a video stream"),
        ("ftp", "/mjpeg", "ann:secret", "is not the address of a stream"),
    ],
)
def test_a_stream_that_fails_says_why_without_its_password(
    network_camera, capfd, scheme, path, login, cause
):
    network_camera.file = b"<html>Log in</html>"
    with pytest.raises(GestrelError, match=cause) as raised:
        open_source(network_camera.url(scheme, path, login))
    assert (
        "secret" not in "".join(traceback.format_exception(raised.value)) + capfd.readouterr().err
    )


def test_an_address_given_as_examples_keeps_its_secret(network_camera):
    with pytest.raises(GestrelError, match="gestrel record") as raised:
        find_recordings(network_camera.url("rtsp", "/live"))
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("rtsp://ann:p@ss/w#rd@cam:554/live", "rtsp://cam:554/live"),
        ("HTTP://cam/video?user=ann&channel=2&pwd=12", "http://cam/video?channel=2"),
        ("rtsp://cam/user=ann_password=12_channel=1.sdp", "rtsp://cam"),
        ("http://cam/video?pwd=p@ss", "http://…"),
        ("ann:secret@cam/live", "cam/live"),
        (Path("rtsp://ann:secret@cam/live"), "rtsp://cam/live"),
        ("camera:0", "camera:0"),
        ("C:/clips/me@home?.mp4", "C:/clips/me@home?.mp4"),
    ],
)
def test_a_name_is_shown_without_its_secrets(source, shown):
    assert shown_name(source) == shown


@settings(derandomize=True, deadline=None)
@given(*[st.text("Z@:/?#&=;% ")] * 2)
def test_no_password_or_token_is_shown_whatever_it_holds(password, token):
    assert "Z" not in shown_name(f"rtsp://ann:{password}@cam/live?token={token}")


def test_a_download_that_breaks_off_gives_its_start_then_says_so(network_camera, encode):
    network_camera.file = encode("clip.mkv").read_bytes()[:20_000]
    frames = []
    with (
        open_source(network_camera.url("http", "/file")) as source,
        pytest.raises(GestrelError, match=r"[0-9]/file: is damaged at"),
    ):
        frames.extend(source)
    assert frames
