from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from wsi_core.hybrid.graph import ClassGraph
from wsi_core.hybrid.network import Network

quick = settings(max_examples=80, deadline=None, derandomize=True, database=None)


def class_graph(graph):
    return ClassGraph.of(sparse.csr_array(nx.to_numpy_array(graph, dtype=bool)))


def recomputed(graph):
    regular = len({degree for _, degree in graph.degree if degree}) < 2
    return [
        0 if regular else nx.degree_assortativity_coefficient(graph),
        nx.average_clustering(graph),
        2 * graph.number_of_edges() / len(graph),
    ]


def assert_update_is_exact(graph, linked):
    links = sparse.csr_array(np.isin(np.arange(len(graph)), list(linked))[None])
    ours = class_graph(graph)
    assert ours.measures == pytest.approx(recomputed(graph), abs=1e-12)
    graph.add_node("new")
    graph.add_edges_from(("new", vertex) for vertex in linked)
    assert ours.measures_with(links)[0] == pytest.approx(recomputed(graph), abs=1e-12)


@quick
@given(st.integers(1, 14), st.floats(0, 1), st.integers(0, 999), st.sets(st.integers(0, 13)))
def test_update_equals_networkx_on_random_graphs(n, density, seed, linked):
    assert_update_is_exact(nx.gnp_random_graph(n, density, seed), {v for v in linked if v < n})


@pytest.mark.parametrize(
    "make", [nx.empty_graph, nx.complete_graph, nx.cycle_graph, nx.path_graph, nx.star_graph]
)
@pytest.mark.parametrize("linked", [[], [0], [0, 4], range(5)])
def test_update_equals_networkx_on_degenerate_graphs(make, linked):
    assert_update_is_exact(make(5), linked)


def test_update_equals_networkx_on_a_large_sparse_graph():
    assert_update_is_exact(nx.watts_strogatz_graph(500, 4, 0.2, seed=0), [0, 1, 2, 70])


def test_dense_class_neither_overflows_nor_cancels():
    n, s = 1600, 1599
    graph = ClassGraph.of(sparse.csr_array(~np.eye(n, dtype=bool)))
    after = graph.measures_with(sparse.csr_array((np.arange(n) < s)[None]))[0]
    # A complete graph that lacks one edge; at n = 2 it is a path, with r = −1.
    assert after[0] == pytest.approx(-2 / n, abs=1e-14)
    assert after[1] == pytest.approx(1 - (n - 1) / (n + 1) * 2 / (n * (n - 1)), abs=1e-13)
    assert graph.measures.tolist() == [0, 1, n - 1]


def linked_by_the_book(points, k, radius):
    def length(i, j):
        return round(float(np.linalg.norm(points[i] - points[j])), 10)

    graph = nx.empty_graph(len(points))
    for i in graph:
        others = sorted((length(i, j), j) for j in graph if j != i)
        close = [j for distance, j in others if distance < radius]
        graph.add_edges_from(
            (i, j) for j in (close if len(close) > k else dict(map(reversed, others[:k])))
        )
    for _, i, j in sorted((length(i, j), i, j) for i, j in combinations(graph, 2)):
        if not nx.has_path(graph, i, j):
            graph.add_edge(i, j)
    return nx.to_numpy_array(graph, dtype=bool)


@quick
@given(
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=20),
    st.integers(1, 3),
    st.sampled_from([0.05, 0.1, 0.2, 0.3, 5]),
    st.sampled_from([0, 20]),
    st.sampled_from([np.asarray, sparse.csr_array]),
)
def test_links_follow_the_rule_through_ties_and_duplicates(cells, k, radius, padding, container):
    points = np.pad(np.array(cells) * 0.1, [(0, 0), (0, padding)], constant_values=0.3)
    (graph,) = Network.build(container(points), np.zeros(len(points)), k, radius).graphs
    assert np.array_equal(graph.adjacency.toarray(), linked_by_the_book(points, k, radius))
