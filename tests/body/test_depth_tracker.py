"""The depth tracker on a rendered person, whose true joints are known."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.body.depth import DepthTracker, Part
from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Frame, Intrinsics
from gestrel.synth import Build, Scene, perform, render, true_bodies

HANDS = [Joint.LEFT_HAND, Joint.RIGHT_HAND]
CAMERA = Intrinsics(285.0, 285.0, 160.0, 120.0)
ROOM = Scene(seed=2)
DESK = Scene.random(3, desk=True)


@cache
def recording(label, scene=ROOM, fps=15, size=(320, 240)):
    performance = perform(label, seed=1)
    frames = list(render(performance, scene, kind="depth", fps=fps, size=size))
    return frames, list(true_bodies(performance, scene, fps=fps, size=size))


def track(frames):
    tracker = DepthTracker()
    return [tracker.update(frame) for frame in frames]


def ids(frames):
    tracker = DepthTracker()
    return [seen.person for frame in frames for seen in tracker.observe(frame)]


def stream(images, camera=CAMERA):
    return [Frame(i / 15, np.asarray(image, np.float32), camera) for i, image in enumerate(images)]


def joined(*clips):
    frames = [frame for clip in clips for frame in clip]
    return stream([frame.image for frame in frames], frames[0].intrinsics)


def misses(frames, truths, joints):
    """Metres from each true joint, frame by frame; infinite where it was reported unseen."""
    bodies, lift = track(frames), frames[0].intrinsics.lift
    found, true = (lift(np.array([b.joints[joints] for b in each])) for each in (bodies, truths))
    seen = np.array([body.confidence[joints] >= SEEN for body in bodies])
    return np.where(seen, np.linalg.norm(found - true, axis=-1), np.inf)


def necks(frames, bodies):
    return frames[0].intrinsics.lift(np.array([body.neck for body in bodies]))


@pytest.mark.parametrize(
    "scene",
    [
        ROOM,
        DESK,
        Scene(seated=True),
        Scene(room=False),
        Scene(distance=4.0),
        Scene(build=Build(height=1.25)),
        Scene(distance=1.3, headroom=0.15),
    ],
    ids=["standing", "desk", "seated", "no-room", "far", "child", "head-cut-off"],
)
def test_a_still_person_is_found_in_the_first_frame(scene):
    performance = perform("stand", seed=1)
    frame = next(render(performance, scene, kind="depth"))
    truth = next(true_bodies(performance, scene))
    body = DepthTracker().update(frame)
    assert np.linalg.norm(body.neck[:2] - truth.neck[:2]) < 0.2 * truth.shoulder_width
    assert body.shoulder_width == pytest.approx(truth.shoulder_width, rel=0.25)


def test_the_silhouette_has_outstretched_hands_but_no_floor_wall_or_furniture():
    frames, _ = recording("push")
    alone, _ = recording("push", replace(ROOM, room=False, noise=0))
    for body, frame, bare in zip(track(frames), frames, alone, strict=True):
        person, cut = (bare.image > 0) & (frame.image > 0), body.silhouette > 0
        assert (cut & ~person).sum() < 0.05 * person.sum()
        assert (cut & person).sum() > 0.9 * person.sum()
        assert (
            cut[person & (bare.image < body.neck[2] - 0.3)].sum()
            >= 0.8 * np.sum(person & (bare.image < body.neck[2] - 0.3)) - 5
        )


@pytest.mark.parametrize("label", ["raise-arm", "push", "touch-face"])
def test_arms_pull_neither_the_neck_nor_the_shoulder_width(label):
    frames, truths = recording(label)
    bodies = track(frames)
    assert np.ptp(necks(frames, bodies) - necks(frames, truths), axis=0).max() < 0.04
    widths = [body.shoulder_width * body.neck[2] for body in bodies]
    assert max(widths) / min(widths) < 1.05


def test_the_neck_follows_someone_who_sits_down():
    frames, truths = recording("sit-down")
    bodies = track(frames)
    assert np.ptp(necks(frames, truths)[:, 1]) > 0.25
    assert np.abs(necks(frames, bodies) - necks(frames, truths))[:, :2].max() < 0.1
    assert set(ids(frames)) == {1}


@pytest.mark.parametrize(
    "label", ["wave", "raise-arm", "push", "clap", "swipe-left", "point-left", "touch-face"]
)
def test_head_and_hands_are_followed_on_the_correct_sides(label):
    frames, truths = recording(label)
    assert np.mean(misses(frames, truths, HANDS) < 0.15) > 0.9
    assert misses(frames, truths, [Joint.HEAD]).max() < 0.15


@pytest.mark.parametrize(
    ("scene", "fps", "size"),
    [
        (ROOM, 7, (320, 240)),
        (ROOM, 10, (640, 480)),
        (replace(ROOM, noise=1.8), 15, (160, 120)),
        (replace(ROOM, seated=True), 15, (320, 240)),
    ],
    ids=["slow", "fine", "coarse", "seated"],
)
def test_a_waving_hand_is_followed_whatever_the_camera_or_seat(scene, fps, size):
    frames, truths = recording("wave", scene, fps, size)
    assert np.mean(misses(frames, truths, [Joint.RIGHT_HAND]) < 0.15) > 0.8


def test_a_hanging_hand_stays_put():
    frames, _ = recording("wave")
    path = frames[0].intrinsics.lift(np.array([b.joints[Joint.LEFT_HAND] for b in track(frames)]))
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 0.03


def test_hands_below_the_picture_are_unseen():
    frames, truths = recording("stand", DESK, 5)
    assert not any(truth.confidence[HANDS].any() for truth in truths)
    assert all((body.confidence[HANDS] < SEEN).all() for body in track(frames))


def test_a_head_above_the_picture_is_unseen():
    frames, _ = recording("stand", Scene(distance=1.3, headroom=0.15), 5)
    assert all(body.confidence[Joint.HEAD] < SEEN for body in track(frames))


def test_a_step_aside_is_the_same_person_at_once():
    frames = recording("wave", Scene(room=False))[0][:4]
    aside = [replace(frame, image=np.roll(frame.image, 35, axis=1)) for frame in frames]
    bodies = track(joined(frames, aside))
    assert ids(joined(frames, aside)) == [1] * 8
    assert bodies[4].neck[0] - bodies[3].neck[0] == pytest.approx(35, abs=3)


def test_a_cut_or_a_long_absence_starts_a_new_person():
    here = recording("wave")[0][:3]
    empty = recording("wave", replace(ROOM, nobody=True))[0][:12] * 4
    for clips in ((here, recording("stand", DESK, 5)[0][:3]), (here, empty, here)):
        assert ids(joined(*clips)) == [1, 1, 1, 2, 2, 2]


def test_someone_walking_behind_changes_nothing():
    frames, _ = recording("wave", Scene(room=False))
    other = recording("wave", Scene(room=False, distance=3.4))[0][0].image
    crowded = [
        np.where(frame.image > 0, frame.image, np.roll(other, 4 * index - 80, axis=1))
        for index, frame in enumerate(frames)
    ]
    for body, alone in zip(
        track(stream(crowded, frames[0].intrinsics)), track(frames), strict=True
    ):
        assert body.neck == pytest.approx(alone.neck, abs=2)
        assert body.silhouette.max() < 3.1


@pytest.mark.parametrize("seed", range(6))
def test_an_empty_room_has_nobody(seed):
    scene = Scene.random(seed, nobody=True, seated=True)
    assert (
        DepthTracker().update(next(render(perform("stand", seed=1), scene, kind="depth"))) is None
    )


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    seed=st.integers(0, 99),
    shape=st.sampled_from([(1, 1), (3, 200), (200, 3), (48, 64), (240, 320)]),
    holes=st.sampled_from([0.0, 0.3, 0.9, 1.0]),
    spread=st.sampled_from([0.0, 0.1, 3.0]),
)
def test_blank_noisy_and_holed_frames_have_nobody(seed, shape, holes, spread):
    random = np.random.default_rng(seed)
    images = (1 + spread * random.random((2, *shape))) * (random.random((2, *shape)) >= holes)
    tracker = DepthTracker()
    assert [tracker.update(frame) for frame in stream(images)] == [None, None]
    assert tracker.parts is None


@settings(derandomize=True, deadline=None, max_examples=30)
@given(right=st.integers(-25, 25), down=st.integers(-25, 25))
def test_a_person_who_leaves_by_any_edge_is_let_go(right, down):
    frame = recording("wave", Scene(room=False))[0][15]
    padded = np.pad(frame.image, 400)
    views = [padded[400 - down * i :, 400 - right * i :][:240, :320] for i in range(15)]
    for image, body in zip(views, track(stream(views, frame.intrinsics)), strict=True):
        assert body is None or (image.any() and np.isfinite(body.joints[HANDS]).all())


def test_a_mirror_image_swaps_the_hands():
    frames, _ = recording("point-left")
    flipped = [replace(frame, image=frame.image[:, ::-1].copy()) for frame in frames]
    straight = np.array([body.joints[HANDS, :2] for body in track(frames)])
    mirrored = np.array([body.joints[HANDS[::-1], :2] for body in track(flipped)])
    assert np.quantile(np.abs(straight - (mirrored * (-1, 1) + (319, 0))), 0.95) < 5


def test_the_same_frames_give_the_same_bodies():
    frames, _ = recording("clap")
    for first, second in zip(track(frames), track(frames), strict=True):
        np.testing.assert_array_equal(first.joints, second.joints)


def test_parts_box_the_head_and_the_hand_and_the_limb_tree_leads_to_it():
    frames, truths = recording("point-right")
    peak = int(np.argmin([truth.joints[Joint.RIGHT_HAND, 0] for truth in truths]))
    tracker = DepthTracker()
    for frame in frames[: peak + 1]:
        tracker.update(frame)
    parts, true = tracker.parts, frames[0].intrinsics.lift(truths[peak].joints)

    assert parts.head_likelihood > 0.3
    for part, joint in ((Part.HEAD, Joint.HEAD), (Part.RIGHT_HAND, Joint.RIGHT_HAND)):
        assert np.linalg.norm(parts.boxes[part].mean(axis=0) - true[joint]) < 0.08
        assert part in parts.partition_parts
    limb = parts.limbs[1]
    leading = parts.positions[limb.nodes[limb.weights.argmax()]]
    assert np.linalg.norm(leading - true[Joint.RIGHT_HAND]) < 0.15
    lifted = frames[0].intrinsics.lift(np.column_stack([parts.pixels, parts.positions[:, 2]]))
    np.testing.assert_allclose(lifted, parts.positions, atol=1e-3)


def with_holed_chest(frame, truth):
    (x, y, _), unit = truth.neck, truth.shoulder_width
    rows, columns = np.indices(frame.image.shape)
    hole = np.hypot((columns - x) / 0.5, (rows - y - 0.3 * unit) / 0.4) < unit
    return replace(frame, image=np.where(hole, np.float32(0), frame.image)), 0


def with_shoulder_cut(frame, truth):
    left = round(truth.neck[0] - 0.3 * truth.shoulder_width)
    camera = replace(frame.intrinsics, cx=frame.intrinsics.cx - left)
    return replace(frame, image=frame.image[:, left:].copy(), intrinsics=camera), left


@pytest.mark.parametrize("desk", [False, True])
@pytest.mark.parametrize("spoil", [with_holed_chest, with_shoulder_cut])
def test_a_head_is_found_above_a_chest_that_is_partly_missing(spoil, desk):
    performance, found = perform("stand", seed=1), 0
    for scene in (Scene.random(seed, desk=desk) for seed in range(10)):
        truth = next(true_bodies(performance, scene))
        frame, left = spoil(next(render(performance, scene, kind="depth")), truth)
        for seen in DepthTracker().observe(frame):
            miss = seen.body.joints[Joint.HEAD, :2] + (left, 0) - truth.joints[Joint.HEAD, :2]
            assert np.linalg.norm(miss) < 0.25 * truth.shoulder_width
            found += seen.body.confidence[Joint.HEAD] >= SEEN
    assert found >= 8
