"""How well a group of mentions comes back in trees that are grown from half of the passages."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wsi_core.numeric import unit

type Grow = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From the indexes of some mentions to their tree's `members` and its leaves' centroids."""


@dataclass(frozen=True)
class Replicas:
    """Each half of the passages grows a tree of its own, which then sorts both halves."""

    descriptions: np.ndarray  # of the mentions that take part
    weights: np.ndarray
    trees: list[np.ndarray]  # (nodes, mentions): 1 where a mention is under a node

    @classmethod
    def grow(
        cls,
        grow: Grow,
        descriptions: np.ndarray,
        weights: np.ndarray,
        passages: np.ndarray,
        most_mentions: int,
    ) -> "Replicas | None":
        """None if all the mentions are in one passage."""
        step = -(-len(weights) // most_mentions)
        rows, descriptions = np.arange(0, len(weights), step), descriptions[::step]
        odd = np.cumsum(np.diff(passages[rows], prepend=passages[0]) != 0) % 2 == 1
        if not odd.any():
            return None
        trees = [_under(*grow(rows[half]), descriptions) for half in (odd, ~odd)]
        return cls(descriptions, weights[rows], trees)

    def stability(self, members: np.ndarray, centroids: np.ndarray) -> np.ndarray:
        """For each node of a tree, its best Jaccard overlap with a replica's, on average."""
        weighted = _under(members, centroids, self.descriptions) * self.weights
        best = []
        for tree in self.trees:
            shared = weighted @ tree.T
            either = weighted.sum(axis=1, keepdims=True) + tree @ self.weights - shared
            best.append((shared / np.maximum(either, 1e-9)).max(axis=1))
        return np.minimum(sum(best) / len(best), 1)


def _under(members: np.ndarray, centroids: np.ndarray, descriptions: np.ndarray) -> np.ndarray:
    return members[:, (descriptions @ unit(centroids).T).argmax(axis=1)]
