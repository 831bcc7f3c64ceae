"""What every method must do. A new one is put through this by being registered."""

import numpy as np
import pytest

import gestrel
from gestrel.core.errors import SettingError
from gestrel.core.frame import Kind
from gestrel.methods.protocol import NO_GESTURE
from gestrel.methods.registry import METHODS, method_named, settings_of
from gestrel.model.training import learn
from gestrel.motion.activity import moving_part

LABELS = ("clap", "point-left", "wave")


@pytest.fixture(params=METHODS)
def name(request):
    return request.param


@pytest.fixture
def segment(stage, name):
    return lambda label, take=0: moving_part(stage.example(label, take, method=name).track)


def test_it_recognises_takes_that_it_has_not_seen(stage, name, segment):
    model = stage.model(*LABELS, method=name)
    assert [model.classify_track(segment(g, 2), Kind.DEPTH).label for g in LABELS] == list(LABELS)


def test_it_spots_in_a_stream(stage, name):
    model = stage.model(*LABELS, takes=4, method=name)
    assert stage.spot(model, ["wave", "stand", "point-left"], room=1) == ["wave", "point-left"]


def test_it_learns_from_one_example_of_each(stage, name, segment):
    model = stage.model(*LABELS, takes=1, method=name)
    assert [model.classify_track(segment(g, 1), Kind.DEPTH).label for g in LABELS] == list(LABELS)


def test_one_example_of_one_gesture_rejects_another_gesture(stage, name, segment):
    model = stage.model("wave", takes=1, method=name)
    assert model.classify_track(segment("wave"), Kind.DEPTH).accepted
    assert not model.classify_track(segment("point-left"), Kind.DEPTH).accepted


def test_the_same_examples_give_the_same_file(stage, name, tmp_path):
    model = stage.model(*LABELS, method=name)
    model.save(tmp_path / "first")
    learn(model.examples, Kind.DEPTH, model.recipe).save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_a_saved_model_answers_as_before(stage, name, segment, tmp_path):
    model, clip = stage.model(*LABELS, method=name), segment("wave", 2)
    model.save(tmp_path / "model")
    loaded = gestrel.load(tmp_path / "model")
    assert loaded.recipe == model.recipe
    assert loaded.matches(clip, Kind.DEPTH) == model.matches(clip, Kind.DEPTH)


def test_scores_are_finite_even_for_two_still_samples(stage, name, segment):
    method = method_named(name)
    segments = [segment(label) for label in LABELS]
    learned = method.fit(segments, np.array([0, 1, NO_GESTURE]), seed=0)
    still = stage.example("wave", method=name).track.rows(slice(2))
    scores = method.score(learned, still)
    assert scores.shape == (2,)
    assert np.isfinite(scores).all()
    assert scores[0] < method.score(learned, segments[0])[0]


def test_an_unknown_setting_lists_the_valid_ones(name):
    with pytest.raises(SettingError) as error:
        method_named(name, {"nonsense": "1"})
    assert all(key in str(error.value) for key in settings_of(method_named(name)))


def test_an_unknown_method_lists_the_valid_ones():
    with pytest.raises(SettingError, match=", ".join(METHODS)):
        method_named("dtw")


def test_settings_may_be_typed_as_text():
    assert method_named("PGSE", {"sparseness": "Off"}).sparseness is False
    assert method_named("primitives", {"weights": "1, 2,3,4"}).weights == (1, 2, 3, 4)
    with pytest.raises(SettingError, match="cannot be 'wide'"):
        method_named("elastic", {"band": "wide"})
