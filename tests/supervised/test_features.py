import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from wsi_core import HybridClassifier, WsiError
from wsi_core.reading.documents import Context
from wsi_core.supervised import transformers
from wsi_core.supervised.classifier import RIDGE, LineClassifier, Weights
from wsi_core.supervised.features import describe
from wsi_core.supervised.topology import MEASUREMENTS, adjacency_network, measure
from wsi_core.text.locating import locate


def bank(*texts):
    return [Context("bank", text) for text in texts]


def test_semantic_features_count_the_nearest_content_lemmas(model):
    known = bank("guitar song the loans of a loan bank, with the river water")
    features = transformers.SemanticFeatures(model, window=3).fit(known)
    names = [*model.vocabulary.names(features.columns_), "unseen"]
    rows = features.transform([*known, *bank("Zorp zorp bank river", "the bank")]).toarray()
    assert [dict(zip(names, row, strict=True)) for row in rows] == [
        {"loan": 2, "river": 1, "unseen": 0},
        {"loan": 0, "river": 1, "unseen": 2},
        {"loan": 0, "river": 0, "unseen": 0},
    ]


def test_a_line_without_its_target_is_named(model):
    with pytest.raises(WsiError, match="Context 1 does not contain 'bank'"):
        transformers.TfidfFeatures(model).fit(bank("a bank", "a river"))


@pytest.mark.parametrize(
    "name", ["SemanticFeatures", "TfidfFeatures", "ContextVectors", "TopicFeatures"]
)
def test_transformers_separate_senses_in_a_pipeline(model, merged, name):
    features = getattr(transformers, name)(model)
    pipeline = make_pipeline(features, HybridClassifier(LogisticRegression(alpha=0.01), 0.1))
    assert cross_val_score(pipeline, merged, [c.label for c in merged], cv=3).mean() > 0.85


def test_neighbours_and_topology_see_what_a_bag_of_words_cannot(model):
    contexts = bank("zorp bank", "blick bank", "bank zorp", "bank blick")
    bag, near = (
        make(model).fit_transform(contexts).toarray()
        for make in (transformers.TfidfFeatures, transformers.NeighbourFeatures)
    )
    assert bag[0] == pytest.approx(bag[2])
    assert near[0] @ near[2] < near[0] @ near[1]
    topological = transformers.TopologicalFeatures(model).fit(contexts)
    rings = [MEASUREMENTS.index(f"ring {ring} size") for ring in (1, 2, 3)]
    assert topological.transform(bank("zorp bank blick"))[0, rings].tolist() == [2, 4, 0]


def test_adjacency_network_skips_function_words_and_keeps_occurrences_apart():
    network = adjacency_network(np.array([[5, 7, 0, 9], [5, 7, 7, 0], [0, 0, 0, 0]]))
    edges = {(a, b): w for a, b, w in nx.from_scipy_sparse_array(network).edges(data="weight")}
    assert edges == {(0, 4): 1, (0, 5): 1, (1, 4): 2, (3, 4): 2}  # words 5, 7, 9 are nodes 3, 4, 5


@pytest.mark.parametrize("seed", range(4))
def test_topological_measurements_equal_networkx(seed):
    random = np.random.default_rng(seed)
    network = adjacency_network(random.integers(1, 40, (15, 6)) * (random.random((15, 6)) < 0.5))
    graph = nx.from_scipy_sparse_array(network)
    centrality = nx.betweenness_centrality(graph, normalized=False)
    for node, found in enumerate(measure(network, np.arange(15))):
        steps, expected = nx.single_source_shortest_path_length(graph, node), []
        for ring in (1, 2, 3, 4):
            members = [other for other, step in steps.items() if step == ring]
            strength = sum(dict(graph.degree(members, "weight")).values())
            expected += [len(members), strength, nx.density(graph.subgraph(members))]
        for weight in (None, "weight"):
            values = [graph.degree(other, weight) for other in graph[node]] or [0]
            expected += [np.mean(values), np.std(values)]
        expected += [sum(steps.values()) / max(len(steps) - 1, 1), centrality[node]]
        assert found == pytest.approx(expected, abs=1e-5)


def test_default_classifier_equals_ridge_regression(lines):
    labels = np.arange(len(lines)) % 5 // 2
    described = describe(lines.knowledge, lines.mentions)
    weights = Weights.fit(described, labels)
    used = sparse.csr_array(described.sparse)[:, weights.columns].toarray()
    matrix = np.column_stack([used, described.dense, np.ones(len(labels))])
    importance = np.bincount(labels)[labels] ** -0.5
    ridge = Ridge(RIDGE, fit_intercept=False).fit(
        matrix, np.eye(3)[labels], importance / importance.mean()
    )
    ours = np.vstack([weights.sparse, weights.dense, weights.bias])
    assert ours == pytest.approx(ridge.coef_.T, abs=0.01)


def test_two_lines_are_enough_and_each_answer_stands_alone(model):
    known = locate(model.vocabulary, bank("a bank loan with interest", "the river bank mud"))[0]
    classifier = LineClassifier.train(model, known, ["money", "river"])
    mentions = model.corpus.mentions(model.vocabulary.find("bank"))
    subjects = np.array(model.corpus.field("subject"))[model.corpus.document_of(mentions.positions)]
    assert (classifier.predict(mentions) == subjects).mean() > 0.95
    together = classifier.probabilities(mentions)
    assert classifier.probabilities(mentions[7:8]) == pytest.approx(together[7:8], abs=1e-5)
    assert classifier.probabilities(mentions[:0]).shape == (0, 2)
    assert LineClassifier.train(model, known[:1], [4]).predict(known).tolist() == [4, 4]


def test_an_extra_description_is_used(lines):
    def parity(mentions):
        return np.eye(2)[mentions.positions % 2]

    labels, known, new = lines.mentions.positions % 2, slice(0, None, 2), slice(1, None, 2)
    classifier = LineClassifier.train(lines.knowledge, lines.mentions[known], labels[known], parity)
    assert np.array_equal(classifier.predict(lines.mentions[new]), labels[new])
