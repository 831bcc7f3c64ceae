"""Teaching from memory, and adding to a model without its recordings."""

import shutil

import numpy as np
import pytest

import gestrel
from gestrel import synth
from gestrel.sources import open_source
from tests.commands import FILM
from tests.landmarks import landmarks


def pictures(path):
    with open_source(path) as source:
        return np.array([frame.image for frame in source])


@pytest.fixture(scope="module")
def claps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("more")
    (folder / "clap").mkdir()
    for take in (1, 2):
        performance, scene = synth.perform("clap", seed=take), synth.Scene.random(0, room=False)
        synth.write_stream(folder / f"clap/ann_{take}.mkv", performance, scene, **FILM).unlink()
    return folder


def test_pictures_in_memory_teach_as_their_files_do(gestures, model, stream):
    clips = {d.name: sorted(d.glob("*.mkv")) for d in gestures.iterdir() if d.is_dir()}
    in_memory = {label: [pictures(path) for path in paths] for label, paths in clips.items()}
    expected = [event.label for event in gestrel.load(model).spot(stream)]
    assert expected == ["wave", "point-left", "wave"]
    for data in (clips, in_memory):
        taught = gestrel.train(data, fps=FILM["fps"])
        assert [e.label for e in taught.spot(pictures(stream), fps=FILM["fps"])] == expected
    assert taught.classify(list(in_memory["wave"][0]), fps=FILM["fps"]).label == "wave"


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ({"wave": []}, {}, "has no list of clips"),
        ({"wave": "a.mp4"}, {}, "has no list of clips"),
        ({3: ["a.mp4"]}, {}, "is not a label"),
        ({"wave": [None]}, {}, "wave.clip 1: cannot be of type NoneType"),
        ({"wave": [np.ones((5, 48, 64), np.uint16)]}, {}, "no frame rate"),
        ({"wave": [np.ones((5, 48, 64, 3), np.uint8)]}, {"fps": 15}, "channel_order"),
        ({"wave": [[np.ones((17, 2)), np.ones((20, 3))]]}, {"fps": 15}, "different shapes"),
        (7, {}, "cannot hold"),
        ("builtin", {}, "Give the recordings to add"),
    ],
)
def test_unusable_data_is_refused(data, options, words):
    with pytest.raises(gestrel.GestrelError, match=words):
        gestrel.train(data, **options)


def test_adding_to_a_model_equals_teaching_everything_at_once(
    run, model, gestures, claps, tmp_path
):
    before = model.read_bytes()
    result = run("train", model, claps, "-o", tmp_path / "more")
    assert (result.status, f"(with those of {model})" in result.err) == (0, True)
    more, whole = gestrel.load(tmp_path / "more"), gestrel.train([gestures, claps])
    assert more.labels == ("clap", "point-left", "wave")
    assert more.classify(claps / "clap/ann_1.mkv") == whole.classify(claps / "clap/ann_1.mkv")
    assert model.read_bytes() == before


def test_an_example_that_is_taught_again_is_not_doubled(tmp_path):
    waves, claps = ([landmarks(g, "coco", seed=seed) for seed in (1, 2)] for g in ("wave", "clap"))
    gestrel.train({"wave": [*waves, claps[0]]}, fps=20).save(tmp_path / "m")
    more = gestrel.train([tmp_path / "m", {"wave": waves, "clap": claps}], fps=20)
    assert [example.label for example in more.examples] == ["wave", "wave", "clap", "clap"]


def test_a_model_among_the_recordings_adds_nothing_to_them(run, model, claps, tmp_path):
    result = run("train", claps, model, "-o", tmp_path / "m")
    assert result.err.count(f"{model} is left out") == 1
    assert gestrel.load(tmp_path / "m").labels == ("clap",)


def test_a_label_in_another_case_joins_its_gesture(model, claps, tmp_path):
    shutil.copytree(claps / "clap", tmp_path / "Wave")
    assert gestrel.train([model, tmp_path]).labels == ("point-left", "wave")


def test_builtin_learns_a_gesture_and_keeps_its_own(stage):
    frames = [list(stage.film("scratch-head", seed=seed)[0]) for seed in (1, 2, 3)]
    more = gestrel.train(["builtin", {"salute": frames}])
    assert set(more.labels) == {*gestrel.load("builtin").labels, "salute"}
    assert stage.spot(more, ["wave", "push"], seed=4) == ["wave", "push"]
    assert more.classify(frames[0]).label == "salute"


def test_examples_of_another_kind_or_for_another_method_are_refused(run, model, claps, tmp_path):
    (error,) = run("train", model, claps, "--method", "hmm", "-o", tmp_path / "m").errors
    assert "were measured for elastic" in error
    with pytest.raises(gestrel.GestrelError, match="was taught with depth"):
        gestrel.train([model, {"wave": [landmarks("wave", "coco")]}], fps=15)
