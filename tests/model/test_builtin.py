from importlib.resources import files

import numpy as np
import pytest

import gestrel
from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.synth import GESTURES, HAND_GESTURES, POSES, Scene, observe, perform, render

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


def hand(labels, person, side="right", **manner):
    """The (frames, 21, 3) landmarks of a hand that stays up, at 20 frames a second."""
    performance = perform(labels, seed=person, style=person, hand=side, hand_up=True, **manner)
    seen = observe(performance, Scene.random(person, desk=True), fps=20)
    hands = [each.hands[side == "right"] for each in seen]
    return np.array([each.landmarks if each else np.full((21, 3), np.nan) for each in hands])


def heard(model, landmarks):
    return [event.label for event in model.spot(landmarks, fps=20)]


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


@pytest.mark.parametrize("person", range(3))
def test_every_pose_follows_another_without_lowering(model, person):
    order = sorted(POSES)
    assert heard(model, hand(order, person, pause=0)) == order


@pytest.mark.parametrize("movement", [name for name in HAND_GESTURES if name not in POSES])
def test_a_movement_is_heard_once_and_its_way_back_is_not(model, movement):
    *wind_up, last = heard(model, hand(movement, 0))
    assert last == movement and movement not in wind_up


@pytest.mark.parametrize("pose", ["thumb-up", "victory", "rock"])
def test_a_pose_that_is_formed_quickly_after_a_swipe_is_that_pose(model, pose):
    assert heard(model, hand(["swipe-left", pose], 0, speed=1.3))[-2:] == ["swipe-left", pose]


def test_most_talk_with_a_raised_hand_gives_no_event(model):
    silent = [not heard(model, hand("chat", person)) for person in range(10)]
    assert sum(silent) > 5


def test_before_a_laptop_poses_and_arm_gestures_are_each_one_event(model):
    labels = ["palm", "clap", "victory", "raise-arm"]
    frames = render(
        perform(labels, seed=0), Scene.random(0, desk=True), kind="colour", size=(640, 480), fps=15
    )
    spotter = model.spotter()
    events = [event for frame in frames for event in spotter.push_frame(frame)]
    assert [event.label for event in events + spotter.flush()] == labels
