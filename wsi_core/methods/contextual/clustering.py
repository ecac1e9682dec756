"""A hierarchy over mentions, from the cosine of each pair: many small leaves, merged."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from wsi_core.methods.contextual.settings import ContextualSettings
from wsi_core.methods.kinship import merged, relative_density, suggest_k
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

        def kinship_of(parts: np.ndarray) -> np.ndarray:
            (likeness, links), counts = parts @ self.edges @ parts.T, parts @ sizes
            linked = settings.touch * relative_density(links, counts)
            return relative_density(likeness, counts, settings.tightness) + linked

        merges, heights = merged(kinship_of, sizes, settings)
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
