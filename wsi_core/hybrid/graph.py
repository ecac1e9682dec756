"""One class's graph, its three measures, and their exact values once a vertex joins it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wsi_core.hybrid.distances import Points, distance_blocks, row_blocks, within


def link_class(points: Points, nearest: np.ndarray, radius: float) -> sparse.csr_array:
    """Link by radius where the class is dense and to the `nearest` elsewhere, in one component."""
    n, k = nearest.shape
    close = sparse.vstack(list(within(points, points, radius)), format="csr")
    close = close > sparse.eye_array(n, dtype=bool, format="csr")
    # A point with k or fewer within the radius has them all among its k nearest, and a point
    # with more has its k nearest within the radius: either way the rule is the union.
    adjacency = close + _undirected(np.repeat(np.arange(n), k), nearest.ravel(), n)
    while True:
        count, components = connected_components(adjacency, directed=False)
        if count == 1:
            return adjacency
        adjacency = adjacency + _bridges(points, components)


def _bridges(points: Points, components: np.ndarray) -> sparse.csr_array:
    """The shortest edge out of each component but the largest: one round of Borůvka's method."""
    starts = np.flatnonzero(components != np.bincount(components).argmax())
    ends, lengths = np.empty_like(starts), np.empty(len(starts))
    for rows, distances in distance_blocks(points[starts], points):
        distances[components[starts[rows], None] == components] = np.inf
        ends[rows], lengths[rows] = distances.argmin(axis=1), distances.min(axis=1)
    order = np.lexsort((np.maximum(starts, ends), np.minimum(starts, ends), lengths))
    shortest = order[np.unique(components[starts[order]], return_index=True)[1]]
    return _undirected(starts[shortest], ends[shortest], len(components))


def _undirected(starts: np.ndarray, ends: np.ndarray, n: int) -> sparse.csr_array:
    both = np.array([np.r_[starts, ends], np.r_[ends, starts]], np.int32)
    return sparse.csr_array((np.ones(both.shape[1], bool), tuple(both)), shape=(n, n))


@dataclass(frozen=True)
class ClassGraph:
    """Measures come in the order assortativity, clustering, mean degree."""

    adjacency: sparse.csr_array
    degrees: np.ndarray
    triangles: np.ndarray
    neighbour_degrees: np.ndarray  # summed over each vertex's neighbours
    bits: np.ndarray | None  # the adjacency again, where bit sets are shorter than lists

    @classmethod
    def of(cls, adjacency: sparse.csr_array) -> "ClassGraph":
        n = adjacency.shape[0]
        degrees = np.diff(adjacency.indptr).astype(np.int64)
        bits = _bit_rows(adjacency) if (degrees**2).sum() * 64 > n * degrees.sum() else None
        triangles, neighbour_degrees = np.empty(n), np.empty(n, np.int64)
        for rows in row_blocks(n, n):
            links = adjacency[rows]
            triangles[rows] = _shared_neighbours(links, adjacency, bits) @ np.ones(n) / 2
            neighbour_degrees[rows] = links @ degrees
        return cls(adjacency, degrees, triangles, neighbour_degrees, bits)

    @property
    def measures(self) -> np.ndarray:
        d = self.degrees
        assortativity = _assortativity(
            d.sum() // 2, (d**2).sum(), (d**3).sum(), d @ self.neighbour_degrees // 2
        )
        return np.array([assortativity, _clustering(self.triangles, d).mean(), d.mean()])

    @property
    def largest_changes(self) -> np.ndarray:
        """What a point with no link to this class is charged."""
        return np.array([2, 1, max(np.abs(self.degrees - self.degrees.mean()).max(), 1)])

    def measures_with(self, links: sparse.csr_array) -> np.ndarray:
        """The measures after adding one vertex, for each row of `links` on its own: (rows, 3).

        Only the linked vertices change, so every sum is updated and no graph is rebuilt.
        """
        d, t, n = self.degrees, self.triangles, len(self.degrees)
        s = np.diff(links.indptr).astype(np.int64)
        shared = _shared_neighbours(links, self.adjacency, self.bits)
        closed = (shared @ np.ones(n)).astype(np.int64) // 2  # triangles at the new vertex

        edges = d.sum() // 2 + s
        squares = (d**2).sum() + links @ (2 * d + 1) + s**2
        cubes = (d**3).sum() + links @ (3 * d**2 + 3 * d + 1) + s**3
        products = (
            d @ self.neighbour_degrees // 2
            + links @ self.neighbour_degrees
            + closed
            + s * (links @ (d + 1))
        )
        clustering = (
            _clustering(t, d).sum()
            + links @ (_clustering(t, d + 1) - _clustering(t, d))
            + shared @ _clustering(np.ones(n), d + 1)
            + _clustering(closed, s)
        )
        assortativity = _assortativity(edges, squares, cubes, products)
        return np.column_stack([assortativity, clustering / (n + 1), 2 * edges / (n + 1)])


def _shared_neighbours(
    links: sparse.csr_array, adjacency: sparse.csr_array, bits: np.ndarray | None
) -> sparse.csr_array:
    """For each link to a vertex, how many of that vertex's neighbours the same row links to."""
    if bits is None:
        return (links.astype(np.int32) @ adjacency).multiply(links)
    own, rows = _bit_rows(links), np.repeat(np.arange(links.shape[0]), np.diff(links.indptr))
    counts = np.zeros(links.nnz, np.int32)
    for theirs, ours in zip(bits, own, strict=True):
        counts += np.bitwise_count(theirs.take(links.indices) & ours.take(rows))
    return sparse.csr_array((counts, links.indices, links.indptr), shape=links.shape)


def _bit_rows(matrix: sparse.csr_array) -> np.ndarray:
    """Each row as a set of bits: (columns / 64, rows)."""
    blocks = [np.packbits(matrix[rows].toarray(), axis=1) for rows in row_blocks(*matrix.shape)]
    packed = np.vstack(blocks)
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64).T.copy()


def _clustering(triangles: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    return 2 * triangles / np.maximum(degrees * (degrees - 1), 1)


def _assortativity(
    edges: np.ndarray, squares: np.ndarray, cubes: np.ndarray, products: np.ndarray
) -> np.ndarray:
    """Newman's r = (4mP − S2²) / (2m·S3 − S2²), and 0 for a regular graph.

    S2 and S3 sum the degrees' squares and cubes, and P the products of each edge's end degrees.
    On a dense class those terms overflow integers and cancel in floats. A correlation ignores a
    shift, so the degrees are first centred, in exact integers.
    """
    shift = (squares + edges) // np.maximum(2 * edges, 1)
    products = products - shift * squares + shift**2 * edges
    cubes = cubes - 2 * shift * squares + shift**2 * 2 * edges
    squares = (squares - shift * 2 * edges) * 1.0
    spread = 2.0 * edges * cubes - squares**2
    return (4.0 * edges * products - squares**2) / np.where(cubes == 0, np.inf, spread)
