"""A vector for each sense of each word, and how section 4.1 compares one with a context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


@dataclass(frozen=True, slots=True)
class SenseVectors:
    """Word w's senses are the rows `starts[w]` to `starts[w + 1]`. Every word has at least one."""

    vectors: np.ndarray  # (senses, dimensions)
    starts: np.ndarray  # (words + 1,)

    @classmethod
    def splitting(cls, words: np.ndarray, senses: Mapping[int, np.ndarray]) -> "SenseVectors":
        """The word vectors `words`, in which each key of `senses` gives way to its rows."""
        sizes = np.ones(len(words), np.int64)
        sizes[list(senses)] = [len(rows) for rows in senses.values()]
        split = cls(np.repeat(words, sizes, axis=0), np.concatenate([[0], np.cumsum(sizes)]))
        for word, rows in senses.items():
            split.of(word)[:] = rows
        return split

    @property
    def sizes(self) -> np.ndarray:
        """The number of senses of each word."""
        return np.diff(self.starts)

    def of(self, word: int) -> np.ndarray:
        return self.vectors[self.starts[word] : self.starts[word + 1]]

    def closest(self, senses: np.ndarray, context: Sequence[int] | np.ndarray) -> np.ndarray:
        """For each row of `senses`, each context word's nearest sense: (senses, context, dims)."""
        words = np.asarray(context, np.int64)
        first, last = self.starts[words], self.starts[words + 1] - 1
        # A word with fewer senses than another repeats its last.
        rows = np.minimum(first[:, None] + np.arange((last - first).max() + 1), last[:, None])
        nearest = (unit(self.vectors[rows]) @ senses.T).argmax(axis=1)
        return self.vectors[np.take_along_axis(rows, nearest, axis=1).T]

    def similarities(self, senses: np.ndarray, context: Sequence[int] | np.ndarray) -> np.ndarray:
        """The cosine of each row of `senses` with the mean of its closest context senses."""
        means = self.closest(senses, context).mean(axis=1)
        return (unit(means) * unit(senses)).sum(axis=1)
