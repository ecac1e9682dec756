"""The inner loop of tagging a corpus. Importing it takes most of a second."""

import numpy as np
from numba import njit


@njit(nogil=True, cache=True, fastmath=True)
def paired_products(
    left: np.ndarray, rows: np.ndarray, right: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    products = np.empty(len(rows), np.float32)
    for pair in range(len(rows)):
        first, second, total = left[rows[pair]], right[columns[pair]], np.float32(0)
        for dimension in range(len(first)):
            total += first[dimension] * second[dimension]
        products[pair] = total
    return products
