"""No test machine has the camera, so the SDK plays back a recording that it made itself."""

import sqlite3
import sys
from contextlib import closing

import numpy as np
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


def test_a_bag_from_sdk_2_58_has_compressed_messages_and_intrinsics_as_text(write_bag):
    zstd = pytest.importorskip(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    )
    stream = "/device_0/sensor_0/Depth_0"
    topics = {
        f"{stream}/image/data": [("mono16", np.full((48, 64), 1500, np.uint16))],
        f"{stream}/camera_info": ["width=64;height=48;fx=70;ppx=30;fy=71.5;ppy=20;model=None"],
    }
    (path,) = write_bag("bag", topics).glob("*.db3")
    with closing(sqlite3.connect(path)) as database, database:
        database.create_function("zstd", 1, zstd.compress)
        database.execute("UPDATE messages SET data = zstd(data)")
    with open_source(path) as source:
        assert next(iter(source)).intrinsics == Intrinsics(70, 71.5, 30, 20)
