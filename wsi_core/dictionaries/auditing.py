"""What a dictionary lacks, and what it has that a corpus never uses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from wsi_core.dictionaries.entries import DictionaryEntry, UserDictionary
from wsi_core.dictionaries.evidence import Attestation, evidence_of
from wsi_core.dictionaries.findings import Audit, Gap, sense_row
from wsi_core.dictionaries.matching import LIKELY, Matcher
from wsi_core.errors import WsiError
from wsi_core.inventory.curated import CuratedModel
from wsi_core.numeric import slices
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.report import counted, listed
from wsi_core.senses.cut import Cut, cut_tree

MOST_MISSING = 1000
_WORDS_WORTH_ALL_TREES = 2000
_WORDS_AT_ONCE = 100
_SHORTEST_WORD = 3  # letters


def audit(
    model: CuratedModel,
    dictionary: UserDictionary,
    words: Sequence[str] | None = None,
    *,
    most: int | None = None,
    least: float = LIKELY,
    grow_trees: bool = True,
    progress: Progress = silent,
) -> Audit:
    """Check a dictionary's headwords: all, or these `words`, or the `most` commonest.

    A sense is listed as uncovered from a score of `least`. Unless `grow_trees` is false, a large
    audit first has every word's tree stored in the model.
    """
    if not 0 <= least <= 1 or (most is not None and most < 1):
        raise WsiError("Give a least score from 0 to 1, and 1 or more words to check.")
    matcher = Matcher(model, dictionary)
    sorted_out = _Headwords.of(model, matcher, words)
    chosen = sorted_out.commonest_first[:most]
    if grow_trees and len(chosen) > _WORDS_WORTH_ALL_TREES:
        model.grow_trees(method=matcher.method.name, progress=progress)

    gaps, evidence, scores = list[Gap](), list[Attestation](), dict[str, float]()
    absent, senses = list(sorted_out.absent), list[dict[str, Any]]()
    kept = set(model.inventory.words())
    steps = _read_ahead(matcher, [(word, sorted_out.spellings[word]) for word in chosen])
    for word, spellings, entries in tracked(steps, len(chosen), "Checking the entries", progress):
        try:
            cut = _quick_cut(model, matcher, word, is_kept=word in kept)
        except WsiError:
            if word in model.vocabulary.ids:
                raise
            absent += entries  # a phrase with no line
            continue
        matches = matcher.match(cut, spellings)
        senses += (sense_row(cut.word, match) for match in matches)
        scores[word] = max((match.gap for match in matches), default=0.0)
        if uncovered := [match for match in matches if match.gap and match.gap >= least]:
            whole = cut if cut.kept else cut_tree(cut.induction)
            gaps += [Gap.of(model, whole, match) for match in uncovered]
        evidence += evidence_of(matcher, cut, matches, entries)

    unused = sorted((e for e in evidence if e.score is not None), key=lambda e: -(e.score or 0))
    return Audit(
        dictionary=dictionary.name,
        model=model.name,
        headwords=len(matcher.headwords),
        scores=dict(sorted(scores.items(), key=lambda pair: -pair[1])),
        uncovered=sorted(gaps, key=lambda gap: -gap.score),
        unused=[*unused, *map(Attestation, absent)],
        common=sorted((own for own in evidence if own.count), key=lambda own: -own.count),
        missing=list(islice(_missing(model, sorted_out, words), MOST_MISSING)),
        senses=senses,
        notices=[*matcher.notices, *sorted_out.notices],
    )


@dataclass
class _Headwords:
    """A dictionary's headwords, by what the model has of them."""

    model: CuratedModel
    spellings: dict[str, list[str]] = field(default_factory=dict)  # of each word of the model
    absent: list[DictionaryEntry] = field(default_factory=list)
    function_words: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # words asked for, which neither one has

    @classmethod
    def of(cls, model: CuratedModel, matcher: Matcher, words: Sequence[str] | None) -> "_Headwords":
        found, vocabulary = cls(model), model.vocabulary
        asked = {matcher.spelling(word): vocabulary.find(word) for word in words or ()}
        terms = {term for term in asked.values() if term}
        found.unknown = [w for w, term in asked.items() if not (term or w in matcher.headwords)]
        beginnings = {word[:1] for word in (*asked, *vocabulary.names(terms))}
        for spelling, entries in matcher.headwords.items():
            if words is not None and spelling[:1] not in beginnings:
                continue
            written = max(entry.word for entry in entries)  # "turkey" decides, beside "Turkey"
            term = vocabulary.find(spelling if written.isupper() else written)
            if words is not None and spelling not in asked and term not in terms:
                continue
            if term and term < vocabulary.first_word:
                found.function_words.append(spelling)
            elif term and vocabulary.counts[term]:
                found.spellings.setdefault(vocabulary.terms[term], []).append(spelling)
            elif found._is_phrase(spelling):
                found.spellings[spelling] = [spelling]
            else:
                found.absent += entries
        return found

    def _is_phrase(self, spelling: str) -> bool:
        """Of words that the corpus has."""
        vocabulary = self.model.vocabulary
        terms = [vocabulary.find(part) for part in re.findall(r"\w+", spelling)]
        return len(terms) > 1 and all(term and vocabulary.counts[term] for term in terms)

    @property
    def commonest_first(self) -> list[str]:
        """Phrases, which are not counted yet, go last."""
        ids, counts = self.model.vocabulary.ids, self.model.vocabulary.counts
        return sorted(
            self.spellings, key=lambda word: -int(counts[ids[word]]) if word in ids else 0
        )

    @property
    def notices(self) -> Iterator[str]:
        if words := self.function_words:
            yield f"Left out {counted(len(words), 'function word')}: {listed(words)}."
        if self.unknown:
            yield f"Neither the dictionary nor the model has {listed(self.unknown)}."
        if self.absent and not self.spellings:
            yield f"{self.model.name} has none of these headwords. Check the model's language."


def _read_ahead(
    matcher: Matcher, words: Sequence[tuple[str, list[str]]]
) -> Iterator[tuple[str, list[str], list[DictionaryEntry]]]:
    for part in slices(len(words), _WORDS_AT_ONCE):
        batch = [(word, own, matcher.entries_of(word, own)) for word, own in words[part]]
        ids = matcher.model.vocabulary.ids  # most phrases turn out to have no line
        matcher.vectors([entry for word, _, entries in batch if word in ids for entry in entries])
        yield from batch


def _quick_cut(model: CuratedModel, matcher: Matcher, word: str, *, is_kept: bool) -> Cut:
    """Its kept senses, or else its suggested ones without their patterns and examples."""
    if is_kept:
        return model.senses(word, sample=True)
    return cut_tree(model.induce(word, method=matcher.method.name, sample=True), examples=0)


def _missing(
    model: CuratedModel, headwords: _Headwords, words: Sequence[str] | None
) -> Iterator[tuple[str, int]]:
    """The commonest first, without English names, abbreviations and codes."""
    vocabulary = model.vocabulary
    asked = {vocabulary.find(word) for word in words or ()}
    for term in vocabulary.by_frequency.tolist():
        word = vocabulary.terms[term]
        if word in headwords.spellings or (words is not None and term not in asked):
            continue
        if words is None and model.language == "en":
            capitals = model.corpus.mentions(term).capitals
            if (
                len(word) < _SHORTEST_WORD
                or not word.isalpha()
                or 2 * capitals.sum() > len(capitals)
            ):
                continue
        yield word, int(vocabulary.counts[term])
