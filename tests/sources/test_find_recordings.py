import sys
from pathlib import Path

import pytest

from gestrel.core.errors import DataError
from gestrel.core.span import OTHER, Span
from gestrel.sources import Recording, find_recordings

WAVE = (Span(1, 2, "wave"),)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lay_out(*names):
    """Videos are left empty, because finding them decodes nothing."""
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            Path(name).mkdir()
        else:
            Path(name).write_text("start,end,label\n1,2,wave\n" * name.lower().endswith(".csv"))


def found(*paths):
    return [(recording.path.name, recording.label) for recording in find_recordings(paths)]


def test_a_gesture_folder_gives_label_person_and_take_in_natural_order():
    lay_out("g/wave/bo_10.mp4", "g/wave/Bo_2_far.MOV", "g/cafe\u0301 au lait/ann.avi")
    assert find_recordings(["g"]) == [
        Recording(Path("g/cafe\u0301 au lait/ann.avi"), "café au lait", None, "ann", ""),
        Recording(Path("g/wave/Bo_2_far.MOV"), "wave", None, "Bo", "2_far"),
        Recording(Path("g/wave/bo_10.mp4"), "wave", None, "bo", "10"),
    ]


def test_what_systems_and_people_leave_in_folders_is_passed_over():
    lay_out("g/wave/a_1.mp4", "g/wave/._a_1.mp4", "g/wave/.draft-1.mp4", "g/wave/Thumbs.db")
    lay_out("g/.DS_Store", "g/camera.json", "g/README", "g/__MACOSX/wave/a_1.mp4", "g/_other/")
    Path("g/people.csv").write_text("name,age\nann,30\n")
    assert found("g") == found("g/wave", "g/camera.json", "g/people.csv") == [("a_1.mp4", "wave")]


def test_a_video_is_known_by_its_content_when_its_name_does_not_tell():
    lay_out("g/wave/")
    Path("g/wave/a_1").write_bytes(b"\0\0\0\x20ftypisom")
    assert found("g") == [("a_1", "wave")]


def test_other_may_be_written_in_any_case():
    lay_out("g/_Other/a_1.mp4")
    assert found("g") == [("a_1.mp4", OTHER)]


def test_label_folders_and_clips_can_be_named_in_any_order_and_twice(tmp_path, monkeypatch):
    lay_out("g/wave/a_1.mp4", "g/wave/a_2.mp4", "g/clap/a_3.mp4")
    expected = [("a_3.mp4", "clap"), ("a_1.mp4", "wave"), ("a_2.mp4", "wave")]
    assert found("g/wave/a_2.mp4", "g/wave", "g/clap", tmp_path / "g") == expected
    monkeypatch.chdir("g/clap")
    assert found(".") == found("a_3.mp4") == expected[:1]


@pytest.mark.parametrize("path", [".", "long", "long/ann_1.mp4", "long/Ann_1.CSV"])
def test_a_long_recording_takes_its_spans_from_the_table_beside_it(path):
    lay_out("long/ann_1.mp4", "long/Ann_1.CSV")
    assert find_recordings([path]) == [Recording(Path("long/ann_1.mp4"), None, WAVE, "ann", "1")]


def test_clips_and_long_recordings_can_share_a_gesture_folder():
    lay_out("g/a.mp4", "g/a.csv", "g/wave/b.mp4", "g/wave/c.mp4", "g/wave/c.csv")
    assert found("g") == [("a.mp4", None), ("b.mp4", "wave"), ("c.mp4", None)]


def pictures(folder, count):
    return [f"{folder}/{number}.jpg" for number in range(count)]


@pytest.mark.parametrize("count", [1, 5, 40])
@pytest.mark.parametrize("paths", [["g"], ["g/1", "g/palm", "g/plan.png", "g/three2"]])
def test_each_picture_in_a_gestures_folder_is_an_example(count, paths):
    labels = ["1", "palm", "three2"]
    lay_out("g/plan.png", *(name for label in labels for name in pictures(f"g/{label}", count)))
    assert found(*paths) == [(f"{n}.jpg", label) for label in labels for n in range(count)]


def test_photos_clips_and_landmarks_can_share_a_label():
    lay_out("g/ok/a_1.JPG", "g/ok/a_2.mp4", "g/ok/a_3.npy", *pictures("g/ok/a_4", 5))
    for path in ("g", "g/ok"):
        assert [(r.label, r.take, r.is_photo) for r in find_recordings(path)] == [
            ("ok", take, take == "1") for take in "1234"
        ]
    assert found("g/ok/a_1.JPG") == [("a_1.JPG", "ok")]


@pytest.mark.parametrize("path", ["g", "g/wave", "g/wave/ann_1"])
def test_a_clip_of_pictures_lies_one_level_deeper(path):
    lay_out(*pictures("g/wave/ann_1", 30))
    assert found(path) == [("ann_1", "wave")]


def test_pictures_beside_a_table_are_a_long_recording():
    lay_out(*pictures("g/monday", 5), "g/monday.csv")
    assert found("g") == found("g/monday") == [("monday", None)]


@pytest.mark.parametrize("path", ["g", "g/monday.mp4", "g/monday.txt"])
def test_audacitys_labels_are_read(path):
    lay_out("g/monday.mp4")
    Path("g/monday.txt").write_text("1.000000\t2.000000\twave\n")
    assert [recording.spans for recording in find_recordings(path)] == [WAVE]


@pytest.mark.parametrize(
    "text", ["Ann was tired.\n", "525\t0\t320\n", "0 0.5 0.5 1e-3 0.3\n", "1\t2\t3\t-4e-2\n"]
)
def test_other_text_beside_a_clip_is_passed_over(text):
    lay_out("g/wave/a_1.mp4")
    Path("g/wave/a_1.txt").write_text(text)
    assert found("g") == [("a_1.mp4", "wave")]


@pytest.mark.parametrize("path", ["g", "g/monday.mp4"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("monday_events.csv", b"start,end,label\n1,2,wave\n"),
        ("monday_events.tsv", b"onset\tduration\ttrial_type\n1\t2\twave\n"),
        ("labels of monday.xlsx", b""),
        ("Label Track.txt", b"1.0\t2.0\twave\n"),
        ("monday.txt", b"1.0\t2.0\t\n"),
        ("monday.txt", b"gestures\t\t1.0\t2.0\twave\n"),
        ("monday.txt", b"In\tOut\tWhat\n1.0\t2.0\twave\n"),
        ("monday.txt", "1.0\t2.0\twave\n".encode("utf-16")),
    ],
    ids=range(8),
)
def test_a_recording_whose_labels_cannot_be_read_is_not_named_after_its_folder(path, name, content):
    lay_out("g/monday.mp4")
    Path("g", name).write_bytes(content)
    with pytest.raises(DataError, match=name):
        find_recordings(path)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")
def test_a_link_takes_its_label_from_where_it_lies_and_loops_end():
    lay_out("store/1.mp4", "g/wave/")
    Path("g/wave/a_1.mp4").symlink_to("../../store/1.mp4")
    Path("g/again").symlink_to(".")
    assert found("g") == [("a_1.mp4", "wave")]


@pytest.mark.parametrize(
    ("names", "path", "hint"),
    [
        ([], "g", "g: does not exist"),
        (["g/wave/notes.txt"], "g", "g: holds no examples.*<label>"),
        (["g/wave/a.mp4", "g/clap/"], "g", "clap: holds no examples"),
        (["g/notes.txt"], "g/notes.txt", "is not a video"),
        (["g/wave/a.mp4", "g/stray.mp4"], "g", r"stray\.mp4: has no label.*stray\.csv"),
        (["g/wave/a.mp4", "g/stray.mp4"], "g/stray.mp4", "has no label"),
        (["g/1.mp4", "g/1.csv", "g/2.mp4"], "g", r"2\.mp4: .*no table"),
        (["g/1.mp4", "g/one.csv"], "g", r"one\.csv: has no recording"),
        (["g/1.csv"], "g/1.csv", "has no recording"),
        (["g/1.mp4", "g/1.csv", "g/1.tsv"], "g", "two tables"),
        (["g/1.mp4", "g/1.xlsx"], "g", r"Save it as 1\.csv"),
        (["g/wave/ann/1.mp4"], "g", "too deep"),
        ([*pictures("g/palm", 5), "g/stray.mp4"], "g", r"stray\.mp4: has no label"),
        (pictures("g/pose_1", 5), "g", "frames of a clip, or photos"),
        (pictures("wave/take1", 30), "wave", "frames of a clip, or photos"),
        ([*pictures("g/ann_1", 30), "g/wave/a.mp4"], "g", "frames of a clip, or photos"),
        (["g/palm/a.jpg", "g/palm/b.HEIC"], "g", r"b\.HEIC: .*JPEG"),
        (["g/1.mp4", "g/1.csv", "g/Wave/a.mp4"], "g", "'Wave'.*'wave'.*one spelling"),
    ],
)
def test_nothing_is_skipped_or_labelled_by_a_guess(names, path, hint):
    lay_out(*names)
    with pytest.raises(DataError, match=hint):
        find_recordings([path])
