"""A mention's context as a vector."""

import numpy as np
from scipy.sparse import csr_array

from wsi_core.dive.slots import neighbours
from wsi_core.dive.space import Space
from wsi_core.numeric import unit
from wsi_core.text.indexed import Mentions

REACH = 24  # tokens a side, with punctuation and function words
# So that a newcomer's first page never waits for numba.
_MENTIONS_WORTH_COMPILING, _TOKENS_WORTH_COMPILING = 2500, 1_000_000
_HASH = 1_000_003 ** np.arange(1, 9)  # wraps around, as a hash should
_DISTANCES = np.abs(np.r_[-REACH:0, 1 : REACH + 1])
_NEARNESS = (1 / (1 + _DISTANCES / 4)).astype(np.float32)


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


def context_sums(space: Space, mentions: Mentions) -> np.ndarray:
    """(mentions, dimensions), of any length; zero where the model knows no word of the context."""
    terms, weights = weighted_windows(space, mentions)
    if (
        len(mentions) < _MENTIONS_WORTH_COMPILING
        and len(mentions.text.terms) < _TOKENS_WORTH_COMPILING
    ):
        return bags(terms, weights, len(space.vectors)) @ space.vectors
    from wsi_core.dive.sums import weighted_sums

    return weighted_sums(terms, weights, space.vector_bytes)


def context_vectors(space: Space, mentions: Mentions) -> np.ndarray:
    return unit(context_sums(space, mentions))


def slot_sums(space: Space, mentions: Mentions) -> np.ndarray:
    """(mentions, dimensions), of any length, from the two tokens on either side."""
    terms = neighbours(mentions, space.slots.shape[1])
    first, *others = (
        slots.take(place, axis=0) for slots, place in zip(space.slots, terms.T, strict=True)
    )
    return sum(others, first)


def context_topics(space: Space, vectors: np.ndarray) -> np.ndarray:
    """(mentions, topics): the cosine of each context vector with each topic."""
    return vectors @ space.topic_directions


def _repeats(values: np.ndarray) -> np.ndarray:
    """How often each value occurs."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "right") - ordered.searchsorted(values)).astype(np.float32)


def passage_weights(mentions: Mentions) -> np.ndarray:
    """Weights, summing to 1, under which no long document or copied sentence makes a sense."""
    copies = _repeats(mentions.windows(len(_HASH) // 2) @ _HASH)
    weights = 1 / (np.sqrt(_repeats(mentions.passages)) * copies)
    return weights / weights.sum()
