from importlib.resources import files

import pytest

import gestrel
from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.synth import GESTURES, HAND_GESTURES, Scene, perform, render

both_cameras = pytest.mark.parametrize("kind", VIDEO_KINDS)


@pytest.fixture(scope="module")
def model():
    return gestrel.load("builtin")


def spotted(model, movements, scene, kind, **options):
    performance = perform(movements, seed=scene.seed, style=scene.seed)
    spotter = model.spotter(**options)
    frames = render(performance, scene, kind=kind, fps=15)
    events = [event for frame in frames for event in spotter.push_frame(frame)]
    return [event.label for event in events + spotter.flush()]


def test_it_knows_the_vocabulary_for_both_cameras(model):
    assert set(model.taught[Kind.COLOUR].labels) == {*GESTURES, *HAND_GESTURES}
    assert set(model.taught[Kind.DEPTH].labels) == set(GESTURES)


def test_it_is_small_and_made_by_the_synthetic_figure_alone(model):
    assert len(files("gestrel.model").joinpath("builtin.gestrel").read_bytes()) < 8_000_000
    assert all("/figure" in example.name for example in model.examples)


@both_cameras
def test_a_strangers_gestures_are_spotted_among_everyday_movements(model, kind):
    movements = ["wave", "drink", "point-left", "push", "raise-arm"]
    gestures = [name for name in movements if name in GESTURES]
    assert spotted(model, movements, Scene.random(1), kind) == gestures


@both_cameras
def test_at_a_desk_only_the_wave_is_an_event(model, kind):
    movements = ["type", "touch-face", "wave", "drink"]
    assert spotted(model, movements, Scene.random(2, desk=True), kind) == ["wave"]


@both_cameras
def test_sitting_down_and_walking_past_are_not_gestures(model, kind):
    assert spotted(model, ["sway", "sit-down", "walk-past"], Scene.random(3), kind) == []


@both_cameras
def test_changing_light_in_an_empty_room_is_not_a_gesture(model, kind):
    scene = Scene.random(4, nobody=True, light="switched")
    assert spotted(model, ["stand", "stand"], scene, kind) == []


def test_only_leaves_out_the_other_gestures(model):
    assert spotted(model, ["push", "wave"], Scene.random(1), Kind.DEPTH, only="wave") == ["wave"]
