"""What can be scored: a model, a table of sense vectors, or a trivial answer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Protocol

import numpy as np

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.encoder.word_classes import NAME
from wsi_core.errors import UnknownWord
from wsi_core.inventory.curated import CuratedModel
from wsi_core.methods.paper.spectral import PaperSettings
from wsi_core.numeric import unit
from wsi_core.reading.documents import Context
from wsi_core.tagging.tagger import Tagger
from wsi_core.text.locating import locate
from wsi_core.text.vocabulary import Vocabulary

RELATED_WORDS = 50  # as in SenseGram's inventories for TWSI


@dataclass(frozen=True, eq=False)
class Embedding:
    """The vectors among which a system's sense vectors lie."""

    vocabulary: Vocabulary
    words: np.ndarray
    senses: SenseVectors  # of context words

    @classmethod
    def of_words(cls, vocabulary: Vocabulary, words: np.ndarray) -> "Embedding":
        return cls(vocabulary, words, SenseVectors.of_words(words))

    def relevance(self, senses: np.ndarray, lists: Sequence[Sequence[str]]) -> np.ndarray:
        """The cosine of each list of words with the nearest of `senses`."""
        windows = np.zeros((len(lists), max(map(len, lists))), np.int64)
        for window, words in zip(windows, lists, strict=True):
            window[: len(words)] = [self.vocabulary.find(word) or 0 for word in words]
        best, contexts = self.senses.best_fit(senses, windows)
        return (unit(senses)[best] * contexts).sum(axis=1)

    def related(self, senses: Sequence[np.ndarray]) -> list[dict[str, float]]:
        """The words nearest to each sense vector, with their cosines."""
        words, count, related = unit(self.words), min(RELATED_WORDS, len(self.words)), []
        for start in range(0, len(senses), 256):
            for cosines in unit(np.array(senses[start : start + 256], np.float32)) @ words.T:
                nearest = np.argpartition(cosines, -count)[-count:]
                names = self.vocabulary.names(nearest)
                related.append(dict(zip(names, cosines[nearest].tolist(), strict=True)))
        return related


class System(Protocol):
    @property
    def embedding(self) -> Embedding | None:
        """None if its senses have no vectors."""

    def senses(self, word: str) -> Mapping[str, np.ndarray]:
        """Each sense's id and vector. An unknown word has none."""

    def tag(self, contexts: Sequence[Context]) -> list[str | None]:
        """Each context's sense id, or None to abstain."""


@dataclass(frozen=True, eq=False)
class ModelSystem:
    """A model, answering as it does for `wsi senses` and `wsi tag`."""

    model: CuratedModel
    k: int | None = None
    method: str | None = None
    encoder: str | None = None
    names: set[str] = field(default_factory=set)  # the senses met so far that are proper nouns

    @cached_property
    def embedding(self) -> Embedding:
        method, space = self.model.method(self.method), self.model.space
        return Embedding(space.vocabulary, space.vectors, method.word_senses)

    def senses(self, word: str) -> dict[str, np.ndarray]:
        try:
            most = self.model.induce(
                word, method=self.method, encoder=self.encoder, sample=True
            ).tree.max_k
        except UnknownWord:
            return {}
        k = self.k and min(self.k, most)
        cut = self.model.senses(word, k, method=self.method, encoder=self.encoder, sample=True)
        self.names.update(sense.id for sense in cut if sense.pos == NAME)
        return {sense.id: sense.vector for sense in cut}

    def tag(self, contexts: Sequence[Context]) -> list[str | None]:
        tagger = Tagger(self.model, k=self.k, method=self.method, encoder=self.encoder)
        return [tag.sense_id for tag in tagger.tag_contexts(contexts)]


@dataclass(frozen=True, eq=False)
class VectorSystem:
    """Sense vectors alone. A context takes the sense that fits it best, as in section 4.1."""

    embedding: Embedding

    def senses(self, word: str) -> dict[str, np.ndarray]:
        term = self.embedding.vocabulary.find(word)
        vectors = self.embedding.senses.of(term) if term else ()
        return {f"{word}#{n}": vector for n, vector in enumerate(vectors, 1) if vector.any()}

    def tag(self, contexts: Sequence[Context]) -> list[str | None]:
        mentions, found = locate(self.embedding.vocabulary, contexts)
        windows = np.zeros((len(contexts), 2 * PaperSettings.reach), np.int64)
        windows[found] = mentions.windows(PaperSettings.reach)
        rows = defaultdict(list)
        for row, context in enumerate(contexts):
            rows[context.word].append(row)
        tags = np.full(len(contexts), None)
        for word, own in rows.items():
            if senses := self.senses(word):
                vectors = np.array(list(senses.values()))
                best, described = self.embedding.senses.best_fit(vectors, windows[own])
                tags[own] = np.where(
                    described.any(axis=1), np.array(list(senses), object)[best], tags[own]
                )
        return tags.tolist()


@dataclass(frozen=True)
class Blank:
    """So many senses for every word, without vectors. Every context gets the first."""

    k: int = 1
    embedding = None

    def senses(self, word: str) -> dict[str, np.ndarray]:
        return {f"{word}#{number}": np.empty(0) for number in range(1, self.k + 1)}

    def tag(self, contexts: Sequence[Context]) -> list[str | None]:
        return [f"{context.word}#1" for context in contexts]


@dataclass(frozen=True)
class AtRandom:
    """Another system's senses, given to contexts at random."""

    inventory: System

    @property
    def embedding(self) -> Embedding | None:
        return self.inventory.embedding

    def senses(self, word: str) -> Mapping[str, np.ndarray]:
        return self.inventory.senses(word)

    def tag(self, contexts: Sequence[Context]) -> list[str | None]:
        ids: dict[str, list[str | None]] = {
            w: [*self.senses(w)] for w in {c.word for c in contexts}
        }
        # Each context seeds its own draw, so that no word repeats the draws of another.
        return [Random(repr(c.span) + c.text).choice(ids[c.word] or [None]) for c in contexts]
