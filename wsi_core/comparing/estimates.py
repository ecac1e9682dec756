"""Shares with honest errors. Mentions in one document tend to share a sense, so they count less."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, rel_entr, stdtrit

from wsi_core.numeric import offsets_of
from wsi_core.text.corpus import Corpus

Z = 1.959964  # for 95%
_LEAST_DISPERSION = 0.25  # or one odd document among uniform ones would pass for a difference
ENOUGH_DOCUMENTS = 5  # in a group with fewer, passages stand in for documents


@dataclass(frozen=True, eq=False)
class Estimates:
    """A row for each sense of each sample."""

    counts: np.ndarray
    totals: np.ndarray
    effective: np.ndarray  # how many independent mentions would say as much
    clusters: np.ndarray
    votes: np.ndarray  # the sum of the sense's shares in each cluster
    squared_votes: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        return self.counts / np.maximum(self.totals, 1)

    @property
    def intervals(self) -> tuple[np.ndarray, np.ndarray]:
        """Wilson's, at the effective size. SciPy's takes only whole numbers, one at a time."""
        p, n = self.shares, self.effective
        centre = (n * p + Z**2 / 2) / (n + Z**2)
        reach = Z * np.sqrt(n * p * (1 - p) + Z**2 / 4) / (n + Z**2)
        return (centre - reach).clip(0, p), (centre + reach).clip(p, 1)


def clusters_of(
    corpus: Corpus, positions: np.ndarray, by_document: np.ndarray | bool
) -> np.ndarray:
    """A number for the document of each mention, or else for its passage."""
    if np.all(by_document):
        return corpus.document_of(positions)
    return np.where(
        by_document, -1 - corpus.document_of(positions), corpus.text.passage_of(positions)
    )


def estimate(
    samples: np.ndarray, clusters: np.ndarray, senses: np.ndarray, sizes: np.ndarray
) -> Estimates:
    """Each mention is in a sample, which has `sizes[sample]` senses; a cluster's lie together.

    The effective size is the smaller of two estimates, since each fails where the other holds:
    the jackknife's misses that a rare sense could have filled a large cluster, and that from the
    correlation within clusters is rash when they are few. It is never below Kish's.
    """
    opens = np.ones(len(samples), bool)
    opens[1:] = (samples[1:] != samples[:-1]) | (clusters[1:] != clusters[:-1])
    run = np.cumsum(opens) - 1
    cell = offsets_of(sizes[samples[opens]])[run] + senses
    size, alike = np.bincount(run)[run], np.bincount(cell)[cell]  # in each mention's cluster
    rows, sample_of = offsets_of(sizes)[samples] + senses, np.arange(len(sizes)).repeat(sizes)

    def by_sense(values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(rows, values, len(sample_of))

    def by_sample(values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(samples, values, len(sizes))[sample_of]

    counts, totals = by_sense(), by_sample()
    p, usual_size = (
        counts / np.maximum(totals, 1),
        np.maximum(by_sample(size) / np.maximum(totals, 1), 1),
    )
    kish = totals / usual_size

    # Leaving a cluster out moves the share by its residual over the mentions that remain.
    lever = np.maximum(totals[rows] - size, 1.0) ** -2
    variance = (
        by_sense(alike * lever) - 2 * p * by_sense(size * lever) + p**2 * by_sample(size * lever)
    )
    jackknife = p * (1 - p) / np.maximum(variance, 1e-18)
    jackknife *= (Z / stdtrit(np.maximum(kish - 1, 0.1), 0.975)) ** 2  # Korn and Graubard

    # Fleiss's kappa, as if two more mentions had agreed with their clusters.
    mixing = by_sense((size - alike) / np.maximum(size - 1, 1))
    correlation = np.maximum(1 - mixing / (by_sense(size > 1) * (1 - p) + 2), 0)
    modelled = totals / (1 + (usual_size - 1) * correlation)
    effective = np.maximum(np.minimum(jackknife, modelled), kish)
    votes = by_sample(1 / size), by_sense(1 / size), by_sense(alike / size**2)
    return Estimates(counts, totals, effective, *votes)


def least_difference(first: Estimates, second: Estimates) -> np.ndarray:
    """The end of Newcombe's interval for the difference of shares that is nearer to zero."""
    (low_a, high_a), (low_b, high_b) = first.intervals, second.intervals
    a, b = first.shares, second.shares
    margin = np.where(a > b, np.hypot(a - low_a, high_b - b), np.hypot(high_a - a, b - low_b))
    return np.maximum(np.abs(a - b) - margin, 0)


def p_values(first: Estimates, second: Estimates, sizes: np.ndarray) -> np.ndarray:
    """For each pair of samples, of the hypothesis that their clusters use its senses alike.

    Each cluster has one vote, so a long document can neither fake a difference nor hide one.
    Each sense's likelihood ratio is scaled by its votes' dispersion, as in a quasi-binomial
    model, and they add up to one statistic, in the manner of Rao and Scott.
    """
    clusters = np.maximum(first.clusters + second.clusters, 1)
    pooled = ((first.votes + second.votes) / clusters).clip(1e-9, 1 - 1e-9)
    variance = (first.squared_votes + second.squared_votes) / clusters - pooled**2
    dispersion = np.maximum(variance / (pooled * (1 - pooled)), _LEAST_DISPERSION)
    deviance = 2 * sum(
        rel_entr(own.votes, own.clusters * pooled)
        + rel_entr(np.maximum(own.clusters - own.votes, 0), own.clusters * (1 - pooled))
        for own in (first, second)
    )
    pairs, terms = np.arange(len(sizes)).repeat(sizes), deviance * (1 - pooled) / dispersion
    freedom = np.bincount(pairs, first.counts + second.counts > 0, len(sizes)) - 1
    statistics = np.bincount(pairs, terms, len(sizes)).clip(0)
    return np.where(freedom > 0, chdtrc(freedom.clip(1), statistics), 1)
