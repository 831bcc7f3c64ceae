import cv2
import numpy as np
import pytest

from gestrel.core.body import Body
from gestrel.core.frame import Frame, Intrinsics
from gestrel.core.observation import Observation
from gestrel.imaging.ellipse import ellipse_axes
from gestrel.motion.channel import Distortion
from gestrel.motion.cloud import AREA, CLOUD, XX, X, Y

ROOM = cv2.resize(
    np.random.default_rng(0).integers(90, 220, (24, 32, 3), np.uint8), (320, 240), interpolation=0
)
WALL = np.full((240, 320), 3, np.float32)


def measure(images, *, fps=12.5, scale=1, necks=None):
    meter, rows = CLOUD.meter(), []
    for index, image in enumerate(images):
        neck = np.array([*(necks[index] if necks else (160, 100)), np.nan]) * scale
        body = Body(0, neck, 40.0 * scale, np.full((7, 3), np.nan), np.zeros(7))
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
        now = Observation(1, Frame(index / fps, image, Intrinsics(285, 285, 160, 120)), body)
        rows.append(meter(now, now))
    return np.array(rows)


def with_arm(background, x):
    """An arm 1.5 body units long, slanting down to the right, half a unit above the neck."""
    colour = (0, 0, 0) if background.ndim == 3 else 2.0
    return cv2.ellipse(background.copy(), ((x, 80), (60, 14), 60), colour, -1)


@pytest.mark.parametrize("background", [ROOM, WALL, 0 * WALL], ids=["colour", "wall", "no reading"])
@pytest.mark.parametrize("scale", [1, 3])
def test_the_cloud_is_the_arm_in_the_middle_picture(background, scale):
    cloud = measure([with_arm(background, x) for x in (170, 200, 230)], scale=scale)[-1]
    major, minor, angle = ellipse_axes(*cloud[XX:].tolist())
    assert (cloud[X], cloud[Y], major, minor) == pytest.approx((1, -0.5, 1.5, 0.4), abs=0.12)
    assert np.degrees(angle) == pytest.approx(60, abs=3)


@pytest.mark.parametrize("fps", [10, 15, 20, 30])
def test_the_step_is_in_seconds(fps):
    times = np.arange(round(0.4 * fps) + 1) / fps
    cloud = measure([with_arm(ROOM, 80 + 400 * time) for time in times], fps=fps)[-1]
    assert 0.4 - (80 + 40 * cloud[X]) / 400 == pytest.approx(0.08, abs=0.025)


def test_a_wobbling_tracker_is_not_motion():
    assert not measure([ROOM] * 4, necks=[(160, 100), (163, 98), (185, 100), (150, 110)]).any()


def test_one_flickering_pixel_is_not_a_cloud():
    speck = ROOM.copy()
    speck[100:103, 160:163] = 0
    assert not measure([ROOM, speck, ROOM]).any()


@pytest.mark.parametrize("gains", [(1, 1, 0.3, 0.3), (1, 0.6, 0.2, 0.2), (1, 0, 1, 1)])
def test_a_change_of_light_is_not_a_cloud(gains):
    assert not measure([(ROOM * gain).astype(np.uint8) for gain in gains]).any()


@pytest.mark.parametrize("view", [np.s_[:], np.s_[60:150, 100:220]], ids=["wide", "close"])
@pytest.mark.parametrize("pixels", [2, 5, 20])
def test_a_bumped_camera_is_not_a_cloud(pixels, view):
    images = [np.roll(ROOM, turn * pixels, (0, 1))[view] for turn in (0, 1, 2, 0, 0)]
    centre = (images[0].shape[1] / 2, images[0].shape[0] / 2)
    assert not measure(images, necks=[centre] * 5).any()


def test_mirroring_the_rows_equals_mirroring_the_pictures():
    images = [with_arm(ROOM, x) for x in (170, 200, 230)]
    flipped = measure([cv2.flip(image, 1) for image in images])
    assert CLOUD.mirror(measure(images)) == pytest.approx(flipped, abs=0.04)


def test_distorting_the_rows_equals_distorting_the_pictures():
    matrix, shift, neck = np.array([[1.2, 0.3], [-0.2, 1.1]]), np.array([-0.3, 0.2]), (160, 100)
    warp = np.column_stack([matrix, neck - matrix @ neck + 40 * shift])
    images = [with_arm(np.full_like(ROOM, 150), x) for x in (170, 200, 230)]
    warped = measure([cv2.warpAffine(image, warp, (320, 240)) for image in images])
    distorted = CLOUD.distort(measure(images), Distortion(matrix, shift))
    assert distorted[:, X:] == pytest.approx(warped[:, X:], abs=0.03)
    assert distorted[:, AREA] == pytest.approx(warped[:, AREA], rel=0.15)
