import logging
import shutil
from dataclasses import replace

import numpy as np
import pytest

import gestrel
from gestrel import synth
from gestrel.core.errors import DataError, ModelError, SettingError, SourceError
from gestrel.core.frame import Kind
from gestrel.model.recipe import Recipe
from gestrel.model.training import learn
from gestrel.sources import open_source


def record(path, labels, *, seed=0, kind="depth", table=False, **scene):
    performance, setting = synth.perform(labels, seed=seed), synth.Scene.random(1, **scene)
    path.parent.mkdir(exist_ok=True)
    written = synth.write_stream(path, performance, setting, kind=kind, fps=15, size=(240, 180))
    if not table:
        written.unlink()
    return path


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gestures")
    record(folder / "salut à tous" / "a_1.mkv", "wave")
    record(folder / "point" / "a_1.mkv", "point-left")
    return folder


@pytest.fixture
def folder(taught, tmp_path):
    return shutil.copytree(taught, tmp_path / "gestures")


@pytest.fixture(scope="module")
def model(taught):
    return gestrel.train(taught)


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    path = tmp_path_factory.mktemp("stream") / "a.mkv"
    return record(path, ["point-left", "wave"], seed=7, table=True)


def test_pushing_pictures_gives_the_events_of_the_file(model, stream):
    spotter, pushed = model.spotter(), []
    with open_source(stream) as frames:
        for frame in frames:
            pushed += spotter.push(np.round(frame.image * 1000).astype(np.uint16), frame.time)
    assert pushed + spotter.flush() == list(model.spot(stream))
    assert [event.label for event in pushed] == ["point", "salut à tous"]


def test_any_clock_will_do(model, stream):
    with open_source(stream) as frames:
        spotter = model.spotter()
        events = [e for frame in frames for e in spotter.push(frame.image, 1.8e9 + frame.time)]
    assert [event.label for event in events] == ["point", "salut à tous"]


def test_colour_pictures_need_their_channel_order(model):
    with pytest.raises(gestrel.GestrelError, match="channel_order"):
        model.spotter().push(np.zeros((48, 64, 3), np.uint8), 0.0)


def test_a_long_recording_with_a_table_teaches_too(stream, taught):
    verdict = gestrel.train(stream).classify(taught / "point" / "a_1.mkv")
    assert (verdict.label, verdict.accepted) == ("point-left", True)


def test_a_still_clip_has_no_label(model, tmp_path):
    assert model.classify(record(tmp_path / "a.mkv", "stand")) == gestrel.Verdict(None, False, 0)


def test_the_wrong_kind_of_video_is_refused(model, tmp_path):
    with pytest.raises(ModelError, match=r"a\.mp4: is colour, but the model was taught with depth"):
        model.classify(record(tmp_path / "a.mp4", "wave", kind="colour"))


def test_an_unknown_label_lists_the_known_ones(model):
    with pytest.raises(SettingError, match="Choose from point, salut à tous"):
        model.spotter(only=["wave"])


@pytest.mark.parametrize("wrong", [{"mirror": True}, {"only": []}, {"sensitivity": 0}])
def test_a_wrong_keyword_is_refused_by_the_call_itself(model, stream, wrong):
    with pytest.raises(SettingError, match=next(iter(wrong))):
        model.spot(stream, **wrong)


def test_times_in_milliseconds_are_pointed_out_once(model, caplog):
    spotter = model.spotter()
    for count in range(30):
        spotter.push(np.zeros((120, 160), np.uint16), 33 * count)
    assert caplog.text.count("times are in seconds") == 1


def test_a_row_that_runs_far_past_its_video_is_refused(tmp_path):
    video = record(tmp_path / "long.mkv", "wave")
    video.with_suffix(".csv").write_text("start,end,label\n0.5,40,wave\n")
    with pytest.raises(DataError, match="past the video's end"):
        gestrel.train(video)


def test_examples_of_nobody_or_of_no_movement_are_named(folder, caplog):
    record(folder / "point" / "a_2.mkv", "stand")
    record(folder / "point" / "a_3.mkv", "wave", nobody=True)
    with caplog.at_level(logging.WARNING):
        assert len(gestrel.train(folder).examples) == 2
    assert "a_2.mkv: nobody moves" in caplog.text
    assert "a_3.mkv: nobody was found" in caplog.text


def test_a_gesture_with_no_usable_example_stops_training(folder):
    record(folder / "nod" / "a_1.mkv", "stand")
    with pytest.raises(DataError, match="nod: has no usable example"):
        gestrel.train(folder)


def test_an_unreadable_clip_is_raised_unless_it_is_handled(folder):
    (folder / "point" / "a_2.mkv").write_bytes(b"")
    with pytest.raises(SourceError, match=r"a_2\.mkv"):
        gestrel.train(folder)
    errors = []
    assert len(gestrel.train(folder, on_error=errors.append).examples) == 2
    assert len(errors) == 1


def test_a_folder_of_both_kinds_is_refused(folder):
    record(folder / "point" / "a_2.mp4", "point-left", kind="colour")
    with pytest.raises(DataError, match=r"a_2\.mp4: holds colour"):
        gestrel.train(folder)


def test_an_example_past_the_limit_is_refused(folder):
    with pytest.raises(DataError, match="longer than the 60 s"):
        gestrel.train(folder, fps=0.2)


def test_a_fixed_reference_needs_no_body_but_must_be_in_the_picture(folder):
    model = gestrel.train(folder, method="primitives", reference=(120, 60))
    assert model.classify(folder / "point" / "a_1.mkv").label == "point"
    with pytest.raises(SettingError, match="outside the 240×180 picture"):
        gestrel.train(folder, method="primitives", reference=(300, 60))


def test_an_example_that_is_unlike_its_siblings_is_pointed_out(stage):
    examples = [stage.example(label, take) for label in ("wave", "clap") for take in range(3)]
    assert learn(examples, Kind.DEPTH, Recipe()).advice == ()
    misfiled = replace(stage.example("point-left"), label="wave", name="misfiled")
    (advice,) = learn([*examples, misfiled], Kind.DEPTH, Recipe()).advice
    assert advice.example == "misfiled"


@pytest.mark.parametrize("takes", [1, 2])
def test_two_names_for_one_gesture_are_pointed_out(stage, takes):
    examples = [stage.example(label, take) for label in ("wave", "clap") for take in range(takes)]
    examples += [replace(stage.example("wave", 2 + take), label="hello") for take in range(takes)]
    advice = learn(examples, Kind.DEPTH, Recipe()).advice
    assert [a.labels for a in advice if a.example is None] == [("hello", "wave")]
