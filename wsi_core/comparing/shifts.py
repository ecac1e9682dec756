"""The words whose senses differ between two groups of documents, or two corpora."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control

from wsi_core.comparing.change import LESSER_KINDS, graded_change, kind_of_shift
from wsi_core.comparing.corpora import CorpusReader
from wsi_core.comparing.estimates import least_difference, p_values
from wsi_core.comparing.fields import Groups, document_sizes, find_field
from wsi_core.comparing.moves import Move, telling_pair
from wsi_core.comparing.screening import (
    CHANCE_SHARE,
    FINER,
    LEAST_MENTIONS,
    Screening,
    WordTrial,
    discoveries,
)
from wsi_core.comparing.shares import Comparison, Sample, across_corpora, by_groups, corpus_names
from wsi_core.comparing.trees import AllTrees, stored_trees
from wsi_core.errors import UnknownWord
from wsi_core.inventory.curated import CuratedModel
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.cut import Cut, cut_tree
from wsi_core.senses.forest import UNREAD
from wsi_core.senses.headword import Headword
from wsi_core.workers import start_workers


@dataclass(frozen=True)
class Shift:
    """A word in two groups. `sense` is the one whose share differs most surely."""

    word: str
    k: int  # of the cut that shows the shift
    sense: str
    label: str
    first_share: float
    second_share: float
    first_mentions: int
    second_mentions: int
    least_difference: float  # the shares differ by this much or more, at 95%
    sample: bool  # whether the encoder read only some of its lines
    change: float  # from 0 to 1
    p_value: float
    significant: bool  # at a false discovery rate of 5%, over the words that were tested with it
    kind: str | None  # meaning, subject, word class, name or formula; None if it may be chance
    formula: str | None
    rose: Move | None  # None if no share differs
    fell: Move | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, eq=False)
class Contrast:
    """Two groups of the model's own documents; or its corpus and that of `other`."""

    model: CuratedModel
    names: tuple[str, ...]
    groups: Groups | None = None
    other: CuratedModel | None = None

    @classmethod
    def of_field(
        cls,
        model: CuratedModel,
        field: str | None = None,
        first: Sequence[str] = (),
        second: Sequence[str] = (),
    ) -> "Contrast":
        sizes = document_sizes(model.corpus)
        groups = find_field(model.corpus, field).two_groups(first, second, sizes)
        return cls(model, groups.names, groups)

    @classmethod
    def of_corpora(cls, model: CuratedModel, other: CuratedModel) -> "Contrast":
        return cls(model, tuple(corpus_names([model, other])), other=other)

    def compare(self, cut: Cut) -> Comparison:
        if self.groups:
            return by_groups(self.model, cut, self.groups)
        return across_corpora(self.model, cut, [self.other or self.model], sample=True)


@dataclass(frozen=True)
class Shifts:
    names: tuple[str, ...]
    tested: int  # the words with enough mentions in both groups
    found: tuple[Shift, ...]  # the greatest change first
    notices: tuple[str, ...] = ()  # why a word that was asked for is not there

    def without(self, kinds: Collection[str]) -> list[Shift]:
        return [shift for shift in self.found if shift.kind not in kinds]


def find_shifts(
    contrast: Contrast, progress: Progress = silent, *, words: str | Iterable[str] | None = None
) -> Shifts:
    """The words that differ by more than chance explains; or else these `words`, all of them."""
    if words is not None:
        return _of_words(contrast, [words] if isinstance(words, str) else list(words), progress)
    model, forest = contrast.model, stored_trees(contrast.model, progress)
    readers = [CorpusReader(model, owner) for owner in filter(None, (model, contrast.other))]
    kept = model.inventory.words()
    left_out = [model.vocabulary.ids.get(word, 0) for word in kept]
    trials = Screening(AllTrees(forest), readers, contrast.groups).trials(left_out, progress)
    for word in kept:
        with suppress(UnknownWord):  # it was kept before a rebuild
            cut = model.senses(word, progress=progress)
            samples = contrast.compare(cut).samples
            if cut.k > 1 and min(len(sample.lines) for sample in samples) >= LEAST_MENTIONS:
                trials.append(WordTrial(model.headword(word), _p_value(samples), cut.k))
    found = discoveries(trials)
    is_sampled = bool(np.any(forest.arrays.get("leaves") == UNREAD))

    def measure(headword: Headword) -> Shift | None:
        try:
            comparison = _tested(contrast, headword, is_sampled and str(headword) not in kept)
        except UnknownWord:  # the other corpus reads it as another word
            return None
        return _shift(comparison, is_significant=True)

    with start_workers() as workers:
        measured = workers.threads(measure, found)
        shifts = tracked(measured, len(found), "Measuring the changes", progress)
        return Shifts(contrast.names, len(trials), _ranked(filter(None, shifts)))


def _of_words(contrast: Contrast, words: Sequence[str], progress: Progress) -> Shifts:
    """Only their own lines are read, and no other word's tree is needed."""
    comparisons, errors = dict[str, Comparison](), list[UnknownWord]()
    for word in tracked(words, len(words), "Reading the words' lines", progress):
        try:
            comparison = _tested(contrast, contrast.model.headword(word), sample=False)
            comparisons[comparison.cut.word] = comparison
        except UnknownWord as error:
            errors.append(error)
    if not comparisons:
        message = "\n".join(map(str, errors)) or "Give at least one word to compare."
        raise UnknownWord(message, errors[0].suggestions if errors else [])
    rates = false_discovery_control([_p_value(own.samples) for own in comparisons.values()])
    shifts = map(_shift, comparisons.values(), (rates <= CHANCE_SHARE).tolist())
    notices = tuple(f"Left out: {error}" for error in errors)
    return Shifts(contrast.names, len(comparisons), _ranked(shifts), notices)


def _ranked(shifts: Iterable[Shift]) -> tuple[Shift, ...]:
    return tuple(sorted(shifts, key=lambda shift: (-shift.change, shift.p_value)))


def _tested(contrast: Contrast, headword: Headword, sample: bool) -> Comparison:
    """At the word's kept cut, or else at the finer cut that `Screening` tests."""
    model = contrast.model
    if model.inventory.state(str(headword)).entry:
        cut = model.senses(headword, sample=sample)
    else:
        induction = model.induce(headword, sample=sample)
        k = min(induction.tree.suggested_k + FINER, induction.tree.max_k)
        cut = cut_tree(induction, k, examples=0)
    comparison = contrast.compare(cut)
    for own in comparison.samples:
        if not len(own.lines):
            raise UnknownWord(f"{headword} has no line in {own.name}. Choose larger groups.")
    return comparison


def _p_value(samples: Sequence[Sample]) -> float:
    first, second = samples
    return float(p_values(first.estimates, second.estimates, np.array([first.k]))[0])


def _shift(tested: Comparison, is_significant: bool) -> Shift:
    shown, pair = telling_pair(tested, within_class=False)
    kind, formula = kind_of_shift(shown, pair) if is_significant else (None, None)
    if kind not in LESSER_KINDS and len({shown.cut[sense].pos for sense in pair}) > 1:
        shown, pair = telling_pair(tested, within_class=True)
    rose, fell = [Move.of(shown, sense, is_significant) for sense in pair] or (None, None)
    cut, (first, second) = shown.cut, (sample.estimates for sample in shown.samples)
    least = least_difference(first, second).round(4)
    shares = np.round([first.shares, second.shares], 4).T.tolist()
    # Of two mirror images, the one that rises.
    surest = int(np.argmax(least + 1e-9 * (second.shares - first.shares)))
    return Shift(
        word=cut.word,
        k=cut.k,
        sense=cut[surest].id,
        label=cut[surest].label,
        first_share=shares[surest][0],
        second_share=shares[surest][1],
        first_mentions=int(first.totals[0]),
        second_mentions=int(second.totals[0]),
        least_difference=float(least[surest]),
        sample=any(sample.is_partial for sample in shown.samples),
        change=round(graded_change(tested), 4),
        p_value=float(f"{_p_value(tested.samples):.3g}"),
        significant=is_significant,
        kind=kind,
        formula=formula,
        rose=rose,
        fell=fell,
    )
