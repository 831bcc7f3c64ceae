"""Several people, screens, flicker and shake, with the real networks on rendered figures."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.body import MOST_PEOPLE
from gestrel.body.colour import ColourTracker
from gestrel.core.frame import Frame, Intrinsics
from gestrel.core.region import Region
from gestrel.motion.activity import QUIET
from gestrel.motion.cloud import CLOUD
from gestrel.motion.sampler import Sampler
from gestrel.synth import Look, Scene, perform, render

FPS = 15
SIZE = (480, 360)
ROOM = Scene(seed=3)
RED = replace(ROOM, look=Look(shirt=(0.75, 0.2, 0.15)))


@cache
def film(scene=ROOM, *, still=False):
    frames = render(perform("wave", seed=1, hand="right"), scene, kind="colour", fps=FPS, size=SIZE)
    return [next(frames).image] if still else [frame.image for frame in frames]


def photo(scene=ROOM):
    return film(scene, still=True)[0]


def with_figure(image, scene, *, shift, zoom=1.0):
    """Paste the scene's figure in front, `shift` pixels to the right of the middle."""
    alone = replace(scene, room=False, noise=0.0)
    covered = (photo(alone) != photo(replace(alone, nobody=True))).any(axis=2)
    warp = cv2.getRotationMatrix2D((240, 120), 0, zoom)
    warp[0, 2] += shift
    figure, covered = (cv2.warpAffine(a, warp, SIZE) for a in (photo(alone), np.uint8(covered)))
    return np.where(covered[..., None], figure, image)


def as_frames(images):
    lens = Intrinsics(400, 400, 240, 180)
    return (Frame(index / FPS, image, lens) for index, image in enumerate(images))


def observe(images, region=None):
    return list(map(ColourTracker(region).observe, as_frames(images)))


def places(observations):
    return {each.person: each.origin[0] for each in observations}


def measure(images):
    """Each person's channels over time, in the order of the first frame's left to right."""
    sampler, rows = Sampler(ColourTracker(), [CLOUD]), {}
    for frame in as_frames(images):
        for sample in sorted(sampler.sample(frame), key=lambda sample: sample.position):
            rows.setdefault(sample.tracklet, []).append(sample.values)
    return [{name: np.array([v[name] for v in run]) for name in run[0]} for run in rows.values()]


def activity(channels):
    return channels["field"].sum(axis=(1, 2, 3))


def flickering(images, bands=3.0):
    for index, image in enumerate(images):
        gains = 1 + 0.1 * np.sin(np.linspace(0, 2 * np.pi * bands, len(image)) + 0.9 * index)
        yield cv2.convertScaleAbs(image * gains[:, None, None])


def swaying(images, pace=0.35):
    for index, image in enumerate(images):
        warp = np.c_[np.eye(2), 6 * np.sin(np.array([1, 1.4]) * pace * index)]
        yield cv2.warpAffine(image, warp, SIZE, borderMode=cv2.BORDER_REPLICATE)


def with_screen(images):
    """Beside the arm that rests."""
    shot = cv2.resize(np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8), (130, 100))
    for index, image in enumerate(images):
        shown = image.copy()
        shown[30:130, 295:425] = np.roll(shot, 4 * index, axis=1)
        yield shown


def test_everyone_is_yielded_once_and_the_nearest_first():
    for seen in observe([with_figure(photo(), RED, shift=140, zoom=1.4)] * 5):
        assert [each.origin[0] for each in seen] == pytest.approx([380, 240], abs=15)
        assert {each.person for each in seen} == {1, 2}


def test_only_those_in_the_region_are_yielded():
    pair = with_figure(photo(), RED, shift=140, zoom=1.4)
    (seen,) = observe([pair] * 2, Region(0, 0, 0.6, 1))[-1]
    assert seen.origin[0] == pytest.approx(240, abs=15)


def test_a_newcomer_is_found_while_someone_is_followed():
    shifts = [*range(300, 140, -10), *[140] * 8]
    seen = observe(with_figure(photo(), RED, shift=shift) for shift in shifts)
    assert list(places(seen[0])) == [1]
    assert places(seen[-1]) == pytest.approx({1: 240, 2: 380}, abs=15)


@pytest.mark.parametrize(("step", "zoom"), [(5, 1.0), (8, 1.25), (12, 1.0)])
def test_ids_survive_someone_passing_in_front(step, zoom):
    shifts = [*range(150, -150, -step), *[-150] * 10]
    seen = observe(with_figure(photo(), RED, shift=shift, zoom=zoom) for shift in shifts)
    stander, walker = sorted(places(seen[0]), key=places(seen[0]).get)
    assert places(seen[-1]) == pytest.approx({stander: 240, walker: 90}, abs=15)
    assert {each.person for frame in seen for each in frame} == {1, 2}


@pytest.mark.parametrize("walker", [ROOM, RED])
def test_ids_survive_two_walkers_crossing(walker):
    empty = photo(replace(ROOM, nobody=True))
    shifts = [*range(130, -130, -6), *[-130] * 10]
    seen = observe(
        with_figure(with_figure(empty, ROOM, shift=-s), walker, shift=s, zoom=1.2) for s in shifts
    )
    left, right = sorted(places(seen[0]), key=places(seen[0]).get)
    assert places(seen[-1]) == pytest.approx({left: 370, right: 110}, abs=15)


def test_an_id_survives_a_short_occlusion():
    hidden = photo().copy()
    hidden[:, 170:310] = 90
    seen = observe([photo()] * 3 + [hidden] * FPS + [photo()] * 6)
    assert [list(places(seen[index])) for index in (0, 10, -1)] == [[1], [], [1]]


def test_of_too_many_people_the_nearest_are_kept():
    cell = photo()[20:250, 150:330]
    smaller = cv2.copyMakeBorder(cv2.resize(cell, (135, 172)), 29, 29, 22, 23, cv2.BORDER_REPLICATE)
    (seen,) = observe([np.hstack([smaller, *[cell] * MOST_PEOPLE])])
    assert len(seen) == MOST_PEOPLE
    assert min(each.origin[0] for each in seen) > cell.shape[1]


def test_a_portrait_soon_needs_no_network(runs):
    tracker, frames = ColourTracker(), as_frames([photo()] * 30 * FPS)
    tracker.observe(next(frames))
    runs.clear()
    assert all(map(tracker.observe, frames))
    assert len(runs) <= 2


def test_a_screen_in_an_empty_room_soon_needs_few_looks(runs):
    tracker = ColourTracker()
    for frame in as_frames(with_screen([photo(replace(ROOM, nobody=True))] * 10 * FPS)):
        if frame.time < 6:
            runs.clear()
        assert not tracker.observe(frame)
    assert len(runs) <= 6


def test_a_wave_is_not_the_neighbours_movement():
    (alone,) = measure(film())
    neighbour, waver = measure(with_figure(image, RED, shift=-135) for image in film())
    assert activity(waver).sum() == pytest.approx(activity(alone).sum(), rel=0.2)
    assert activity(neighbour).sum() < 0.05 * activity(waver).sum()


def assert_at_rest(channels):
    assert activity(channels).max() < QUIET
    assert not channels["cloud"].any()
    assert np.abs(channels["travel"]).max() < 1e-3
    assert np.ptp(channels["joints"], axis=0).max() < 0.1


@settings(max_examples=4, derandomize=True, deadline=None)
@given(st.floats(0.5, 6))
def test_flicker_is_no_movement(bands):
    (channels,) = measure(flickering([photo()] * 20, bands))
    assert_at_rest(channels)


@settings(max_examples=4, derandomize=True, deadline=None)
@given(st.floats(0.1, 0.6))
def test_a_swaying_camera_is_no_movement(pace):
    (channels,) = measure(swaying([photo()] * 20, pace))
    assert_at_rest(channels)


def test_a_screen_is_soon_no_movement():
    (channels,) = measure(with_screen([photo()] * 3 * FPS))
    assert_at_rest({name: rows[FPS:] for name, rows in channels.items()})


@pytest.mark.parametrize("disturbed", [flickering, swaying, with_screen])
def test_a_disturbance_does_not_keep_the_networks_running(disturbed, runs):
    tracker = ColourTracker()
    for frame in as_frames(disturbed([photo()] * 5 * FPS)):
        if frame.time < 2:
            runs.clear()
        assert list(places(tracker.observe(frame))) == [1]
    assert len(runs) <= 2


@pytest.mark.parametrize("disturbed", [flickering, swaying, with_screen])
def test_a_wave_keeps_its_field_through_a_disturbance(disturbed):
    images = film()[:1] * FPS + film()
    clean, seen = (
        measure(each)[0]["field"][FPS:].sum(axis=0) for each in (images, disturbed(images))
    )
    assert np.abs(seen - clean).sum() < 0.3 * clean.sum()
