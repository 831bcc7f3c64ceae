import shutil

import pytest

from gestrel.sources import find_recordings

SMALL = ["--size", 64, 48, "--fps", 5]


def test_a_bad_clip_is_named_and_the_model_is_still_written(run, gestures, empty_room, tmp_path):
    folder, model = tmp_path / "gestures", tmp_path / "m.gestrel"
    shutil.copytree(gestures, folder, ignore=shutil.ignore_patterns("*_2.mkv"))
    (folder / "wave" / "cy_1.mkv").write_text("no video")
    shutil.copy(empty_room, folder / "wave" / "di_1.mkv")
    (folder / "wave").rename(folder / "[red]héllo you")

    result = run("train", folder, "-o", model, "--either-hand", "[red]héllo you")
    assert result.status == 1
    (error,) = result.errors
    assert "cy_1.mkv" in error
    assert "di_1.mkv: nobody was found" in result.err

    (info,) = run("info", model, "--json").records
    assert info["examples"] == {"[red]héllo you": 2, "point-left": 2}
    assert "[red]héllo you  2 examples  either hand" in run("info", model).out


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("-o absent/m.gestrel", "absent"),
        ("-o wave/ann_1.mkv", "named like a recording"),
        ("-o other.mp4", "named like a recording"),
        ("-o wave", "is a folder"),
        ("-o camera.json", "unedited model"),
        ("-o m --either-hand clap", "clap"),
        ("-o m --set colour=red", "colour"),
        ("-o m --method magic", "magic"),
    ],
)
def test_options_are_checked_before_any_clip_is_read(run, options, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wave").mkdir()
    (tmp_path / "wave" / "ann_1.mkv").write_text("no video")
    (tmp_path / "camera.json").write_text("{}")
    result = run("train", ".", *options.split())
    assert result.status == 1
    (line,) = result.err.splitlines()
    assert named in line


def test_synth_writes_a_gesture_folder_and_never_overwrites_it(run, tmp_path):
    arguments = ["synth", tmp_path, "--gestures", "wave, clap", "--people", 2, "--takes", 1, *SMALL]
    assert run(*arguments).status == 0
    recordings = find_recordings(tmp_path)
    assert [r.label for r in recordings] == ["clap", "clap", "wave", "wave"]
    assert len({r.person for r in recordings}) == 2
    assert "exists already" in run(*arguments).errors[0]


def test_synth_films_fingers_in_colour_with_idle_hands_as_the_rest(run, tmp_path):
    options = ["--lone-hand", "--gestures", "ok,swipe-left,_other", "--people", 1, "--takes", 1]
    assert run("synth", tmp_path, *options, *SMALL).status == 0
    recordings = find_recordings(tmp_path)
    assert {r.label for r in recordings} == {"ok", "swipe-left", "_other"}
    assert {r.path.suffix for r in recordings} == {".mp4"}
    assert (tmp_path / "_other" / "synth0-1_chat-1.mp4").exists()


def test_synth_writes_a_stream_with_its_table(run, tmp_path):
    run("synth", tmp_path, "--stream", "--kind", "colour", "--gestures", "wave,clap", *SMALL)
    (recording,) = find_recordings(tmp_path)
    assert recording.path.suffix == ".mp4"
    assert sorted(span.label for span in recording.spans) == ["clap", "clap", "wave", "wave"]
