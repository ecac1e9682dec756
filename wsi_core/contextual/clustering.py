"""A hierarchy over mentions, from the cosine of each pair: many small leaves, merged."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from wsi_core.dive.space import unit
from wsi_core.senses.suggestion import FEWEST_MENTIONS
from wsi_core.senses.tree import memberships

LEAVES = 14
SMALLEST_LEAF = 3
_NEIGHBOURS = 10
_TOUCH_WEIGHT = 0.5
_DOUBT = 0.3  # over a group's size: a few mentions must differ more to stand apart
_INFLECTION = 0.4  # the part of a form's difference from the others that is put down to grammar
_AMBIGUOUS = 0.28  # the height that the first split must pass
_MOST_SUGGESTED = 7
_RESAMPLES = 8


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Nodes are numbered as in `SenseTree`."""

    leaves: np.ndarray  # of each mention
    merges: np.ndarray
    heights: np.ndarray  # 1 - kinship, never falling

    @property
    def suggested_k(self) -> int:
        """Beside a deep split, as between homonyms, a shallow one counts for less."""
        top = self.heights.max(initial=0)
        if len(self.leaves) < FEWEST_MENTIONS or top < _AMBIGUOUS:
            return 1
        return min(1 + int((self.heights > 0.15 + top / 4).sum()), _MOST_SUGGESTED)

    @property
    def mentions_under(self) -> np.ndarray:
        """(nodes, mentions), 1 or 0."""
        return memberships(self.merges)[:, self.leaves]


def cosines_across_forms(descriptions: np.ndarray, forms: np.ndarray) -> np.ndarray:
    """Cosines in which "saved" is nearer to "saving", while "arms" can still differ from "arm"."""
    groups = _indicators(forms)
    offsets = groups @ (descriptions - descriptions.mean(axis=0))
    offsets /= groups.sum(axis=1, keepdims=True) + SMALLEST_LEAF  # a rare form says little
    levelled = unit(descriptions - _INFLECTION * groups.T @ offsets)
    return levelled @ levelled.T


def cluster(cosines: np.ndarray) -> Hierarchy:
    contrasts = _centred(cosines)
    leaves = _leaves(contrasts)
    groups, nodes = _indicators(leaves), list(range(leaves.max() + 1))
    neighbours, size = _neighbour_graph(contrasts), len(nodes)
    merges, heights = np.zeros((size - 1, 2), np.int16), np.zeros(size - 1, np.float32)
    for merge in range(size - 1):
        sizes = groups.sum(axis=1)
        kinship = (
            relative_density(cosines, groups)
            + _TOUCH_WEIGHT * relative_density(neighbours, groups)
            + _DOUBT / np.minimum.outer(sizes, sizes)
        )
        kinship[np.tril_indices(len(nodes))] = -np.inf
        kept, gone = divmod(int(kinship.argmax()), len(nodes))
        merges[merge], heights[merge] = (nodes[kept], nodes.pop(gone)), 1 - kinship[kept, gone]
        nodes[kept] = size + merge
        groups[kept] += groups[gone]
        groups = np.delete(groups, gone, axis=0)
    return Hierarchy(leaves, merges, np.maximum.accumulate(heights.clip(0)))


def relative_density(edges: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean edge between two groups, over the geometric mean of those within each.

    For cosines, this estimates the cosine of the groups' true centres. The cosine of their
    centroids would fall as the groups get smaller, and so part a rare word's lines by chance.
    """
    sizes = groups.sum(axis=1)
    sums = groups @ edges @ groups.T - np.diag(groups @ edges.diagonal())
    means = sums / (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
    within = np.sqrt(means.diagonal().clip(1e-6))
    return means / np.outer(within, within)


def stability(cosines: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Each node's best Jaccard index in trees of resamples. `nodes` is (nodes, mentions)."""
    random, scores = np.random.default_rng(0), []
    for _ in range(_RESAMPLES):
        drawn = np.unique(random.integers(len(cosines), size=len(cosines)))
        ours, theirs = nodes[:, drawn], cluster(cosines[np.ix_(drawn, drawn)]).mentions_under
        shared = ours @ theirs.T
        either = ours.sum(axis=1)[:, None] + theirs.sum(axis=1) - shared
        scores.append((shared / either).max(axis=1))
    return np.mean(scores, axis=0)


def _centred(cosines: np.ndarray) -> np.ndarray:
    """The cosines once what all the mentions share is taken away."""
    means = cosines.mean(axis=0)
    products = cosines - means - means[:, None] + means.mean()
    lengths = np.sqrt(products.diagonal().clip(1e-4))
    return products / np.outer(lengths, lengths)


def _leaves(contrasts: np.ndarray) -> np.ndarray:
    """Ward's clusters, then a few rounds of k-means that dissolve the tiny ones."""
    wanted = min(LEAVES, len(contrasts) // (SMALLEST_LEAF + 1))
    if wanted < 2 or contrasts.diagonal().max() < 0.5:  # few lines, or one line many times
        return np.zeros(len(contrasts), int)
    distances = np.sqrt((2 - 2 * contrasts[np.triu_indices(len(contrasts), 1)]).clip(0))
    leaves = fcluster(linkage(distances.round(3), "ward"), wanted, "maxclust")
    for _ in range(3):
        groups = _indicators(leaves)
        groups = groups[groups.sum(axis=1) >= SMALLEST_LEAF]
        pulls = groups @ contrasts
        lengths = np.sqrt((pulls * groups).sum(axis=1, keepdims=True).clip(1e-9))
        leaves = (pulls / lengths).argmax(axis=0)
    return np.unique(leaves, return_inverse=True)[1]


def _neighbour_graph(contrasts: np.ndarray) -> np.ndarray:
    """Groups that shade into each other share many of these edges, even if their centres differ."""
    nearest = np.argsort(-contrasts, axis=1, kind="stable")[:, 1 : _NEIGHBOURS + 1]
    edges = np.zeros_like(contrasts)
    np.put_along_axis(edges, nearest, 1, axis=1)
    return edges + edges.T


def _indicators(labels: np.ndarray) -> np.ndarray:
    return (np.unique(labels)[:, None] == labels).astype(np.float32)
