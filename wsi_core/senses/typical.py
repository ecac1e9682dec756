"""The words that are typical of each node of a tree. The first three are its label."""

import numpy as np

from wsi_core.dive.contexts import passage_weights
from wsi_core.dive.space import Space
from wsi_core.numeric import unit
from wsi_core.text.indexed import Mentions

TYPICAL_WORDS = 10
_REACH = 10
_CANDIDATES = 400
_NEARNESS = 1 / (1 + np.abs(np.r_[-_REACH:0, 1 : _REACH + 1]) / 4)


def typical_words(
    space: Space,
    mentions: Mentions,
    leaves: np.ndarray,
    members: np.ndarray,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """(nodes, TYPICAL_WORDS) terms, padded with 0, from the mentions under each node.

    A good cue is frequent beside these mentions in many passages, is rare beside the word's
    other mentions, and agrees in meaning with the other cues.
    """
    terms = mentions.windows(_REACH)
    own = mentions.text.terms[mentions.positions[:, None] + np.arange(mentions.width)]
    is_cue = (space.weights[terms] > 0) & (terms[:, :, None] != own[:, None]).all(axis=2)
    rows, columns = np.nonzero(is_cue)
    seen, term = np.unique(terms[rows, columns], return_inverse=True)
    weights = passage_weights(mentions) if weights is None else weights
    weights = (weights**1.5)[rows] * _NEARNESS[columns]
    size = members.shape[1]
    by_leaf = np.bincount(leaves[rows].astype(int) * len(seen) + term, weights, size * len(seen))
    by_leaf = by_leaf.reshape(size, len(seen)).astype(np.float32)

    if len(seen) > _CANDIDATES:
        salience = by_leaf * space.weights[seen] / np.maximum(by_leaf.sum(axis=1), 1e-20)[:, None]
        kept = np.sort(np.argpartition(-salience.max(axis=0), _CANDIDATES)[:_CANDIDATES])
        seen, by_leaf = seen[kept], by_leaf[:, kept]
    by_node, vectors = members @ by_leaf, space.vectors[seen]
    scores = by_node * space.weights[seen] * np.sqrt(by_node / np.maximum(by_node[-1], 1e-20))
    gists = unit(scores @ vectors) + space.vectors[own.max(initial=0)]
    scores *= np.maximum(gists @ vectors.T, 0.05)

    best = np.argsort(-scores, axis=1)[:, :TYPICAL_WORDS]
    words = np.zeros((len(members), TYPICAL_WORDS), np.int32)
    words[:, : best.shape[1]] = seen[best] * (np.take_along_axis(scores, best, axis=1) > 0)
    return words
