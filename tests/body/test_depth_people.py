"""The depth tracker with several rendered people in one picture."""

from dataclasses import replace
from functools import cache, reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.body.depth import DepthTracker, Part
from gestrel.body.tracker import MOST_PEOPLE
from gestrel.core.body import Joint
from gestrel.core.frame import Frame
from gestrel.core.region import Region
from gestrel.synth import Scene, perform, render

FPS = 15


@cache
def recording(label, distance):
    scene = Scene(room=False, distance=distance)
    return list(render(perform(label, seed=1), scene, kind="depth", fps=FPS))


def alone(right, distance=2.6, label="stand", index=0, width=320):
    """One person, so many metres right of the middle of a picture."""
    frames = recording(label, distance)
    frame = frames[index % len(frames)]
    left = 2000 + 160 - width // 2 - round(right * frame.intrinsics.fx / distance)
    return np.pad(frame.image, ((0, 0), (2000, 2000)))[:, left : left + width]


def together(*images):
    return reduce(lambda a, b: np.where((a > 0) & ((a < b) | (b == 0)), a, b), images)


def frames_of(images):
    camera = replace(recording("stand", 2.6)[0].intrinsics, cx=(images[0].shape[1] - 1) / 2)
    return [Frame(i / FPS, image.copy(), camera) for i, image in enumerate(images)]


def observe(images, region=None):
    return list(map(DepthTracker(region).observe, frames_of(images)))


def place(seen):
    """Metres right and away."""
    return seen.frame.intrinsics.lift(seen.body.neck)[[0, 2]]


def test_everyone_is_found_at_once_and_the_nearest_comes_first():
    (everyone,) = observe([together(alone(-0.9, 3.2), alone(0, 2.6), alone(1.1, 3.8))])
    assert [seen.person for seen in everyone] == [1, 2, 3]
    assert [place(seen)[0] for seen in everyone] == pytest.approx([0, -0.9, 1.1], abs=0.1)


def test_a_newcomer_is_found_while_someone_else_gestures():
    first = [alone(-0.6, label="wave", index=i) for i in range(30)]
    seen = observe(first[:12] + [together(image, alone(0.7, 3.2)) for image in first[12:]])
    assert {tuple(one.person for one in everyone) for everyone in seen} == {(1,), (1, 2)}
    assert len(seen[12 + FPS]) == 2


@pytest.mark.parametrize("apart", [0.6, 0.7, 1.0])
def test_neighbours_keep_their_own_silhouettes_and_hands(apart):
    waver = [alone(apart / 2, label="wave", index=i) for i in range(40)]
    other = alone(-apart / 2)
    seen = observe([together(image, other) for image in waver])
    for everyone, own in zip(seen, waver, strict=True):
        left, right = sorted(everyone, key=lambda one: one.origin[0])
        for one, image in ((left, other), (right, own)):
            cut = one.body.silhouette > 0
            assert (cut & (image == 0)).sum() < 0.08 * cut.sum()
            assert (cut & (image > 0)).sum() > 0.8 * (image > 0).sum()
        assert (left.body.joints[Joint.LEFT_HAND :, 1] > left.origin[1] + left.scale).all()


@settings(derandomize=True, deadline=None, max_examples=15)
@given(far=st.sampled_from([3.2, 3.8]), speed=st.floats(0.4, 2), near_share=st.floats(0, 1))
def test_ids_survive_a_crossing(far, speed, near_share):
    steps = np.linspace(-1, 1, round(2 * FPS / speed))
    images = [together(alone(s * near_share), alone(s * (near_share - 1), far)) for s in steps]
    seen = observe(images + images[-1:] * 5)
    assert len(seen[0]) == len(seen[-1]) == 2
    for everyone in seen:
        assert [one.person for one in everyone] in ([1], [1, 2])
        distances = [place(one)[1] for one in everyone]
        assert distances == pytest.approx([2.5, far - 0.1][: len(everyone)], abs=0.15)


def test_someone_hidden_for_two_seconds_is_the_same_person():
    person, screen = alone(0), np.zeros((240, 320), np.float32)
    screen[:, 110:210] = 1.5
    seen = observe([person] * 5 + [together(person, screen)] * 2 * FPS + [person] * 3)
    assert not any(seen[5:-3])
    assert [one.person for one in seen[0] + seen[-1]] == [1, 1]


def test_only_those_in_the_region_are_reported():
    (everyone,) = observe([together(alone(-0.6), alone(0.7, 3.2))], Region(0.5, 0, 1, 1))
    assert [(one.person, round(place(one)[0], 1)) for one in everyone] == [(1, 0.7)]


def test_past_the_limit_the_nearest_are_kept():
    distances = [3.8, *[2.6, 3.2] * (MOST_PEOPLE // 2), 3.8]
    crowd = together(*(alone(d * 0.3 * (n - 4.5), d, width=960) for n, d in enumerate(distances)))
    for everyone in observe([crowd] * 20):
        assert sorted(one.person for one in everyone) == list(range(1, MOST_PEOPLE + 1))
        assert max(place(one)[1] for one in everyone) < 3.4


def test_each_person_has_their_own_parts():
    tracker = DepthTracker()
    (frame,) = frames_of([together(alone(-0.6), alone(0.7, 3.2))])
    for one in tracker.observe(frame):
        head = tracker.parts_of(one.person).boxes[Part.HEAD].mean(axis=0)
        assert head[[0, 2]] == pytest.approx(place(one), abs=0.15)
    np.testing.assert_array_equal(tracker.parts.pixels, tracker.parts_of(1).pixels)
    assert tracker.parts_of(3) is None


def test_someone_still_is_not_tracked_again_until_they_move():
    wave = [alone(0, label="wave", index=i) for i in range(30)]
    bodies = [everyone[0].body for everyone in observe(wave[:1] * 3 * FPS + wave)]
    assert bodies[2 * FPS] is bodies[3 * FPS]
    for body, (fresh,) in zip(bodies[3 * FPS :], observe(wave), strict=True):
        hand = body.joints[Joint.RIGHT_HAND, :2]
        assert hand == pytest.approx(fresh.body.joints[Joint.RIGHT_HAND, :2], abs=8)
