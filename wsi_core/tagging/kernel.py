"""The inner loops of tagging. Importing them takes half a second."""

import numpy as np
from numba import njit


@njit(nogil=True, cache=True, fastmath=True)
def paired_products(
    left: np.ndarray, rows: np.ndarray, right: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """`(left @ right.T)[rows, columns]`, without the rest of the product."""
    products = np.empty(len(rows), np.float32)
    for pair in range(len(rows)):
        products[pair] = _product(left[rows[pair]], right[columns[pair]])
    return products


@njit(nogil=True, cache=True, fastmath=True)
def strongest_terms(
    terms: np.ndarray,
    weights: np.ndarray,
    vectors: np.ndarray,
    directions: np.ndarray,
    senses: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill each row of `out` with its window's terms that pull most in its sense's direction."""
    places, pulls = np.empty(terms.shape[1], np.int64), np.empty(terms.shape[1], np.float32)
    for row in range(len(terms)):
        size, own = 0, terms[row]
        for place in range(len(own) * (senses[row] >= 0)):  # with no branch to mispredict
            places[size] = place
            size += weights[row, place] > 0
        for at in range(size):
            along = _product(vectors[own[places[at]]], directions[senses[row]])
            pulls[at] = weights[row, places[at]] * along
        for cue in range(out.shape[1]):
            strongest = np.float32(0)
            for at in range(size):
                if pulls[at] > strongest:
                    strongest, out[row, cue] = pulls[at], own[places[at]]
            for at in range(size):
                pulls[at] *= own[places[at]] != out[row, cue]


@njit(inline="always")
def _product(first: np.ndarray, second: np.ndarray) -> np.float32:
    total = np.float32(0)
    for dimension in range(len(first)):
        total += np.float32(first[dimension]) * second[dimension]
    return total
