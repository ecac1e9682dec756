"""A mention's context as a vector."""

import numpy as np
from scipy.sparse import csr_array

from wsi_core.dive.space import Space, unit
from wsi_core.text.indexed import Mentions

REACH = 28  # tokens a side, with punctuation and function words
_DISTANCES = np.abs(np.r_[-REACH:0, 1 : REACH + 1])
_NEARNESS = (1 / (1 + _DISTANCES / 8)).astype(np.float32)


def weighted_windows(space: Space, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
    """Each mention's neighbouring terms, and how much each counts: less if common or far."""
    terms = mentions.windows(REACH)
    weights = space.weights.take(terms) * _NEARNESS
    weights *= terms != mentions.text.terms[mentions.positions, None]
    return terms, weights


def bags(terms: np.ndarray, weights: np.ndarray, size: int) -> csr_array:
    """Windows as a sparse matrix (mentions, terms)."""
    kept = weights > 0
    offsets = np.zeros(len(terms) + 1, np.int32)
    np.cumsum(kept.sum(axis=1), out=offsets[1:])
    return csr_array((weights[kept], terms[kept], offsets), shape=(len(terms), size))


def context_vectors(space: Space, mentions: Mentions) -> np.ndarray:
    """(mentions, dimensions), of length 1; zero where the model knows no word of the context."""
    return unit(bags(*weighted_windows(space, mentions), len(space.vectors)) @ space.vectors)


def context_topics(space: Space, vectors: np.ndarray) -> np.ndarray:
    """(mentions, topics): the cosine of each context vector with each topic."""
    return vectors @ unit(space.topic_vectors).T


def passage_weights(mentions: Mentions) -> np.ndarray:
    """Weights, summing to 1, under which one long document cannot make a sense by itself."""
    _, passage, sizes = np.unique(mentions.passages, return_inverse=True, return_counts=True)
    weights = (sizes[passage] ** -0.5).astype(np.float32)
    return weights / weights.sum()
