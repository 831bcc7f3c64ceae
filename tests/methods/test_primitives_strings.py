import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.methods.primitives.editing import Costs, align
from gestrel.methods.primitives.features import (
    BEARING,
    FEATURES,
    ORIENTATION,
    REFERENCE_DROP,
    circular_mean,
    describe,
)
from gestrel.methods.primitives.search import SubstringSearch
from gestrel.methods.primitives.spelling import (
    NO_LETTER,
    WeightedString,
    mahalanobis,
    prune,
    recognise,
)

PLAIN = Costs(1 - np.eye(10, dtype=np.float32), delete=1, beta=0)
PAPER = Costs(PLAIN.exchange, delete=1, beta=1 / 8)


def letters(text):
    return np.array([NO_LETTER if c == "-" else ord(c) - ord("A") for c in text], np.int64)


def weighted(text, weights=None):
    return WeightedString(letters(text), np.array(weights or [2] * len(text), np.int64))


def part(string, start, stop):
    return WeightedString(string.letters[start:stop], string.weights[start:stop])


def padded(*texts):
    return np.array([letters(text.ljust(max(map(len, texts)), "-")) for text in texts], np.int8)


def test_the_papers_22_frames_are_pruned_to_five_weighted_letters():
    string = prune(letters("--BBBBBEAAFFFF-DDGGGG-"))
    assert string.letters.tolist() == letters("BAFDG").tolist()
    assert string.weights.tolist() == [5, 2, 4, 2, 4]


def test_a_letter_interrupted_by_noise_is_one_letter():
    assert prune(letters("AAEAA-A")).weights.tolist() == [5]


@pytest.mark.parametrize("text", ["", "---", "ABC"])
def test_noise_alone_is_pruned_to_nothing(text):
    assert len(prune(letters(text)).letters) == 0


def test_the_papers_distances_favour_the_longer_action():
    assert align(weighted("BCD"), letters("JCG"), PLAIN)[0] == pytest.approx(2 / 3)
    distance, pairs = align(weighted("BCD"), letters("ABCDH"), PLAIN)
    assert distance == pytest.approx(2 / 5)
    assert pairs == [(None, 0), (0, 1), (1, 2), (2, 3), (None, 4)]


def test_weight_raises_the_cost_of_deleting_and_exchanging_but_not_of_inserting():
    assert align(weighted("AJB", [8, 4, 8]), letters("AB"), PAPER)[0] == 1.5 / 2
    assert align(weighted("AJ", [8, 4]), letters("AB"), PAPER)[0] == 1.5 / 2
    assert align(weighted("A", [8]), letters("AB"), PAPER)[0] == 1 / 2


def test_an_action_is_found_between_halves_of_others():
    search = SubstringSearch(padded("GHIJF", "ABCDE"), PAPER, shortest=3, longest=15)
    search.extend(weighted("IJFABCDEGH"))
    assert search.distances.tolist() == pytest.approx([2 / 5, 0])
    assert search.spans[1].tolist() == [3, 8]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.text("ABCD", max_size=10),
    st.lists(st.text("ABCD", min_size=1, max_size=6), min_size=1, max_size=4),
    st.integers(1, 3),
    st.integers(3, 7),
    st.integers(0, 1000),
)
def test_letter_by_letter_search_equals_trying_every_substring(
    text, actions, shortest, longest, seed
):
    random = np.random.default_rng(seed)
    costs = Costs(random.random((10, 10), np.float32) * PLAIN.exchange, delete=0.5, beta=1 / 8)
    detected = weighted(text, random.integers(2, 9, len(text)).tolist())
    whole, streamed = (
        SubstringSearch(padded(*actions), costs, shortest=shortest, longest=longest, reward=0.01)
        for _ in range(2)
    )
    whole.extend(detected)
    for index in range(len(text)):
        streamed.extend(part(detected, index, index + 1))

    def least(action):
        substrings = [
            part(detected, start, stop)
            for start in range(len(text))
            for stop in range(start + 1, len(text) + 1)
            if min(shortest, len(action)) <= stop - start <= longest
        ]
        distances = [
            align(s, letters(action), costs)[0] - s.weights.sum() / 100 for s in substrings
        ]
        return min([1, *distances])

    assert streamed.distances.tolist() == pytest.approx(list(map(least, actions)), abs=1e-5)
    assert streamed.distances.tolist() == whole.distances.tolist()


def test_the_four_features_of_an_upright_cloud_to_the_right():
    eccentricity, orientation, size, bearing = describe(
        np.array([[1, 2, REFERENCE_DROP, 1 / 16, 0, 1]])
    )[0, :4]
    assert (eccentricity, orientation / 2, bearing) == pytest.approx((1 / 4, np.pi / 2, 0))
    assert np.exp(size) == pytest.approx(4 / 2, rel=0.03)


@pytest.mark.parametrize("angle", [ORIENTATION, BEARING])
def test_angles_are_near_across_the_wrap(angle):
    features = np.zeros((2, FEATURES))
    features[:, angle] = np.pi - 0.1, 0.1 - np.pi
    assert abs(circular_mean(features)[angle]) == pytest.approx(np.pi)
    distances = mahalanobis(features, features[:1], 4 * np.eye(FEATURES)[None], np.full(8, 3.0))
    assert distances[:, 0] == pytest.approx([0, 0.2 * 2 * 3])


def test_far_moments_are_rejected_and_stickiness_stops_flicker():
    distances = np.array([[1, 1.1], [1.1, 1], [1, 1.1], [1.5, 1], [5, 5], [1, 1.1]])
    assert recognise(distances, 2.0, 0.0).tolist() == letters("ABAB-A").tolist()
    assert recognise(distances, 2.0, 0.2).tolist() == letters("AAAB-A").tolist()
