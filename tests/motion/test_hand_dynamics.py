import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.body.depth import DepthTracker
from gestrel.core.body import Body, Joint
from gestrel.core.frame import Frame, Intrinsics
from gestrel.core.observation import Observation
from gestrel.core.track import Track
from gestrel.motion.changes import Hand
from gestrel.motion.channel import Distortion
from gestrel.motion.dynamics import BOX, DYNAMICS, NORMAL, PLACE
from gestrel.motion.palm import palm_normal
from gestrel.motion.sampler import Sampler
from gestrel.synth import Scene, perform, render

CAMERA = Intrinsics(300, 300, 160, 120)
CORNERS = np.array([[x, y, 1.5] for x in (-0.05, 0.05) for y in (-0.05, 0.05)])


def plate(normal, rng, count=60):
    points = rng.uniform(-0.08, 0.08, (count, 3))
    return points - np.outer(points @ normal, normal)


def observation(time, *, slip=0.0, half=10, confidence=1.0):
    """A still, square hand that faces the camera. The tracker places it `slip` pixels off."""
    depth = np.zeros((240, 320), np.float32)
    depth[120 - half : 120 + half, 160 - half : 160 + half] = 1.5
    joints = np.full((len(Joint), 3), np.nan)
    joints[Joint.RIGHT_HAND] = 160 + slip, 120, 1.5
    seen = confidence * np.isfinite(joints[:, 0])
    body = Body(1, np.array([160, 120, 2.0]), 54.0, joints, seen, depth, lambda: CORNERS)
    return Observation(1, Frame(time, depth, CAMERA), body)


def measure(now):
    return DYNAMICS.meter()(now, now)[Hand.RIGHT]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(0, 2**32 - 1))
def test_a_palm_is_found_though_a_quarter_of_the_points_are_astray(seed):
    rng = np.random.default_rng(seed)
    normal = rng.normal(size=3)
    normal /= np.linalg.norm(normal)
    points = np.vstack([rng.normal(plate(normal, rng), 0.002), rng.uniform(-0.1, 0.1, (20, 3))])
    found = palm_normal(points)
    assert abs(found @ normal) > np.cos(np.radians(10))
    assert found[2] <= 0
    assert (palm_normal(points) == found).all()


@pytest.mark.parametrize("count", [0, 2, 20])
def test_points_on_a_line_give_no_palm(count):
    assert np.isnan(palm_normal(np.outer(np.arange(count), [0.01, 0.02, 0]))).all()


def test_a_flat_hand_gives_its_place_its_box_and_its_normal():
    row = measure(observation(0))
    assert row[PLACE] == pytest.approx([0, 0, -0.5 / 0.36])
    assert row[BOX] == pytest.approx(np.hypot(0.1, 0.1) / 0.36, rel=0.15)
    assert row[NORMAL] == pytest.approx([0, 0, -1], abs=1e-3)
    assert measure(observation(0, half=14))[BOX] > 1.15 * row[BOX]


def test_an_unseen_hand_has_neither_size_nor_orientation():
    assert np.isnan(measure(observation(0, confidence=0.1))[BOX:]).all()


def test_matched_partition_points_damp_a_slip_of_the_tracker():
    meter, first, second = DYNAMICS.meter(), observation(0), observation(0.05, slip=4)
    meter(first, first)
    assert 0 < meter(first, second)[Hand.RIGHT, 0] < 0.7 * measure(second)[0]


def test_from_colour_the_size_is_the_length_of_the_hand():
    joints = np.full((len(Joint), 3), np.nan)
    joints[[Joint.RIGHT_WRIST, Joint.RIGHT_HAND], :2] = (100, 80), (100, 60)
    body = Body(1, np.array([150, 110, np.nan]), 50.0, joints, np.ones(len(Joint)))
    row = measure(Observation(1, Frame(0, np.zeros((240, 320, 3), np.uint8), CAMERA), body))
    assert row == pytest.approx([-1, -1, 0, 0.4, np.nan, np.nan, np.nan], nan_ok=True)


def test_a_distorted_normal_stays_square_to_the_distorted_palm():
    normal, matrix = np.array([0.6, 0, -0.8]), np.array([[1.3, 0.2], [-0.1, 0.9]])
    points = plate(normal, np.random.default_rng(0))
    points[:, :2] = points[:, :2] @ matrix.T
    rows = np.tile([0, 0, 0, 1, *normal], (1, 2, 1))
    moved = DYNAMICS.distort(rows, Distortion(matrix, np.zeros(2)))
    assert moved[0, 0, NORMAL] == pytest.approx(palm_normal(points))


def test_a_filmed_palm_is_followed_as_it_turns_over():
    performance, sampler = perform("flip-palm", seed=1), Sampler(DepthTracker(), [DYNAMICS])
    frames = render(performance, Scene(distance=2.2, room=False), kind="depth")
    track = Track.of([sample for frame in frames if (sample := sampler.update(frame))])
    truth = performance.movement(track.times, False).hands[:, Hand.RIGHT, :, 2] * (1, -1, -1)
    rows = track["dynamics"][:, Hand.RIGHT]
    raised = rows[:, 1] < 0.8
    assert raised.sum() > 10
    cosines = np.abs((rows[:, NORMAL] * truth).sum(axis=1))[raised]
    assert np.nanmedian(cosines) > np.cos(np.radians(20))
