import tracemalloc
from collections import deque
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.body import Joint
from gestrel.core.errors import SettingError
from gestrel.core.frame import Kind
from gestrel.synth import GESTURES, Scene, perform, render, true_bodies

STILL = perform([], seed=0)


def picture(scene, kind="depth"):
    return next(render(STILL, scene, kind=kind)).image


@pytest.mark.parametrize(
    ("kind", "shape", "dtype"),
    [(Kind.DEPTH, (90, 160), np.float32), (Kind.COLOUR, (90, 160, 3), np.uint8)],
)
def test_frames_have_the_size_and_rate_asked_for_and_repeat_exactly(kind, shape, dtype):
    performance = perform("wave", seed=1, margin=1)
    frames, again = (
        list(render(performance, Scene.random(1), kind=kind, fps=15, size=(160, 90))) for _ in "ab"
    )
    assert {(f.kind, f.image.shape, f.image.dtype.type) for f in frames} == {(kind, shape, dtype)}
    assert [f.time for f in frames] == pytest.approx(np.arange(0, performance.duration, 1 / 15))
    assert all(np.array_equal(a.image, b.image) for a, b in zip(frames, again, strict=True))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    label=st.sampled_from(list(GESTURES)),
    viewpoint=st.floats(-90, 90),
    desk=st.booleans(),
)
def test_true_joints_lie_just_inside_the_drawn_figure(seed, label, viewpoint, desk):
    performance = perform(label, seed=seed, style=seed)
    scene = Scene.random(seed, desk=desk, viewpoint=viewpoint, room=False, noise=0)
    frames = render(performance, scene, kind="depth", fps=2)
    for frame, body in zip(frames, true_bodies(performance, scene, fps=2), strict=True):
        for x, y, metres in body.joints[body.confidence > 0]:
            surface = frame.image[min(round(y), 239), min(round(x), 319)]
            assert 0 < surface < metres + 0.02


def test_the_right_hand_is_on_the_pictures_left():
    *_, body = true_bodies(perform("point-right", seed=1, returns=False), Scene())
    assert body.joints[Joint.RIGHT_HAND, 0] < body.neck[0] - 2 * body.shoulder_width


@pytest.mark.parametrize("seed", range(4))
def test_depth_gives_the_figure_its_true_height(seed):
    scene = Scene.random(seed, room=False, noise=0, distance=3.5)
    frame = next(render(STILL, scene, kind="depth"))
    y, x = np.nonzero(frame.image)
    points = frame.intrinsics.lift(np.stack([x, y, frame.image[y, x]], axis=-1))
    crown, toe = points[y.argmin()], points[y.argmax()]
    assert np.linalg.norm(crown - toe) == pytest.approx(scene.build.height, abs=0.08)


def test_colour_and_depth_show_the_same_silhouette():
    scene = Scene(room=False, noise=0)
    colour, in_depth = picture(scene, "colour").astype(int), picture(scene) > 0
    in_colour = np.abs(colour - colour[0, 0]).max(axis=-1) > 45
    assert (in_colour & in_depth).sum() / (in_colour | in_depth).sum() > 0.95


@pytest.mark.parametrize("seed", range(6))
def test_a_desk_shows_the_head_but_not_resting_hands(seed):
    body = next(true_bodies(STILL, Scene.random(seed, desk=True)))
    assert body.confidence[Joint.HEAD] == 1
    assert not body.confidence[[Joint.LEFT_HAND, Joint.RIGHT_HAND]].any()


@pytest.mark.parametrize("viewpoint", [0, 45, -90, 180])
def test_the_room_fills_the_picture_without_hiding_the_performer(viewpoint):
    scene = Scene.random(5, viewpoint=viewpoint, noise=0)
    whole, alone = picture(scene), picture(replace(scene, room=False))
    assert whole.min() > 0
    assert np.mean(whole[alone > 0] == alone[alone > 0]) > 0.97
    assert np.mean(picture(replace(scene, nobody=True))[alone > 0] > alone[alone > 0]) > 0.97


def test_depth_noise_grows_with_distance_and_comes_in_steps():
    scene = Scene(distance=2)
    exact, measured = picture(replace(scene, noise=0)), picture(scene)
    error = np.abs(measured - exact)
    near, far = (measured > 0) & (exact < 2.1), (measured > 0) & (exact > 3)
    assert 0.002 < error[near].mean() < error[far].mean() / 2
    assert len(np.unique(measured)) < 300


def test_depth_has_holes_and_a_shadow_on_one_side_of_the_figure():
    scene = Scene(distance=1.5)
    holes = picture(scene) == 0
    alone = picture(replace(scene, room=False, noise=0)) > 0
    left, right = (np.roll(alone, shift, axis=1) & ~alone for shift in (-2, 2))
    assert 0.002 < holes[alone].mean() < 0.05
    assert holes[right].mean() > 0.7 > 0.15 > holes[left].mean()


def test_light_drifts_or_jumps_as_asked():
    def levels(light):
        frames = render(
            perform([], seed=0, margin=12), Scene(light=light), kind="colour", fps=5, size=(32, 24)
        )
        return np.array([frame.image.mean() for frame in frames])

    assert np.ptp(levels("steady")) < 2
    assert np.abs(np.diff(levels("changing"))).max() < 10 < np.ptp(levels("changing"))
    assert np.abs(np.diff(levels("switched"))).max() > 50


def test_an_hour_takes_no_more_memory_than_its_first_seconds():
    hour = perform(["wave", "clap"] * 10, seed=1, pause=190)

    def peak(count):
        frames = render(hour, Scene(), kind="depth", fps=0.25, size=(64, 48))
        tracemalloc.start()
        deque(islice(frames, count), maxlen=0)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    picture(Scene())  # compiling is not counted
    assert hour.duration > 3600
    assert peak(None) < 1.2 * peak(130)


@pytest.mark.parametrize(
    "options", [{"kind": "thermal"}, {"fps": 0}, {"size": (0, 240)}, {"size": (10**5, 10**5)}]
)
def test_a_bad_camera_is_refused_before_any_frame_is_asked_for(options):
    with pytest.raises(SettingError):
        render(STILL, Scene(), **{"kind": "depth", **options})


@pytest.mark.parametrize("field", [{"distance": 0}, {"noise": float("nan")}, {"light": "disco"}])
def test_an_impossible_scene_is_named(field):
    with pytest.raises(SettingError, match=next(iter(field))):
        Scene.random(1, **field)
