import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.imaging.flow import dense_flow


@settings(derandomize=True, deadline=None, max_examples=25)
@given(dx=st.integers(-4, 4), dy=st.integers(-4, 4))
def test_flow_is_the_distance_that_a_texture_moved(dx, dy):
    blobs = cv2.resize(np.random.default_rng(0).integers(0, 256, (14, 14), np.uint8), (80, 80))
    flow = dense_flow(blobs, np.roll(blobs, (dy, dx), axis=(0, 1)))
    assert np.abs(np.median(flow[:, 20:60, 20:60], axis=(1, 2)) - (dx, dy)).max() < 0.3
