"""Lines, senses and definitions as vectors that can be compared."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsi_core.dictionaries.entries import DictionaryEntry
from wsi_core.dive.contexts import context_vectors
from wsi_core.encoder.sentences import DIMENSIONS
from wsi_core.encoder.word_classes import NAME, NAME_INDEX, NOUN_INDEX, WORD_CLASSES
from wsi_core.numeric import unit
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut
from wsi_core.senses.induction import Method
from wsi_core.senses.tree import SenseTree
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.locating import locate

_CLASSES = list(WORD_CLASSES.values())
_TOPICS = 0.15  # the squared length of the topic part, against 1 for the encoder's
_OTHER_CLASS = 0.15  # what an entry of another word class than a sense's loses of its cosine
_BY_SUBJECT = 0.28  # what topics alone fall short of the encoder's cosines
_PARTICLES = {"noun": "the ", "verb": "to "}
_PHRASING_OF_CLASS = np.array([1, 2, 0, 0])  # of a noun, a verb, an adjective and an adverb
_SHARED = 0.3  # of what a word's entries have in common, which is taken out of a use
_CHARACTERS = 400  # of a definition, which is more than the encoder reads
_EXAMPLES = 5
_EXAMPLE_WEIGHT = 0.5  # of them all, against 1 for the definition
_SENSE_LINES = 60


@dataclass(frozen=True, eq=False)
class UseVectors:
    """Lines or senses of a word."""

    vectors: np.ndarray  # of length 1, or zero if nothing is known
    biases: np.ndarray  # (uses, classes + 1): added to a cosine, by the entry's word class or none

    def __getitem__(self, rows: np.ndarray | list[int]) -> "UseVectors":
        return UseVectors(self.vectors[rows], self.biases[rows])

    def fits(self, entries: Sequence[DictionaryEntry], vectors: np.ndarray) -> np.ndarray:
        """(uses, entries), from about 0 to 1. `vectors` are those of `Describer.entries`."""
        return self._biased(self.vectors @ vectors[:, 0].T, entries, vectors)

    def scores(self, entries: Sequence[DictionaryEntry], vectors: np.ndarray) -> np.ndarray:
        """What to choose by. An entry is phrased for the use's word class, as "to bank: ...".

        One that is like all the others would fit any use fairly well, so it loses a little.
        """
        own = self.vectors - _SHARED * vectors[:, 0].mean(axis=0)
        phrasings = _PHRASING_OF_CLASS[self.biases[:, :NAME_INDEX].argmax(axis=1)]
        cosines = np.tensordot(own, vectors, (1, 2))[np.arange(len(own)), :, phrasings]
        return self._biased(cosines, entries, vectors)

    def _biased(
        self, cosines: np.ndarray, entries: Sequence[DictionaryEntry], vectors: np.ndarray
    ) -> np.ndarray:
        classes = [_CLASSES.index(entry.pos) if entry.pos else -1 for entry in entries]
        is_known = self.vectors.any(axis=1, keepdims=True) & vectors[:, 0].any(axis=1)
        return (cosines + self.biases[:, classes]) * is_known


@dataclass(frozen=True)
class Describer:
    """By meaning and subject if its method reads word classes, or else by subject alone."""

    method: Method

    def _uses(self, descriptions: np.ndarray, penalties: np.ndarray) -> UseVectors:
        width, biases = self.method.space.vectors.shape[1], np.pad(penalties, ((0, 0), (0, 1)))
        if not self.method.tells_classes:
            return UseVectors(unit(descriptions[:, :width]), biases + _BY_SUBJECT)
        senses, subjects, _ = np.hsplit(descriptions, [DIMENSIONS, DIMENSIONS + width])
        return UseVectors(unit(np.hstack([unit(senses), _TOPICS**0.5 * unit(subjects)])), biases)

    def _described(self, mentions: Mentions) -> np.ndarray:
        """Each row ends in a penalty for each word class."""
        if self.method.tells_classes:
            return self.method.describe(mentions)
        return np.pad(context_vectors(self.method.space, mentions), ((0, 0), (0, len(_CLASSES))))

    def _rows(self, count: int) -> np.ndarray:
        width = self.method.space.vectors.shape[1] + DIMENSIONS * self.method.tells_classes
        return np.zeros((count, width + len(_CLASSES)), np.float32)

    def _of_rows(self, rows: np.ndarray) -> UseVectors:
        return self._uses(*np.hsplit(rows, [-len(_CLASSES)]))

    def tokens(self, text: IndexedText, firsts: np.ndarray, lasts: np.ndarray) -> UseVectors:
        """Of the mentions that run from each first token to its last. -1 stands for none."""
        rows, widths = self._rows(len(firsts)), (lasts - firsts + 1) * (firsts >= 0)
        for width in np.unique(widths[widths > 0]).tolist():
            rows[widths == width] = self._described(Mentions(text, firsts[widths == width], width))
        return self._of_rows(rows)

    def mentions(self, mentions: Mentions) -> UseVectors:
        firsts = mentions.positions
        return self.tokens(mentions.text, firsts, firsts + mentions.width - 1)

    def contexts(self, contexts: Sequence[Context]) -> UseVectors:
        """A span may hold a phrase. Without one, the word is looked for."""
        if not contexts:
            return self._of_rows(self._rows(0))
        mentions, is_found = locate(self.method.space.vocabulary, contexts)
        text, firsts = mentions.text, np.full(len(contexts), -1)
        firsts[is_found] = mentions.positions
        sizes = [len(line.text[: line.end].encode(errors="replace")) for line in contexts]
        ends = text.starts.searchsorted(text.origins(text.text_starts) + sizes)
        return self.tokens(text, firsts, np.maximum(firsts, ends - 1))

    def leaves(self, tree: SenseTree, members: np.ndarray) -> UseVectors:
        """Of each row of `members` (senses, leaves), in a tree of this method."""
        weights = members * tree.masses
        penalties = np.zeros((len(members), len(_CLASSES)), np.float32)
        if tree.classes is not None:
            has = members @ np.eye(len(_CLASSES))[tree.classes] > 0
            has[:, NAME_INDEX] |= has[:, NOUN_INDEX]
            penalties -= _OTHER_CLASS * ~has
        return self._uses(weights @ tree.centroids, penalties)

    def senses(self, cut: Cut) -> UseVectors:
        """By their leaves; but by their lines if they have none, or another method's."""
        is_own = cut.induction.method.name == self.method.name
        members = cut.leaf_senses == np.arange(cut.k)[:, None]
        uses = self.leaves(cut.induction.tree, members) if is_own else None
        uses = uses or self._of_rows(self._rows(cut.k))
        for place, sense in enumerate(cut):
            lines = cut.induction.mentions[cut.line_senses == place]
            if len(lines) and not (is_own and sense.leaves):
                own = self.mentions(lines[lines.spread(_SENSE_LINES)])
                uses.vectors[place] = unit(own.vectors.sum(axis=0))
                uses.biases[place] = own.biases.mean(axis=0)
        return uses

    def entries(self, entries: Sequence[DictionaryEntry]) -> np.ndarray:
        """(entries, 3, dimensions): from "bank: ...", "the bank: ..." and "to bank: ...".

        The first also stands in for a phrasing that does not suit the entry's word class.
        """
        plain = self.contexts([_line(entry) for entry in entries])
        vectors = np.stack([plain.vectors] * (1 + len(_PARTICLES)), axis=1)
        for place, (pos, particle) in enumerate(_PARTICLES.items(), start=1):
            rows = [row for row, entry in enumerate(entries) if entry.pos in ("", pos)]
            if self.method.tells_classes:
                vectors[rows, place] = self.contexts(
                    [_line(entries[r], particle) for r in rows]
                ).vectors
        owners = [at for at, entry in enumerate(entries) for _ in entry.examples[:_EXAMPLES]]
        examples = [Context(e.word, text) for e in entries for text in e.examples[:_EXAMPLES]]
        sums = np.zeros_like(plain.vectors)
        np.add.at(sums, np.array(owners, int), self.contexts(examples).vectors)
        return unit(vectors + _EXAMPLE_WEIGHT * unit(sums)[:, None])


def _line(entry: DictionaryEntry, particle: str = "") -> Context:
    """Many dictionaries print every headword with a capital, which would make it a name."""
    word = entry.word if entry.pos == NAME else entry.word.lower()
    return Context.around(particle, word, f": {entry.definition[:_CHARACTERS]}")
