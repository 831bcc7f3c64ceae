import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.imaging.crop import crop, thumbnail

PICTURE = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(x=st.integers(-80, 150), y=st.integers(-80, 130), step=st.sampled_from([0.5, 1, 3, 12]))
def test_a_thumbnail_is_the_averaged_crop_wherever_its_box_lies(x, y, step):
    centre = x + 0.1, y + 0.1  # so that no sample falls midway between two pixels
    expected = crop(PICTURE, centre, step, (16, 16), oversample=2, interpolation=cv2.INTER_NEAREST)
    assert np.array_equal(thumbnail(PICTURE, *centre, 16.0 * step, 16), expected)
