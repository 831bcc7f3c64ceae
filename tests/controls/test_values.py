from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gestrel
from gestrel import synth
from gestrel.controls import VALUES, HandReader
from tests.puppet import FPS, moving, observed, pose_model


def read(*people):
    reader = HandReader()
    frames = zip(*people, strict=True)
    return [hand for frame in frames for hand in reader.read(filter(None, frame))]


def column(hands, name):
    return np.array([getattr(hand, name) for hand in hands])


def test_a_still_hand_is_steady_and_a_moving_one_is_not_late():
    path = (0, "palm", 0.2), (2, "palm", 0.2), (3, "palm", 0.8), (4, "palm", 0.8)
    x = column(read(observed(moving(*path, noise=2))), "x")
    assert x[FPS : 2 * FPS].std() < 0.0005
    assert x[round(2.5 * FPS)] == pytest.approx(0.5, abs=0.6 * 0.02)
    assert x[-1] == pytest.approx(0.8, abs=0.005)


def test_pinch_rises_as_the_fingers_meet_and_a_fist_is_no_pinch():
    keys = (0, "palm"), (0.3, "ok"), (1, "ok"), (1.3, "palm"), (1.6, "fist"), (2.5, "fist")
    hands = read(observed(moving(*keys)))
    assert hands[0].pinch < 0.2 and hands[FPS - 1].pinch > 0.9 and hands[FPS - 1].is_pinching
    assert not any(hand.is_pinching for hand in hands[round(1.3 * FPS) :])


def test_a_hand_that_arrives_pinched_or_pinches_in_passing_is_not_pinching():
    arriving = moving((0, "ok"), (1, "ok"))
    passing = moving((0, "palm", 0), (0.3, "ok", 0.33), (0.6, "ok", 0.67), (0.9, "palm", 1))
    assert not any(
        hand.is_pinching for each in (arriving, passing) for hand in read(observed(each))
    )


def test_landmarks_with_no_palm_are_no_hand():
    points = moving((0, "palm"), (0.5, "palm"))
    points[:5, 9] = points[:5, 0]
    assert len(list(gestrel.follow(points, fps=FPS))) == len(points) - 5


def test_roll_and_nearness_follow_a_hand_that_tilts_and_grows():
    points = moving((0, "palm"), (1, "palm"))
    cos = sin = np.sqrt(0.5)
    tilt = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])  # its top to the picture's left
    points[FPS // 2 :] = (points[FPS // 2 :] - (320, 240, 0)) @ tilt * 1.2 + (320, 240, 0)
    first, *_, last = read(observed(points))
    assert last.roll - first.roll == pytest.approx(0.25, abs=0.02)
    assert first.near == 0.5 and last.near > 0.7


def test_spread_is_between_one_persons_hands():
    right = moving((0, "palm", 0.6), (1, "palm", 0.9), (1.2, "palm", 0.9))
    left = moving((0, "palm", 0.4), (1, "palm", 0.1), (1.2, "palm", 0.1), side="left")
    hands = read(observed(right, left), observed(right, person=2))
    own = column([hand for hand in hands if hand.person == 1], "spread")
    assert own[[0, -1]] == pytest.approx([0.2, 0.8], abs=0.02)
    assert {hand.spread for hand in hands if hand.person == 2} == {None}


def test_distance_from_the_camera_hardly_changes_the_values():
    performance, scene = synth.perform("victory", seed=1, hand_up=True), synth.Scene.random(1)
    near, far = (
        [hand for hand in read(synth.observe(performance, scene)) if hand.side == "right"][-1]
        for scene in (replace(scene, distance=4.5), replace(scene, distance=3))
    )
    assert (near.x, near.y) == pytest.approx((far.x, far.y), abs=0.05)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 999), st.floats(0, 300), st.floats(0, 0.9))
def test_values_stay_in_range_however_the_landmarks_jump_or_vanish(seed, noise, lost):
    points = moving((0, "palm"), (1, "fist"), noise=noise, seed=seed)
    points[1:][np.random.default_rng(seed).random(len(points) - 1) < lost] = np.nan
    hands = list(gestrel.follow(points, fps=FPS))
    assert len(hands) == np.isfinite(points[:, 0, 0]).sum()
    assert all(0 <= (getattr(hand, name) or 0) <= 1 for hand in hands for name in VALUES)


def test_a_spotter_gives_values_on_every_frame_but_only_if_asked():
    plain, asked = pose_model().spotter(), pose_model().spotter(controls=True)
    for number, points in enumerate(moving((0, "palm", 0.2), (0.5, "palm", 0.8))):
        plain.push(points, number / FPS), asked.push(points, number / FPS)
        assert not plain.state.hands and [hand.time for hand in asked.state.hands] == [number / FPS]


@pytest.mark.parametrize("kind", ["colour", "depth"])
def test_the_command_prints_each_hand_in_each_frame(run, tmp_path, kind):
    in_colour = kind == "colour"
    performance = synth.perform("swipe-right", seed=0, hand_up=in_colour, margin=0.3)
    scene = synth.Scene.random(0, lone_hand=True) if in_colour else synth.Scene.random(0)
    video = tmp_path / "swipe.mkv"
    synth.write_stream(video, performance, scene, kind=kind, fps=FPS, size=(320, 240))
    (span,) = performance.spans
    lines = [line for line in run("controls", video, "--json").records if line["side"] == "right"]
    assert list(lines[0]) == ["time", "person", "side", *VALUES]
    assert np.median(np.diff([line["time"] for line in lines])) == pytest.approx(1 / FPS, abs=0.002)
    x = np.array([line["x"] for line in lines if span.start <= line["time"] <= span.end])
    assert x.argmin() < x.argmax() and np.ptp(x) > 0.15
    assert all((line["pinch"] is not None) == in_colour for line in lines)


def test_the_command_says_when_there_is_no_hand(run, empty_room):
    result = run("controls", empty_room)
    assert (result.status, result.out) == (0, "") and "no hand was found" in result.err
