"""No test machine has a camera, so a stand-in takes the place of OpenCV's device."""

import os
import queue
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from gestrel.core.errors import SourceError
from gestrel.sources import CameraSettings, open_source


class Device:
    """Gives the pictures that a test shows it, and fails on None."""

    def __init__(self):
        self.present, self.released, self.reading = True, False, False
        self.pictures = queue.Queue()
        self.numbers = []

    def open(self, number):
        self.numbers.append(number)
        return self

    def show(self, *blues):
        for blue in blues:
            self.pictures.put(None if blue is None else np.full((48, 64, 3), (blue, 0, 0), "u1"))

    def isOpened(self):
        os.write(2, b"[ WARN] can't open camera by index\n")
        return self.present

    def read(self):
        if self.reading:
            self.pictures.task_done()
        self.reading = True
        picture = self.pictures.get()
        return picture is not None, picture

    def set(self, *property):
        pass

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


def test_an_absent_camera_gets_one_line_and_no_noise(device, capfd):
    device.present = False
    with pytest.raises(SourceError, match="camera:3: is absent, busy"):
        open_source("camera:3")
    os.write(2, b"still heard")
    assert capfd.readouterr().err == "still heard"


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
def plugged(monkeypatch):
    """Names by number. Each camera is listed under two drivers, as on Linux and Windows."""
    names = {0: "Integrated Camera", 2: "Logitech BRIO", 4: "Logitech C920"}

    def listing():
        return [SimpleNamespace(index=d + n, name=names[n]) for d in (1800, 200) for n in names]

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
