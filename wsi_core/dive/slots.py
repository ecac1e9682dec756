"""Slot vectors: what the tokens right beside a word say about it.

Topics tell a river bank from a savings bank. They miss "run a shop" against "run to a shop",
which the neighbours, function words and punctuation among them, give away.
"""

import numpy as np
from scipy.sparse import coo_array

from wsi_core.numeric import unit
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions
from wsi_core.text.spelling import RARE_ID
from wsi_core.text.vocabulary import Vocabulary

_DIMENSIONS = 32
_NEIGHBOURS = 8000  # the most frequent terms; the others count as rare
_WORDS = 12_000
_MENTIONS_A_WORD = 300
_PLACE_WEIGHTS = np.array([0.5, 1, 1, 0.5], np.float32)  # two to the left, to two to the right
_ITERATIONS = 3
_COMMON = 0.01


def neighbours(mentions: Mentions, size: int) -> np.ndarray:
    """(mentions, 4 places) terms, of which those from `size` on count as rare."""
    terms = mentions.windows(2)
    terms[terms >= size] = RARE_ID
    return terms


def learn_slots(corpus: Corpus, vocabulary: Vocabulary, seed: int) -> np.ndarray:
    """(4 places, terms, dimensions): neighbours are alike if the same words stand beside them."""
    size, words = min(_NEIGHBOURS, len(vocabulary)), vocabulary.by_frequency[:_WORDS]
    samples = [
        (every := corpus.mentions(word)).positions[every.spread(_MENTIONS_A_WORD)] for word in words
    ]
    terms = neighbours(Mentions(corpus.text, np.concatenate(samples)), size)
    columns = terms + size * np.arange(4, dtype=np.int32)
    rows = np.repeat(np.arange(len(words), dtype=np.int32), [4 * len(sample) for sample in samples])
    cells, counts = np.unique(rows * 4 * size + columns.ravel(), return_counts=True)
    rows, columns = np.divmod(cells, 4 * size)

    chance = np.bincount(rows, counts)[rows] * np.bincount(columns, counts)[columns] / counts.sum()
    pmi = np.log(counts / chance) * counts / (counts + 2) * _PLACE_WEIGHTS[columns // size]
    kept = pmi > 0
    rows, columns, pmi = rows[kept], columns[kept], pmi[kept]
    pmi /= np.bincount(rows, pmi**2)[rows] ** 0.25
    matrix = coo_array((pmi.astype(np.float32), (rows, columns)), (len(words), 4 * size)).tocsr()

    basis = np.random.default_rng(seed).standard_normal((len(words), _DIMENSIONS + 16), np.float32)
    for _ in range(_ITERATIONS):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis))[0]
    image = matrix.T @ basis
    squares, axes = np.linalg.eigh(image.T @ image)
    vectors = (image @ axes / np.maximum(squares, 1e-6) ** 0.25)[:, ::-1][:, :_DIMENSIONS]

    shares = vocabulary.counts[:size] / max(1, len(corpus.postings))
    weights = _PLACE_WEIGHTS[:, None] * (_COMMON / (_COMMON + shares)) ** 0.25
    slots = (unit(vectors).reshape(4, size, -1) * weights[:, :, None]).astype(np.float32)
    # What stands beside every word, such as "the", says nothing about this one.
    everywhere = Mentions(
        corpus.text, corpus.postings[:: 1 + len(corpus.postings) // 100_000].astype(int)
    )
    return slots - slots[np.arange(4), neighbours(everywhere, size)].mean(axis=0)[:, None]
