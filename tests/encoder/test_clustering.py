from itertools import combinations, product

import numpy as np
import pytest

from wsi_core.methods.contextual.clustering import Clusters, cosines_across_forms
from wsi_core.methods.contextual.settings import GAP_FILLER
from wsi_core.methods.kinship import relative_density
from wsi_core.numeric import unit
from wsi_core.senses.stability import Replicas


def planted(sizes, seed=0):
    """Noisy points around one centre a sense, with a direction that all share."""
    random = np.random.default_rng(seed)
    labels = np.repeat(range(len(sizes)), sizes)
    centres = random.normal(size=(len(sizes), 300)) + random.normal(size=300) / 2
    points = unit(centres[labels] + random.normal(size=(len(labels), 300))).astype(np.float32)
    return points, labels


def grown(points):
    groups = Clusters.of(points @ points.T, GAP_FILLER)
    return groups, groups.tree(points, GAP_FILLER)


def stability(points, members, centroids):
    def replica(rows):
        tree = grown(points[rows])[1]
        return tree.members, tree.centroids

    size = len(points)
    replicas = Replicas.grow(replica, points, np.ones(size), np.arange(size), size)
    return replicas.stability(members, centroids)


@pytest.mark.parametrize("sizes", [[200], [30], [100, 100], [280, 12, 8], [15, 15, 15, 15]])
def test_planted_senses_are_stable_nodes_and_the_cut_counts_them(sizes):
    points, labels = planted(sizes)
    groups, tree = grown(points)
    nodes = tree.nodes(tree.suggested_k)
    senses = np.arange(len(sizes))[:, None] == labels
    assert sorted((tree.members[nodes] @ groups.members).tolist()) == sorted(senses.tolist())
    assert stability(points, tree.members, tree.centroids)[nodes].min() > 0.85


def test_a_sense_outweighs_an_inflection_of_about_its_strength():
    senses, forms = np.arange(40) % 2, np.arange(40) // 20
    points = unit(np.hstack([np.eye(2)[senses], 1.2 * np.eye(2)[forms]]))
    plain, levelled = points @ points.T, cosines_across_forms(points, forms, 0.4)
    same_form, same_sense = (0, 1), (0, 20)
    assert plain[same_form] > plain[same_sense] and levelled[same_form] < levelled[same_sense]
    np.testing.assert_allclose(cosines_across_forms(points, 0 * forms, 0.4), plain, atol=1e-9)


def test_an_arbitrary_group_is_unstable():
    points, _ = planted([100, 100])
    assert stability(points, (np.arange(200) % 4 == 0)[None], points) < 0.4


def test_relative_density_is_a_ratio_of_means_over_pairs():
    points, labels = planted([4, 6])
    cosines, groups = points @ points.T, np.eye(2)[labels].T
    across = np.mean([cosines[pair] for pair in product(range(4), range(4, 10))])
    first, second = (
        np.mean([cosines[pair] for pair in combinations(own, 2)])
        for own in (range(4), range(4, 10))
    )
    found = relative_density(groups @ (cosines - np.eye(10)) @ groups.T, np.array([4, 6]))
    assert found[0, 1] == pytest.approx(across / (first * second) ** 0.5, rel=1e-5)


@pytest.mark.parametrize("points", [np.ones((1, 1)), np.ones((50, 1)), np.zeros((9, 2))])
def test_one_line_and_identical_or_empty_ones_make_one_leaf(points):
    assert grown(points)[1].max_k == 1


def test_two_lines_repeated_make_two_leaves():
    points = unit(np.random.default_rng(0).normal(size=(2, 50)))[np.arange(60) % 2]
    leaves = grown(points)[0].members.argmax(axis=0)
    assert set(leaves) == {0, 1} and (leaves[::2] != leaves[1::2]).all()
