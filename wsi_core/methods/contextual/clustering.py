"""A hierarchy over mentions, from the cosine of each pair: many small leaves, merged."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from wsi_core.methods.contextual.settings import ContextualSettings
from wsi_core.numeric import cosines
from wsi_core.senses.tree import SenseTree

_NEIGHBOURS = 10
_FEW = 15  # mentions; among fewer, one alone may be a leaf
_RARE_FORM = 3  # mentions; such a form says little about its inflection


def cosines_across_forms(descriptions: np.ndarray, forms: np.ndarray, part: float) -> np.ndarray:
    """Cosines in which "saved" is nearer to "saving", while "arms" can still differ from "arm"."""
    groups = _indicators(forms)
    offsets = groups @ (descriptions - descriptions.mean(axis=0))
    offsets /= groups.sum(axis=1, keepdims=True) + _RARE_FORM
    return cosines(descriptions - part * groups.T @ offsets)


@dataclass(frozen=True, eq=False)
class Clusters:
    """Small groups of like mentions, with the sums of the edges between and within them."""

    members: np.ndarray  # (groups, mentions), 1 or 0
    edges: np.ndarray  # (2, groups, groups): of cosines, and of links between nearest neighbours

    @classmethod
    def of(cls, likeness: np.ndarray, settings: ContextualSettings) -> "Clusters":
        contrasts = _centred(likeness)
        members = _indicators(_leaves(contrasts, settings))
        edges = [
            members @ each @ members.T - np.diag(members @ each.diagonal())
            for each in (likeness, _neighbour_graph(contrasts))
        ]
        return cls(members, np.array(edges))

    def tree(self, descriptions: np.ndarray, settings: ContextualSettings) -> SenseTree:
        """With these groups as its leaves. Its topics, words and stability are left open."""
        sizes = self.members.sum(axis=1)
        centroids = self.members @ descriptions / sizes[:, None]
        merges, heights = _merged(self.edges, sizes, settings)
        nodes = 2 * len(sizes) - 1
        return SenseTree(
            topics=np.zeros(len(sizes), int),
            centroids=centroids,
            masses=sizes / sizes.sum(),
            counts=sizes.astype(int),
            similarity=cosines(centroids),
            merges=merges,
            heights=heights,
            words=np.zeros((nodes, 0), np.int32),
            stability=np.full(nodes, np.nan, np.float32),
            suggested_k=suggest_k(heights, len(descriptions), settings),
            prior=settings.prior,
            sharpness=settings.sharpness,
        )


def suggest_k(heights: np.ndarray, mentions: int, settings: ContextualSettings) -> int:
    """Beside a deep split, as between homonyms, a shallow one counts for less."""
    top = heights.max(initial=0)
    if mentions < settings.fewest or top < settings.ambiguous:
        return 1
    splits = np.count_nonzero(heights > settings.distinct + settings.contrast * top)
    return min(1 + max(int(splits), 1), settings.most_suggested)


def relative_density(sums: np.ndarray, sizes: np.ndarray, tightness: float = 0.5) -> np.ndarray:
    """The mean edge between two groups, over a power of the product of those within each.

    With the root, this estimates the cosine of the groups' true centres. The cosine of their
    centroids would fall as the groups get smaller, and so part a rare word's lines by chance.
    """
    means = sums / (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
    within = np.where(sizes > 1, means.diagonal().clip(1e-6), 1) ** tightness
    return means / np.outer(within, within)


def _merged(
    edges: np.ndarray, sizes: np.ndarray, settings: ContextualSettings
) -> tuple[np.ndarray, np.ndarray]:
    """The merges, numbered as in `SenseTree`, and their heights: 1 less the kinship."""
    leaves = len(sizes)
    nodes, parts = list(range(leaves)), np.eye(leaves)
    merges, heights = np.zeros((leaves - 1, 2), np.int16), np.zeros(leaves - 1, np.float32)
    for merge in range(leaves - 1):
        (likeness, links), counts = parts @ edges @ parts.T, parts @ sizes
        smaller = np.minimum.outer(counts, counts)
        kinship = (
            relative_density(likeness, counts, settings.tightness)
            + settings.touch * relative_density(links, counts)
            + settings.doubt / smaller
        )
        kinship[np.tri(len(nodes), dtype=bool)] = -np.inf
        kept, gone = divmod(int(kinship.argmax()), len(nodes))
        merges[merge], heights[merge] = (nodes[kept], nodes.pop(gone)), 1 - kinship[kept, gone]
        nodes[kept] = leaves + merge
        parts[kept] += parts[gone]
        parts = np.delete(parts, gone, axis=0)
    return merges, settings.depth * np.maximum.accumulate(heights.clip(0))


def _centred(likeness: np.ndarray) -> np.ndarray:
    """The cosines once what all the mentions share is taken away."""
    means = likeness.mean(axis=0)
    products = likeness - means - means[:, None] + means.mean()
    lengths = np.sqrt(products.diagonal().clip(1e-4))
    return products / np.outer(lengths, lengths)


def _leaves(contrasts: np.ndarray, settings: ContextualSettings) -> np.ndarray:
    """Ward's clusters, then a few rounds of k-means that dissolve the tiny ones."""
    smallest = min(settings.smallest_leaf, 1 + len(contrasts) // _FEW)
    wanted = min(settings.leaves, len(contrasts) // (smallest + (smallest > 1)))
    if wanted < 2 or contrasts.diagonal().max() < 0.5:  # few lines, or one line many times
        return np.zeros(len(contrasts), int)
    distances = np.sqrt((2 - 2 * contrasts[np.triu_indices(len(contrasts), 1)]).clip(0))
    leaves = fcluster(linkage(distances.round(3), "ward"), wanted, "maxclust")
    for _ in range(3):
        groups = _indicators(leaves)
        groups = groups[groups.sum(axis=1) >= smallest]
        pulls = groups @ contrasts
        lengths = np.sqrt((pulls * groups).sum(axis=1, keepdims=True).clip(1e-9))
        leaves = (pulls / lengths).argmax(axis=0)
    return leaves


def _neighbour_graph(contrasts: np.ndarray) -> np.ndarray:
    """Groups that shade into each other share many of these edges, however far their centres."""
    nearest = np.argsort(-contrasts, axis=1, kind="stable")[:, 1 : _NEIGHBOURS + 1]
    edges = np.zeros_like(contrasts)
    np.put_along_axis(edges, nearest, 1, axis=1)
    return edges + edges.T


def _indicators(labels: np.ndarray) -> np.ndarray:
    return (np.unique(labels)[:, None] == labels).astype(np.float32)
