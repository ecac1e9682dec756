"""Weighted sums of word vectors, compiled. Most of the time of tagging a corpus goes here."""

import numpy as np
from numba import njit


@njit(nogil=True, cache=True, fastmath=True)
def weighted_sums(terms: np.ndarray, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(terms), vectors.shape[1]), np.float32)
    for row, total in enumerate(sums):
        for place, weight in enumerate(weights[row]):
            if weight > 0:
                vector = vectors[terms[row, place]]
                for dimension in range(len(total)):
                    total[dimension] += weight * np.float32(vector[dimension])
    return sums
