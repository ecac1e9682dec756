"""Finding the mentions in running text or in contexts, and asking the right cut about each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress
from threading import Lock

import numpy as np

from wsi_core.dictionaries.matching import Matcher
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.errors import UnknownWord, WsiError
from wsi_core.inventory.curated import CuratedModel
from wsi_core.numeric import split_by_cost
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.documents import Annotation, Context
from wsi_core.senses.cut import Cut
from wsi_core.senses.headword import Headword, locate_headword, scan_mentions
from wsi_core.senses.induction import Method
from wsi_core.tagging.acronyms import with_acronyms
from wsi_core.tagging.decisions import NOT_ASKED, Decisions, Tag
from wsi_core.tagging.entries import EntryTagger
from wsi_core.tagging.lexicon import Lexicon, is_stored
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.locating import index_texts, locate
from wsi_core.text.readings import Reading
from wsi_core.text.vocabulary import Vocabulary

_BATCH_CHARACTERS = 400_000
_REMEMBERED_CUTS = 2048
_REMEMBERED_FORMS = 500_000
_WORDS_WORTH_STORING = 8000  # from here on, the lexicon of all words costs little more


class _Remembering(Vocabulary):
    """Looks up each written form's lemma once, however many batches have it."""

    @cached_property
    def reading(self) -> Callable[..., Reading]:
        return lru_cache(_REMEMBERED_FORMS)(super().reading)


class Tagger:
    """Tags `words`, or else every content word that the model knows. Threads can share it.

    A word has k senses, or as many as its tree allows; without k, its kept or suggested ones.
    `kept` names the kept words, on a machine that lacks the inventory.
    With a `matcher`, each mention also gets an entry of its dictionary.
    """

    def __init__(
        self,
        model: CuratedModel,
        words: str | Iterable[str] | None = None,
        k: int | None = None,
        *,
        method: str | None = None,
        encoder: str | None = None,
        kept: Iterable[str] | None = None,
        matcher: Matcher | None = None,
    ) -> None:
        if k is not None and (not isinstance(k, int | np.integer) or k < 1):
            raise WsiError(f"Cannot tag with {k} senses. Ask for 1 or more.")
        self.model, self.k, self.method = model, k, model.method(method, encoder)
        # The bundled encoder is only another name for a method.
        self.encoder = None if self.method.stores_trees else encoder
        self._method_name = self.method.name if encoder and not self.encoder else method
        self.headwords = None if words is None else _headwords(model, words, self.method)
        self.kept = frozenset(model.inventory.words() if kept is None else kept)
        self.entries = matcher and EntryTagger.of(matcher, model.inventory, self.headwords or ())
        self.senses = lru_cache(_REMEMBERED_CUTS)(self._senses)
        self._vocabulary = _Remembering(
            **{name: getattr(model.vocabulary, name) for name in Vocabulary.__dataclass_fields__}
        )
        self._whole: Lexicon | None = None
        self._loading = Lock()

    def refine_words(self, progress: Progress = silent) -> None:
        """Have the language model read each word's lines in the corpus, before any new text."""
        if self.headwords is None:
            raise WsiError(
                "A language model takes seconds for each word, too long to tag them all. "
                "Name the words to tag (--words)."
            )
        for headword in self.headwords:
            self.model.induce(headword, encoder=self.encoder, progress=progress)

    def tag_texts(self, texts: Sequence[str], progress: Progress = silent) -> list[list[Tag]]:
        """The tags of each text."""
        if self.encoder:
            self.refine_words(progress)
        costs = np.array([len(text) for text in texts]) / _BATCH_CHARACTERS
        batches = split_by_cost(np.arange(len(texts)), costs) if texts else []
        if costs.sum() > 1 and self.headwords is None:  # else each batch would grow them anew
            self._store_trees(progress)
        tags: list[list[Tag]] = [[] for _ in texts]
        for rows in tracked(batches, len(batches), "Tagging", progress):
            decisions = self.decide([texts[row] for row in rows])
            found = decisions.tags(self.model.vocabulary.terms)
            for row, tag in zip(rows[decisions.texts].tolist(), found, strict=True):
                tags[row].append(tag)
        return tags

    def _store_trees(self, progress: Progress) -> None:
        if self.method.stores_trees:
            self.model.grow_trees(method=self.method.name, progress=progress)

    def every_headword(self, progress: Progress = silent) -> list[Headword]:
        """What is tagged when no words are named, with its trees ready."""
        if self.encoder:
            self.refine_words()  # which refuses
        self._store_trees(progress)
        terms = self._vocabulary.by_frequency.tolist()
        return [*(Headword.of_term(self._vocabulary, term) for term in terms), *self._kept_phrases]

    def decide(
        self,
        texts: Sequence[str],
        annotations: Sequence[Annotation | None] | None = None,
        progress: Progress = silent,
    ) -> Decisions:
        """Decide every mention in some running texts, in order."""
        return self.complete(self.decide_unkept(texts, annotations, progress))

    def decide_unkept(
        self,
        texts: Sequence[str],
        annotations: Sequence[Annotation | None] | None = None,
        progress: Progress = silent,
    ) -> Decisions:
        """The part of `decide` that needs the model alone, so that any machine can do it."""
        if self.encoder and self.headwords is None:
            raise WsiError("An encoder takes seconds for each word. Name the words to tag.")
        text = self._with_acronyms(index_texts(self._vocabulary, texts, annotations))
        mentions = self._plain_mentions(text, kept=False)
        if len(mentions) and self.model.forest_of(self.method):
            parts = [self._lexicon(mentions).decide(self.method, mentions)]
        else:
            parts = list(self._word_by_word(mentions, progress))
        return Decisions.in_text_order(text, self._phrases(text, kept=False) + parts)

    def complete(self, decisions: Decisions) -> Decisions:
        """The rest of `decide`, which needs what is the person's own: kept words and entries."""
        decisions = self._with_kept(decisions) if self.kept else decisions
        return self.entries.of_decisions(decisions) if self.entries else decisions

    def _with_kept(self, decisions: Decisions) -> Decisions:
        text = decisions.text
        words = self._word_by_word(self._plain_mentions(text, kept=True), silent)
        return Decisions.in_text_order(text, [*self._phrases(text, kept=True), decisions, *words])

    def tag_contexts(self, contexts: Sequence[Context]) -> list[Tag]:
        """A tag for each context, which depends on that context and the model alone."""
        tags = [Tag(context.word, note="empty context") for context in contexts]
        located, found = locate(self._vocabulary, contexts)
        positions = np.full(len(contexts), -1)
        positions[found] = located.positions
        text, contexts = self._with_acronyms(located.text), list(contexts)
        is_acronym = found & (text.terms[positions] != located.text.terms[positions])
        for row in np.flatnonzero(is_acronym).tolist():
            if contexts[row].word.strip().isalpha():  # with no quotes or word class
                acronym = self._vocabulary.terms[text.terms[positions[row]]]
                contexts[row] = replace(contexts[row], word=acronym)
        rows_of: dict[str, list[int]] = {}
        for row, context in enumerate(contexts):
            if context.text.strip():
                rows_of.setdefault(context.word, []).append(row)
        for word, rows in rows_of.items():
            cut, note = self._cut_or_reason(word)
            for row in rows:
                tags[row] = Tag(word, note=note or "the word is not in the context")
            if cut is not None:
                headword = cut.induction.headword
                mentions, found = locate_headword(headword, text, positions[rows], rows)
                answers = Decisions.by(cut, mentions).tags(self._vocabulary.terms)
                for row, tag in zip(compress(rows, found), answers, strict=True):
                    tags[row] = tag
        return self.entries.of_contexts(contexts, tags) if self.entries else tags

    def _with_acronyms(self, text: IndexedText) -> IndexedText:
        """Only those that are tagged, or a mention of a word that was asked for would be lost."""
        return with_acronyms(self.model.space, text, self._wanted[True] | self._wanted[False])

    def _cut_or_reason(self, word: str) -> tuple[Cut | None, str]:
        try:
            headword = self.model.headword(word)
        except WsiError:
            return None, "unknown word"
        if self.headwords and headword not in self.headwords:
            return None, NOT_ASKED
        try:
            return self.senses(headword), ""
        except UnknownWord:  # a phrase or a form that the corpus lacks
            return None, "unknown word"

    def _senses(self, headword: Headword) -> Cut:
        is_kept, method = str(headword) in self.kept, self._method_name
        return self.model.quick_senses(
            headword, self.k, is_kept=is_kept, method=method, encoder=self.encoder
        )

    @cached_property
    def _kept_phrases(self) -> list[Headword]:
        """And exact forms, and words of one class, if the method reads that."""
        headwords = []
        for word in sorted(self.kept - set(self.model.vocabulary.words())):
            with suppress(WsiError):  # it was kept before a rebuild
                headwords.append(self.senses(self.model.headword(word)).induction.headword)
        return [
            word for word in headwords if str(word) in self.kept and _can_read(word, self.method)
        ]

    @cached_property
    def _wanted(self) -> dict[bool, np.ndarray]:
        """For each term, whether to tag all its mentions: among the kept words, and the others."""
        vocabulary = self.model.vocabulary
        wanted, kept = np.zeros((2, len(vocabulary)), bool)
        plain = [headword.terms[0] for headword in self.headwords or () if headword.is_plain]
        wanted[vocabulary.by_frequency if self.headwords is None else plain] = True
        kept[[vocabulary.ids[word] for word in self.kept if word in vocabulary.ids]] = True
        return {True: wanted & kept, False: wanted & ~kept}

    def _plain_mentions(self, text: IndexedText, kept: bool) -> Mentions:
        return Mentions(text, np.flatnonzero(self._wanted[kept][text.terms]))

    def _phrases(self, text: IndexedText, kept: bool) -> list[Decisions]:
        """Of the phrases and exact forms that were asked for, or else kept."""
        asked = self.headwords or (self._kept_phrases if kept else ())
        return [
            self._of_its_class(headword, text)
            for headword in asked
            if not headword.is_plain and (str(headword) in self.kept) == kept
        ]

    def _of_its_class(self, headword: Headword, text: IndexedText) -> Decisions:
        mentions = scan_mentions(headword, text)
        if headword.pos:
            any_class = Decisions.by(
                self.model.quick_senses(
                    replace(headword, pos=None), is_kept=False, method=self.method.name
                ),
                mentions,
            )
            mentions = mentions[any_class.classes == list(WORD_CLASSES).index(headword.pos)]
        return Decisions.by(self.senses(headword), mentions)

    def _word_by_word(self, mentions: Mentions, progress: Progress) -> Iterator[Decisions]:
        terms = mentions.text.terms[mentions.positions]
        order = np.argsort(terms, kind="stable")
        words, starts = np.unique(terms[order], return_index=True)
        groups = zip(words.tolist(), np.split(order, starts[1:]), strict=False)
        for word, own in tracked(groups, len(words), "Finding senses", progress):
            headword = Headword.of_term(self._vocabulary, word)
            yield Decisions.by(self.senses(headword), mentions[own])

    def _lexicon(self, mentions: Mentions) -> Lexicon:
        words = np.flatnonzero(np.bincount(mentions.text.terms[mentions.positions]))
        cut = self.model, self.method, self.k
        with self._loading:
            if self._whole is None and (is_stored(*cut) or len(words) > _WORDS_WORTH_STORING):
                self._whole = Lexicon.whole(*cut)
        return self._whole or Lexicon.of(*cut, words)


def _can_read(headword: Headword, method: Method) -> bool:
    return not headword.pos or (method.tells_classes and headword.pos in WORD_CLASSES)


def _headwords(model: CuratedModel, words: str | Iterable[str], method: Method) -> list[Headword]:
    words = [words] if isinstance(words, str) else words
    headwords = list(dict.fromkeys(map(model.headword, words)))
    if not headwords:
        raise WsiError("The list of words is empty. Name some, or leave it out to tag them all.")
    if tagged := next((word for word in headwords if not _can_read(word, method)), None):
        raise WsiError(f"This method reads no such tag. Ask for {tagged.text}, not {tagged}.")
    return headwords
