"""Word vectors: a low-rank factorisation of the counts' positive PMI."""

import numpy as np
from numba import njit

from wsi_core.dive.counts import USUAL_CLOSENESS, WINDOW, Counts
from wsi_core.progress import Progress, tracked
from wsi_core.workers import Workers

_TRUST = 0.1  # a word's row and column weigh its count to this power
_DAMPING = 1.0  # a pair seen n times keeps n / (n + this) of its PMI
_ITERATIONS = 4
_OVERSAMPLING = 32
_ROWS_A_TASK = 500


def to_pmi(counts: Counts, word_counts: np.ndarray, workers: Workers) -> Counts:
    """Turn the counts into damped PMI, in place. A close pair counts for more than a far one."""
    logs = np.log(np.maximum(word_counts, 1)).astype(np.float32)
    shift = np.float32(np.log(word_counts.sum() / (2 * WINDOW)))
    trust = np.exp(_TRUST * logs)

    def convert(start: int) -> None:
        rows = slice(start, start + _ROWS_A_TASK)
        offsets = counts.offsets[start : start + _ROWS_A_TASK + 1]
        part, sizes = slice(offsets[0], offsets[-1]), np.diff(offsets)
        seen, columns = counts.values[part], counts.columns[part]
        if counts.closeness is not None:
            seen *= counts.closeness[part] / np.float32(USUAL_CLOSENESS)
        pmi = np.log(seen) + np.repeat(shift - logs[rows], sizes) - logs.take(columns)
        weights = seen / (seen + _DAMPING) * np.repeat(trust[rows], sizes) * trust.take(columns)
        seen[:] = np.maximum(pmi, 0) * weights

    list(workers.threads(convert, range(0, len(word_counts), _ROWS_A_TASK)))
    return counts


@njit(nogil=True, cache=True, fastmath=True)
def _multiply_rows(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    product: np.ndarray,
) -> None:
    # All rows take one band of `dense` before the next, so that it stays in the cache.
    band = 512
    cursors = offsets[:-1].copy()
    for limit in range(band, len(dense) + band, band):
        for row in range(len(product)):
            total, entry = product[row], cursors[row]
            while entry < offsets[row + 1] and columns[entry] < limit:
                value, other = values[entry], dense[columns[entry]]
                for dimension in range(len(total)):
                    total[dimension] += value * other[dimension]
                entry += 1
            cursors[row] = entry


def multiply(matrix: Counts, rows: range, dense: np.ndarray, workers: Workers) -> np.ndarray:
    """Some rows of a sparse matrix, times a dense one."""
    dense = np.array(dense, np.float32, order="C")
    product = np.zeros((len(rows), dense.shape[1]), np.float32)

    def fill(start: int) -> None:
        part = product[start - rows.start :][:_ROWS_A_TASK]
        _multiply_rows(*matrix.rows(start, start + len(part)), dense, part)

    list(workers.threads(fill, rows[::_ROWS_A_TASK]))
    return product


def _principal_axes(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The singular values, largest first, and right singular vectors of a tall matrix."""
    precise = matrix.astype(np.float64)
    squares, axes = np.linalg.eigh(precise.T @ precise)
    floor = max(squares[-1], 1e-30) * 1e-10
    return np.sqrt(np.maximum(squares[::-1], floor)), axes[:, ::-1]


def fit_projection(
    pmi: Counts, dimensions: int, seed: int, workers: Workers, progress: Progress
) -> np.ndarray:
    """A matrix (contexts, dimensions) that takes a word's PMI row to its vector.

    The context words' rows are a symmetric matrix U S Uᵀ, found by subspace iteration. Their
    vectors are U √S, so the projection is U / √S.
    """
    core = range(pmi.contexts)
    size = min(dimensions + _OVERSAMPLING, pmi.contexts)
    image = np.random.default_rng(seed).standard_normal((pmi.contexts, size), np.float32)
    for _ in tracked(range(_ITERATIONS), _ITERATIONS, "Learning word vectors", progress):
        image = multiply(pmi, core, image, workers)
        values, axes = _principal_axes(image)
        image = image @ (axes / values).astype(np.float32)
    return (image / np.sqrt(values))[:, :dimensions].astype(np.float32)
