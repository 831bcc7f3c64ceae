from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.body.hands import HandTracker
from gestrel.synth import HAND_GESTURES, IDLE_HANDS, POSES, Scene, observe, perform, render

THUMB_TIP, INDEX_TIP, MIDDLE_TIP = 4, 8, 12
KNUCKLES, TIPS = [5, 9, 13, 17], [8, 12, 16, 20]
STRAIGHT_FINGERS = {
    "thumb-up": "....",
    "thumb-down": "....",
    "palm": "||||",
    "fist": "....",
    "point-up": "|...",
    "victory": "||..",
    "three": "|||.",
    "four": "||||",
    "ok": ".|||",
    "call": "...|",
    "rock": "|..|",
    "love": "|..|",
}
PEOPLE = st.integers(0, 10**6)
HANDS = st.sampled_from(["left", "right"])
quickly = settings(derandomize=True, deadline=None, max_examples=10)


def landmarks_in_span(label, person, hand, noise=0):
    """(T, 21, 3) in palm lengths."""
    performance = perform(label, seed=person, style=person, hand=hand, hand_up=True)
    (span,) = performance.spans
    seen = observe(performance, Scene.random(person, desk=True, noise=noise), fps=30)
    during = [one for one in seen if span.start <= one.frame.time <= span.end + 0.05]
    hands = [one.hands[hand == "right"] for one in during]
    return np.array([each.landmarks for each in hands if each]) / next(filter(None, hands)).size


def gap(points, first, second):
    return np.linalg.norm(points[..., first, :] - points[..., second, :], axis=-1)


@quickly
@given(person=PEOPLE, hand=HANDS)
@pytest.mark.parametrize("label", POSES)
def test_a_pose_keeps_its_fingers_straight_or_curled_throughout_its_span(label, person, hand):
    points = landmarks_in_span(label, person, hand)[2:-3]
    straight = gap(points, TIPS, [0]) > 1.55 * gap(points, KNUCKLES, [0])
    patterns = {"".join(row) for row in np.where(straight, "|", ".")}
    assert patterns == {STRAIGHT_FINGERS[label]}


@quickly
@given(person=PEOPLE, hand=HANDS)
def test_the_thumb_tells_poses_with_the_same_fingers_apart(person, hand):
    pose = {label: landmarks_in_span(label, person, hand)[5] for label in POSES}
    assert pose["thumb-up"][:, 1].argmin() == pose["thumb-down"][:, 1].argmax() == THUMB_TIP
    assert gap(pose["ok"], THUMB_TIP, INDEX_TIP) < 0.25
    assert gap(pose["four"], THUMB_TIP, 17) < 0.7 < gap(pose["palm"], THUMB_TIP, 17)
    assert gap(pose["rock"], THUMB_TIP, 14) < 0.6 < gap(pose["love"], THUMB_TIP, 14)


@quickly
@given(person=PEOPLE, hand=HANDS)
@pytest.mark.parametrize(
    ("way", "in_picture"), [("left", (1, 0)), ("right", (-1, 0)), ("up", (0, -1)), ("down", (0, 1))]
)
def test_either_hand_swipes_the_performers_way(way, in_picture, person, hand):
    tip = landmarks_in_span(f"swipe-{way}", person, hand)[:, INDEX_TIP, :2]
    travel = tip[-1] - tip[0]
    assert travel @ in_picture > max(0.9, 0.7 * np.linalg.norm(travel))


@quickly
@given(person=PEOPLE, hand=HANDS)
def test_a_pinch_opens_again_and_a_grab_stays_shut(person, hand):
    pinch = gap(landmarks_in_span("pinch", person, hand), THUMB_TIP, INDEX_TIP)
    assert pinch.min() < 0.25 < 0.6 < min(pinch[0], pinch[-1])
    grab = gap(landmarks_in_span("grab", person, hand), MIDDLE_TIP, 0)
    assert grab[-1] < 0.65 * grab[0]


@quickly
@given(person=PEOPLE, labels=st.lists(st.sampled_from([*HAND_GESTURES, *IDLE_HANDS]), max_size=4))
def test_gestures_have_spans_in_order_and_the_hand_never_jumps(person, labels):
    performance = perform(["wave", *labels], seed=person, style=person, hand_up=True)
    spans = performance.spans
    assert [span.label for span in spans] == ["wave", *(x for x in labels if x in HAND_GESTURES)]
    assert np.all(np.diff([time for span in spans for time in (span.start, span.end)]) > 0)
    knuckles = performance.joints(np.arange(0, performance.duration, 0.01)).hands
    assert np.linalg.norm(np.diff(knuckles, axis=0), axis=-1).max() < 0.07


def test_a_raised_hand_stays_in_view_and_a_lowered_one_leaves_nobody():
    scene = Scene.random(1, lone_hand=True)
    raised = list(observe(perform(["ok", "swipe-left"], seed=1, hand_up=True), scene))
    assert all(one.body is None and one.hands[0] is None and one.hands[1] for one in raised)
    lowered = list(observe(perform("ok", seed=1), scene))
    assert lowered[0] is lowered[-1] is None
    assert any(lowered)
    assert not any(observe(perform("ok", seed=1), replace(scene, nobody=True)))


def test_tracking_errors_are_small_and_repeat_exactly():
    exact, noisy, again = (landmarks_in_span("palm", 3, "right", noise) for noise in (0, 1, 1))
    shapes = [(points - points[:, :1])[..., :2] for points in (exact, noisy)]
    assert 0.01 < np.abs(shapes[0] - shapes[1]).mean() < 0.1
    assert np.array_equal(noisy, again)


@quickly
@given(person=PEOPLE, label=st.sampled_from(list(HAND_GESTURES)), lone_hand=st.booleans())
def test_landmarks_lie_on_the_drawn_hand(person, label, lone_hand):
    performance = perform(label, seed=person, style=person, hand_up=True)
    scene = Scene.random(person, desk=True, lone_hand=lone_hand, room=False, noise=0)
    frames = render(performance, scene, kind="depth", fps=2)
    observations = observe(performance, scene, fps=2, size=(320, 240))
    for frame, seen in zip(frames, observations, strict=True):
        for hand in filter(None, seen.hands if seen else ()):
            x, y = hand.landmarks[:, :2].round().astype(int).T
            inside = (x >= 0) & (x < 320) & (y >= 0) & (y < 240)
            surface = frame.image[y[inside], x[inside]]
            assert np.all((surface > 0) & (surface < scene.distance - 0.05))


@pytest.mark.parametrize("label", POSES)
def test_the_hand_networks_read_the_drawn_hand(label):
    performance = perform(label, seed=0, hand_up=True, margin=0, returns=False)
    scene = Scene.random(0, desk=True)
    *_, frame = render(performance, scene, kind="colour", fps=1, size=(640, 480))
    *_, truth = observe(performance, replace(scene, noise=0), fps=1)
    (seen,) = HandTracker().observe(frame)
    errors = np.linalg.norm((seen.hands[1].landmarks - truth.hands[1].landmarks)[:, :2], axis=1)
    assert errors.mean() < 0.15 * truth.hands[1].size
