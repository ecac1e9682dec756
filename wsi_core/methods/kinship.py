"""Merging groups of mentions by how alike they are, and choosing where to stop."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class TreeSettings:
    """What the methods that use an encoder share."""

    sample: int = 300  # mentions that a tree grows from

    # The tree.
    leaves: int = 14
    smallest_leaf: int = 3
    tightness: float = 0.5  # the power of their inner likeness that divides two groups' likeness
    doubt: float = 0.3  # over a group's size: a few mentions must differ more to stand apart
    depth: float = 1.0  # scales the heights

    # The suggested cut.
    fewest: int = 30  # mentions, below which it is 1
    ambiguous: float = 0.28  # the height that the first split must pass
    distinct: float = 0.15  # the height of the cut...
    contrast: float = 0.25  # ...which rises by this part of the first split's
    most_suggested: int = 7

    # Choosing a sense: see `SenseTree`.
    prior: float = 0.02
    sharpness: float = 20.0


def suggest_k(heights: np.ndarray, mentions: int, settings: TreeSettings) -> int:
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


def merged(
    kinship_of: Callable[[np.ndarray], np.ndarray], sizes: np.ndarray, settings: TreeSettings
) -> tuple[np.ndarray, np.ndarray]:
    """The merges, numbered as in `SenseTree`, and their heights: 1 less the kinship.

    `kinship_of` takes the leaves of each group, as (groups, leaves).
    """
    leaves = len(sizes)
    nodes, parts = list(range(leaves)), np.eye(leaves)
    merges, heights = np.zeros((leaves - 1, 2), np.int16), np.zeros(leaves - 1, np.float32)
    for merge in range(leaves - 1):
        counts = parts @ sizes
        kinship = kinship_of(parts) + settings.doubt / np.minimum.outer(counts, counts)
        kinship[np.tri(len(nodes), dtype=bool)] = -np.inf
        kept, gone = divmod(int(kinship.argmax()), len(nodes))
        merges[merge], heights[merge] = (nodes[kept], nodes.pop(gone)), 1 - kinship[kept, gone]
        nodes[kept] = leaves + merge
        parts[kept] += parts[gone]
        parts = np.delete(parts, gone, axis=0)
    return merges, settings.depth * np.maximum.accumulate(heights.clip(0))
