import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_expit

from wsi_core.dive.counts import Counts
from wsi_core.dive.training import (
    Negatives,
    fold_in,
    negative_weight,
    positive_gradient,
    thin,
    train,
)
from wsi_core.progress import silent
from wsi_core.workers import Workers


def as_counts(dense):
    sparse = csr_array(dense.astype(np.float32))
    columns = sparse.indices.astype(np.uint16)
    return Counts(sparse.indptr.astype(np.int64), columns, sparse.data, dense.shape[1])


def objective(pairs, words, contexts, chances, k=1.5):
    """Equation 1 as it is printed."""
    totals, value = pairs.sum(axis=1), 0.0
    for w, word in enumerate(words):
        expectation = chances @ log_expit(-contexts @ word)
        for c, context in enumerate(contexts):
            value += pairs[w, c] * log_expit(word @ context)
            value += k * totals.mean() / totals[w] * pairs[w, c] * expectation
    return value


def numerical_gradient(function, matrix):
    steps = 1e-5 * np.eye(matrix.size).reshape(-1, *matrix.shape)
    slopes = [(function(matrix + step) - function(matrix - step)) / 2e-5 for step in steps]
    return np.reshape(slopes, matrix.shape)


def test_gradients_are_those_of_equation_1():
    random = np.random.default_rng(0)
    pairs = 20 * random.poisson(1.0, (7, 7)) + 20 * np.eye(7)
    pairs += pairs.T
    word_counts = pairs.sum(axis=1) / 20
    chances, weight = word_counts / word_counts.sum(), negative_weight(word_counts)
    words, contexts = random.random((2, 7, 3), np.float32)

    def gradient(rows, others, own_weights, other_weights):
        up = positive_gradient(*as_counts(pairs).rows(0, 7), rows, others)
        negatives = Negatives.sample(others, other_weights, 7, random)
        return up - own_weights[:, None] * negatives.gradient(rows)

    weights = np.full(7, weight)
    by_words = numerical_gradient(lambda w: objective(pairs, w, contexts, chances), words)
    by_contexts = numerical_gradient(lambda c: objective(pairs, words, c, chances), contexts)
    assert gradient(words, contexts, weights, chances) == pytest.approx(by_words, rel=1e-3)
    assert gradient(contexts, words, chances, weights) == pytest.approx(by_contexts, rel=1e-3)


def test_sampled_negatives_are_unbiased():
    random = np.random.default_rng(0)
    others, weights, rows = random.random((200, 4)) ** 3, random.random(200), random.random((3, 4))
    exact = (weights / (1 + np.exp(-rows @ others.T))) @ others
    samples = [Negatives.sample(others, weights, 20, random).gradient(rows) for _ in range(300)]
    assert np.mean(samples, axis=0) == pytest.approx(exact, rel=0.005)


def test_thinning_is_unbiased_and_keeps_to_its_budget():
    dense = np.random.default_rng(0).geometric(0.2, (1, 60))
    mean = np.zeros(60)
    for seed in range(1000):
        sample = thin(as_counts(dense), np.arange(1), np.array([12]), 50, seed)
        assert len(sample.values) <= 13
        mean[sample.columns] += sample.values / 1000
    assert mean[:50] == pytest.approx(dense[0, :50], abs=1)
    assert not mean[50:].any()


@pytest.fixture(scope="module")
def planted():
    """Four groups of 30 words. Word 120 has the contexts of the first two, and 121 of the first."""
    random = np.random.default_rng(0)
    pairs = np.zeros((123, 123))
    pairs[:120, :120] = np.kron(np.eye(4), np.ones((30, 30))) * random.poisson(40, (120, 120))
    pairs[120, :60], pairs[121, :30], pairs[122, :2] = 200, 70, 1
    pairs += pairs.T
    return as_counts(pairs), np.ceil(pairs.sum(axis=1) / 20).astype(int)


def test_a_word_whose_contexts_include_another_s_is_larger_in_every_topic(planted):
    words, contexts = train(*planted, 123, 6, 0, Workers(), silent)
    broad, narrow = words[120], words[121]
    assert min(words.min(), contexts.min()) == 0
    assert (narrow <= broad + 0.02 * broad.max()).all()
    assert narrow.max() > 0.2 * broad.max()
    assert (broad > narrow + 0.5 * broad.max()).any()  # the second group's topic


def test_folding_in_finds_what_training_does(planted):
    words, contexts = train(*planted, 123, 6, 0, Workers(), silent)
    folded = fold_in(*planted, 120, contexts, 0, Workers())
    groups = contexts[:120].T
    assert folded[:2] @ groups == pytest.approx(words[120:122] @ groups, abs=0.15)
    assert not folded[2].any()


def test_the_seed_decides_the_result_and_the_workers_do_not(planted, monkeypatch):
    monkeypatch.setattr("wsi_core.dive.training._ROWS_A_TASK", 16)
    one, three, other = (
        train(*planted, 123, 6, seed, Workers(count), silent)[0]
        for seed, count in ((0, 1), (0, 3), (1, 1))
    )
    assert np.array_equal(one, three)
    assert not np.array_equal(one, other)
