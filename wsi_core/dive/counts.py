"""Counting which words occur together, with the PMI filter of DIVE's authors."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numba import njit

from wsi_core.progress import Progress, tracked
from wsi_core.storage import offsets_of
from wsi_core.text.corpus import Corpus
from wsi_core.text.vocabulary import EDGE_ID, Vocabulary
from wsi_core.workers import Workers

WINDOW = 10  # content words a side
LEAST_RATIO = 1.5  # of a pair's count to its chance count
_TASK_MENTIONS = 1_000_000
_TASK_WORDS = 2000


@dataclass(frozen=True)
class Counts:
    """Sparse rows, one a term: #(w, c) for the context terms below `contexts`."""

    offsets: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    contexts: int

    def rows(self, start: int, end: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What a kernel takes: the offsets of some rows, and the entries of all."""
        return self.offsets[start : end + 1], self.columns, self.values


@njit(nogil=True, cache=True)
def _count_rows(
    terms: np.ndarray,
    postings: np.ndarray,
    offsets: np.ndarray,
    chances: np.ndarray,
    first_word: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Count each word's neighbours; keep those seen `chances[c]` times a mention or more."""
    contexts = len(chances)
    room = np.minimum(np.diff(offsets) * 2 * WINDOW, contexts).sum() + 1
    columns, values = np.empty(room, np.uint16), np.empty(room, np.float32)
    sizes = np.zeros(len(offsets) - 1, np.int64)
    seen = np.zeros(contexts + 1, np.int64)  # the last cell takes every rarer word
    kept = 0
    for row in range(len(sizes)):
        for mention in postings[offsets[row] : offsets[row + 1]]:
            for step in (-1, 1):
                position, words = np.int64(mention) + step, 0
                while words < WINDOW and terms[position] != EDGE_ID:
                    term = terms[position]
                    seen[min(term, contexts)] += 1
                    words += term >= first_word
                    position += step
        mentions, before = offsets[row + 1] - offsets[row], kept
        for context in range(first_word, contexts if mentions else 0):
            count = seen[context]
            columns[kept], values[kept] = context, count
            kept += (count > 0) & (count >= chances[context] * mentions)
        seen[:] = 0
        sizes[row] = kept - before
    return sizes, columns[:kept].copy(), values[:kept].copy()


def _count_shard(
    words: tuple[int, int], folder: Path, chances: np.ndarray, first_word: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    corpus = Corpus.load(folder)
    offsets = corpus.posting_offsets[words[0] : words[1] + 1]
    return _count_rows(corpus.text.terms, corpus.postings, offsets, chances, first_word)


def word_ranges(corpus: Corpus, mentions: int, words: int) -> list[tuple[int, int]]:
    """Cut the vocabulary into runs of about this many mentions, or this many words."""
    offsets = corpus.posting_offsets
    by_mentions = np.searchsorted(offsets, np.arange(0, offsets[-1], mentions))
    cuts = np.union1d(by_mentions, [*range(0, len(offsets) - 1, words), len(offsets) - 1])
    return list(pairwise(cuts.tolist()))


def count_pairs(
    corpus: Corpus, vocabulary: Vocabulary, contexts: int, workers: Workers, progress: Progress
) -> Counts:
    total = max(1, len(corpus.postings))
    chances = LEAST_RATIO * 2 * WINDOW * vocabulary.counts[:contexts] / total
    count = partial(
        _count_shard, folder=corpus.folder, chances=chances, first_word=vocabulary.first_word
    )
    tasks = word_ranges(corpus, _TASK_MENTIONS, _TASK_WORDS)
    shards = tracked(workers.shards(count, tasks), len(tasks), "Counting neighbours", progress)
    sizes, columns, values = map(np.concatenate, zip(*shards, strict=True))
    return Counts(offsets_of(sizes), columns, values, contexts)
