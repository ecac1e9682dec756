"""Weighted sums of word vectors, compiled. Most of the time of tagging a corpus goes here."""

import numpy as np
from numba import njit


@njit(nogil=True, cache=True, fastmath=True)
def weighted_sums(terms: np.ndarray, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(terms), vectors.shape[1]), np.float32)
    kept, scales = np.zeros(terms.shape[1] + 4, np.uint32), np.zeros(terms.shape[1] + 4, np.float32)
    for row, total in enumerate(sums):
        size = 0
        for place in range(terms.shape[1]):  # with no branch, which would be a coin toss
            kept[size], scales[size] = terms[row, place], weights[row, place]
            size += weights[row, place] > 0
        scales[size : size + 4] = 0
        for at in range(0, size, 4):  # four at once overlap their waits for memory
            a, b = vectors[kept[at]], vectors[kept[at + 1]]
            c, d = vectors[kept[at + 2]], vectors[kept[at + 3]]
            p, q, r, s = scales[at], scales[at + 1], scales[at + 2], scales[at + 3]
            for i in range(len(total)):
                first = p * np.float32(a[i]) + q * np.float32(b[i])
                total[i] += first + r * np.float32(c[i]) + s * np.float32(d[i])
    return sums
