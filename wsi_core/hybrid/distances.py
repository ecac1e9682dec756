"""Euclidean neighbours among dense or sparse rows, in bounded memory.

Lattices and word counts sit exactly on thresholds, so distances are rounded, compared with a
strict `<`, and ties go to the lower index.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

type Points = np.ndarray | sparse.csr_array

DECIMALS = 10
_BLOCK_CELLS = 1_000_000
_FEW_DIMENSIONS = 8


def as_points(X: Points | sparse.spmatrix) -> Points:
    """In double precision, which ten decimals need."""
    return (X if isinstance(X, np.ndarray) else sparse.csr_array(X)).astype(np.float64, copy=False)


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices that cut a rows × columns matrix into pieces of a few megabytes."""
    step = max(1, _BLOCK_CELLS // max(1, columns))
    return (slice(start, min(rows, start + step)) for start in range(0, rows, step))


def distance_blocks(queries: Points, points: Points) -> Iterator[tuple[slice, np.ndarray]]:
    """The distances from each query to each point, some queries at a time."""
    blocks = row_blocks(queries.shape[0], points.shape[0])
    if points.shape[1] <= _FEW_DIMENSIONS:
        for rows in blocks:
            yield rows, cdist(_dense(queries[rows]), _dense(points)).round(DECIMALS)
        return
    if sparse.issparse(points):
        queries, columns = sparse.csr_array(queries), sparse.csr_array(points.T)
    else:  # far from the origin, |x|² + |y|² − 2xy would lose its digits
        centre = np.median(points, axis=0)
        queries, points = _dense(queries) - centre, points - centre
        columns = points.T
    query_norms, point_norms = (queries * queries).sum(axis=1), (points * points).sum(axis=1)
    for rows in blocks:
        norms = query_norms[rows, None] + point_norms
        squares = _dense((-2 * queries[rows]) @ columns)
        squares += norms
        norms *= 1e-14
        squares[squares < norms] = 0  # the root of rounding error would part duplicates
        yield rows, np.sqrt(squares, out=squares).round(DECIMALS, out=squares)


def within(queries: Points, points: Points, radius: float) -> Iterator[sparse.csr_array]:
    """Which points are closer than `radius` to each query, some queries at a time."""
    radius = round(radius, DECIMALS)
    if points.shape[1] > _FEW_DIMENSIONS:
        for _, distances in distance_blocks(queries, points):
            yield sparse.csr_array(distances < radius)
        return
    tree = KDTree(_dense(points))
    for rows in row_blocks(queries.shape[0], points.shape[0] // 4):
        block = KDTree(_dense(queries[rows]), balanced_tree=False, compact_nodes=False)
        pairs = block.sparse_distance_matrix(tree, radius, output_type="ndarray")
        pairs = pairs[pairs["v"].round(DECIMALS) < radius]
        yield sparse.csr_array(
            (np.ones(len(pairs), bool), (pairs["i"], pairs["j"])), shape=(block.n, tree.n)
        )


def nearest(points: Points, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices of each point's min(k, n − 1) nearest others, and their distances."""
    n = points.shape[0]
    indices = np.empty((n, min(k, n - 1)), np.intp)
    lengths = np.empty(indices.shape)
    for rows, distances in distance_blocks(points, points):
        each = np.arange(len(distances))
        distances[each, each + rows.start] = np.inf
        for rank in range(indices.shape[1]):
            indices[rows, rank] = closest = distances.argmin(axis=1)
            lengths[rows, rank] = distances[each, closest]
            distances[each, closest] = np.inf
    return indices, lengths


def smallest_gap(points: Points) -> float:
    """The least distance that is not 0, or infinity if all points coincide."""
    blocks = distance_blocks(points, points)
    return min(float(block.min(where=block > 0, initial=np.inf)) for _, block in blocks)


def _dense(matrix: Points) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
