"""The words whose senses differ most between two groups of documents, or two corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control

from wsi_core.comparing.corpora import CorpusReader
from wsi_core.comparing.estimates import (
    ENOUGH_DOCUMENTS,
    Estimates,
    clusters_of,
    estimate,
    least_difference,
    p_values,
)
from wsi_core.comparing.fields import Groups, document_sizes, find_field
from wsi_core.comparing.shares import Comparison, across_corpora, by_groups, corpus_names
from wsi_core.comparing.trees import AllTrees, stored_trees
from wsi_core.errors import UnknownWord
from wsi_core.inventory.curated import CuratedModel
from wsi_core.numeric import offsets_of, ragged_ranges, slices, split_by_cost
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.assignment import NO_SENSE, says_nothing
from wsi_core.senses.cut import Cut
from wsi_core.senses.forest import UNREAD, Forest
from wsi_core.senses.headword import Headword
from wsi_core.text.indexed import Mentions
from wsi_core.workers import start_workers

LEAST_MENTIONS = 10  # in each group
FINER_CUT = 3  # for a word whose tree suggests one sense
_CHANCE_SHARE = 0.05  # of the words listed, in expectation (Benjamini and Hochberg)
_TASK_MENTIONS = 300_000


@dataclass(frozen=True)
class Shift:
    """A word, by the sense whose share differs most surely."""

    word: str
    k: int  # of the cut that was compared
    sense: str
    label: str
    first_share: float
    second_share: float
    first_mentions: int
    second_mentions: int
    least_difference: float  # the shares differ by this much or more, at 95%
    sample: bool  # whether the encoder read only some of its lines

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
        return across_corpora(self.model, cut, [self.other or self.model])


@dataclass(frozen=True)
class Shifts:
    names: tuple[str, ...]
    tested: int  # the words with enough mentions in both groups
    found: tuple[Shift, ...]  # those that chance does not explain, surest and largest first


def find_shifts(contrast: Contrast, progress: Progress = silent) -> Shifts:
    """Test each word at its kept cut, or else its suggested one.

    A sense that is new in one group may be too small or too near for the tree to suggest it,
    so a word with one suggested sense is tested at a finer cut.
    """
    model = contrast.model
    readers = [
        CorpusReader(model, model),
        *([CorpusReader(model, contrast.other)] if contrast.other else []),
    ]
    trees, kept = AllTrees(stored_trees(model, progress)), list(_kept_cuts(model))
    ks = np.where(trees.suggested_ks > 1, trees.suggested_ks, np.minimum(trees.sizes, FINER_CUT))
    counts = np.array([_mention_counts(reader)[trees.terms] for reader in readers])
    is_kept = np.isin(trees.terms, [model.vocabulary.ids.get(cut.word, 0) for cut in kept])
    chosen = np.flatnonzero((ks > 1) & (counts.min(axis=0) >= LEAST_MENTIONS) & ~is_kept)
    tasks = split_by_cost(chosen, counts.sum(axis=0)[chosen] / _TASK_MENTIONS)
    parts = trees.parts(ks)
    with start_workers() as workers:
        results = workers.threads(partial(_count, contrast, readers, trees, ks, parts), tasks)
        pairs = list(tracked(results, len(tasks), "Counting senses", progress))
    pairs += [[sample.estimates for sample in contrast.compare(cut).samples] for cut in kept]
    first, second = map(_joined, zip(*pairs, strict=True))
    sizes = np.array([*ks[chosen].tolist(), *(cut.k for cut in kept)], np.int64)
    tested, rows = _surest_rows(sizes, first, second)

    starts, least = offsets_of(sizes), least_difference(first, second).round(4)
    shares, shifts = np.round([first.shares, second.shares], 4).T, []
    for row in sorted(rows, key=lambda row: -least[row]):
        word = int(starts.searchsorted(row, "right")) - 1
        sense = row - starts[word]
        if word >= len(chosen):
            cut = kept[word - len(chosen)]
        else:
            tree = chosen[word]
            term = int(trees.terms[tree])
            headword = Headword.of_term(model.vocabulary, term)
            cut = model.quick_senses(headword, int(ks[tree]), is_kept=False)
            sense = cut.leaf_senses[
                (parts[trees.first_leaves[tree] :][: cut.max_k] == sense).argmax()
            ]
        names = cut.word, cut.k, cut[sense].id, cut[sense].label
        before, after = shares[row].tolist()
        is_sample = word < len(chosen) and _is_sample(readers, trees, int(chosen[word]))
        totals = int(first.totals[row]), int(second.totals[row])
        shifts.append(Shift(*names, before, after, *totals, float(least[row]), is_sample))
    return Shifts(contrast.names, tested, tuple(shifts))


def _is_sample(readers: Sequence[CorpusReader], trees: AllTrees, tree: int) -> bool:
    model, term = readers[0].model, int(trees.terms[tree])
    for reader in readers if model.method().is_slow else ():
        mentions = reader.owner.corpus.mentions(
            reader.owner.vocabulary.ids[model.vocabulary.terms[term]]
        )
        read = model.method().sample(Headword.of_term(model.vocabulary, term), mentions)
        size = (
            trees.forest.tree(term).counts.sum()
            if reader.is_own and model.provenance.is_at_hand
            else len(read)
        )
        if size < len(mentions):
            return True
    return False


def _kept_cuts(model: CuratedModel) -> Iterator[Cut]:
    for word in model.inventory.words():
        try:
            yield model.senses(word)
        except UnknownWord:  # it was kept before a rebuild
            continue


def _mention_counts(reader: CorpusReader) -> np.ndarray:
    """For each of the model's terms, its mentions in the owner's corpus."""
    counts = np.diff(reader.owner.corpus.posting_offsets)
    return np.bincount(reader.terms, counts, len(reader.model.vocabulary)).astype(np.int64)


def _count(
    contrast: Contrast,
    readers: Sequence[CorpusReader],
    trees: AllTrees,
    ks: np.ndarray,
    parts: np.ndarray,
    chosen: np.ndarray,
) -> list[Estimates]:
    """The senses of some trees' words, in each group."""
    estimates = []
    for reader in readers:
        corpus = reader.owner.corpus
        words, positions, leaves = _sorted_mentions(reader, trees.forest, trees.terms[chosen])
        senses = parts[trees.first_leaves[chosen][words] + leaves]
        groups = contrast.groups.of_document if contrast.groups else np.zeros(corpus.documents, int)
        of_mention = np.where(leaves >= 0, groups[corpus.document_of(positions)], -1)
        for group, documents in enumerate(np.bincount(groups + 1)[1:].tolist()):
            own = of_mention == group
            clusters = clusters_of(corpus, positions[own], documents >= ENOUGH_DOCUMENTS)
            estimates.append(estimate(words[own], clusters, senses[own], ks[chosen]))
    return estimates


def _sorted_mentions(
    reader: CorpusReader, forest: Forest, terms: np.ndarray
) -> tuple[np.ndarray, ...]:
    """For each mention in the owner's corpus: which of `terms` it is, its place, its leaf or -1."""
    model, corpus, ids = reader.model, reader.owner.corpus, reader.owner.vocabulary.ids
    theirs = np.array([ids[word] for word in model.vocabulary.names(terms)], np.int64)
    starts = corpus.posting_offsets[theirs]
    postings, words = ragged_ranges(starts, corpus.posting_offsets[theirs + 1])
    mentions = Mentions(corpus.text, corpus.postings[postings].astype(np.int64))
    if reader.is_own and "leaves" in forest.arrays:
        leaves = forest.arrays["leaves"][postings].astype(np.int64)
        return words, mentions.positions, np.where(leaves == UNREAD, NO_SENSE, leaves)
    if (method := model.method()).is_slow:
        runs = zip(
            terms.tolist(),
            np.split(np.arange(len(words)), np.flatnonzero(np.diff(words)) + 1),
            strict=True,
        )
        samples = (
            method.sample(Headword.of_term(model.vocabulary, term), mentions[own])
            for term, own in runs
        )
        is_read = np.isin(
            mentions.positions, np.concatenate([sample.positions for sample in samples])
        )
        words, mentions = words[is_read], mentions[is_read]
    leaves = np.zeros(len(words), np.int64)
    for part in slices(len(words)):
        descriptions = model.method().describe(reader.translate(mentions[part]))
        present, firsts = np.unique(words[part], return_index=True)
        described = zip(terms[present].tolist(), np.split(descriptions, firsts[1:]), strict=True)
        leaves[part] = np.concatenate([forest.tree(term).choose(own)[0] for term, own in described])
        if not reader.is_own:  # in its own corpus, every line has a sense
            leaves[part][says_nothing(descriptions)] = NO_SENSE
    return words, mentions.positions, leaves


def _joined(parts: Sequence[Estimates]) -> Estimates:
    return Estimates(
        *(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Estimates))
    )


def _surest_rows(sizes: np.ndarray, first: Estimates, second: Estimates) -> tuple[int, list[int]]:
    """How many words were tested; and for each that differs, the row of the sense to show."""
    if not len(sizes):
        return 0, []
    starts = offsets_of(sizes)[:-1]
    enough = np.minimum(first.totals, second.totals)[starts] >= LEAST_MENTIONS
    tested = np.flatnonzero(enough & (sizes > 1))
    # Bonferroni's correction within a word, whose two senses are one test.
    p = np.minimum.reduceat(p_values(first, second), starts) * np.where(sizes > 2, sizes, 1)
    # Of two mirror images, show the one that rises.
    merits = least_difference(first, second) + 1e-9 * (second.shares > first.shares)
    found = tested[false_discovery_control(p[tested].clip(max=1)) <= _CHANCE_SHARE]
    spans = zip(starts[found].tolist(), sizes[found].tolist(), strict=True)
    return len(tested), [
        start + int(merits[start : start + size].argmax()) for start, size in spans
    ]
