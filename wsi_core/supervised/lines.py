"""Labelled rows as people bring them, sorted into the usable lines of each word and the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.errors import WsiError
from wsi_core.methods.stored import StoredModel
from wsi_core.reading.contexts import ContextTable
from wsi_core.reading.documents import Context
from wsi_core.reading.labels import clean_labels
from wsi_core.reading.row_numbers import named_rows
from wsi_core.senses.headword import Headword, first_mentions, phrase_slots
from wsi_core.supervised.features import WordKnowledge, vocabulary_of
from wsi_core.text.indexed import Mentions
from wsi_core.text.language import Language
from wsi_core.text.locating import index_texts, locate, vocabulary_of_texts, why_not_found
from wsi_core.text.spelling import MARKS, RARE_ID, fold
from wsi_core.text.vocabulary import Vocabulary

MOST_SENSES = 200
_NARROWING = re.compile(f'"|/({"|".join(WORD_CLASSES)})$', re.IGNORECASE)
_FOREIGN_SHARE = 0.25  # of words unknown to the model, above which the language is in doubt


@dataclass(frozen=True, eq=False)
class WordLines:
    """One word's labelled lines."""

    word: str
    knowledge: WordKnowledge
    mentions: Mentions
    senses: tuple[str, ...]  # commonest first
    labels: np.ndarray  # indexes into `senses`
    rows: np.ndarray  # their numbers in the table
    texts: np.ndarray  # equal for lines with the same text

    def __len__(self) -> int:
        return len(self.rows)

    def sample(self, limit: int) -> "WordLines":
        """About `limit` lines, in which each sense keeps its share, and two lines if it has two."""
        chosen = self.sampled(limit)
        columns = self.labels[chosen], self.rows[chosen], self.texts[chosen]
        return WordLines(self.word, self.knowledge, self.mentions[chosen], self.senses, *columns)

    def sampled(self, limit: int) -> np.ndarray:
        """The indexes of that sample."""
        if len(self) <= limit:
            return np.arange(len(self))
        random = np.random.default_rng(0)
        senses = (np.flatnonzero(self.labels == sense) for sense in range(len(self.senses)))
        parts = [random.permutation(own)[: max(2, len(own) * limit // len(self))] for own in senses]
        return np.sort(np.concatenate(parts))


@dataclass(frozen=True, eq=False)
class LabelledLines:
    knowledge: WordKnowledge
    words: dict[str, WordLines]
    skipped: dict[int, str]  # why each row, from 0, is of no use for training
    table: ContextTable

    @classmethod
    def of(cls, model: StoredModel, contexts: ContextTable | Sequence[Context]) -> "LabelledLines":
        """Given a whole table, messages number its rows as its file does."""
        table = (
            contexts if isinstance(contexts, ContextTable) else ContextTable((), [], [*contexts])
        )
        contexts = table.contexts
        labels = [label or "" for label in clean_labels(context.label for context in contexts)]
        if not any(labels):
            raise WsiError(
                'No line has a label. Put the sense of each line in a column called "label".'
            )
        knowledge = _choose_knowledge(model, contexts)
        vocabulary = vocabulary_of(knowledge)
        mentions, found = locate_lines(vocabulary, contexts)
        skipped = {
            row: "no label" if found[row] else why_not_found(context)
            for row, context in enumerate(contexts)
            if not (found[row] and labels[row])
        }
        if len(skipped) == len(contexts):
            raise WsiError(
                "No labelled line contains its word. Check the columns of words and positions."
            )
        by_word: dict[str, list[int]] = defaultdict(list)
        for row, context in enumerate(contexts):
            if row not in skipped:
                by_word[fold(context.word.strip())].append(row)
        _join_inflections(by_word, labels, vocabulary.language)

        places, words = np.cumsum(found) - 1, {}
        for word, rows in sorted(by_word.items(), key=lambda entry: -len(entry[1])):
            counts = Counter(labels[row] for row in rows)
            if len(counts) > MOST_SENSES:
                raise WsiError(
                    f"{word} has {len(counts):,} different labels, and the limit is {MOST_SENSES}. "
                    "Check that the label column holds senses."
                )
            senses = tuple(sorted(counts, key=lambda sense: (-counts[sense], sense)))
            texts: dict[str, int] = {}
            words[word] = WordLines(
                word,
                knowledge,
                mentions[places[rows]],
                senses,
                np.array([senses.index(labels[row]) for row in rows]),
                np.array([table.number(row) for row in rows], object),
                np.array([texts.setdefault(contexts[row].text, len(texts)) for row in rows]),
            )
        return cls(knowledge, words, skipped, table)

    @property
    def only_word(self) -> str | None:
        """The target of new lines that name none."""
        return next(iter(self.words)) if len(self.words) == 1 else None

    def find(self, word: str) -> WordLines | None:
        """The lines of a word typed in any case or inflection."""
        lemma = vocabulary_of(self.knowledge).language.term(word.strip())
        return self.words.get(fold(word.strip())) or self.words.get(lemma)

    def notes(self) -> list[str]:
        """What a person should know about how the table was read."""
        notes = [*self.table.notices(), *self.table.label_notices()]
        if isinstance(self.knowledge, Vocabulary):
            notes.append(
                f"The lines are in another language ({self.knowledge.language.code}) than the "
                "model, so its vectors are not used. A model in their language will label better."
            )
        for reason in dict.fromkeys(self.skipped.values()):
            rows = [self.table.number(row) for row, why in self.skipped.items() if why == reason]
            notes.append(f"Left out of training ({reason}): {named_rows(rows)}.")
        return notes


def headword_of(word: str, vocabulary: Vocabulary) -> Headword:
    """Any query. Its lines are labelled already, so quotes and a word class narrow nothing."""
    return Headword(word, phrase_slots(_NARROWING.sub("", word), vocabulary))


def locate_lines(
    vocabulary: Vocabulary, contexts: Sequence[Context]
) -> tuple[Mentions, np.ndarray]:
    """As `locate`, and also for a phrase or another query in a row that gives no positions."""
    mentions, found = locate(vocabulary, contexts)
    text, positions = mentions.text, np.full(len(contexts), -1)
    positions[found] = mentions.positions
    words = np.array([context.word * (context.span is None) for context in contexts], object)
    for word in {word for word in words[~found] if not word.isalnum()}:
        if (headword := headword_of(word, vocabulary)).terms:
            is_asked = (words == word) & ~found
            positions[is_asked] = first_mentions(headword, text)[is_asked]
    return Mentions(text, positions[positions >= 0]), positions >= 0


def _join_inflections(by_word: dict[str, list[int]], labels: list[str], language: Language) -> None:
    """Count "banks" as "bank" if they share a label; "saw" and "see" may be separate entries."""
    for form in list(by_word):
        lemma = language.term(form)
        if lemma != form and lemma in by_word:
            own, others = ({labels[row] for row in by_word[word]} for word in (form, lemma))
            if own & others:
                by_word[lemma] = sorted(by_word[lemma] + by_word.pop(form))


def _choose_knowledge(model: StoredModel, contexts: Sequence[Context]) -> WordKnowledge:
    """The model, or the lines' own vocabulary if they are in another language."""
    sample = [context.text[:2000] for context in contexts[:: len(contexts) // 200 + 1]]
    terms = index_texts(model.vocabulary, sample).terms
    unknown, known = (terms == RARE_ID).sum(), (terms >= len(MARKS)).sum()
    if unknown <= _FOREIGN_SHARE * (unknown + known):
        return model
    language = Language.detect(sample)
    if language.code == model.language:
        return model
    return vocabulary_of_texts([context.text for context in contexts], language)
