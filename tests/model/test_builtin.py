from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gestrel
from gestrel.core.frame import Kind
from gestrel.methods.elastic.warping import GRAIN, bank_of, packed, warped_distances
from gestrel.synth import GESTURES, Scene, perform, render

both_cameras = pytest.mark.parametrize("kind", list(Kind))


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
    assert set(model.labels) == set(GESTURES)
    assert set(model.recognisers) == set(Kind)


def test_it_is_small_and_holds_no_recordings(model):
    assert len(files("gestrel.model").joinpath("builtin.gestrel").read_bytes()) < 5_000_000
    assert model.examples == ()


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


@settings(derandomize=True, deadline=None, max_examples=25)
@given(seed=st.integers(0, 2**32), width=st.integers(1, 49))
def test_packing_a_bank_moves_no_distance_by_more_than_the_rounding(seed, width):
    sequence, *others = np.random.default_rng(seed).uniform(-3, 3, (6, 12, width))
    bank = bank_of(np.array(others))
    exact, rough = (warped_distances(sequence, each, band=3) for each in (bank, packed(bank)))
    assert rough == pytest.approx(exact, abs=GRAIN / 2 * np.sqrt(width) + 1e-4)
