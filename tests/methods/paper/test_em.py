import numpy as np
import pytest

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.methods.paper.em import refine, retag
from wsi_core.methods.paper.skipgram import sentences_of, train_skipgram
from wsi_core.numeric import unit

BANK, MONEY, RIVER = 0, np.arange(1, 31), np.arange(31, 61)


@pytest.fixture(scope="module")
def sentences():
    random = np.random.default_rng(0)
    rows = np.array([random.choice(topic, 20) for topic in [MONEY, RIVER] * 500], np.int32)
    rows[:, 10] = BANK
    return rows


@pytest.fixture(scope="module")
def skipgram(sentences):
    return train_skipgram(sentences, 62)  # the last key never occurs


@pytest.fixture
def random_senses():
    random = np.random.default_rng(1)
    words = random.normal(size=(6, 4)).astype(np.float32)
    split = {1: random.normal(size=(3, 4)), 5: random.normal(size=(2, 4))}
    return words, SenseVectors.splitting(words, split)


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_the_last_sentence_is_padded():
    assert sentences_of(np.arange(22)).tolist() == [list(range(20)), [20, 21] + [-1] * 18]


def test_skipgram_keeps_the_order_of_keys_and_follows_its_seed(sentences, skipgram):
    nearest = (unit(skipgram.vectors) @ skipgram.vectors[1]).argsort()[-30:]
    assert set(nearest) == set(MONEY)
    np.testing.assert_array_equal(train_skipgram(sentences, 62).vectors, skipgram.vectors)


def test_retagging_matches_a_plain_loop(random_senses):
    words, senses = random_senses
    sentences = sentences_of(np.random.default_rng(2).integers(6, size=190))
    for sentence, tags in zip(sentences, retag(sentences, words, senses), strict=True):
        assert ((sentence < 0) == (tags < 0)).all()
        kept = sentence[sentence >= 0]
        for place, word in enumerate(kept):
            context = words[np.delete(kept, place)].mean(axis=0)
            best = np.argmax([cosine(sense, context) for sense in senses.of(word)])
            assert tags[place] == senses.starts[word] + best


def test_each_context_word_takes_its_closest_sense(random_senses):
    _, senses = random_senses
    windows = np.random.default_rng(3).integers(6, size=(30, 4))
    best, contexts = senses.best_fit(senses.of(1), windows)
    for window, chosen, context in zip(windows, best, contexts, strict=True):
        means = [
            np.mean([max(senses.of(w), key=lambda v: cosine(v, sense)) for w in window], axis=0)
            for sense in senses.of(1)
        ]
        assert chosen == np.argmax(list(map(cosine, means, senses.of(1))))
        np.testing.assert_allclose(context, unit(means[chosen]), atol=1e-5)


def test_refinement_moves_each_sense_to_its_topic(sentences, skipgram):
    vectors = skipgram.vectors
    money, river = vectors[MONEY].mean(axis=0), vectors[RIVER].mean(axis=0)
    leaning = np.array([0.55 * money + 0.45 * river, 0.45 * money + 0.55 * river])
    refined = refine([sentences] * 3, skipgram, SenseVectors.splitting(vectors, {BANK: leaning}))
    bank = refined.senses.of(BANK)
    assert cosine(*bank) < cosine(*leaning) - 0.1
    tags = retag(sentences, refined.words, refined.senses)[:, 10]
    assert tags.tolist() == [0, 1] * 500
    np.testing.assert_allclose(refined.words[BANK], bank.mean(axis=0), atol=1e-5)
    assert np.isfinite(refined.words).all()


def test_a_random_start_breaks_the_tie_between_equal_senses(sentences, skipgram):
    twins = SenseVectors.splitting(skipgram.vectors, {BANK: skipgram.vectors[[BANK, BANK]]})
    refined = refine([sentences] * 3, skipgram, twins, random_start=True)
    tags = retag(sentences, refined.words, refined.senses)[:, 10]
    assert tags.tolist() in ([0, 1] * 500, [1, 0] * 500)
