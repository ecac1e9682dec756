"""Moving each of a word's topics to the centre of the mentions that are nearest to it."""

from dataclasses import dataclass

import numpy as np

from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.numeric import cosines, unit


@dataclass(frozen=True)
class Leaves:
    origins: np.ndarray  # the column of `affinities` that each leaf started from
    centroids: np.ndarray
    masses: np.ndarray

    def only(self, kept: np.ndarray) -> "Leaves":
        return Leaves(self.origins[kept], self.centroids[kept], self.masses[kept])

    def distances(self) -> np.ndarray:
        return 1 - cosines(self.centroids)


def fewest_mentions(mentions: int, tokens: int, settings: RefinedSettings) -> float:
    """How many of a word's mentions make a leaf. In a small corpus a real sense has few."""
    most_leaves, enough = (7, 14) if tokens >= settings.large_corpus else (16, 8)
    return max(2, min(mentions / most_leaves, enough), settings.least_leaf_share * mentions)


def settle(
    affinities: np.ndarray,
    descriptions: np.ndarray,
    weights: np.ndarray,
    fewest: float,
    rounds: int,
) -> Leaves:
    """Spherical k-means, started from each mention's `affinities` (mentions, topics).

    A leaf with under `fewest` mentions is dropped, and they go to the next nearest.
    """
    origins, scores = np.arange(affinities.shape[1]), affinities
    sums = np.zeros((len(origins), descriptions.shape[1]), np.float32)
    before = np.full(len(weights), -1)
    for remaining in reversed(range(rounds)):
        nearest = scores.argmax(axis=1)
        sizes = np.bincount(nearest, minlength=len(origins))
        kept = sizes >= np.minimum(fewest, sizes.max())
        if not kept.all():
            origins, sums, nearest = origins[kept], sums[kept], scores[:, kept].argmax(axis=1)
        after = origins[nearest]
        moved = np.flatnonzero(after != before)  # few, after the first round
        if not len(moved):
            break
        joined, left = (after[moved] == origins[:, None]), (before[moved] == origins[:, None])
        changes = np.subtract(joined, left, dtype=np.float32) * weights[moved]
        sums += changes @ (descriptions if len(moved) == len(after) else descriptions[moved])
        before = after
        if remaining:
            scores = descriptions @ unit(sums).T
    masses = np.bincount(nearest, weights).astype(np.float32)
    return Leaves(origins, sums / masses[:, None], masses)
