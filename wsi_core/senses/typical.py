"""The words that are typical of each node of a tree. The first three are its label."""

import numpy as np

from wsi_core.dive.space import Space
from wsi_core.senses.contexts import passage_weights, weighted_windows
from wsi_core.text.indexed import Mentions

TYPICAL_WORDS = 10


def typical_words(
    space: Space, mentions: Mentions, leaves: np.ndarray, members: np.ndarray
) -> np.ndarray:
    """(nodes, TYPICAL_WORDS) terms, padded with 0, from the mentions under each node."""
    terms, weights = weighted_windows(space, mentions)
    rows, columns = np.nonzero(weights)
    seen, term = np.unique(terms[rows, columns], return_inverse=True)
    weights = weights[rows, columns] * passage_weights(mentions)[rows]
    size = members.shape[1]
    by_leaf = np.bincount(leaves[rows].astype(int) * len(seen) + term, weights, size * len(seen))
    by_node = members @ by_leaf.reshape(size, len(seen)).astype(np.float32)
    scores = by_node * np.sqrt(by_node / np.maximum(by_node[-1], 1e-12))
    best = np.argsort(-scores, axis=1, kind="stable")[:, :TYPICAL_WORDS]
    words = np.zeros((len(members), TYPICAL_WORDS), np.int32)
    words[:, : best.shape[1]] = seen[best] * (np.take_along_axis(scores, best, axis=1) > 0)
    return words
