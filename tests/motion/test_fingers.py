import numpy as np
import pytest

from gestrel.motion.edits import mirrored

LEFT, RIGHT = 0, 1


def test_only_a_raised_hand_has_a_shape(stage):
    shapes = stage.example("wave", kind="colour").track["fingers"]
    sureness = shapes[:, :, -1, 0]
    assert not sureness[:, LEFT].any()
    assert sureness[0, RIGHT] == 0 == sureness[-1, RIGHT]
    surest = shapes[sureness[:, RIGHT].argmax(), RIGHT]
    assert np.linalg.norm(surest[:-1]) == pytest.approx(sureness.max(), abs=1e-5)
    wrist, middle_tip = surest[0], surest[12]
    assert middle_tip[1] < wrist[1]


def test_a_mirror_image_swaps_the_hands_and_keeps_the_sureness(stage):
    track = stage.example("wave", kind="colour").track
    original, image = track["fingers"][:, RIGHT], mirrored(track)["fingers"][:, LEFT]
    np.testing.assert_array_equal(image[:, :-1], original[:, :-1] * [-1, 1])
    np.testing.assert_array_equal(image[:, -1], original[:, -1])


def test_depth_shows_no_fingers(stage):
    assert not stage.example("wave").track["fingers"].any()
