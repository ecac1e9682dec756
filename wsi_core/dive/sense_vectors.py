"""A vector for each sense of each word, and how section 4.1 compares one with a context."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wsi_core.dive.contexts import bags
from wsi_core.numeric import offsets_of, unit
from wsi_core.storage.arrays import load_array, save_arrays


@dataclass(frozen=True, eq=False)
class SenseVectors:
    """Term t's senses are the rows `starts[t]` to `starts[t + 1]`. Every term has at least one."""

    vectors: np.ndarray  # (senses, dimensions); zero for function words
    starts: np.ndarray  # (terms + 1,)

    @classmethod
    def of_words(cls, words: np.ndarray) -> "SenseVectors":
        return cls(words, np.arange(len(words) + 1))

    @classmethod
    def splitting(cls, words: np.ndarray, senses: Mapping[int, np.ndarray]) -> "SenseVectors":
        """The word vectors `words`, in which each key of `senses` gives way to its rows."""
        sizes = np.ones(len(words), np.int64)
        sizes[list(senses)] = [len(rows) for rows in senses.values()]
        split = cls(np.repeat(words, sizes, axis=0), offsets_of(sizes))
        for word, rows in senses.items():
            split.of(word)[:] = rows
        return split

    @property
    def sizes(self) -> np.ndarray:
        """The number of senses of each term."""
        return np.diff(self.starts)

    def of(self, term: int) -> np.ndarray:
        return self.vectors[self.starts[term] : self.starts[term + 1]]

    def best_fit(self, senses: np.ndarray, windows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row of terms: which of `senses` fits it best, and its vector under that sense.

        Under a sense, a context is the mean of its words, each in its own closest sense.
        The vectors have length 1, or 0 where no word is known.
        """
        terms, places = np.unique(windows, return_inverse=True)
        first, last = self.starts[terms, None], self.starts[terms + 1, None] - 1
        rows = np.minimum(first + np.arange((last - first).max() + 1), last)  # the last repeats
        senses = unit(senses)
        closest = np.take_along_axis(rows, (unit(self.vectors[rows]) @ senses.T).argmax(axis=1), 1)
        counts = bags(places, np.ones(places.shape, np.float32), len(terms))
        contexts = unit(np.stack([counts @ self.vectors[chosen] for chosen in closest.T], axis=1))
        best = (contexts * senses).sum(axis=2).argmax(axis=1)
        return best, contexts[np.arange(len(best)), best]

    def save(self, folder: Path) -> None:
        save_arrays(folder, sense_vectors=self.vectors, sense_starts=self.starts)

    @classmethod
    def load(cls, folder: Path) -> "SenseVectors":
        return cls(load_array(folder, "sense_vectors"), load_array(folder, "sense_starts"))


def leaning_vectors(
    word: np.ndarray, contexts: np.ndarray, members: np.ndarray, pull: float, push: float
) -> np.ndarray:
    """A word's vector, pulled towards each sense's contexts. Those are given as sums by leaf."""
    # The word's vector already leans to its commonest sense, so part of that is taken out.
    return unit(word + pull * (unit(members @ contexts) - push * unit(contexts.sum(axis=0))))
