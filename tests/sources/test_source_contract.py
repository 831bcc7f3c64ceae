"""What every source promises, whatever it reads."""

import time
from itertools import islice, pairwise
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from scipy.io import savemat

from gestrel.core.frame import Kind
from gestrel.sources import CameraSettings, TakeWriter, open_source

COUNT = 6
DEPTHS = np.full((COUNT, 48, 64), 1500, np.uint16)
COLOURS = np.full((COUNT, 48, 64, 3), (200, 0, 0), np.uint8)


def images(folder, pictures, suffix):
    for number, picture in enumerate(pictures):
        cv2.imwrite(str(folder / f"{number}{suffix}"), picture)
    return folder


def saved(path, save, contents):
    save(path, contents)
    return path


def take(get):
    with (
        open_source(get("encode")("clip.mp4", COLOURS)) as source,
        TakeWriter(get("tmp_path"), "wave", person="ann") as writer,
    ):
        for frame in source:
            writer.write(frame)
    return writer.path


def served_file(get):
    get("network_camera").file = get("encode")("clip.mkv", COLOURS).read_bytes()
    return get("network_camera").url("http", "/file")


def webcam(get):
    device = SimpleNamespace(
        isOpened=lambda: True,
        set=lambda *property: None,
        grab=lambda: time.sleep(0.01) or True,
        retrieve=lambda: (True, COLOURS[0, :, :, ::-1].copy()),
        release=lambda: None,
    )
    get("monkeypatch").setattr(cv2, "VideoCapture", lambda number, backend: device)
    return "camera:0"


FILES = {
    "colour video": lambda get: get("encode")("clip.mp4", COLOURS),
    "depth video": lambda get: get("encode")("clip.mkv", DEPTHS, codec="ffv1", pixels="gray16le"),
    "colour take": take,
    "colour video on a server": served_file,
    "depth images": lambda get: images(get("tmp_path"), DEPTHS, ".png"),
    "colour images": lambda get: images(get("tmp_path"), COLOURS[..., ::-1], ".jpg"),
    "depth npy": lambda get: saved(get("tmp_path") / "a.npy", np.save, DEPTHS),
    "depth mat": lambda get: saved(
        get("tmp_path") / "a.mat", savemat, {"d": DEPTHS.transpose(1, 2, 0)}
    ),
    "depth ROS 1": lambda get: get("write_bag")("a.bag", {"/d": [("16UC1", d) for d in DEPTHS]}),
    "colour ROS 2": lambda get: get("write_bag")("a", {"/c": [("rgb8", c) for c in COLOURS]}),
}
CAMERAS = {
    "colour webcam": webcam,
    "colour MJPEG": lambda get: get("network_camera").url("http", "/mjpeg"),
    "colour MPEG-TS": lambda get: get("network_camera").url("http", "/ts"),
    "colour fragmented MP4": lambda get: get("network_camera").url("http", "/mp4"),
    "colour RTSP": lambda get: get("network_camera").url("rtsp", "/live"),
    "depth RealSense": lambda get: get("realsense") and "realsense:0",
}


@pytest.mark.parametrize("case", FILES | CAMERAS)
def test_every_source_keeps_the_contract(request, case):
    name = (FILES | CAMERAS)[case](request.getfixturevalue)
    settings = CameraSettings(mirrored=True, intrinsics=(50, 51, 30, 24))
    with open_source(name, settings) as source:
        assert source.kind is Kind(case.split()[0]) and "secret" not in source.name
        assert source.live == (case in CAMERAS) == (source.duration is None)
        frames = list(islice(source, COUNT if source.live else None))
    source.close()
    assert list(source) == []

    assert len(frames) == COUNT and frames[0].time == 0
    assert source.live or source.duration == pytest.approx(frames[-1].time, rel=0.3)
    for before, frame in pairwise(frames):
        assert before.time < frame.time and not np.shares_memory(before.image, frame.image)
    for frame in frames:
        assert frame.kind is source.kind and frame.mirrored and frame.image.flags.c_contiguous
        assert (frame.intrinsics.fx, frame.intrinsics.cx) == (50, 63 - 30)
        if frame.kind is Kind.DEPTH:
            assert (frame.image.dtype, frame.image.shape) == (np.float32, (48, 64))
            assert frame.image == pytest.approx(1.5, abs=0.001)
        else:
            assert (frame.image.dtype, frame.image.shape) == (np.uint8, (48, 64, 3))
            assert frame.image[0, 0, ::2].tolist() == pytest.approx([200, 0], abs=12)
