import shutil


def test_clips_are_tested_across_people_and_streams_by_all_the_clips(run, gestures, stream):
    (result,) = run("evaluate", gestures, stream, "--json").records
    assert "one person at a time, of 2" in result["notes"][0]
    assert result["clips"]["confusion"] == {"point-left": {"point-left": 4}, "wave": {"wave": 4}}
    assert (result["streams"]["found"], result["streams"]["f1"]) == (3, 1)


def test_no_clip_is_tested_by_a_model_that_it_taught(run, gestures, tmp_path):
    # The two people disagree on the names, so only a leak could give a right answer.
    for label, swapped in [("wave", "point-left"), ("point-left", "wave")]:
        (tmp_path / label).mkdir()
        shutil.copy(gestures / label / "ann_1.mkv", tmp_path / label)
        shutil.copy(gestures / swapped / "bob_1.mkv", tmp_path / label)
    (result,) = run("evaluate", tmp_path, "--json").records
    assert (result["clips"]["gestures"], result["clips"]["accuracy"]) == (4, 0)


def test_unusable_clips_are_wrong_and_others_are_false_accepts(
    run, model, gestures, empty_room, tmp_path
):
    data, wave = tmp_path / "data", gestures / "wave" / "ann_1.mkv"
    clips = {"wave/1": wave, "wave/&lt2": empty_room, "_other/3": wave, "_other/4": empty_room}
    for name, source in clips.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, data / f"{name}.mkv")
    (data / "wave" / "5.mkv").touch()

    result = run("evaluate", data, "--model", model, "--report", tmp_path / "report.html")
    assert result.status == 1
    assert "5.mkv" in result.errors[0]
    page = (tmp_path / "report.html").read_text("utf-8")
    for shown in (result.out, page):
        assert all(x in shown for x in ["33.3%", "1 of 2", "nobody was found", "accepted as wave"])
    assert "&amp;lt2.mkv" in page


def test_long_recordings_alone_are_tested_by_each_other(run, stream, tmp_path):
    for name in ["1", "2"]:
        shutil.copy(stream, tmp_path / f"{name}.mkv")
        shutil.copy(stream.with_suffix(".csv"), tmp_path / f"{name}.csv")
    (result,) = run("evaluate", tmp_path, "--json").records
    assert result["clips"] is None
    assert result["streams"]["found"] == 6


def test_the_spans_of_a_lone_recording_are_tested_as_clips(run, stream):
    (result,) = run("evaluate", stream, "--json").records
    assert result["clips"]["confusion"]["wave"] == {"wave": 2}
    assert "no gesture: point-left" in result["notes"][-1]


def test_one_example_of_each_gesture_cannot_be_evaluated(run, gestures):
    (error,) = run("evaluate", *gestures.glob("*/ann_1.mkv")).errors
    assert "nothing to test on" in error


def test_several_methods_are_compared_side_by_side(run, gestures):
    lines = run("evaluate", gestures, "--method", "elastic,pgse").out.splitlines()
    rows = [line.split() for line in lines]
    assert lines[0].endswith("one person at a time, of 2.")
    assert ["elastic", "pgse"] in rows
    assert ["Gesture", "clips", "8", "8"] in rows
    assert any(row[:4] == ["Wrong", "and", "accepted", "0.0%"] for row in rows)


def test_a_model_among_the_data_and_unreadable_recordings_are_named(run, model, tmp_path):
    (tmp_path / "wave").mkdir()
    for name in ("1.mkv", "2.mkv"):
        (tmp_path / "wave" / name).touch()
    errors = run("evaluate", model, tmp_path).err
    assert "give it with --model" in errors
    assert "holds no recording that can be read" in errors
