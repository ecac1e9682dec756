"""How well a group of mentions comes back when the mentions are resampled."""

from dataclasses import dataclass

import numpy as np

from wsi_core.dive.space import unit
from wsi_core.senses.leaves import fewest_mentions, settle
from wsi_core.senses.linkage import average_linkage
from wsi_core.senses.tree import memberships

_MENTIONS = 1000
_ROUNDS = 3


@dataclass(frozen=True)
class Replicas:
    """Each half of the passages grows a tree of its own, which then sorts both halves."""

    step: int  # between the mentions that take part
    weights: np.ndarray
    trees: list[np.ndarray]  # (nodes, mentions): 1 where a mention is under a node

    @classmethod
    def grow(
        cls,
        affinities: np.ndarray,
        descriptions: np.ndarray,
        weights: np.ndarray,
        passages: np.ndarray,
        tokens: int,
    ) -> "Replicas | None":
        """None if all the mentions are in one passage."""
        step = -(-len(weights) // _MENTIONS)
        affinities, descriptions, weights = (
            affinities[::step],
            descriptions[::step],
            weights[::step],
        )
        odd = np.cumsum(np.diff(passages[::step], prepend=passages[0]) != 0) % 2 == 1
        if not odd.any():
            return None
        trees = []
        for half in (odd, ~odd):
            fewest = fewest_mentions(int(half.sum()), tokens)
            leaves = settle(affinities[half], descriptions[half], weights[half], fewest, _ROUNDS)
            members = memberships(average_linkage(leaves.distances(), leaves.masses)[0])
            trees.append(members[:, (descriptions @ unit(leaves.centroids).T).argmax(axis=1)])
        return cls(step, weights, trees)

    def stability(self, members: np.ndarray, leaves: np.ndarray) -> np.ndarray:
        """For each row of `members` (nodes, leaves), its mentions' best Jaccard overlap with a
        node of a replica, averaged over the replicas. `leaves` has the leaf of each
        mention that takes part."""
        weighted = members[:, leaves] * self.weights
        best = []
        for tree in self.trees:
            shared = weighted @ tree.T
            either = weighted.sum(axis=1, keepdims=True) + tree @ self.weights - shared
            best.append((shared / np.maximum(either, 1e-9)).max(axis=1))
        return np.minimum(sum(best) / len(best), 1)
