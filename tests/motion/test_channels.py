from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel import synth
from gestrel.core.frame import Kind
from gestrel.model.examples import main_track, samples_of
from gestrel.model.recipe import Recipe
from gestrel.motion.activity import drift, movement, moving_part
from gestrel.motion.edits import backwards, mirrored, paced
from gestrel.motion.phases import has_stroke, opening, returns, stroke
from gestrel.motion.resampling import step_means


def track_of(frames):
    return main_track(samples_of(frames, Recipe().sampler(Kind.DEPTH)))


@pytest.mark.parametrize(
    ("label", "axis", "sign"), [("swipe-left", 0, 1), ("swipe-right", 0, -1), ("push", 2, -1)]
)
def test_the_field_points_the_way_that_the_stroke_goes(stage, label, axis, sign):
    segment = moving_part(stage.example(label).track)
    start, end = stroke(segment)
    way = drift(segment.between(start, (start + end) / 2))
    assert sign * way[axis] > 0.1


def test_movement_hardly_depends_on_frame_rate_or_distance(stage):
    scene = synth.Scene.random(2, distance=2.0)
    usual = movement(track_of(stage.film("wave", scene=scene)[0]))
    slow_camera = track_of(stage.film("wave", scene=scene, fps=10)[0])
    far_away = track_of(stage.film("wave", scene=replace(scene, distance=3.0))[0])
    assert movement(slow_camera) == pytest.approx(usual, rel=0.3)
    assert movement(far_away) == pytest.approx(usual, rel=0.3)


def test_someone_standing_has_no_moving_part(stage):
    assert moving_part(stage.example("stand").track) is None


@pytest.mark.parametrize("edit", [mirrored, backwards])
@pytest.mark.parametrize("method", ["pgse", "primitives"])
def test_mirroring_or_reversing_twice_changes_nothing(stage, edit, method):
    track = stage.example("wave", method=method).track
    for name, values in edit(edit(track)).channels.items():
        np.testing.assert_allclose(values, track[name], atol=1e-4)


def test_a_faster_performance_moves_as_much(stage):
    track = stage.example("wave").track
    fast = paced(track, np.full(len(track), 2.0))
    assert fast.duration == pytest.approx(track.duration / 2)
    assert movement(fast) == pytest.approx(movement(track))


def test_a_wave_has_a_stroke_and_pointing_has_none(stage):
    assert has_stroke(moving_part(stage.example("wave").track))
    assert not has_stroke(moving_part(stage.example("point-left").track))


def test_the_opening_of_a_gesture_leaves_the_hand_out(stage):
    point = moving_part(stage.example("point-left").track)
    assert returns(point)
    assert not returns(opening(point))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(seed=st.integers(0, 999), samples=st.integers(1, 30), steps=st.integers(1, 30))
def test_resampling_keeps_the_weighted_mean(seed, samples, steps):
    random = np.random.default_rng(seed)
    values, progress = random.normal(size=(samples, 2)), random.uniform(0.1, 1, samples)
    means = step_means(values, progress, steps)
    np.testing.assert_allclose(means.mean(axis=0), progress @ values / progress.sum(), atol=1e-4)
