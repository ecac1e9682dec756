"""Our reimplementation of the word graph baseline (SenseGram; Pelevina et al. 2016)."""

from collections.abc import Iterable

import numpy as np

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent, tracked

NEIGHBOURS = 200
SMALLEST_SENSE = 5
_BLOCK = 512


def _nearest(vectors: np.ndarray, words: np.ndarray, n: int) -> dict[int, np.ndarray]:
    nearest = {}
    for block in np.array_split(words, len(words) // _BLOCK + 1):
        cosines = vectors[block] @ vectors.T
        for word, row in zip(block.tolist(), cosines, strict=True):
            row[word] = -np.inf
            nearest[word] = np.argpartition(row, -n)[-n:].astype(np.int32)
    return nearest


def word_graph_senses(
    vectors: np.ndarray,
    words: Iterable[int],
    *,
    neighbours: int = NEIGHBOURS,
    progress: Progress = silent,
) -> SenseVectors:
    """Cluster each word's nearest words, linked where one is also among another's nearest.

    A sense is the mean of a cluster, weighted by similarity to the word.
    """
    import networkx as nx

    directions, n = unit(vectors), min(neighbours, len(vectors) - 1)
    egos = _nearest(directions, np.fromiter(words, np.int64), n)
    nearest = _nearest(directions, np.unique(np.array(list(egos.values()), int)), n)
    senses = {}
    for word, nodes in tracked(egos.items(), len(egos), "Clustering word graphs", progress):
        linked = np.array([np.isin(nodes, nearest[node]) for node in nodes.tolist()])
        cosines = directions[nodes] @ directions[nodes].T
        graph = nx.from_numpy_array(np.triu(cosines * (linked | linked.T)))
        clusters = nx.community.asyn_lpa_communities(graph, "weight", seed=0)  # Chinese Whispers
        members = [nodes[sorted(c)] for c in clusters if len(c) >= SMALLEST_SENSE]
        if members and directions[word].any():
            senses[word] = np.array(
                [np.average(vectors[m], 0, abs(directions[m] @ directions[word])) for m in members]
            )
    return SenseVectors.splitting(vectors, senses)
