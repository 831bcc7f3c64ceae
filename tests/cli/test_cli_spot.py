import signal

import numpy as np
import pytest

from gestrel.sources import Source, VideoWriter, open_source

PERFORMED = ["wave", "point-left", "wave"]


def frames_of(path):
    with open_source(path) as source:
        return list(source)


def test_classify_gives_a_line_for_each_clip_despite_a_bad_one(run, model, gestures, empty_room):
    clip = gestures / "wave" / "ann_1.mkv"
    result = run("classify", model, clip, "absent.mkv", empty_room, "--json")
    wave, nobody = result.records
    assert (wave["source"], wave["label"], wave["accepted"]) == (str(clip), "wave", True)
    assert nobody == {"source": str(empty_room), "label": None, "accepted": False, "confidence": 0}
    assert result.status == 1
    assert "absent.mkv" in result.errors[0]


def test_spot_prints_each_event_with_its_measures(run, model, stream):
    result = run("spot", model, stream, "--json")
    assert result.status == 0
    assert [event["label"] for event in result.records] == PERFORMED
    point = result.records[1]
    fields = "source label start end decided confidence measures person position"
    assert list(point) == fields.split()
    assert point["start"] < point["end"] <= point["decided"]
    assert point["measures"]["hand"] == "left"
    assert point["measures"]["peak_speed"]["unit"] == "m/s"


def test_only_and_sensitivity_narrow_the_events(run, model, stream):
    (line,) = run("spot", model, stream, "--only", "point-left").out.splitlines()
    assert "point-left" in line
    strict = run("spot", model, stream, "--sensitivity", 1e-12)
    assert (strict.status, strict.out) == (0, "")


@pytest.mark.parametrize("command", ["spot", "classify"])
def test_an_unknown_label_is_refused_before_any_source_is_opened(run, model, command):
    (error,) = run(command, model, "a.mkv", "b.mkv", "--only", "clap").errors
    assert "clap: no such gesture" in error


def test_a_video_that_breaks_keeps_its_events_and_its_rendering(run, model, stream, tmp_path):
    cut, rendered = tmp_path / "cut.mkv", tmp_path / "out.mp4"
    cut.write_bytes(stream.read_bytes()[: stream.stat().st_size // 2])
    result = run("spot", model, cut, "--json", "--render", rendered)
    assert result.status == 1
    assert "cut.mkv" in result.errors[0]
    (event,) = result.records
    assert frames_of(rendered)[-1].time >= event["end"]


def test_a_rendering_keeps_the_times_and_a_mirrored_picture(run, model, stream, tmp_path):
    mirror, plain_out, mirror_out = (tmp_path / name for name in ["m.mkv", "a.mp4", "b.mp4"])
    frames = frames_of(stream)[:80]
    del frames[3:5]
    for path, step in [(tmp_path / "p.mkv", 1), (mirror, -1)]:
        with VideoWriter(path) as writer:
            for frame in frames:
                writer.write(frame.image[:, ::step], frame.time)
    run("spot", model, tmp_path / "p.mkv", "--render", plain_out)
    run("spot", model, mirror, "--mirrored", "--render", mirror_out)

    plain, mirrored = frames_of(plain_out), frames_of(mirror_out)
    assert [f.time for f in mirrored] == pytest.approx([f.time for f in frames], abs=0.001)
    a, b = (video[25].image[:140].astype(float) for video in (plain, mirrored))
    assert np.abs(a - b[:, ::-1]).mean() < np.abs(a - b).mean() / 3


def test_a_rendering_cannot_replace_its_source(run, model, stream):
    before = stream.read_bytes()
    assert "also an input" in run("spot", model, stream, "--render", stream).errors[0]
    assert stream.read_bytes() == before


@pytest.mark.parametrize("live", [True, False])
def test_ctrl_c_is_quiet_and_finishes_the_rendering(
    run, model, stream, tmp_path, monkeypatch, live
):
    frames = frames_of(stream)

    class Interrupted(Source):
        name, kind = "camera:0", frames[0].kind

        def __iter__(self):
            yield from frames[:9]
            signal.raise_signal(signal.SIGINT)
            yield from frames[9:]

        def close(self):
            pass

    Interrupted.live = live
    monkeypatch.setattr("gestrel.Model.open", lambda *_, **__: Interrupted())
    result = run("spot", model, "camera:0", "--render", tmp_path / "out.mp4")
    assert (result.status, result.errors) == (130, [])
    assert [len(frames_of(path)) for path in tmp_path.iterdir()] == [10]


def test_the_wait_while_a_model_is_fitted_again_is_explained_once(
    run, model, stream, tmp_path, monkeypatch
):
    monkeypatch.setattr("gestrel.model.refitting.cache_folder", lambda: tmp_path)
    monkeypatch.setattr("gestrel.model.refitting._code_digest", lambda module: "a later release")
    assert "Later runs start at once" in run("spot", model, stream).err
    assert "Later runs start at once" not in run("spot", model, stream).err


def test_hand_gestures_that_are_awaited_from_depth_are_named(run, empty_room, tmp_path):
    actions = tmp_path / "actions.toml"
    actions.write_text('[[action]]\ngesture = "fist"\nosc = "osc://127.0.0.1:9000/fist"\n')
    blind = "in depth, which does not show the fingers"
    assert f"spot ok {blind}" in run("spot", "builtin", empty_room, "--only", "ok,wave").err
    done = run("spot", "builtin", empty_room, "--actions", actions, "--dry-run")
    assert f"spot fist {blind}" in done.err
    assert blind not in run("spot", "builtin", empty_room).err
