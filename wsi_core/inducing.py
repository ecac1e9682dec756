"""Senses from a list of contexts alone, with no corpus and no build."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from wsi_core.dive.space import Space
from wsi_core.encoder.names import BUNDLED, encoder_name
from wsi_core.errors import UnknownWord, WsiError
from wsi_core.figures.notebook import ShownCut
from wsi_core.methods.contextual.method import Contextual, lines_of
from wsi_core.methods.contextual.settings import ContextualSettings
from wsi_core.methods.stored import StoredModel
from wsi_core.model import errors_in_python
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.documents import Context
from wsi_core.reading.memory import ROW, Held
from wsi_core.senses.cut import cut_tree
from wsi_core.senses.headword import Headword, locate_headword, phrase_slots
from wsi_core.senses.induction import Induction
from wsi_core.senses.tree import sense_centres
from wsi_core.text.indexed import Mentions
from wsi_core.text.language import Language
from wsi_core.text.locating import locate, vocabulary_of_texts, why_not_found
from wsi_core.text.spelling import RARE_ID

SAMPLE = 1000  # contexts that a tree grows from; the others are sorted into it
PREDICTIONS = ("sense_id", "label", "pos", "confidence", "note")
_DETECTED_FROM = 200  # contexts


@dataclass(frozen=True, eq=False)
class FromContexts(Contextual):
    """A sense's vector is the mean description of its contexts, since there may be no others."""

    least_leaves: int = 1

    @property
    def settings(self) -> ContextualSettings:
        usual = super().settings
        return replace(usual, sample=SAMPLE, leaves=max(usual.leaves, self.least_leaves))

    def sense_vectors(self, induction: Induction, members: np.ndarray) -> np.ndarray:
        return unit(sense_centres(members, induction.tree.masses, induction.tree.centroids))


@dataclass(frozen=True, eq=False)
class Uses:
    """A word in some contexts, with the method that will read them."""

    headword: Headword
    mentions: Mentions
    found: np.ndarray  # whether each context has the word
    method: FromContexts

    @classmethod
    def of(cls, contexts: Sequence[Context], language: Language, encoder: str) -> "Uses":
        word = contexts[0].word.strip()
        vocabulary = vocabulary_of_texts([word, *(context.text for context in contexts)], language)
        headword = Headword(word, phrase_slots(word, vocabulary))
        located, found = locate(vocabulary, contexts)
        positions = np.full(len(contexts), -1)
        positions[found] = located.positions
        mentions, found = locate_headword(headword, located.text, positions, range(len(found)))
        if not found.any():
            raise UnknownWord(f"No context has “{word}”. Check its spelling, or give positions.")
        text, space = mentions.text, Space.of_words_alone(vocabulary)
        any_words = np.flatnonzero(text.terms >= vocabulary.first_word)
        if language.code == "en":  # the bundled model lends its topics, and knows what is rare
            space = _english()
            ids = np.array([space.vocabulary.ids.get(term, RARE_ID) for term in vocabulary.terms])
            text = replace(text, terms=ids[text.terms].astype(text.terms.dtype))
            headword = replace(headword, slots=phrase_slots(word, space.vocabulary))
        background = Mentions(text, any_words if len(any_words) else mentions.positions)
        method = FromContexts(space, background, encoder)
        return cls(headword, replace(mentions, text=text), found, method)

    def grow(self, least_leaves: int | None, progress: Progress = silent) -> Induction:
        method = replace(self.method, least_leaves=least_leaves or 1)
        sampled = method.induce(self.headword, self.mentions, progress)
        return sampled.extended(self.mentions, self.mentions.spread(SAMPLE)).counted()

    def by_context(self, values: Iterable[Any]) -> list[Any]:
        """A value for each mention, as one for each context: None where the word is absent."""
        given = iter(values)
        return [next(given) if has_word else None for has_word in self.found]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class InducedCut(ShownCut):
    uses: Uses

    @classmethod
    def of(cls, uses: Uses, induction: Induction, k: int | None) -> "InducedCut":
        cut = replace(cut_tree(induction, k), encoder=uses.method.encoder_name)
        return cls(**vars(cut), uses=uses)

    def _origins(self) -> list[dict[str, Any]]:
        return [{ROW: row} for row in np.flatnonzero(self.uses.found).tolist()]

    @property
    def labels(self) -> list[str | None]:
        """A sense id for each context, or None where the word is absent."""
        return self.uses.by_context(self[sense].id for sense in self.line_senses)

    @property
    def word_classes(self) -> list[str | None]:
        """Likewise "noun", "verb" and so on. An untuned encoder gives only None."""
        encoder = self.uses.method.encoder
        if not encoder.shape.is_tuned:
            return [None] * len(self.uses.found)
        return self.uses.by_context(encoder.meanings(lines_of(self.uses.mentions)).word_classes)


@errors_in_python()
def induce(
    word: str,
    sentences: Iterable[Any],
    k: int | None = None,
    *,
    text_column: str | None = None,
    encoder: str = BUNDLED,
    language: str | None = None,
    progress: Progress = silent,
) -> InducedCut:
    """The senses of a word or phrase in these sentences: k of them, or else as many as suggested.

    They are strings, lists of tokens, `Context`s, or a column of a data frame or of records.
    A sentence's first mention counts, in any case or inflection, unless a `Context` has a span.
    """
    if not isinstance(word, str) or not word.strip() or isinstance(sentences, str):
        raise WsiError('Give a word and a list of sentences, as in induce("bank", sentences).')
    held = Held.whole(sentences)
    contexts = [
        replace(item, word=word) if isinstance(item, Context) else Context(word, text)
        for item, text in zip(held, held.texts(text_column), strict=True)
    ]
    if not contexts:
        raise WsiError(f"There are no sentences. Give some that have “{word}”.")
    uses = Uses.of(contexts, *choose_reader(contexts, language, encoder))
    return InducedCut.of(
        uses, uses.grow(k if isinstance(k, int | np.integer) else None, progress), k
    )


def induce_table(
    contexts: Sequence[Context],
    k: int | None = None,
    *,
    encoder: str = BUNDLED,
    language: str | None = None,
    progress: Progress = silent,
) -> tuple[dict[str, list[Any]], list[InducedCut]]:
    """The `PREDICTIONS` for contexts of any words, and each word's cut, of up to k senses."""
    reader, rows_of = choose_reader(contexts, language, encoder), defaultdict(list)
    for row, context in enumerate(contexts):
        if context.word.strip():
            rows_of[context.word].append(row)
    answers: list[tuple[Any, ...]] = [("", "", "", None, why_not_found(c)) for c in contexts]
    cuts = []
    for rows in tracked(rows_of.values(), len(rows_of), "Finding senses", progress):
        try:
            uses = Uses.of([contexts[row] for row in rows], *reader)
        except UnknownWord:
            continue
        induction = uses.grow(k, progress if len(rows_of) == 1 else silent)
        cuts.append(cut := InducedCut.of(uses, induction, k and min(k, induction.tree.max_k)))
        senses = uses.by_context(cut[sense] for sense in cut.line_senses)
        confidences = uses.by_context(cut.line_confidences.astype(float).round(3).tolist())
        for row, sense, pos, sure in zip(rows, senses, cut.word_classes, confidences, strict=True):
            if sense:
                answers[row] = sense.id, sense.label, pos or "", sure, ""
    return {name: [row[at] for row in answers] for at, name in enumerate(PREDICTIONS)}, cuts


def choose_reader(
    contexts: Sequence[Context], typed: str | None, encoder: str
) -> tuple[Language, str]:
    """The contexts' language, and the name of the encoder that will read them."""
    texts = [context.text for context in contexts[:: 1 + len(contexts) // _DETECTED_FROM]]
    language = Language.named(typed) if typed else Language.english_or_detected(texts)
    if (name := encoder_name(encoder, language.code)) == BUNDLED and language.code != "en":
        raise WsiError(
            f"The contexts are in {language.name}, and the bundled encoder reads English. "
            "Choose the encoder multilingual; or the language en, if they are in English."
        )
    return language, name


@cache
def _english() -> Space:
    return StoredModel.open().space
