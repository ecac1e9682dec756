"""Where an occurrence sits in the word adjacency network of its lines."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from wsi_core.hybrid.distances import row_blocks

RINGS = (1, 2, 3, 4)
MEASUREMENTS = (
    *(f"ring {ring} {what}" for ring in RINGS for what in ("size", "strength", "density")),
    *(f"neighbour {of} {what}" for of in ("degree", "strength") for what in ("mean", "deviation")),
    "mean shortest path",
    "betweenness",
)
_SOURCES = 64  # from which betweenness is sampled


def adjacency_network(words: np.ndarray) -> sparse.csr_array:
    """How often two nodes are successive. The first nodes are the occurrences, then the lemmas.

    `words` is (lines, 2 * reach): ids of the content words on either side, and 0 for the rest.
    """
    lines, reach = len(words), words.shape[1] // 2
    nodes = np.insert(np.where(words > 0, words + lines, -1), reach, np.arange(lines), axis=1)
    line, place = np.nonzero(nodes >= 0)
    distinct, path = np.unique(nodes[line, place], return_inverse=True)
    steps = (line[1:] == line[:-1]) & (path[1:] != path[:-1])
    forward = sparse.csr_array(
        (np.ones(steps.sum()), (path[:-1][steps], path[1:][steps])), shape=(len(distinct),) * 2
    )
    return forward + forward.T


def measure(network: sparse.csr_array, nodes: np.ndarray) -> np.ndarray:
    """The `MEASUREMENTS` of each of `nodes`."""
    n = network.shape[0]
    links = network.sign().astype(np.float32)
    degrees, strengths = links.sum(axis=1, dtype=float), network.sum(axis=1)
    centrality = betweenness(links)
    parts = []
    for rows in row_blocks(len(nodes), n):
        distances = dijkstra(links, indices=nodes[rows], unweighted=True).T.astype(np.float32, "C")
        columns = []
        for ring in RINGS:
            members = (distances == ring).astype(np.float32)
            size = members.sum(axis=0, dtype=float)
            inside = (members * (links @ members)).sum(axis=0, dtype=float)
            columns += [size, strengths @ members, inside / np.maximum(size * (size - 1), 1)]
        neighbours = links[nodes[rows]]
        count = np.maximum(degrees[nodes[rows]], 1)
        for values in (degrees, strengths):
            mean = neighbours @ values / count
            columns += [mean, np.sqrt(np.maximum(neighbours @ values**2 / count - mean**2, 0))]
        reached = np.isfinite(distances)
        total = distances.sum(axis=0, where=reached, dtype=float)
        columns += [total / np.maximum(reached.sum(axis=0) - 1, 1), centrality[nodes[rows]]]
        parts.append(np.column_stack(columns))
    return np.vstack(parts)


def betweenness(links: sparse.csr_array) -> np.ndarray:
    """Brandes's algorithm from evenly spaced sources, all at once; exact on a small network."""
    n = links.shape[0]
    sources = np.linspace(0, n - 1, min(n, _SOURCES)).round().astype(int)
    paths = np.zeros((n, len(sources)))
    paths[sources, np.arange(len(sources))] = 1
    levels = [paths > 0]
    while levels[-1].any():
        arriving = (links @ (paths * levels[-1])) * (paths == 0)
        paths += arriving
        levels.append(arriving > 0)
    dependency, inverse = np.zeros_like(paths), 1 / np.maximum(paths, 1)
    for outer, inner in zip(levels[:1:-1], levels[-2:0:-1], strict=True):
        dependency += inner * paths * (links @ (outer * (1 + dependency) * inverse))
    return dependency.sum(axis=1) * n / len(sources) / 2
