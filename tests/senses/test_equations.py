"""Equations 3 to 7 of the paper, written out with loops."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import cosine

from wsi_core.dive.ego import ego_network, global_similarity


def top_words(space, topic, count):
    ranked = sorted(space.vocabulary.by_frequency, key=lambda word: -space.dive[word, topic])
    return ranked[:count]


def test_ego_network_follows_equations_4_and_5(model):
    dive = model.space.dive
    query = dive[model.vocabulary.find("bank")]
    threshold = 0.01 * np.mean([value for value in query if value > 0])
    nodes = [topic for topic, value in enumerate(query) if value > threshold]
    blocks = [model.space.top_words[j, :100] for j in range(len(query))]
    features = {
        i: [dive[word, i] * query[j] for j, block in enumerate(blocks) for word in block]
        for i in nodes
    }

    ego = ego_network(model.space, query)
    assert sorted(ego.topics) == nodes
    assert len(nodes) >= 2
    for (row, column), found in np.ndenumerate(ego.similarity):
        i, j = ego.topics[row], ego.topics[column]
        damping = math.log(min(query[i], query[j]) / threshold)
        assert found == pytest.approx((1 - cosine(features[i], features[j])) * damping, abs=1e-4)


def test_top_words_are_those_with_the_highest_values(model):
    for topic, words in enumerate(model.space.top_words):
        expected = model.space.dive[top_words(model.space, topic, 100), topic]
        assert np.array_equal(model.space.dive[words[:100], topic], expected)


def test_global_similarity_follows_equation_3(model):
    dive, topics = model.space.dive, np.array([0, 3, 7])
    expected = [[1 - cosine(dive[:, i], dive[:, j]) for j in topics] for i in topics]
    assert global_similarity(model.space, topics) == pytest.approx(np.array(expected), abs=1e-5)


def test_the_paper_s_sense_vectors_follow_equations_6_and_7(model):
    space = model.space

    def topic_vector(topic):
        words = top_words(space, topic, 1000)
        values = space.dive[words, topic].astype(float)
        return np.average(space.vectors[words], axis=0, weights=np.exp(values / values.mean()))

    cut = model.senses("bank", method="paper")
    query = space.dive[model.vocabulary.find("bank")]
    mean = np.mean([query[topic.id] for sense in cut for topic in sense.topics])
    assert cut.k == 2
    for sense in cut:
        topics = [topic.id for topic in sense.topics]
        vectors = [topic_vector(topic) for topic in topics]
        expected = np.average(vectors, axis=0, weights=np.exp(query[topics] / mean))
        assert sense.vector == pytest.approx(expected, abs=1e-4)


def test_a_word_without_topics_has_an_empty_ego_network(model):
    assert ego_network(model.space, np.zeros(model.space.topics)).similarity.shape == (0, 0)
