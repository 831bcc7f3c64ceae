import logging
import shutil
import ssl
import subprocess
import tempfile
import threading
import time
import traceback
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel import GestrelError
from gestrel.sources import find_recordings, open_source, shown_name

STREAMS = [("http", "/mjpeg"), ("http", "/ts"), ("http", "/mp4"), ("rtsp", "/live")]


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
        (PureWindowsPath("rtsp://ann:se/cret@cam/live?key=1"), "rtsp://cam/live"),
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


@pytest.mark.parametrize("path", ["/file", "/unsized"])
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("browser.webm", {"codec": "libvpx", "muxer": {"live": "1"}}),
        ("clip.ts", {}),
        ("index-last.mp4", {}),
        ("index-first.mp4", {"muxer": {"movflags": "faststart"}}),
        ("fragments.mp4", {"muxer": {"movflags": "empty_moov+frag_every_frame"}}),
    ],
)
def test_a_served_file_is_read_once_and_whole(
    network_camera, encode, tmp_path, monkeypatch, path, name, form
):
    noise = np.random.default_rng(0).integers(0, 256, (40, 160, 160, 3), np.uint8)
    network_camera.file = encode(name, noise, **form).read_bytes()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with open_source(network_camera.url("http", path)) as source:
        assert not source.live and source.duration in (None, pytest.approx(2, abs=0.2))
        assert [frame.time for frame in source] == pytest.approx(np.arange(40) / 20)
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_an_mp4_whose_index_is_long_in_coming_is_downloaded(network_camera, encode, monkeypatch):
    noise = np.random.default_rng(0).integers(0, 256, (25, 160, 160, 3), np.uint8)
    network_camera.file = encode("clip.mp4", noise, codec="png", pixels="rgb24").read_bytes()
    monkeypatch.setattr("gestrel.sources.remote.PATIENCE", 1.0)
    with open_source(network_camera.url("http", "/slowly.mp4")) as source:
        assert len(list(source)) == 25


@pytest.mark.parametrize("offered", [["UDP"], ["UDP", "TCP"]])
def test_rtsp_uses_udp_only_if_it_must(network_camera, offered):
    network_camera.transports = offered
    with open_source(network_camera.url("rtsp", "/live")) as source:
        assert int(next(iter(source)).image[0, 0, 0]) == pytest.approx(200, abs=12)
    assert ("client_port" in "".join(network_camera.asked)) == ("TCP" not in offered)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
@pytest.mark.parametrize(("scheme", "path"), [("rtsps", "/live"), ("https", "/mjpeg")])
def test_a_self_signed_certificate_is_accepted_only_by_choice(
    network_camera, tmp_path, scheme, path
):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=camera -keyout key -out cert"
    subprocess.run(["openssl", *request.split()], cwd=tmp_path, check=True, capture_output=True)
    network_camera.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    network_camera.tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with pytest.raises(GestrelError, match="end the address with #unverified"):
        open_source(network_camera.url(scheme, path))
    with open_source(network_camera.url(scheme, path) + "#unverified") as source:
        assert int(next(iter(source)).image[0, 0, 0]) == pytest.approx(200, abs=12)


@pytest.mark.parametrize(
    "playlist",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\nfile:{}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile 'file:{}'\n",
    ],
)
def test_a_served_playlist_cannot_play_a_local_file(network_camera, encode, playlist):
    network_camera.file = playlist.format(encode("private.ts")).encode()
    with pytest.raises(GestrelError, match="is not a video stream"):
        open_source(network_camera.url("http", "/file?name=list.m3u8"))
