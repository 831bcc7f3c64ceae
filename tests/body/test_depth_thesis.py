"""The steps of Hu's chapter 4, on shapes small enough to check by eye. Here y runs downwards."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.body.depth.head import vertical_distribution
from gestrel.body.depth.limbs import group_tokens, hausdorff, limb_tree
from gestrel.body.depth.reference import body_reference
from gestrel.body.depth.torso import torso_sides

quick = settings(derandomize=True, deadline=None, max_examples=30)


def points(*flat):
    return np.array([(x, y, 2.0) for x, y in flat], np.float32)


@quick
@given(x=st.floats(-2, 2), y=st.floats(-2, 2), order=st.permutations(range(7)))
def test_the_centroid_of_a_symmetric_hexagon_is_its_middle_wherever_it_is(x, y, order):
    outline = points((-1, -2), (1, -2), (2, 0), (1, 2), (-1, 2), (-2, 0), (0.5, 1))
    reference = body_reference(outline[order] + np.float32([x, y, 0]))
    assert reference == pytest.approx((x, y, 2, y - 2, y + 2, x - 2, x + 2), abs=1e-5)


def test_a_cap_is_shaped_like_a_head_and_a_cup_is_not():
    assert vertical_distribution(points((0, 0), (1, -2), (2, -3), (3, -2), (4, 0))) == 1
    assert vertical_distribution(points((0, 0), (1, 2), (2, 3), (3, 2), (4, 0))) == 0


def test_the_torso_is_the_symmetric_pair_of_flanks_and_not_a_held_out_arm():
    starts = points((-0.17, 0.5), (0.17, 0.1), (0.4, 0.1))
    ends = points((-0.17, 0.1), (0.17, 0.5), (0.4, 0.5))
    assert torso_sides(starts, ends, 0.0, 0.0) == pytest.approx((-0.17, 0.17, 1.0))


def test_the_hausdorff_distance_is_that_of_the_loneliest_point():
    near, far = points((0, 0), (1, 0)).astype(float), points((0, 0), (4, 4)).astype(float)
    assert hausdorff(near, far) == hausdorff(far, near) == 5


def test_a_forearm_that_ends_by_the_other_shoulder_stays_with_its_own_arm():
    chain = points((0.2, 0), (0.2, 0.1), (0.15, 0.2), (0.05, 0.25), (-0.05, 0.25), (-0.15, 0.25))
    positions = np.concatenate([chain, points((-0.25, -0.05), (-0.3, -0.1))])
    tokens = np.array([(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (6, 7)], np.int32)
    shoulders = np.array([(0.2, 0, 2), (-0.2, 0, 2)], float)
    assert group_tokens(positions, tokens, shoulders).tolist() == [0, 0, 0, 0, 0, 1]


def test_the_end_of_a_bent_arm_is_its_most_salient_point():
    arm = points((0.1, 0), (0.3, 0), (0.3, -0.15), (0.3, -0.3)).astype(float)
    clearance = np.array([0.1, 0.3, 0.3, 0.3])
    parents, weights = limb_tree(arm, np.zeros(4, int), np.array([0.0, 0, 2]), clearance)
    assert parents.tolist() == [-1, 0, 1, 2]
    assert weights.argmax() == 3
