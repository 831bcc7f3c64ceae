"""The colour tracker, with the real networks, on the rendered figure."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.body.colour import ColourTracker
from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Frame, Intrinsics
from gestrel.synth import Scene, perform, render, true_bodies

FPS = 15
SIZE = (480, 360)
ROOM = Scene(seed=3)
DESK = Scene.random(3, desk=True)
HANDS = [Joint.LEFT_HAND, Joint.RIGHT_HAND]


@cache
def film(label, scene=ROOM, fps=FPS):
    performance = perform(label, seed=1, hand="right")
    frames = render(performance, scene, kind="colour", fps=fps, size=SIZE)
    return list(frames), list(true_bodies(performance, scene, fps=fps, size=SIZE))


@cache
def photo(scene=ROOM, size=SIZE):
    return next(render(perform("wave", seed=1), scene, kind="colour", size=size)).image


def track(frames):
    tracker = ColourTracker()
    return [tracker.update(frame) for frame in frames]


def as_frames(images):
    lens = Intrinsics(400, 400, 240, 180)
    return [Frame(index / FPS, image, lens) for index, image in enumerate(images)]


def track_images(images):
    return track(as_frames(images))


def people(frames):
    """The nearest person's id in each frame, or None."""
    return [seen[0].person if seen else None for seen in map(ColourTracker().observe, frames)]


def errors(bodies, truths, joint):
    """In shoulder widths."""
    pairs = zip(bodies, truths, strict=True)
    return np.array(
        [np.hypot(*(b.joints - t.joints)[joint, :2]) / t.shoulder_width for b, t in pairs]
    )


@pytest.mark.parametrize("fps", [10, 30])
def test_a_waving_hand_is_followed_on_every_frame(fps):
    frames, truths = film("wave", fps=fps)
    bodies = track(frames)
    assert set(people(frames)) == {1}
    for joint in (Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST, Joint.RIGHT_HAND, Joint.LEFT_HAND):
        assert np.percentile(errors(bodies, truths, joint), 90) < 0.3


def test_most_frames_of_a_gesture_need_no_network(runs):
    frames, _ = film("wave", fps=30)
    track(frames)
    assert 0 < len(runs) < len(frames) / 3


def test_a_raised_arm_moves_neither_the_neck_nor_the_unit():
    frames, truths = film("raise-arm")
    bodies = track(frames)
    assert len({(*body.neck[:2], body.shoulder_width) for body in bodies}) == 1
    assert bodies[0].shoulder_width == pytest.approx(truths[0].shoulder_width, rel=0.1)
    assert np.hypot(*(bodies[0].neck - truths[0].neck)[:2]) < 0.15 * truths[0].shoulder_width


def test_the_unit_ignores_a_turn_of_the_body():
    facing, turned = (track_images([photo(replace(ROOM, viewpoint=a))])[0] for a in (0.0, 45.0))
    assert turned.shoulder_width == pytest.approx(facing.shoulder_width, rel=0.1)


def test_the_neck_follows_someone_who_sits_down():
    frames, truths = film("sit-down")
    bodies = track(frames)
    unit = truths[0].shoulder_width
    assert np.ptp([truth.neck[1] for truth in truths]) > unit
    for body, truth in zip(bodies, truths, strict=True):
        assert np.hypot(*(body.neck - truth.neck)[:2]) < 0.4 * unit


def test_the_unit_follows_someone_who_comes_closer():
    zooms = [*np.linspace(1, 1.5, 20), *[1.5] * 20]
    warps = [cv2.getRotationMatrix2D((240, 120), 0, zoom) for zoom in zooms]
    frames = as_frames(cv2.warpAffine(photo(), warp, SIZE) for warp in warps)
    bodies = track(frames)
    assert set(people(frames)) == {1}
    assert bodies[-1].shoulder_width / bodies[0].shoulder_width == pytest.approx(1.5, rel=0.1)


def test_a_still_person_gives_one_body_and_almost_no_work(runs):
    rng = np.random.default_rng(0)
    noisy = [cv2.add(photo(), rng.integers(0, 8, photo().shape, np.uint8)) for _ in range(5)]
    bodies = track_images(noisy * 20)
    assert len({body.joints[:, :2].tobytes() for body in bodies}) == 1
    assert len(runs) <= 6


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.floats(0.25, 1.5))
def test_a_light_switch_moves_nothing(gain):
    relit = cv2.convertScaleAbs(photo(), alpha=gain)
    frames = as_frames([photo()] * 2 + [relit] * 10 + [photo()] * 2)
    bodies = track(frames)
    assert set(people(frames)) == {1}
    assert len({body.joints[:, :2].tobytes() for body in bodies}) == 1


def test_at_a_desk_a_hand_is_seen_only_once_it_has_entered():
    frames, truths = film("wave", DESK)
    bodies = track(frames)
    assert (bodies[0].confidence[HANDS] < SEEN).all()
    assert (bodies[-1].confidence[HANDS] < SEEN).all()
    seen, shown = (
        np.array([body.confidence[Joint.RIGHT_HAND] >= SEEN for body in each])
        for each in (bodies, truths)
    )
    assert (seen == shown).mean() > 0.85
    assert np.median(errors(bodies, truths, Joint.RIGHT_HAND)[shown]) < 0.25


def test_a_distant_person_off_centre_is_found_on_the_first_frame():
    far = replace(ROOM, offset=0.1)
    wide = cv2.copyMakeBorder(photo(far), 300, 240, 900, 220, cv2.BORDER_REPLICATE)
    (near,), (body,) = track_images([photo(far)]), track_images([wide])
    assert body.neck[:2] == pytest.approx(
        np.add(near.neck[:2], (900, 300)), abs=0.2 * near.shoulder_width
    )


@pytest.mark.parametrize("seed", range(4))
def test_an_empty_room_holds_nobody_and_needs_few_looks(seed, runs):
    empty = photo(Scene.random(seed, nobody=True))
    assert not any(track_images([empty] * 60))
    assert len(runs) < 20


def test_someone_who_leaves_is_gone_at_once_and_returns_as_a_new_person():
    empty = photo(replace(ROOM, nobody=True))
    found = people(as_frames([photo()] * 3 + [empty] * 50 + [photo()] * 10))
    assert found[:53] == [1] * 3 + [None] * 50
    assert found[-5:] == [2] * 5


@pytest.mark.parametrize("after", [Scene.random(5), replace(ROOM, offset=0.04)])
def test_a_cut_starts_a_new_person_on_that_very_frame(after):
    assert people(as_frames([photo()] * 3 + [photo(after)] * 3)) == [1, 1, 1, 2, 2, 2]


def test_a_large_picture_gives_the_same_body():
    (small,), (large,) = (track_images([cv2.resize(photo(), None, fx=z, fy=z)]) for z in (1, 6))
    assert large.joints[:, :2] / 6 == pytest.approx(
        small.joints[:, :2], abs=0.15 * small.shoulder_width
    )


def test_trackers_on_several_threads_do_not_disturb_each_other():
    clips = [film("raise-arm")[0][:20], film("wave", DESK)[0][:20]]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(track, clips))
    for clip, bodies in zip(clips, together, strict=True):
        np.testing.assert_array_equal([b.joints for b in bodies], [b.joints for b in track(clip)])


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.integers(1, 200), st.integers(1, 200), st.integers(1, 256))
def test_noise_of_any_size_ends_the_track(height, width, levels):
    noise = np.random.default_rng(0).integers(0, levels, (2, height, width, 3), np.uint8)
    assert people(as_frames([photo(), *noise])) == [1, None, None]
