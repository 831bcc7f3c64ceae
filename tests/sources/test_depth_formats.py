import json
import pickle
import sys

import av
import cv2
import numpy as np
import pytest
from scipy.io import savemat

from gestrel import GestrelError
from gestrel.core.frame import VIDEO_KINDS, Intrinsics, Kind
from gestrel.sources import CameraSettings, find_recordings, open_source

DEPTH = np.full((48, 64), 1500, np.uint16)
RED = np.full((48, 64, 3), (200, 0, 0), np.uint8)
MATRIX = np.array([[70.0, 0, 30], [0, 71, 20], [0, 0, 1]])
STACK = np.full((24, 32, 10), 1500, np.uint16)


def read(path, prefer=None, **camera):
    with open_source(path, CameraSettings(**camera), prefer=prefer) as source:
        return list(source)


def write_images(folder, images):
    folder.mkdir(parents=True, exist_ok=True)
    for name, image in images.items():
        cv2.imwrite(str(folder / name), image)
    return folder


def test_images_come_in_natural_order_with_the_folders_own_settings(tmp_path):
    write_images(tmp_path, {f"f{n}.png": DEPTH + n for n in (10, 2, 1)} | {"._f1.png": RED})
    np.savetxt(tmp_path / "camera-intrinsics.txt", MATRIX)
    (tmp_path / "camera.json").write_text('{"fps": 10}')
    frames = read(tmp_path)
    assert [f.image[0, 0] for f in frames] == pytest.approx([1.501, 1.502, 1.510])
    assert [f.time for f in frames] == pytest.approx([0, 0.1, 0.2])
    assert frames[0].intrinsics == Intrinsics(70, 71, 30, 20)


def test_grey_images_are_colour_unless_a_range_makes_them_depth(tmp_path):
    write_images(tmp_path, {"1.png": np.full((48, 64), 255, np.uint8)})
    assert read(tmp_path)[0].kind is Kind.COLOUR
    assert read(tmp_path, depth_range=(800, 2000))[0].image == pytest.approx(2)


def test_mixed_sizes_and_damaged_images_are_named(tmp_path, capfd):
    write_images(tmp_path, {"1.png": DEPTH, "2.png": DEPTH[:24, :32]})
    with pytest.raises(GestrelError, match=r"1.png is 64×48 depth, but 2.png is 32×24"):
        read(tmp_path)
    (tmp_path / "1.png").write_bytes((tmp_path / "1.png").read_bytes()[:60])
    with pytest.raises(GestrelError, match=r"1.png: is damaged"):
        read(tmp_path)
    assert capfd.readouterr().err == ""


@pytest.fixture
def kinect(tmp_path):
    """The tracks and tags of an Azure Kinect recording, with infrared before depth."""
    cameras = [
        {"Purpose": purpose, "Intrinsics": {"ModelParameters": [0.5, 0.5, 0.5, 0.5]}}
        for purpose in ("CALIBRATION_CameraPurposeDepth", "CALIBRATION_CameraPurposePhotoVideo")
    ]
    pictures = {
        "COLOR": np.zeros((720, 1280, 3), np.uint8),
        "IR": np.full((288, 320), 7, np.uint16),
        "DEPTH": np.full((288, 320), 1500, np.uint16),
    }
    with av.open(tmp_path / "kinect.mkv", "w") as container:
        tracks = [container.add_stream("ffv1", rate=5) for _ in pictures]
        calibration = json.dumps({"CalibrationInformation": {"Cameras": cameras}}).encode()
        attached = container.add_attachment("calibration.json", "text/plain", calibration)
        attached.metadata["K4A_CALIBRATION_FILE"] = "calibration.json"
        for track, (mode, image) in zip(tracks, pictures.items(), strict=True):
            track.height, track.width = image.shape[:2]
            track.pix_fmt = "yuv420p" if mode == "COLOR" else "gray16le"
            track.metadata[f"K4A_{mode}_MODE"] = "ON"
        for track, image in zip(tracks, pictures.values(), strict=True):
            form = "rgb24" if image.ndim == 3 else "gray16le"
            container.mux([*track.encode(av.VideoFrame.from_ndarray(image, form)), *track.encode()])
    return tmp_path / "kinect.mkv"


def test_a_kinect_recording_has_intrinsics_for_each_track(kinect):
    (depth,), (colour,) = read(kinect), read(kinect, Kind.COLOUR)
    assert depth.image.max() == pytest.approx(1.5)
    assert depth.intrinsics == Intrinsics(256, 256, 159.5, 165.5)
    assert colour.intrinsics == Intrinsics(640, 480, 639.5, 359.5)


def test_the_preferred_kind_is_read_where_there_are_both(tmp_path, kinect, write_bag):
    folder = write_images(tmp_path / "frames", {"1.color.png": RED, "1.depth.png": DEPTH})
    bag = write_bag("both.bag", {"/c": [("rgb8", RED)], "/depth": [("16UC1", DEPTH)]})
    for path in (folder, bag, kinect):
        kinds = [[f.kind for f in read(path, prefer)] for prefer in (None, *VIDEO_KINDS)]
        assert kinds == [[Kind.DEPTH], [Kind.COLOUR], [Kind.DEPTH]]


@pytest.mark.parametrize("shape", [(3, 120, 160), (120, 160, 3), (3, 120, 160, 1)])
@pytest.mark.parametrize(("value", "form"), [(1500, ">u2"), (1500, "i4"), (1.5, "f2")])
def test_a_stack_of_a_usual_size_may_have_time_first_or_last(tmp_path, shape, value, form):
    np.save(tmp_path / "a.npy", np.full(shape, value, form))
    frames = read(tmp_path / "a.npy")
    assert [f.image.shape for f in frames] == [(120, 160)] * 3
    assert frames[0].image[0, 0] == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("array", "hint"),
    [
        (DEPTH, r"shape \(48, 64\), not a depth stack"),
        (STACK.astype(float), "frame 1 holds depths around 1500.*--depth-scale"),
        (STACK.astype(np.uint8), "--depth-range"),
    ],
)
def test_an_array_that_is_no_depth_stack_is_refused(tmp_path, array, hint):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(GestrelError, match=hint):
        read(tmp_path / "a.npy")


def test_a_pickle_in_a_stack_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (tmp_path / "a.npy").write_bytes(pickle.dumps(Trap()))
    np.save(tmp_path / "b.npy", np.array([Trap()]))
    for name in ("a.npy", "b.npy"):
        with pytest.raises(GestrelError, match="not an array of numbers"):
            read(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_a_mat_needs_one_stack_or_a_choice(tmp_path):
    path, joints = tmp_path / "a.mat", np.zeros((20, 3, 50))
    savemat(path, {"joints": joints})
    with pytest.raises(GestrelError, match=r"no depth stack, only joints \(20×3×50\)"):
        read(path)
    savemat(path, {"joints": joints, "near": STACK, "far": STACK * 2})
    with pytest.raises(GestrelError, match=r"several.*near \(24×32×10\), far.*a.mat#near"):
        read(path)
    assert [f.image[0, 0] for f in read(f"{path}#far")] == pytest.approx([3] * 10)


@pytest.mark.parametrize("name", ["a.npy", "a.mat", "a.bag", "a.mcap", "a.db3"])
def test_text_under_any_extension_gets_one_line(tmp_path, name):
    (tmp_path / name).write_text("not a recording\n" * 20)
    with pytest.raises(GestrelError, match="damaged"):
        read(tmp_path / name)


@pytest.mark.parametrize("name", ["ros1.bag", "ros2"])
def test_a_bag_gives_its_own_intrinsics_and_times_that_increase(write_bag, name):
    topics = {
        "/cam/ir/image_raw": [("mono16", DEPTH // 2)] * 4,
        "/cam/rgb/camera_info": [MATRIX * 2],
        "/cam/depth/image_raw": [("16UC1", DEPTH)] * 4,
        "/cam/depth/camera_info": [MATRIX],
    }
    frames = read(write_bag(name, topics, stamps=[9, 9.2, 9.2, 3]))
    assert [f.time for f in frames] == pytest.approx([0, 0.2, 0.225, 0.275])
    assert frames[0].intrinsics == Intrinsics(70, 71, 30, 20)
    assert frames[0].image == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        (("16UC1", DEPTH.astype(">u2")), 1.5),
        (("32FC1", np.float32(DEPTH / 1000)), 1.5),
        (("bgr8", RED[..., ::-1]), [200, 0, 0]),
        (("png", cv2.imencode(".png", RED[..., ::-1])[1].tobytes()), [200, 0, 0]),
        (("16UC1; compressedDepth", bytes(12) + cv2.imencode(".png", DEPTH)[1].tobytes()), 1.5),
    ],
)
def test_each_encoding_in_a_bag_is_understood(write_bag, picture, expected):
    (frame,) = read(write_bag("a.bag", {"/image": [picture]}))
    assert frame.image[-1, -1] == pytest.approx(expected)


def test_a_bag_names_its_topics_when_there_is_a_choice_or_no_image(write_bag, caplog):
    with pytest.raises(GestrelError, match="no image topic, only /chatter"):
        read(write_bag("talk.bag", {"/chatter": ["hello"]}))
    path = write_bag("two.bag", {"/a": [("16UC1", DEPTH)], "/b": [("16UC1", DEPTH * 2)]})
    assert read(path)[0].image == pytest.approx(1.5) and "two.bag#/b" in caplog.text
    assert read(f"{path}#/b")[0].image == pytest.approx(3)
    with pytest.raises(GestrelError, match="Choose from /a, /b"):
        read(f"{path}#/c")


def test_without_rosbags_the_install_command_is_given(write_bag, monkeypatch):
    path = write_bag("a.bag", {"/a": [("16UC1", DEPTH)]})
    monkeypatch.setitem(sys.modules, "rosbags.highlevel", None)
    with pytest.raises(GestrelError, match="pip install rosbags"):
        read(path)


def test_every_format_serves_in_a_gesture_folder(tmp_path, write_bag):
    frames = {f"{n}.png": DEPTH for n in range(5)}
    write_images(tmp_path / "wave/ann_1.5", frames)
    write_bag("wave/ann_2.bag", {"/a": [("16UC1", DEPTH)]})
    write_bag("wave/ann_3", {"/a": [("16UC1", DEPTH)]})
    np.save(tmp_path / "wave/bo_1.npy", STACK)
    savemat(tmp_path / "wave/bo_2.mat", {"d": STACK})
    write_images(tmp_path / "monday", frames)
    (tmp_path / "monday.csv").write_text("start,end,label\n0,0.1,clap")

    long, *clips = find_recordings(tmp_path)
    assert long.spans[0].label == "clap" and find_recordings(tmp_path / "monday") == [long]
    assert [f"{c.label} {c.person} {c.take}" for c in clips] == [
        "wave ann 1.5", "wave ann 2", "wave ann 3", "wave bo 1", "wave bo 2",
    ]  # fmt: skip
    assert {read(clip.path)[0].kind for clip in clips} == {Kind.DEPTH}
