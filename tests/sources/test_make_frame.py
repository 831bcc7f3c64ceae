import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gestrel.core.errors import GestrelError
from gestrel.sources import CameraSettings, make_frame


def frame_of(image, order=None, **camera):
    return make_frame(image, 0.0, CameraSettings(**camera), channel_order=order)


def filled(value, dtype):
    return np.full((12, 16, *np.shape(value)), value, dtype)


@pytest.mark.parametrize(
    ("pixel", "order"),
    [((1, 2, 3), "rgb"), ((3, 2, 1), "bgr"), ((1, 2, 3, 9), "rgb"), ((3, 2, 1, 9), "bgr")],
)
def test_colour_becomes_rgb(pixel, order):
    assert frame_of(filled(pixel, np.uint8), order).image[0, 0].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("image", "camera", "metres"),
    [
        (filled(1500, np.uint16), {}, 1.5),
        (filled(1500, ">u2"), {}, 1.5),
        (filled([1500], np.int32), {}, 1.5),
        (filled(6000, np.uint16), {"depth_scale": 0.00025}, 1.5),
        (filled(1.5, np.float16), {}, 1.5),
        (filled(1500, np.float64), {"depth_scale": 0.001}, 1.5),
        (filled(51, np.uint8), {"depth_range": (1000, 2000)}, 1.2),
        (filled((51, 51, 51), np.uint8), {"depth_range": (1000, 2000)}, 1.2),
        (filled(65535, np.uint16), {}, 0),
        (filled(65535, np.float32), {"depth_scale": 0.001}, 0),
        (filled(-1, np.int16), {}, 0),
        (filled(np.nan, np.float32), {}, 0),
        (filled(np.inf, np.float32), {}, 0),
        (filled(3, np.uint8), {"depth_range": (1000, 2000)}, 0),
    ],
)
def test_depth_becomes_metres_with_zero_for_no_reading(image, camera, metres):
    depth = frame_of(image, **camera).image
    assert (depth.dtype, depth.shape) == (np.float32, (12, 16))
    assert depth == pytest.approx(metres)


def test_the_default_view_is_58_5_degrees_across_the_longer_side():
    for shape in [(240, 320), (320, 240)]:
        camera = frame_of(np.zeros(shape, np.uint16)).intrinsics
        assert camera.fx == camera.fy
        assert math.degrees(2 * math.atan(160 / camera.fx)) == pytest.approx(58.5)


def test_unmirroring_moves_a_point_to_the_other_side_of_the_camera():
    image = filled(0, np.uint16)
    image[5, 2] = 2000

    def point(frame):
        ((y, x),) = np.argwhere(frame.image)
        return frame.intrinsics.lift(np.array([x, y, frame.image[y, x]]))

    seen, flipped = (frame_of(image, intrinsics=(20, 21, 6, 7), mirrored=m) for m in (False, True))
    assert point(flipped) == pytest.approx(point(seen) * [-1, 1, 1])
    assert (seen.mirrored, flipped.mirrored) == (False, True)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    arrays(st.sampled_from([np.uint16, np.int64, np.float32, np.float64]), (9, 10))
    | arrays(np.uint8, (9, 10, 3)),
    st.booleans(),
    st.sampled_from([lambda a: a, lambda a: a[::-1, ::-1], lambda a: a.swapaxes(0, 1)]),
)
def test_any_picture_gives_a_clean_frame_of_its_own(image, mirrored, view):
    image = view(image)
    image.flags.writeable = False
    made = frame_of(image, "rgb", mirrored=mirrored, depth_scale=1).image
    assert not np.shares_memory(made, image)
    assert made.flags.c_contiguous and made.flags.writeable
    assert np.isfinite(made).all() and (made >= 0).all()


@pytest.mark.parametrize(
    ("image", "order", "hint"),
    [
        (None, "bgr", "is None"),
        (filled((1, 2, 3), np.uint8), None, "channel_order.*bgr"),
        (filled((1, 2, 3), np.uint8), "hsv", "'hsv'"),
        (filled((1, 2, 3), np.float32), "rgb", "float32 of shape"),
        (np.zeros((3, 48, 64), np.uint8), "rgb", r"\(3, 48, 64\)"),
        (np.zeros((0, 0), np.uint16), None, r"\(0, 0\)"),
        (filled(9, np.uint8), None, "depth_range"),
        (filled(1500, np.float32), None, "depth_scale=0.001"),
        (np.zeros((8, 9000), np.uint16), None, "8K"),
    ],
)
def test_a_wrong_image_is_refused_with_the_remedy(image, order, hint):
    with pytest.raises(GestrelError, match=hint):
        frame_of(image, order)


@pytest.mark.parametrize("time", [None, math.nan, "1.5"])
def test_a_wrong_time_is_refused(time):
    with pytest.raises(GestrelError, match="seconds"):
        make_frame(filled(1500, np.uint16), time, CameraSettings())
