import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from gestrel.imaging.ellipse import ellipse_axes, moments
from gestrel.imaging.regions import double_difference, grow_regions


def test_a_double_difference_shows_a_moving_thing_only_where_it_is_in_the_middle_picture():
    pictures = np.full((3, 1, 5, 3), 200, np.uint8)
    for picture, x in zip(pictures, (0, 2, 4), strict=True):
        picture[0, x, 2] = 50
    assert double_difference(*pictures).tolist() == [[0, 0, 150, 0, 0]]


def test_a_region_needs_a_strong_pixel_and_then_takes_its_weak_neighbours():
    pixels, sizes = grow_regions(np.array([[3, 9, 3, 1, 3, 3, 0, 9]], np.float32), 5.0, 2.0)
    assert dict(zip(pixels[:, 0], sizes, strict=True)) == {0: 3, 1: 3, 2: 3, 7: 1}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10_000), st.floats(0, 0.9))
def test_regions_are_the_connected_components_that_hold_a_strong_pixel(seed, low):
    strength = np.random.default_rng(seed).random((9, 12), np.float32)
    components, _ = ndimage.label(strength > np.float64(low), np.ones((3, 3)))
    kept = np.isin(components, components[strength > 0.95])
    pixels, sizes = grow_regions(strength, 0.95, low)
    found = np.zeros(strength.shape, int)
    found[pixels[:, 1], pixels[:, 0]] = sizes
    assert (found == kept * np.bincount(components.ravel())[components]).all()


@pytest.mark.parametrize("degrees", [-60, 0, 30, 85])
def test_a_drawn_ellipse_is_recovered(degrees):
    picture = cv2.ellipse(np.zeros((200, 200), np.uint8), ((90, 110), (120, 40), degrees), 1, -1)
    x, y, *covariance = moments(np.argwhere(picture.T).copy())
    major, minor, angle = ellipse_axes(*covariance)
    assert (x, y, major, minor) == pytest.approx((90, 110, 120, 40), abs=1.5)
    assert np.degrees(angle) == pytest.approx(degrees, abs=1)


def test_one_pixel_has_a_round_ellipse():
    major, minor, _ = ellipse_axes(*moments(np.array([[4, 7]]))[2:])
    assert major == pytest.approx(minor) == pytest.approx(1.15, abs=0.01)
