"""The words and terms that a corpus uses far more than a reference corpus does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from wsi_core.comparing.corpora import check_different, check_same_language
from wsi_core.encoder.sentences import class_chances
from wsi_core.encoder.word_classes import NAME_INDEX, NOUN_INDEX
from wsi_core.errors import WsiError
from wsi_core.methods.meaning.reading import read
from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import offsets_of
from wsi_core.senses.frames import ADJ, ADPOSITION, CONTENT, NOUN, term_kinds
from wsi_core.senses.headword import Headword, find_mentions
from wsi_core.senses.usage import written_forms
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.spelling import MARKS
from wsi_core.text.vocabulary import Vocabulary

_MILLION = 1e6
_SMOOTHING = 100, 10  # mentions a million, added to both rates: of a word, and of a term
_FEWEST_PASSAGES = 3
_A_PASSAGE = 3  # mentions that count, on average, so that one text cannot make a word key
_LONGEST_TERM = 4  # tokens
_NESTED = 0.6  # of a term's mentions are in one longer term, if it is only a part of that
_MOST_TOKENS = 2_000_000  # content words, among which terms are sought
_WORDED, _READ = 200, 3  # lines of a term: for its spelling, and for its word class
_HYPHEN = MARKS.index("-")


@dataclass(frozen=True)
class KeyWord:
    word: str  # or a term, as it is mostly written
    keyness: float
    mentions: int
    per_million: float
    reference_per_million: float  # an estimate, for a term or for a word that the reference lacks

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def usual_reference[AnyModel: StoredModel](
    model: AnyModel, *, may_open_base: bool = True
) -> AnyModel | None:
    """The model's base, or else the bundled model. A packed model's examples have itself."""
    if not model.provenance.is_at_hand:
        return model
    for name in dict.fromkeys([model.settings.get("base") if may_open_base else None, None]):
        with suppress(WsiError):  # a base that was given as a folder may be anywhere
            if (found := type(model).open(name)).language == model.language:
                return found
    return None


@dataclass(frozen=True, eq=False)
class Keyness:
    """Kilgarriff's measure: the ratio of two rates a million, after a constant is added to both."""

    model: StoredModel
    reference: StoredModel

    @classmethod
    def of(cls, model: StoredModel, reference: StoredModel | None = None) -> "Keyness":
        if (reference := reference or usual_reference(model)) is None:
            raise WsiError(
                f"Key words need a reference corpus in the language of {model.name}. "
                "Build a model of general text, and compare against that."
            )
        check_same_language(model, reference)
        if model.provenance.is_at_hand:
            check_different([model, reference])
        return cls(model, reference)

    @property
    def summary(self) -> str:
        own = self.model.name
        if not self.model.provenance.is_at_hand:
            own = f"the example articles of {own}"
        return f"What is far more frequent in {own} than in all the texts of {self.reference.name}."

    @cached_property
    def _counts(self) -> np.ndarray:
        return np.diff(self.model.corpus.posting_offsets)

    @cached_property
    def _scale(self) -> float:
        """From a count to a rate."""
        is_own = self.model.provenance.is_at_hand
        return _MILLION / (self.model.vocabulary.total if is_own else self.model.corpus.tokens)

    @cached_property
    def _reference_rates(self) -> np.ndarray:
        """By the model's terms. A word that the reference lacks has half its rarest word's."""
        ours, theirs = self.model.vocabulary, self.reference.vocabulary
        rarest = theirs.counts[theirs.by_frequency[-1]]
        counts = np.append(theirs.counts, 0)
        places = [theirs.ids.get(term, -1) for term in ours.terms]
        if ours.language.rules != theirs.language.rules:  # they may give a form another lemma
            for term in np.flatnonzero(self._counts).tolist():
                places[term] = theirs.find(ours.cues[term]) or -1
        return np.maximum(counts[places], rarest / 2) * _MILLION / theirs.total

    @cached_property
    def of_words(self) -> np.ndarray:
        """By term; 0 for one that too few passages have."""
        corpus, counts = self.model.corpus, self._counts
        passages = corpus.text.passage_of(corpus.postings)
        opens = np.diff(passages, prepend=-1) != 0
        opens[corpus.posting_offsets[:-1][counts > 0]] = True
        spreads = np.diff(offsets_of(opens)[corpus.posting_offsets])
        return self._scores(counts, spreads, self._reference_rates, _SMOOTHING[0])

    def _scores(
        self, counts: np.ndarray, spreads: np.ndarray, expected: np.ndarray, smoothing: float
    ) -> np.ndarray:
        rates = np.minimum(counts, _A_PASSAGE * spreads) * self._scale
        return (rates + smoothing) / (expected + smoothing) * (spreads >= _FEWEST_PASSAGES)

    def words(self, limit: int = 50) -> list[KeyWord]:
        scores, names = self.of_words, self.model.vocabulary.terms
        best = (term for term in _best_first(scores) if len(names[term]) > 1)
        return [
            self._entry(names[term], scores[term], self._counts[term], self._reference_rates[term])
            for term in islice(best, limit)
        ]

    def terms(self, limit: int = 50) -> list[KeyWord]:
        """Noun phrases of two to four tokens.

        A reference has counts of words alone. A term is taken to be as much rarer there as its
        most key word is.
        """
        corpus, vocabulary = self.model.corpus, self.model.vocabulary
        step = 1 + len(corpus.postings) // _MOST_TOKENS
        starts = np.sort(corpus.postings[::step]).astype(np.int64)
        runs, counts, spreads = _recurring_phrases(Mentions(corpus.text, starts), vocabulary)
        rarer = self._reference_rates / np.maximum(self._counts * self._scale, 1e-9)
        expected = step * counts * self._scale * rarer[runs].min(axis=1)
        scores = self._scores(step * counts, step * spreads, expected, _SMOOTHING[1])
        found = list[KeyWord]()
        for row in _best_first(scores):
            if len(found) == limit:
                break
            headword = Headword.of_term(vocabulary, *filter(None, runs[row].tolist()))
            mentions = find_mentions(headword, corpus)
            if self.model.method().tells_classes and not _ends_in_a_noun(mentions):
                continue
            wording = next(iter(written_forms(mentions[mentions.spread(_WORDED)])))
            name = " ".join(wording.split())
            found.append(self._entry(name, scores[row], len(mentions), expected[row]))
        return found

    def _entry(self, word: str, score: float, count: int, expected: float) -> KeyWord:
        rates = (round(float(rate), 1) for rate in (count * self._scale, expected))
        return KeyWord(word, round(float(score), 2), int(count), *rates)


def _best_first(scores: np.ndarray) -> list[int]:
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 1)].tolist()


def _ends_in_a_noun(mentions: Mentions) -> bool:
    """As the encoder reads it. A word list cannot tell "must work" from "hard work"."""
    last = mentions[mentions.spread(_READ)].positions + mentions.width - 1
    chances = class_chances(read(mentions.text, last)).mean(axis=0)
    return bool(chances[NOUN_INDEX] + chances[NAME_INDEX] > 0.5)


def _noun_phrases(starts: Mentions, vocabulary: Vocabulary) -> Iterator[tuple[int, np.ndarray]]:
    """For each length, whether a phrase of it opens at each of these content words.

    Inside one, there may be a hyphen, or the language's commonest adposition: "of", or "de".
    """
    kinds = term_kinds(vocabulary)
    is_head = np.isin(kinds, [CONTENT, NOUN])
    is_nominal = is_head | (kinds == ADJ)
    is_inner = is_nominal.copy()
    commonest = (vocabulary.counts * (kinds == ADPOSITION)).argmax()
    is_inner[commonest] |= kinds[commonest] == ADPOSITION
    text, positions = starts.text, starts.positions
    is_open = is_nominal[text.terms[positions]] & ~_are_hyphens(text, positions - 1)
    for length in range(2, _LONGEST_TERM + 1):
        ends = positions + length - 1
        yield length, is_open & is_head[text.terms[ends]] & ~_are_hyphens(text, ends + 1)
        is_open &= is_inner[text.terms[ends]] | _are_hyphens(text, ends)


def _are_hyphens(text: IndexedText, positions: np.ndarray) -> np.ndarray:
    """With a space after it, the same mark is a dash."""
    is_attached = text.starts[positions + 1] == text.starts[positions] + text.lengths[positions]
    return (text.terms[positions] == _HYPHEN) & is_attached


def _recurring_phrases(starts: Mentions, vocabulary: Vocabulary) -> tuple[np.ndarray, ...]:
    """Their terms, padded with 0; their counts; and the number of passages with each."""
    found: dict[tuple[int, ...], tuple[int, int]] = {}
    for length, opens in _noun_phrases(starts, vocabulary):
        runs, which, counts = np.unique(
            starts.text.runs(length)[starts.positions[opens]],
            return_inverse=True,
            return_counts=True,
        )
        pairs = np.unique(which << 32 | starts.passages[opens])
        spreads = np.bincount(pairs >> 32, minlength=len(runs))
        recurs = spreads >= _FEWEST_PASSAGES
        phrases = runs[recurs].view(starts.text.terms.dtype).reshape(-1, length).tolist()
        sizes = zip(counts[recurs].tolist(), spreads[recurs].tolist(), strict=True)
        found |= zip(map(tuple, phrases), sizes, strict=True)
    parts = {
        part
        for phrase, (count, _) in found.items()
        for size in range(2, len(phrase))
        for part in (phrase[:size], phrase[-size:])
        if part in found and count >= _NESTED * found[part][0]
    }
    rows = [(*p, *[0] * (_LONGEST_TERM - len(p)), *found[p]) for p in found if p not in parts]
    table = np.array(rows, np.int64).reshape(-1, _LONGEST_TERM + 2)
    return table[:, :-2], table[:, -2], table[:, -1]
