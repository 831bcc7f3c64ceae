import numpy as np
import pytest

from gestrel.core.errors import OutputError, SettingError
from gestrel.sources import find_recordings, open_source, read_spans
from gestrel.synth import EVERYDAY, Scene, perform, render, write_gesture_folder, write_stream

TINY = {"fps": 2, "size": (64, 48)}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", ["colour", "depth"])
def test_a_gesture_folder_reads_back_with_its_labels_and_people(tmp_path, kind):
    shares = []
    paths = write_gesture_folder(
        tmp_path / "new", ["wave", "drink"], kind=kind, people=2, progress=shares.append, **TINY
    )
    recordings = find_recordings(tmp_path / "new")
    assert sorted(recording.path for recording in recordings) == sorted(paths)
    assert sorted(recording.label for recording in recordings) == ["_other"] * 4 + ["wave"] * 4
    assert len({recording.person for recording in recordings}) == 2
    assert next(iter(open_source(paths[0]))).kind == kind
    assert shares == sorted(shares) and shares[-1] == 1


def test_other_stands_for_every_everyday_movement(tmp_path):
    paths = write_gesture_folder(tmp_path, "_other", kind="depth", people=1, nobody=True, **TINY)
    assert len(paths) == len(EVERYDAY)


def test_a_stream_reads_back_as_it_was_rendered(tmp_path):
    performance, scene = perform(["clap", "drink", "wave"], seed=1), Scene.random(1)
    table = write_stream(tmp_path / "stream.mkv", performance, scene, kind="depth", **TINY)
    for read, true in zip(read_spans(table), performance.spans, strict=True):
        assert read.label == true.label
        assert (read.start, read.end) == pytest.approx((true.start, true.end), abs=0.001)
    rendered = render(performance, scene, kind="depth", **TINY)
    for read, true in zip(open_source(tmp_path / "stream.mkv"), rendered, strict=True):
        assert np.allclose(read.image, true.image, atol=0.001)
        assert read.intrinsics.fx == pytest.approx(true.intrinsics.fx, rel=0.001)


def test_one_clip_in_the_way_stops_the_whole_folder(tmp_path):
    (clip,) = write_gesture_folder(tmp_path, "wave", kind="depth", people=1, takes=1, **TINY)
    clip.write_bytes(b"mine")
    with pytest.raises(OutputError, match="exists already"):
        write_gesture_folder(tmp_path, ["clap", "wave"], kind="depth", **TINY)
    assert contents(tmp_path) == {clip: b"mine"}


def test_another_seed_adds_to_a_folder(tmp_path):
    for seed in (0, 1):
        write_gesture_folder(tmp_path, "wave", kind="depth", people=1, takes=1, seed=seed, **TINY)
    assert len(set(contents(tmp_path).values())) == 2


@pytest.mark.parametrize("name", ["stream.mkv", "stream.csv"])
def test_a_stream_overwrites_neither_a_video_nor_a_table(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(OutputError, match=name):
        write_stream(tmp_path / "stream.mkv", perform("wave", seed=1), Scene(), kind="depth")
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_file_where_the_folder_should_be_is_named(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(OutputError, match="notes"):
        write_gesture_folder(tmp_path / "notes", "wave", kind="depth")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"labels": ["wave", "juggle"]}, "juggle"),
        ({"people": 0}, "people"),
        ({"takes": 10**9}, "takes"),
        ({"distance": -1}, "distance"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, options, named):
    with pytest.raises(SettingError, match=named):
        write_gesture_folder(tmp_path, kind="depth", **options)
    assert not any(tmp_path.iterdir())
