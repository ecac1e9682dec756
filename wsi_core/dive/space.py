"""What a model has learned about its words."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import softmax

from wsi_core.numeric import unit
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.text.vocabulary import Vocabulary

TOP_WORDS = 1000  # of each topic, as in equation 6


def to_bytes(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors in whole steps of 8 bits, which reach five deviations either way."""
    codes = np.empty(vectors.shape, np.int8)
    for start in range(0, len(vectors), 512):  # a part that stays in the cache
        steps = vectors[start : start + 512] / _step(vectors)
        codes[start : start + 512] = np.rint(steps, out=steps).clip(-127, 127, out=steps)
    return codes


def from_bytes(codes: np.ndarray) -> np.ndarray:
    return np.multiply(codes, _step(codes), dtype=np.float32)


def _step(vectors: np.ndarray) -> float:
    return 0.04 / vectors.shape[1] ** 0.5


@dataclass(frozen=True, eq=False)
class Space:
    """Each matrix has a row for each term, or for the first so many."""

    vocabulary: Vocabulary
    dive: np.ndarray  # (terms, topics): w in equation 1
    dive_contexts: np.ndarray  # c in equation 1, kept to fold in new words
    vectors: np.ndarray  # (terms, dimensions), of length 1; zero for function words
    weights: np.ndarray  # how much each term says as context: less, the more frequent it is
    top_words: np.ndarray  # (topics, up to TOP_WORDS) term ids, by falling DIVE value
    slots: np.ndarray  # (4 places, terms, dimensions): see `learn_slots`
    learned_from: np.ndarray  # one number: the words of text behind the vectors

    @classmethod
    def of_words_alone(cls, vocabulary: Vocabulary) -> "Space":
        """For text that is too little to learn from: one empty topic, and vectors of zero."""
        nothing = np.zeros((len(vocabulary), 1), np.float32)
        weights = (np.arange(len(vocabulary)) >= vocabulary.first_word).astype(np.float32)
        top_words, slots = np.zeros((1, 1), np.int32), np.stack([nothing] * 4)
        return cls(vocabulary, nothing, nothing, nothing, weights, top_words, slots, np.array(0))

    @property
    def topics(self) -> int:
        return self.dive.shape[1]

    def topic_words(self, topic: int, count: int = 5, start: int = 0) -> list[str]:
        top = self.top_words[topic, start : start + count]
        return [self.vocabulary.cues[term] for term in top[self.dive[top, topic] > 0].tolist()]

    @cached_property
    def topic_labels(self) -> list[tuple[str, ...]]:
        return [tuple(self.topic_words(topic)) for topic in range(self.topics)]

    @cached_property
    def topic_vectors(self) -> np.ndarray:
        """Equation 6: the mean of a topic's word vectors, weighted by exp(normalised DIVE)."""
        values = self.dive[self.top_words, np.arange(self.topics)[:, None]].astype(np.float64)
        relative = values / np.maximum(values.mean(axis=1, keepdims=True), 1e-12)
        weights = softmax(relative, axis=1).astype(np.float32)
        return np.stack(
            [w @ self.vectors[top] for w, top in zip(weights, self.top_words, strict=True)]
        )

    @cached_property
    def topic_directions(self) -> np.ndarray:
        """(dimensions, topics), each of length 1."""
        return unit(self.topic_vectors).T

    @cached_property
    def vector_bytes(self) -> np.ndarray:
        """The same directions in a quarter of the memory. Learned vectors lose nothing by it."""
        return to_bytes(self.vectors)

    def nearest_words(self, vector: np.ndarray, count: int) -> list[tuple[str, float]]:
        """The words whose vectors have the highest cosine with this one."""
        cosines = self.vectors @ unit(vector.astype(np.float32))
        cosines[: self.vocabulary.first_word] = -np.inf
        best = np.argsort(-cosines, kind="stable")[: min(count, np.isfinite(cosines).sum())]
        return list(zip(self.vocabulary.names(best), cosines[best].tolist(), strict=True))

    def arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        save_arrays(folder, **self.arrays())

    @classmethod
    def load(cls, folder: Path) -> "Space":
        arrays = (load_array(folder, field.name) for field in fields(cls)[1:])
        return cls(Vocabulary.load(folder), *arrays)
