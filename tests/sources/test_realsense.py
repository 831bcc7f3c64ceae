"""No test machine has the camera, so the SDK plays back a recording that it made itself."""

import sys

import pytest

from gestrel import GestrelError
from gestrel.core.frame import Intrinsics
from gestrel.sources import CameraSettings, open_source


@pytest.mark.parametrize("name", ["realsense:123", "realsense:d435", "its recording"])
def test_the_depth_unit_and_the_intrinsics_are_the_cameras_own(realsense, name):
    with open_source(name if ":" in name else realsense) as source:
        frame = next(iter(source))
    assert source.depth_unit == 0.0005 and frame.image == pytest.approx(1.5005)
    assert frame.intrinsics == Intrinsics(70, 71, 30, 20)


def test_a_camera_or_a_rate_that_is_not_there_gets_one_line(realsense):
    with pytest.raises(GestrelError, match=r"Choose from realsense:123 \(RealSense D435\)"):
        open_source("realsense:4")
    with pytest.raises(GestrelError, match=r"gives no depth.*--fps"):
        open_source("realsense:0", CameraSettings(fps=7))


def test_without_the_sdk_the_install_command_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyrealsense2", None)
    with pytest.raises(GestrelError, match="pip install pyrealsense2"):
        open_source("realsense:0")
