import numpy as np
import pytest
from scipy.stats import binomtest

from wsi_core.comparing.estimates import estimate, least_difference, p_values


def one_sample(senses, clusters, k=2):
    return estimate(np.zeros(len(senses), int), np.array(clusters), np.array(senses), np.array([k]))


def simulate(rng, samples, clusters, share, bunching):
    """Clusters of very unequal size, each with its own share of the second sense."""
    sizes = np.minimum(rng.zipf(1.8, samples * clusters), 200)
    own = rng.beta(*np.array([share, 1 - share]) * (1 / bunching - 1), len(sizes))
    cluster = np.arange(len(sizes)).repeat(sizes)
    senses = (rng.random(len(cluster)) < own[cluster]).astype(int)
    return estimate(cluster // clusters, cluster, senses, np.full(samples, 2))


@pytest.mark.parametrize("hits", [0, 7, 40])
def test_independent_mentions_get_wilsons_interval(hits):
    low, high = one_sample([1] * hits + [0] * (40 - hits), range(40)).intervals
    assert (low[1], high[1]) == pytest.approx(binomtest(hits, 40).proportion_ci(method="wilson"))


def test_repeating_each_mention_within_its_cluster_adds_no_certainty():
    senses = [1] * 7 + [0] * 33
    repeated = one_sample(np.repeat(senses, 25), np.repeat(range(40), 25))
    assert np.allclose(repeated.intervals, one_sample(senses, range(40)).intervals)


def test_mixed_clusters_count_for_more_than_one_mention_each():
    assert one_sample([0, 1] * 200, np.repeat(range(40), 10)).effective[0] > 300


@pytest.mark.parametrize("bunching", [0.05, 0.8])
@pytest.mark.parametrize("clusters", [8, 100])
@pytest.mark.parametrize("share", [0.05, 0.3])
def test_intervals_cover_the_true_share(clusters, bunching, share):
    low, high = simulate(np.random.default_rng(0), 500, clusters, share, bunching).intervals
    assert ((low[1::2] <= share) & (high[1::2] >= share)).mean() > 0.92


def test_equal_shares_are_seldom_told_apart_and_unequal_ones_usually():
    rng = np.random.default_rng(1)
    first, same, other = (simulate(rng, 150, 600, share, 0.6) for share in (0.2, 0.2, 0.7))
    sizes = np.full(150, 2)
    assert (p_values(first, same, sizes) < 0.05).mean() < 0.09  # 5%, give or take chance
    assert (p_values(first, other, sizes) < 0.05).mean() > 0.9
    assert 0.15 < np.median(least_difference(first, other)) < 0.5


def test_a_sample_without_mentions_says_nothing():
    none = np.zeros(0, int)
    empty = estimate(none, none, none, np.array([2]))
    assert np.array_equal(empty.intervals, [[0, 0], [1, 1]])
    assert p_values(empty, one_sample([0] * 50, range(50)), np.array([2])).item() > 0.99
