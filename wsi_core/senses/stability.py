"""How well each node of a tree comes back when the mentions are resampled."""

import numpy as np

from wsi_core.dive.space import unit
from wsi_core.senses.leaves import settle
from wsi_core.senses.tree import average_linkage, memberships

_MENTIONS = 1000
_ROUNDS = 3


def stability(
    under: np.ndarray,
    affinities: np.ndarray,
    descriptions: np.ndarray,
    weights: np.ndarray,
    passages: np.ndarray,
) -> np.ndarray:
    """For each node, from 0 to 1. `under` (nodes, mentions) says which mentions a node has.

    Each half of the passages grows a tree of its own, which then sorts all the mentions. A node
    scores its best Jaccard overlap with a node of that tree, averaged over the two halves.
    """
    step = -(-len(weights) // _MENTIONS)
    under, affinities, descriptions = under[:, ::step], affinities[::step], descriptions[::step]
    weights, passages = weights[::step], passages[::step]
    odd = np.cumsum(np.diff(passages, prepend=passages[0]) != 0) % 2 == 1
    if not odd.any():
        return np.full(len(under), np.nan, np.float32)
    weighted = under * weights
    best = []
    for half in (odd, ~odd):
        leaves = settle(affinities[half], descriptions[half], weights[half], _ROUNDS)
        members = memberships(average_linkage(leaves.distances(), leaves.masses)[0])
        again = members[:, (descriptions @ unit(leaves.centroids).T).argmax(axis=1)]
        shared = weighted @ again.T
        either = weighted.sum(axis=1, keepdims=True) + again @ weights - shared
        best.append((shared / np.maximum(either, 1e-9)).max(axis=1))
    return np.minimum((best[0] + best[1]) / 2, 1)
