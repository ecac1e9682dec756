from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

from wsi_core.methods.paper.spectral import spectral_tree
from wsi_core.methods.refined.linkage import average_linkage, largest_first
from wsi_core.numeric import unit
from wsi_core.senses.tree import SenseTree, memberships


def tree_of(merges, heights, suggested_k=1):
    leaves = len(merges) + 1
    centroids = np.random.default_rng(0).standard_normal((leaves, 6)).astype(np.float32)
    masses, unused = np.full(leaves, 1 / leaves, np.float32), np.zeros(0)
    return SenseTree(
        *(np.arange(leaves), centroids, masses, unused, unused, merges, heights, unused, unused),
        suggested_k=suggested_k,
        prior=0.03,
        sharpness=20,
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_leaf_s_mass_counts_like_copies_of_it_in_scipy(seed):
    random = np.random.default_rng(seed)
    points, masses = random.random((9, 3)), random.integers(1, 4, 9)
    _, heights = average_linkage(squareform(pdist(points)), masses)
    expected = linkage(np.repeat(points, masses, axis=0), "average")[-8:, 2]
    assert heights == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("leaves", [1, 2, 3, 7])
@pytest.mark.parametrize("distance", [0.5, 0.0, -1e-16, 1.0])
@pytest.mark.parametrize("spectral", [False, True])
def test_tied_heights_still_give_exactly_k_nested_senses(leaves, distance, spectral):
    distances = np.full((leaves, leaves), distance)
    merges, heights = (
        spectral_tree(1 - distances) if spectral else average_linkage(distances, np.ones(leaves))
    )
    cuts = [tree_of(merges, heights).groups(k) for k in range(1, leaves + 1)]
    assert (heights >= 0).all()
    assert [len(set(groups)) for groups in cuts] == list(range(1, leaves + 1))
    for k, (coarse, fine) in enumerate(pairwise(cuts), start=1):
        moved = coarse != fine  # one sense splits; all others keep their numbers
        assert set(fine[moved]) == {k}
        assert len(set(coarse[moved])) == 1


def test_large_senses_part_before_a_small_one_that_is_a_little_further_off():
    distances = np.array([[0, 1, 7, 8], [1, 0, 7, 8], [7, 7, 0, 7.5], [8, 8, 7.5, 0]]) / 10
    masses = np.array([0.25, 0.25, 0.48, 0.02])
    plain = tree_of(*average_linkage(distances, masses), suggested_k=3)
    plain = replace(plain, masses=masses, similarity=1 - distances)
    assert plain.groups(2).tolist() == [0, 0, 0, 1]
    assert largest_first(plain, 1 / 3).groups(2).tolist() == [0, 0, 1, 1]
    assert largest_first(plain, 1 / 3).groups(3).tolist() == [0, 0, 1, 2]


def test_the_first_spectral_split_is_scikit_learn_s():
    points = np.random.default_rng(0).random((12, 2)) + np.repeat([[0, 0], [1.5, 0]], 6, axis=0)
    similarity = np.exp(-squareform(pdist(points)))
    expected = SpectralClustering(2, affinity="precomputed", random_state=0).fit_predict(similarity)
    merges, heights = spectral_tree(similarity)
    assert adjusted_rand_score(tree_of(merges, heights).groups(2), expected) == 1
    assert memberships(merges)[-1].all()


def test_a_mention_takes_the_likeliest_sense_of_the_suggested_cut():
    random = np.random.default_rng(1)
    tree = tree_of(*average_linkage(squareform(pdist(random.random((8, 2)))), np.ones(8)), 3)
    descriptions = unit(random.standard_normal((200, 6)).astype(np.float32))
    leaves, probabilities = tree.choose(descriptions)[0], tree.probabilities(descriptions)
    by_sense = probabilities @ np.eye(3)[tree.groups(3)]
    assert by_sense.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(by_sense.argmax(axis=1), tree.groups(3)[leaves])


def test_a_mention_between_two_senses_takes_the_commoner():
    tree = tree_of(np.array([[0, 1]]), np.ones(1), suggested_k=2)
    tree = replace(tree, centroids=np.eye(2, dtype=np.float32), masses=np.array([0.1, 0.9]))
    assert tree.choose(unit(np.array([[1, 0.95], [1, 0.5]])))[0].tolist() == [1, 0]
