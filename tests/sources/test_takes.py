import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gestrel import GestrelError
from gestrel.sources import CameraSettings, TakeWriter, find_recordings, make_frame, open_source

NOISE = np.random.default_rng(0).integers(0, 65535, (20, 24, 32), np.uint16)


def frames(count=2, **camera):
    return [make_frame(NOISE[n], 7 + n / 10, CameraSettings(**camera)) for n in range(count)]


def record(folder, label="wave", shown=None, *, person="ann", **options):
    with TakeWriter(folder, label, person=person, **options) as take:
        for frame in frames() if shown is None else shown:
            take.write(frame)
    return take.path


def read(path, **camera):
    with open_source(path, CameraSettings(**camera)) as source:
        return list(source)


@pytest.mark.parametrize("again", [{}, {"mirrored": True, "depth_scale": 0.00025}])
def test_depth_comes_back_exactly_whatever_the_folders_settings(tmp_path, again):
    shown = frames(20, mirrored=True, depth_scale=0.00025, intrinsics=(70, 71, 10, 12))
    (tmp_path / "camera.json").write_text('{"mirrored": false, "fps": 5, "depth_scale": 0.01}')
    kept = read(record(tmp_path, shown=shown, depth_unit=0.00025), **again)
    for before, after in zip(shown, kept, strict=True):
        assert np.array_equal(before.image, after.image) and before.intrinsics == after.intrinsics
        assert after.time == pytest.approx(before.time - 7)


def test_no_take_is_overwritten_even_by_two_recorders_at_once(tmp_path):
    (tmp_path / "Wave").mkdir()
    (tmp_path / "Wave/Ann_4.mp4").write_text("earlier")
    with TakeWriter(tmp_path, "wave", person="ann") as one:
        one.write(frames()[0])
        other = record(tmp_path)
    assert [other, one.path] == [tmp_path / "Wave/ann_5.mkv", tmp_path / "Wave/ann_6.mkv"]
    assert [len(read(other)), len(read(one.path))] == [2, 1]


def test_a_take_is_readable_from_the_moment_that_it_exists(tmp_path):
    with TakeWriter(tmp_path, "wave", person="ann") as take:
        for count, frame in enumerate(frames(20), 1):
            take.write(frame)
            kept = len(read(take.path)) if take.path else len(list(tmp_path.iterdir()))
            assert count - 4 <= kept <= count
        (tmp_path / "torn.mkv").write_bytes(take.path.read_bytes()[:-500])
    assert len(read(tmp_path / "torn.mkv")) >= 14


def test_a_finished_take_that_is_cut_off_is_still_reported(tmp_path):
    path = record(tmp_path, shown=frames(20))
    path.write_bytes(path.read_bytes()[:-5000])
    with pytest.raises(GestrelError, match="cut off"):
        read(path)


def test_a_take_without_frames_leaves_nothing(tmp_path):
    assert record(tmp_path / "gestures", shown=[]) is None
    assert list(tmp_path.iterdir()) == []


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.text("./\\%2Fé:#~$<", min_size=1, max_size=8))
@example("../x")
@example("CON")
@example("nul.txt")
@example("@eaDir")
@example("; rm x")
def test_any_label_stays_inside_the_folder_and_comes_back_as_text(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("gestures")
    path = record(folder, text, person=text)
    assert path.resolve().parent.parent == folder.resolve()
    assert not set(path.parent.name) & set("\\:<") and path.parent.name not in ("CON", "nul.txt")
    assert [(found.label, found.person) for found in find_recordings(folder)] == [(text, text)]


@pytest.mark.parametrize("names", [(" ", "ann"), ("a\0", "ann"), ("x" * 300, "ann"), ("a", "a_b")])
def test_an_impossible_name_is_refused_before_recording(tmp_path, names):
    with pytest.raises(GestrelError, match=r"^(label|person): "):
        TakeWriter(tmp_path, names[0], person=names[1])


def test_a_folder_that_cannot_be_made_is_refused_before_recording(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(GestrelError, match="cannot be written"):
        TakeWriter(tmp_path / "file/gestures", "wave", person="ann")
