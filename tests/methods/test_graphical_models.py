from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from gestrel.core.errors import DataError
from gestrel.methods.graphical import Descriptors, crf, hcrf, hmm, mrf

SIZES = {"types": 6, "zones": 4}
NOTHING = Descriptors(np.zeros(0, int), np.zeros((0, 2)), np.zeros(0, int))
every_model = pytest.mark.parametrize("model", [hmm, mrf, crf, hcrf])


def performance(label, rng):
    """Gesture 1 is gesture 0 backwards, and gesture 2 is gesture 0 made larger."""
    types = np.repeat([0, 1, 2, 3], rng.integers(2, 5, 4))[:: -1 if label == 1 else 1]
    types = np.where(rng.random(len(types)) < 0.1, 4, types)
    features = rng.normal([3 if label == 2 else 1, 1], 0.3, (len(types), 2))
    return Descriptors(types, features, np.arange(len(types)) * 4 // len(types))


def examples(each, seed):
    rng, labels = np.random.default_rng(seed), np.repeat([0, 1, 2], each)
    return [performance(label, rng) for label in labels], labels


@cache
def fitted(model):
    return model.fit(*examples(6, seed=0), **SIZES)


@every_model
def test_gestures_are_told_apart_by_order_and_by_size(model):
    sequences, labels = examples(20, seed=1)
    assert (model.score(fitted(model), sequences).argmax(axis=1) == labels).mean() >= 0.95


@every_model
def test_one_example_of_each_gesture_is_enough(model):
    sequences, labels = examples(20, seed=1)
    arrays = model.fit(*examples(1, seed=0), **SIZES)
    assert (model.score(arrays, sequences).argmax(axis=1) == labels).mean() >= 0.85


@every_model
@pytest.mark.parametrize("length", [0, 1, 8])
def test_a_lone_example_of_a_lone_class_gives_finite_scores(model, length):
    only = Descriptors(np.zeros(length, int), np.ones((length, 2)), np.zeros(length, int))
    scores = model.score(model.fit([only], np.array([0]), **SIZES), [only, *examples(1, 0)[0]])
    assert scores.shape == (4, 1)
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("model", [hmm, mrf])
def test_a_generative_model_of_one_gesture_prefers_that_gesture(model):
    arrays = model.fit(examples(1, seed=0)[0][:1], np.array([0]), **SIZES)
    scores = model.score(arrays, examples(20, seed=1)[0])
    same, backwards, larger = scores.reshape(3, 20).mean(axis=1)
    assert same > max(backwards, larger)


@every_model
def test_empty_unseen_and_wild_sequences_score_alike_alone_or_together(model):
    wild = Descriptors(np.full(2000, 5), np.full((2000, 2), 1e12), np.full(2000, 3))
    sequences = [NOTHING, wild, *examples(1, seed=1)[0], NOTHING]
    together = model.score(fitted(model), sequences)
    assert np.isfinite(together).all()
    assert together == pytest.approx(
        np.vstack([model.score(fitted(model), [s]) for s in sequences])
    )


@every_model
def test_refitting_and_saving_without_pickle_changes_no_score(model, tmp_path):
    sequences, labels = examples(6, seed=0)
    np.savez(tmp_path / "arrays.npz", **model.fit(sequences, labels, **SIZES))
    with np.load(tmp_path / "arrays.npz", allow_pickle=False) as saved:
        assert (model.score(dict(saved), sequences) == model.score(fitted(model), sequences)).all()


@pytest.mark.parametrize("model", [mrf, crf])
def test_order_within_a_start_zone_does_not_matter_to_a_clique(model):
    entities = performance(0, np.random.default_rng(1))
    order = np.lexsort((-np.arange(len(entities)), entities.zones))
    shuffled = Descriptors(entities.types[order], entities.features[order], entities.zones[order])
    first, second = model.score(fitted(model), [entities, shuffled])
    assert first == pytest.approx(second)


def test_the_crf_labels_each_entity():
    for entities, label in zip(*examples(1, seed=1), strict=True):
        assert crf.label_entities(fitted(crf), entities).tolist() == [label] * len(entities)


@every_model
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"types": np.array([6])}, "type 6"),
        ({"zones": np.array([-1])}, "zone -1"),
        ({"features": np.array([[1, np.nan]])}, "finite"),
        ({"features": np.ones((1, 3))}, r"\(1, 3\)"),
    ],
)
def test_a_malformed_sequence_is_refused(model, fault, message):
    sound = Descriptors(np.array([0]), np.ones((1, 2)), np.array([0]))
    with pytest.raises(DataError, match=message):
        model.score(fitted(model), [replace(sound, **fault)])


@every_model
def test_a_class_without_examples_is_refused(model):
    with pytest.raises(DataError, match="without gaps"):
        model.fit([NOTHING], np.array([1]), **SIZES)
