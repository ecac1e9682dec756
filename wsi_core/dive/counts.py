"""Counting which words occur together, with the PMI filter of DIVE's authors."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numba import njit

from wsi_core.numeric import offsets_of
from wsi_core.progress import Progress, tracked
from wsi_core.storage.arrays import array_writer, load_array
from wsi_core.text.corpus import Corpus
from wsi_core.text.spelling import EDGE_ID
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import Workers

WINDOW = 10  # content words a side
LEAST_RATIO = 1.5  # of a pair's count to its chance count
_BATCH = 32
_SLAB = 4_000_000
_TASK_MENTIONS = 1_000_000
_TASK_WORDS = 2000


# One addition tallies two things: a pair's count in the low bits, and 60 / distance in the rest.
_COUNT_BITS = 2**29 - 1
_BY_DISTANCE = np.rint(60 / np.arange(1, WINDOW + 1)).astype(np.int64)
_TALLIES = 1 + _BY_DISTANCE * (_COUNT_BITS + 1)
USUAL_CLOSENESS = 4 * float(_BY_DISTANCE.mean())


@dataclass(frozen=True)
class Counts:
    """Sparse rows, one a term: #(w, c) for the context terms below `contexts`."""

    offsets: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    contexts: int
    closeness: np.ndarray | None = None  # of each pair: the mean of 240 / distance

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
) -> tuple[np.ndarray, ...]:
    """Count each word's neighbours; keep those seen `chances[c]` times a mention or more."""
    contexts = len(chances)
    room = 0
    for row in range(len(offsets) - 1):  # np.diff would take numba seconds to compile
        room += min((offsets[row + 1] - offsets[row]) * 2 * WINDOW, contexts)
    columns, tallies = np.empty(room, np.uint16), np.empty(room, np.int64)
    sizes = np.zeros(len(offsets) - 1, np.int64)
    seen = np.zeros(contexts + 1, np.int64)  # the last cell takes every rarer word
    kept = 0
    for row in range(len(sizes)):
        mentions = postings[offsets[row] : offsets[row + 1]]
        for batch in range(0, len(mentions), _BATCH):
            # Loads that wait for nothing overlap, and leave the windows in the cache.
            for mention in mentions[batch : batch + _BATCH]:
                for step in (-24, 0, 24):
                    seen[EDGE_ID] += terms[np.int64(mention) + step]
            for mention in mentions[batch : batch + _BATCH]:
                for step in (-1, 1):
                    position, words = np.int64(mention) + step, 0
                    while words < WINDOW:
                        term = terms[np.uint64(position)]  # unsigned: no check for wrapping
                        if term == EDGE_ID:
                            break
                        seen[term] += _TALLIES[np.uint32(words)]
                        words += term >= first_word
                        position += step
        before = kept
        for context in range(first_word, contexts):
            if seen[context] and seen[context] & _COUNT_BITS >= chances[context] * len(mentions):
                columns[kept], tallies[kept] = context, seen[context]
                kept += 1
        seen[:] = 0
        sizes[row] = kept - before
    return sizes, columns[:kept].copy(), tallies[:kept]


@dataclass
class WordSequence:
    """A corpus's terms in 16 bits, with all from `limit` on as one: half the memory to scan.

    Threads share one map of its file. Another machine is sent the path, and maps it itself.
    """

    folder: Path
    limit: int

    @cached_property
    def terms(self) -> np.ndarray:
        return load_array(self.folder, "terms")

    def __reduce__(self) -> tuple[type, tuple[Path, int]]:
        return WordSequence, (self.folder, self.limit)


@contextmanager
def narrow_stream(corpus: Corpus, limit: int) -> Iterator[WordSequence]:
    stream, size = WordSequence(corpus.folder.with_name("stream"), limit), len(corpus.text.terms)
    try:
        with array_writer(stream.folder, "terms", np.uint16, (size,)) as append:
            for start in range(0, size, _SLAB):  # each map is dropped once read
                append(np.minimum(load_array(corpus.folder, "terms")[start : start + _SLAB], limit))
        yield stream
    finally:
        vars(stream).pop("terms", None)
        shutil.rmtree(stream.folder, ignore_errors=True)


def _count_shard(
    words: tuple[int, int], folder: Path, stream: WordSequence, chances: np.ndarray, first_word: int
) -> tuple[np.ndarray, ...]:
    offsets = load_array(folder, "posting_offsets")[words[0] : words[1] + 1]
    postings = load_array(folder, "postings")
    sizes, columns, tallies = _count_rows(stream.terms, postings, offsets, chances, first_word)
    values = (tallies & _COUNT_BITS).astype(np.float32)
    closeness = np.rint(4 * (tallies >> _COUNT_BITS.bit_length()).astype(np.float32) / values)
    return sizes, columns, values, closeness.astype(np.uint8)


def word_ranges(corpus: Corpus, mentions: int, words: int) -> list[tuple[int, int]]:
    """Cut the vocabulary into runs of about this many mentions, or this many words."""
    offsets = corpus.posting_offsets
    by_mentions = np.searchsorted(offsets, np.arange(0, offsets[-1], mentions))
    cuts = np.union1d(by_mentions, [*range(0, len(offsets) - 1, words), len(offsets) - 1])
    return list(pairwise(cuts.tolist()))


def count_pairs(
    corpus: Corpus,
    vocabulary: Vocabulary,
    stream: WordSequence,
    workers: Workers,
    progress: Progress,
) -> Counts:
    total, contexts = max(1, len(corpus.postings)), stream.limit
    chances = LEAST_RATIO * 2 * WINDOW * vocabulary.counts[:contexts] / total
    count = partial(
        _count_shard,
        folder=corpus.folder,
        stream=stream,
        chances=chances,
        first_word=vocabulary.first_word,
    )
    tasks = word_ranges(corpus, _TASK_MENTIONS, _TASK_WORDS)
    shards = list(
        tracked(workers.shards(count, tasks), len(tasks), "Counting neighbours", progress)
    )
    offsets = offsets_of(np.concatenate([shard[0] for shard in shards]))
    columns, values, closeness = (np.empty(offsets[-1], part.dtype) for part in shards[0][1:])
    for start, end in reversed(tasks):  # each shard is freed once copied, which halves the peak
        span = slice(offsets[start], offsets[end])
        _, columns[span], values[span], closeness[span] = shards.pop()
    return Counts(offsets, columns, values, contexts, closeness)
