"""Moving each of a word's topics to the centre of the mentions that are nearest to it."""

from dataclasses import dataclass

import numpy as np

from wsi_core.dive.space import cosines, unit

_ROUNDS = 5
_LEAST_SHARE = 0.01
_LARGE_CORPUS = 10_000_000  # tokens


@dataclass(frozen=True)
class Leaves:
    origins: np.ndarray  # the column of `affinities` that each leaf started from
    centroids: np.ndarray
    masses: np.ndarray

    def only(self, kept: np.ndarray) -> "Leaves":
        return Leaves(self.origins[kept], self.centroids[kept], self.masses[kept])

    def distances(self) -> np.ndarray:
        return 1 - cosines(self.centroids)


def fewest_mentions(mentions: int, tokens: int) -> float:
    """How many of a word's mentions make a leaf. In a small corpus a real sense has few."""
    most_leaves, enough = (7, 14) if tokens >= _LARGE_CORPUS else (16, 8)
    return max(2, min(mentions / most_leaves, enough), _LEAST_SHARE * mentions)


def settle(
    affinities: np.ndarray,
    descriptions: np.ndarray,
    weights: np.ndarray,
    fewest: float,
    rounds: int = _ROUNDS,
) -> Leaves:
    """Spherical k-means, started from each mention's `affinities` (mentions, topics).

    A leaf with under `fewest` mentions is dropped, and they go to the next nearest.
    """
    origins, scores = np.arange(affinities.shape[1]), affinities
    for remaining in reversed(range(rounds)):
        nearest = scores.argmax(axis=1)
        sizes = np.bincount(nearest, minlength=len(origins))
        kept = sizes >= min(fewest, sizes.max())
        if not kept.all():
            origins, nearest = origins[kept], scores[:, kept].argmax(axis=1)
        shares = (nearest == np.arange(len(origins))[:, None]) * weights
        sums = shares @ descriptions
        if remaining:
            scores = descriptions @ unit(sums).T
    masses = shares.sum(axis=1)
    return Leaves(origins, sums / masses[:, None], masses)
