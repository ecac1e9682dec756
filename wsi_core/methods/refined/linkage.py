"""Merging leaves into a tree."""

from dataclasses import replace

import numpy as np

from wsi_core.senses.tree import SenseTree


def average_linkage(
    distances: np.ndarray, masses: np.ndarray, size_power: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Merges and their heights, where each leaf counts in an average by its mass.

    A merge costs its mean distance times Ward's measure of its size, to `size_power`. Raising
    that makes large groups part before small ones do.
    """
    leaves = len(masses)
    distances, inverses = distances.astype(np.float64), 1 / masses.astype(np.float64)
    np.fill_diagonal(distances, np.inf)
    nodes = list(range(leaves))
    merges, heights = np.zeros((leaves - 1, 2), np.int16), np.zeros(leaves - 1, np.float32)
    for merge in range(leaves - 1):
        costs = (
            distances / np.add.outer(inverses, inverses) ** size_power if size_power else distances
        )
        kept, gone = divmod(int(costs.argmin()), leaves)
        merges[merge], heights[merge] = (nodes[kept], nodes[gone]), costs[kept, gone]
        share = inverses[gone] / (inverses[kept] + inverses[gone])
        joined = share * distances[kept] + (1 - share) * distances[gone]
        distances[kept] = distances[:, kept] = joined
        distances[gone] = distances[:, gone] = np.inf
        inverses[kept] *= share
        nodes[kept] = leaves + merge
    return merges, np.maximum.accumulate(np.maximum(heights, 0))


def largest_first(tree: SenseTree, size_power: float) -> SenseTree:
    """The same suggested senses, joined so that the coarser cuts show the large ones.

    By distance alone, two senses of "bank" would be the memory bank and everything else. The
    new merges take the range of heights of those that they replace.
    """
    k, nodes = tree.suggested_k, 2 * tree.max_k - 1
    senses = tree.nodes(k)
    shares = tree.members[senses] * tree.masses / tree.node_masses[senses, None]
    distances = shares @ (1 - tree.similarity) @ shares.T
    joins, costs = average_linkage(distances, tree.node_masses[senses], size_power)
    merges, heights = tree.merges.copy(), tree.heights.copy()
    merges[1 - k :] = np.array([*senses, *range(nodes + 1 - k, nodes)])[joins]
    heights[1 - k :] = np.interp(costs, costs[[0, -1]], heights[[1 - k, -1]])
    return replace(tree, merges=merges, heights=heights)
