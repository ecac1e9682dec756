import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from wsi_core import HybridClassifier
from wsi_core.hybrid import FuzzySVM, Memberships, Network
from wsi_core.hybrid.folds import stratified_folds
from wsi_core.hybrid.graph import ClassGraph
from wsi_core.hybrid.low_level import LOW_LEVEL, fuzzy_weights
from wsi_core.hybrid.toys import paper_toy

X, Y = load_iris(return_X_y=True)


@pytest.mark.parametrize("estimator", [HybridClassifier(), FuzzySVM(cv=2)])
def test_is_a_scikit_learn_estimator(estimator):
    check_estimator(estimator, on_skip=None)


def test_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), HybridClassifier(LogisticRegression()))
    grid = {"hybridclassifier__compliance": [0.2, 1], "hybridclassifier__low_level__C": [10]}
    search = GridSearchCV(pipeline, grid, cv=3).fit(X, Y)
    assert search.best_params_["hybridclassifier__compliance"] == 0.2
    assert search.best_score_ > 0.9


def path_and_cycle(cycle_distance, **options):
    """The origin links to one end pair of a path, and to one vertex of a 6-cycle if it is near."""
    points = (np.array([[0.5], [0.5], [9], [9]]), np.array([[cycle_distance]] + [[9]] * 5))
    graphs = tuple(
        ClassGraph.of(sparse.csr_array(nx.to_numpy_array(graph, dtype=bool)))
        for graph in (nx.path_graph(4), nx.cycle_graph(6))
    )
    low = np.array([[0.3, 0.7]])
    return Network(points, graphs, 3, 1.0).memberships(np.zeros((1, 1)), low, **options)


def test_equations_against_a_calculation_by_hand():
    terms = path_and_cycle(0.5)
    assert terms.changes[0].ravel() == pytest.approx([7 / 18, 7 / 15, 1 / 2, 8 / 13, 0, 0])
    assert terms.high[0] == pytest.approx([0.437227, 0.562773], abs=1e-6)
    assert terms.blend(0.25)[0, 0] == pytest.approx(0.75 * 0.3 + 0.25 * 0.437227, abs=1e-6)
    assert path_and_cycle(0.5, alpha=(0, 0, 1)).high[0] == pytest.approx([0.6 / 1.6, 1 / 1.6])


def test_both_conventions_for_an_unlinked_class():
    assert path_and_cycle(1.0).high[0] == pytest.approx([0.612964, 0.387036], abs=1e-6)
    assert path_and_cycle(1.0, unlinked="zero").high[0].tolist() == [1, 0]
    far = HybridClassifier(GaussianNB(), unlinked="zero").fit(X, Y).memberships(X[:3] + 50)
    assert np.array_equal(far.high, far.low)


@pytest.mark.parametrize("name", LOW_LEVEL)
def test_no_compliance_is_the_low_level_classifier(name):
    hybrid = HybridClassifier(LOW_LEVEL[name](75), compliance=0).fit(X[::2], Y[::2])
    alone = LOW_LEVEL[name](75).fit(X[::2], Y[::2])
    assert np.array_equal(hybrid.predict_proba(X), alone.predict_proba(X))
    assert np.array_equal(hybrid.predict(X), alone.predict(X))


def test_a_tie_goes_to_the_low_level_classifier():
    terms = Memberships(np.array([[0.2, 0.8]]), np.array([[0.8, 0.2]]), None, None)
    assert [terms.winners(compliance)[0] for compliance in (0.5, 0.51)] == [1, 0]


def test_sparse_dense_and_shifted_input_agree():
    counts = np.random.default_rng(0).poisson(0.3, (90, 30)).astype(float)
    labels = np.arange(60) % 3

    def high(train, test):
        return HybridClassifier().fit(train, labels).memberships(test).high

    expected = high(counts[:60], counts[60:])
    assert len(np.unique(expected)) > 10
    assert high(sparse.csr_matrix(counts[:60]), counts[60:]) == pytest.approx(expected)
    assert high(counts[:60], sparse.csc_array(counts[60:])) == pytest.approx(expected)
    assert high(counts[:60] + 1e8, counts[60:] + 1e8) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("points", "labels", "radius"),
    [
        ([0, 1, 3, 10, 12, 14], "aaabbb", 2),
        ([0, 0, 0, 0, 0.5, 7, 7], "aaaaabb", 0.5),
        ([4, 4], "ab", 1),
        ([0, 3], "ab", 3),
        ([1], "a", 1),
    ],
)
def test_automatic_radius_and_tiny_classes(points, labels, radius):
    points = np.array(points)[:, None]
    hybrid = HybridClassifier(compliance="auto", n_neighbors=1).fit(points, list(labels))
    assert hybrid.radius_ == radius
    assert hybrid.predict_proba(points).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_self_training_equals_refitting_by_hand(container):
    settings = {"radius": 0.6, "compliance": 0.4}
    known, labels, new = X[::3], Y[::3], X[52:140:11]
    hybrid = HybridClassifier(self_training=True, **settings).fit(container(known), labels)
    together = hybrid.predict_proba(container(new))
    assert np.array_equal(together, hybrid.predict_proba(container(new)))
    for point, expected in zip(new[:, None], together, strict=True):
        plain = HybridClassifier(**settings).fit(container(known), labels)
        assert plain.predict_proba(container(point))[0] == pytest.approx(expected)
        known, labels = np.vstack([known, point]), np.r_[labels, plain.predict(point)]


def test_cross_validation_raises_compliance_only_when_it_helps():
    toy = paper_toy()
    blind = LogisticRegression(alpha=1e9)
    assert HybridClassifier(blind, "auto", radius=0.04).fit(toy.points, toy.labels).compliance_ > 0
    assert HybridClassifier(GaussianNB(), "auto").fit(X[:100], Y[:100]).compliance_ == 0


@pytest.mark.parametrize("seed", range(3))
def test_the_papers_toy_claim_and_where_it_fails(seed):
    def right(toy):
        svm = FuzzySVM(gamma=toy.gamma, fuzzy=False)
        hybrid = HybridClassifier(svm, radius=toy.radius)
        hybrid.fit(toy.points[~toy.held_out], toy.labels[~toy.held_out])
        terms = hybrid.memberships(toy.points[toy.held_out])
        return [(terms.winners(compliance) == 0).sum() for compliance in (0, 0.5, 0.8)]

    assert right(paper_toy(seed=seed)) == [0, 5, 5]
    assert right(paper_toy(seed=seed, overlap=True))[1] < 5


def test_fuzzy_weights_fall_with_distance_from_the_class_centre():
    weights = fuzzy_weights(np.array([[0.0], [1], [5], [9]]), np.array([0, 0, 0, 1]))
    assert weights == pytest.approx([1 - 2 / 3.001, 1 - 1 / 3.001, 1 - 3 / 3.001, 1])


def test_folds_spread_each_class_and_keep_groups_together():
    labels, groups = np.repeat([0, 1], [20, 4]), np.arange(24) // 2
    folds = stratified_folds(labels, 5, groups=groups)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(24))
    for train, test in folds:
        assert set(labels[train]) == {0, 1}
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize(
    "option",
    [
        {"compliance": 1.5},
        {"compliance": float("nan")},
        {"radius": "wide"},
        {"n_neighbors": 0},
        {"alpha": (0, 0, 0)},
        {"unlinked": "skip"},
        {"low_level": LinearSVC()},
    ],
)
def test_a_bad_setting_is_named(option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} is .* must be"):
        HybridClassifier(**option).fit(X, Y)


def test_a_compliance_set_after_fitting_takes_effect():
    changed = HybridClassifier(GaussianNB(), 0.8).fit(X, Y).set_params(compliance=0)
    assert np.array_equal(changed.predict_proba(X), GaussianNB().fit(X, Y).predict_proba(X))
