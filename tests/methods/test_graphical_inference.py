import itertools

import numpy as np
import pycrfsuite
import pytest
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import logsumexp

from gestrel.methods.graphical import Descriptors, crf, hcrf, hmm
from gestrel.methods.graphical.descriptors import scaled
from gestrel.methods.graphical.design import Design
from gestrel.methods.graphical.forest import CHAIN_START, CHAIN_STEP, ROOT, chains, zone_cliques
from gestrel.methods.graphical.inference import max_product, sum_product

seeded = settings(derandomize=True, deadline=None, max_examples=25)
seeds = st.integers(0, 2**32 - 1)
forests = st.one_of(
    st.lists(st.integers(0, 5), min_size=1, max_size=3).map(chains),
    st.lists(st.lists(st.integers(0, 1), max_size=3), min_size=1, max_size=2).map(
        lambda starts: zone_cliques([np.array(zones, int) for zones in starts], 2)
    ),
)


def numerical_gradient(function, values, step=1e-6):
    gradient = np.empty_like(values)
    for index in np.ndindex(values.shape):
        nudge = np.zeros_like(values)
        nudge[index] = step
        gradient[index] = (function(values + nudge) - function(values - nudge)) / (2 * step)
    return gradient


@seeded
@given(forests, seeds, st.sampled_from([1, 2000]))
def test_inference_agrees_with_trying_every_labelling(forest, seed, spread):
    rng = np.random.default_rng(seed)
    unary = rng.normal(0, spread, (len(forest.parents), 2, 3))
    pairwise = rng.normal(0, 2, (4, 2, 3, 3))
    beliefs, best = sum_product(forest, unary, pairwise), max_product(forest, unary, pairwise)
    marginals, counts = np.zeros_like(unary), np.zeros_like(pairwise)
    for (tree, (first, stop)), model in itertools.product(
        enumerate(itertools.pairwise(forest.bounds)), range(2)
    ):
        nodes = np.arange(first, stop)
        states = np.array(list(itertools.product(range(3), repeat=len(nodes))), int)
        parents = forest.parents[nodes]
        above = np.where(parents == ROOT, 0, states[:, np.maximum(parents - first, 0)])
        singles, pairs = (nodes, model, states), (forest.links[nodes], model, above, states)
        potentials = (unary[singles] + pairwise[pairs]).sum(axis=1)
        assert beliefs.log_partition[tree, model] == pytest.approx(logsumexp(potentials))
        assert best[nodes, model].tolist() == states[potentials.argmax()].tolist()
        chances = np.exp(potentials - logsumexp(potentials))[:, None]
        np.add.at(marginals, singles, chances)
        np.add.at(counts, pairs, chances)
    assert beliefs.expectations()[0] == pytest.approx(marginals, abs=1e-9)
    assert beliefs.expectations()[1] == pytest.approx(counts, abs=1e-9)


def test_a_long_chain_agrees_with_hmmlearn():
    rng = np.random.default_rng(0)
    peer = CategoricalHMM(4)
    peer.startprob_, peer.transmat_ = rng.dirichlet(np.ones(4)), rng.dirichlet(np.ones(4), 4)
    peer.emissionprob_ = rng.dirichlet(np.ones(6), 4)
    symbols, lengths = rng.integers(0, 6, (3001, 1)), [3000, 1]
    unary = np.log(peer.emissionprob_.T)[symbols]
    pairwise = np.log([[np.tile(peer.startprob_, (4, 1))], [peer.transmat_]])

    beliefs = sum_product(chains(lengths), unary, pairwise)
    assert beliefs.log_partition.sum() == pytest.approx(peer.score(symbols, lengths))
    assert beliefs.expectations()[0][:, 0] == pytest.approx(peer.predict_proba(symbols, lengths))
    # Repeated symbols let several paths tie, so compare the paths' probabilities.
    path = max_product(chains([3000]), unary[:3000], pairwise)[:, 0]
    steps = (
        pairwise[CHAIN_STEP, 0, path[:-1], path[1:]].sum() + pairwise[CHAIN_START, 0, 0, path[0]]
    )
    total = steps + unary[np.arange(3000), 0, path].sum()
    assert total == pytest.approx(peer.decode(symbols[:3000])[0])


def test_a_fitted_hmm_scores_as_hmmlearn_does_with_the_same_gaussians():
    features = np.random.default_rng(0).normal(size=(40, 2)).cumsum(axis=0)
    entities = Descriptors(np.zeros(40, int), features, np.zeros(40, int))
    arrays = hmm.fit([entities], np.array([0]), types=1, zones=1)
    linear, square = np.split(arrays["weights"][0, 1:, 0].T, 2, axis=1)
    peer = GaussianHMM(hmm.STATES)
    peer.means_, peer.covars_ = -linear / square / 2, -0.5 / square
    peer.startprob_ = np.exp(arrays["pairwise"][CHAIN_START, 0, 0])
    peer.transmat_ = np.exp(arrays["pairwise"][CHAIN_STEP, 0])
    expected = peer.score(scaled([entities], arrays["scales"], 1).features)
    assert 40 * hmm.score(arrays, [entities])[0, 0] == pytest.approx(expected)


def test_the_crf_loss_has_the_optimum_that_crfsuite_finds(tmp_path):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, (12, 6))
    terms = np.abs(rng.normal(labels[..., None] * [1, 0], 1))
    items = [[{"a": a, "b": b} for a, b in sequence] for sequence in terms]
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params(
        {"c2": 0.5, "epsilon": 1e-9, "delta": 1e-12, "feature.possible_transitions": True}
    )
    for sequence, truth in zip(items, labels, strict=True):
        trainer.append(sequence, truth.astype(str))
    trainer.train(str(tmp_path / "peer"))

    design = Design(chains([6] * 12), np.zeros((72, 1), int), terms.reshape(72, 2))

    def unpack(flat):  # crfsuite has no starting potential
        return flat[:6].reshape(1, 2, 1, 3), np.r_[np.zeros(9), flat[6:]].reshape(2, 1, 3, 3)

    def penalised(flat):
        value, by_weight, by_pair = crf.loss(design, labels.ravel(), *unpack(flat))
        gradient = np.r_[by_weight.ravel(), by_pair[CHAIN_STEP].ravel()]
        return 12 * value + flat @ flat / 2, 12 * gradient + flat

    weights, pairwise = unpack(minimize(penalised, np.zeros(15), jac=True).x)
    marginals, _ = sum_product(design.forest, design.unary(weights), pairwise).expectations()
    best = max_product(design.forest, design.unary(weights), pairwise)
    with pycrfsuite.Tagger().open(str(tmp_path / "peer")) as peer:
        assert peer.tag(items[0]) == best[:6, 0].astype(str).tolist()
        expected = [[peer.marginal(label, place) for label in "012"] for place in range(6)]
    assert marginals[:6, 0] == pytest.approx(np.array(expected), abs=1e-4)


@seeded
@given(forests, seeds, st.sampled_from([crf, hcrf]))
def test_gradients_agree_with_finite_differences(forest, seed, model):
    rng = np.random.default_rng(seed)
    count, models = len(forest.entity_nodes), 1 if model is crf else 3
    design = Design(forest, rng.integers(0, 3, (count, 2)), rng.normal(size=(count, 2)))
    labels = rng.integers(0, 2, len(forest.parents) if model is crf else len(forest.bounds) - 1)
    weights, pairwise = rng.normal(size=(3, 2, models, 2)), rng.normal(size=(4, models, 2, 2))

    _, by_weight, by_pair = model.loss(design, labels, weights, pairwise)
    expected = numerical_gradient(lambda at: model.loss(design, labels, at, pairwise)[0], weights)
    assert by_weight == pytest.approx(expected, abs=1e-6)
    expected = numerical_gradient(lambda at: model.loss(design, labels, weights, at)[0], pairwise)
    assert by_pair == pytest.approx(expected, abs=1e-6)
