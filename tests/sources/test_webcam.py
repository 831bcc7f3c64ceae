"""No test machine has a camera, so a stand-in takes the place of OpenCV's device."""

import queue
import struct
import sys
import threading
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from gestrel.core.errors import SourceError
from gestrel.sources import CameraSettings, list_webcams, open_source

STALL = -1


class Device:
    """Gives the pictures that a test shows it, fails on None, and stalls on STALL."""

    def __init__(self):
        self.present, self.released, self.reading = True, False, False
        self.pictures = queue.Queue()
        self.numbers, self.asked, self.shape = [], {}, (48, 64)

    def open(self, number, backend):
        self.numbers.append(number)
        self.backend = backend
        return self

    def show(self, *blues):
        for blue in blues:
            self.pictures.put(blue)

    def isOpened(self):
        self.log_level = cv2.utils.logging.getLogLevel()
        return self.present

    def grab(self):
        if self.reading:
            self.pictures.task_done()
        self.reading = True
        self.blue = self.pictures.get()
        return self.blue is not None

    def retrieve(self):
        return self.blue != STALL, np.full((*self.shape, 3), (max(self.blue, 0), 0, 0), "u1")

    def set(self, setting, value):
        self.asked[setting] = value

    def release(self):
        self.released = True


@pytest.fixture
def device(monkeypatch):
    device = Device()
    monkeypatch.setattr(cv2, "VideoCapture", device.open)
    yield device
    device.show(None)


def test_a_slow_reader_gets_the_newest_picture(device):
    device.show(1)
    with open_source("camera:0", CameraSettings(mirrored=True)) as camera:
        assert (camera.live, camera.duration, camera.kind) == (True, None, "colour")
        frames = iter(camera)
        device.show(2)
        first = next(frames)
        device.show(3, 4, 5)
        device.pictures.join()
        second = next(frames)
        assert [first.image[0, 0, 2], second.image[0, 0, 2]] == [2, 5]
        assert 0 == first.time < second.time and second.mirrored


def test_closing_ends_the_frames_and_frees_the_camera(device):
    device.show(*[1] * 1000, None)
    with open_source("camera:0") as camera:
        pass
    assert device.released
    assert list(camera) == []


def test_an_absent_camera_gets_one_line_and_no_noise(device):
    device.present = False
    with pytest.raises(SourceError, match="camera:3: is absent, busy"):
        open_source("camera:3")
    assert device.log_level == cv2.utils.logging.LOG_LEVEL_SILENT != cv2.utils.logging.getLogLevel()


def test_a_camera_that_opens_but_is_busy_fails_at_once(device):
    device.show(None)
    with pytest.raises(SourceError, match=r"gives no picture.*other program"):
        open_source("camera:0")
    assert device.released


@pytest.mark.parametrize("name", ["camera:", "camera:-1", "camera:200"])
def test_a_camera_needs_its_number(device, name):
    with pytest.raises(SourceError, match="the first is camera:0"):
        open_source(name)


@pytest.fixture
def plugged(monkeypatch, tmp_path):
    """Names by number."""
    names = {0: "Integrated Camera", 2: "Logitech BRIO", 4: "Logitech C920"}

    def listing(backend):
        assert backend in (cv2.CAP_DSHOW, cv2.CAP_AVFOUNDATION, cv2.CAP_V4L2)
        return [SimpleNamespace(index=n, name=names[n], path=str(tmp_path / str(n))) for n in names]

    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", listing)
    return names


def test_an_unplugged_camera_is_found_again_by_name_after_a_gap_in_time(device, plugged, caplog):
    device.show(1)
    with open_source("camera:brio") as camera:
        frames = iter(camera)
        device.show(2)
        before = next(frames)
        plugged[5] = plugged.pop(2)
        device.show(None, 3)
        after = next(frames)
    assert device.numbers == [2, 5]
    assert after.image[0, 0, 2] == 3 and after.time - before.time >= 1
    assert "Reconnecting" in caplog.text and "reconnected" in caplog.text


@pytest.mark.parametrize(("name", "cause"), [("logitech", "several cameras"), ("x", "no camera")])
def test_an_unclear_name_gets_the_choices(device, plugged, name, cause):
    with pytest.raises(SourceError, match=rf"names {cause}.*camera:2 \(Logitech BRIO\), camera:4"):
        open_source(f"camera:{name}")


def test_a_stalled_camera_gives_no_blank_picture(device):
    device.show(1)
    with open_source("camera:0") as camera:
        device.show(2, STALL, STALL)
        device.pictures.join()
        assert next(iter(camera)).image[0, 0, 2] == 2
        device.show(None)


def test_windows_lists_and_opens_through_directshow(device, monkeypatch):
    listed = {cv2.CAP_DSHOW: [SimpleNamespace(index=1, name="BRIO")]}
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", listed.get)
    monkeypatch.setattr("gestrel.sources.cameras.sys", SimpleNamespace(platform="win32"))
    device.show(1, None)
    with open_source("camera:brio"):
        assert (device.numbers, device.backend) == ([1], cv2.CAP_DSHOW)


@pytest.mark.parametrize(
    ("centre", "size"),
    [((652, 349), (1280, 720)), ((310, 251), (640, 480)), ((240, 424), (480, 848))],
)
def test_a_camera_is_opened_at_the_size_of_its_intrinsics(device, centre, size):
    device.shape = size[::-1]
    device.show(1, None)
    with open_source("camera:0", CameraSettings(intrinsics=(900, 900, *centre))):
        assert device.asked == {
            cv2.CAP_PROP_FRAME_WIDTH: size[0],
            cv2.CAP_PROP_FRAME_HEIGHT: size[1],
        }


def test_a_camera_that_lacks_that_size_is_refused(device):
    device.shape = (480, 640)
    device.show(1)
    with pytest.raises(
        SourceError, match="gives 640×480 pixels, but the intrinsics are for 1280×720"
    ):
        open_source("camera:0", CameraSettings(intrinsics=(900, 900, 640, 360)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists a camera's nodes")
def test_a_name_opens_the_colour_node_and_not_the_infrared(device, plugged, tmp_path, monkeypatch):
    def ioctl(node, request, question):
        assert len(question) == request >> 16 & 0x3FFF
        formats = (
            (tmp_path / node.name).read_bytes().split()[struct.unpack_from("I", question)[0] :]
        )
        if not formats:
            raise OSError
        return question[:44] + formats[0] + question[48:]

    monkeypatch.setattr("fcntl.ioctl", ioctl)
    plugged[1] = plugged[2]
    (tmp_path / "1").write_text("GREY")
    (tmp_path / "2").write_text("GREY MJPG")
    assert list_webcams()[1].name == "Logitech BRIO (no colour)"
    device.show(1, None)
    with open_source("camera:brio"):
        assert device.numbers == [2]


def test_a_pi_camera_module_is_named_as_the_cause(device, plugged):
    plugged[0] = "rp1-cfe-csi2_ch0"
    device.show(None)
    with pytest.raises(SourceError, match=r"Raspberry Pi camera module.*RTSP"):
        open_source("camera:0")


@pytest.mark.parametrize("granted", [True, False])
def test_macos_is_asked_for_the_camera_and_its_answer_awaited(device, monkeypatch, granted):
    statuses = [0]

    def ask(media, answer):
        assert threading.current_thread() is threading.main_thread()
        threading.Timer(0.05, lambda: statuses.append(2 + granted) or answer(granted)).start()

    system = Mock()
    system.AVCaptureDevice.authorizationStatusForMediaType_ = lambda media: statuses[-1]
    system.AVCaptureDevice.requestAccessForMediaType_completionHandler_ = ask
    monkeypatch.setitem(sys.modules, "AVFoundation", system)
    monkeypatch.setattr("gestrel.sources.permission.sys", SimpleNamespace(platform="darwin"))
    device.show(1, None)
    with nullcontext() if granted else pytest.raises(SourceError, match="Privacy & Security"):
        open_source("camera:0").close()
    assert device.numbers == [0] * granted


def test_a_bare_number_is_told_how_a_camera_is_named():
    with pytest.raises(SourceError, match=r'cannot be 0.*"camera:0"'):
        open_source(0)
