from itertools import combinations, product

import numpy as np
import pytest

from wsi_core.contextual.clustering import (
    cluster,
    cosines_across_forms,
    relative_density,
    stability,
)
from wsi_core.dive.space import unit


def planted(sizes, seed=0):
    """Cosines of noisy points around one centre a sense, with a direction that all share."""
    random = np.random.default_rng(seed)
    labels = np.repeat(range(len(sizes)), sizes)
    centres = random.normal(size=(len(sizes), 300)) + random.normal(size=300) / 2
    points = unit(centres[labels] + random.normal(size=(len(labels), 300))).astype(np.float32)
    return points @ points.T, labels


@pytest.mark.parametrize("sizes", [[200], [30], [100, 100], [280, 12, 8], [15, 15, 15, 15]])
def test_planted_senses_are_stable_nodes_and_the_cut_counts_them(sizes):
    cosines, labels = planted(sizes)
    hierarchy = cluster(cosines)
    senses = (np.arange(len(sizes))[:, None] == labels).astype(np.float32)
    assert all(sense in hierarchy.mentions_under.tolist() for sense in senses.tolist())
    assert hierarchy.suggested_k == len(sizes)
    assert stability(cosines, senses).min() > 0.85


def test_a_sense_outweighs_an_inflection_of_about_its_strength():
    senses, forms = np.arange(40) % 2, np.arange(40) // 20
    points = unit(np.hstack([np.eye(2)[senses], 1.2 * np.eye(2)[forms]]))
    plain, levelled = points @ points.T, cosines_across_forms(points, forms)
    same_form, same_sense = (0, 1), (0, 20)
    assert plain[same_form] > plain[same_sense] and levelled[same_form] < levelled[same_sense]
    np.testing.assert_allclose(cosines_across_forms(points, 0 * forms), plain, atol=1e-9)


def test_an_arbitrary_group_is_unstable():
    cosines, _ = planted([100, 100])
    assert stability(cosines, (np.arange(200) % 4 == 0).astype(np.float32)[None]) < 0.4


def test_relative_density_is_a_ratio_of_means_over_pairs():
    cosines, labels = planted([4, 6])
    across = np.mean([cosines[pair] for pair in product(range(4), range(4, 10))])
    first, second = (
        np.mean([cosines[pair] for pair in combinations(own, 2)])
        for own in (range(4), range(4, 10))
    )
    found = relative_density(cosines, np.eye(2)[labels].T)
    assert found[0, 1] == pytest.approx(across / (first * second) ** 0.5, rel=1e-5)


@pytest.mark.parametrize(
    "cosines", [np.ones((1, 1)), np.eye(5), np.ones((50, 50)), np.zeros((9, 9))]
)
def test_few_identical_or_empty_lines_make_one_leaf(cosines):
    hierarchy = cluster(cosines)
    assert not hierarchy.leaves.any()
    assert stability(cosines, hierarchy.mentions_under).tolist() == [1]


def test_two_lines_repeated_make_two_leaves():
    points = unit(np.random.default_rng(0).normal(size=(2, 50)))[np.arange(60) % 2]
    leaves = cluster(points @ points.T).leaves
    assert set(leaves) == {0, 1} and (leaves[::2] != leaves[1::2]).all()
