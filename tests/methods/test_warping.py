import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.methods.elastic.warping import bank_of, warped_distances


def distance(a, b, band):
    return warped_distances(a, bank_of(b[None]), band=band)[0]


def test_a_change_of_pace_costs_nothing_within_the_band():
    early, late = np.array([[0, 1, 2, 2, 2]]).T, np.array([[0, 0, 0, 1, 2]]).T
    assert distance(early, late, band=2) == 0
    assert distance(early, late, band=0) == pytest.approx(4 / 5)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(seed=st.integers(0, 999), steps=st.integers(1, 12), band=st.integers(0, 12))
def test_distance_is_symmetric_and_never_grows_with_the_band(seed, steps, band):
    a, b = np.random.default_rng(seed).normal(size=(2, steps, 3))
    assert distance(a, b, band) == pytest.approx(distance(b, a, band), rel=1e-4)
    assert distance(a, b, band + 1) <= distance(a, b, band) + 1e-5
    assert distance(a, a, band) == 0


def test_a_bank_of_another_shape_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        distance(np.zeros((4, 2)), np.zeros((5, 2)), band=1)
