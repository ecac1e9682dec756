"""Testing all words at once for a difference between two groups, from their stored trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.stats import false_discovery_control

from wsi_core.comparing.corpora import CorpusReader
from wsi_core.comparing.estimates import ENOUGH_DOCUMENTS, clusters_of, estimate, p_values
from wsi_core.comparing.fields import Groups
from wsi_core.comparing.trees import AllTrees
from wsi_core.numeric import ragged_ranges, slices, split_by_cost
from wsi_core.progress import Progress, tracked
from wsi_core.senses.assignment import NO_SENSE, says_nothing
from wsi_core.senses.forest import UNREAD
from wsi_core.senses.headword import Headword
from wsi_core.text.indexed import Mentions
from wsi_core.workers import start_workers

LEAST_MENTIONS = 10  # in each group
FINER = 2  # senses more than a tree suggests, since a new one often starts small
CHANCE_SHARE = 0.05  # of the words listed, in expectation (Benjamini and Hochberg)
_FALSE_ALARM = 0.005  # the chance of listing any word, if the groups do not differ (Simes)
_TASK_MENTIONS = 300_000
_SLOW_TASK_MENTIONS = 20_000


class WordTrial(NamedTuple):
    headword: Headword
    p_value: float
    senses: int  # kept, or else suggested


def discoveries(trials: Sequence[WordTrial]) -> list[Headword]:
    """The words that differ. None does until the groups are shown to differ at all.

    A word's part of the allowance for chance goes with its number of senses, which owes nothing
    to the groups (Genovese, Roeder and Wasserman).
    """
    if not trials:
        return []
    p, senses = np.array([trial[1:] for trial in trials]).T
    rates = false_discovery_control((p * senses.mean() / senses).clip(max=1))
    is_found = (rates <= CHANCE_SHARE) & (rates.min() <= _FALSE_ALARM)
    return [trial.headword for trial in compress(trials, is_found)]


@dataclass(frozen=True, eq=False)
class Screening:
    """Of two groups in one reader's corpus, or else of two readers' whole corpora."""

    trees: AllTrees
    readers: Sequence[CorpusReader]
    groups: Groups | None

    @cached_property
    def _ks(self) -> np.ndarray:
        return np.minimum(self.trees.suggested_ks + FINER, self.trees.sizes)

    @cached_property
    def _parts(self) -> np.ndarray:
        return self.trees.parts(self._ks)

    def trials(self, left_out: Sequence[int], progress: Progress) -> list[WordTrial]:
        """Of each word that has enough mentions in both groups."""
        terms = self.trees.terms
        counts = np.array([_mention_counts(reader)[terms] for reader in self.readers])
        is_common = (counts.min(axis=0) >= LEAST_MENTIONS) & (
            counts.sum(axis=0) >= 2 * LEAST_MENTIONS
        )
        chosen = np.flatnonzero(is_common & (self._ks > 1) & ~np.isin(terms, left_out))
        reads = self.readers[0].model.method().is_slow and not self.groups
        size = _SLOW_TASK_MENTIONS if reads else _TASK_MENTIONS
        tasks = split_by_cost(chosen, counts.sum(axis=0)[chosen] / size) if len(chosen) else []
        with start_workers() as workers:
            results = tracked(
                workers.threads(self._test, tasks), len(tasks), "Counting senses", progress
            )
            return [trial for result in results for trial in result]

    def _test(self, chosen: np.ndarray) -> list[WordTrial]:
        estimates, sizes, terms = [], self._ks[chosen], self.trees.terms[chosen]
        for reader in self.readers:
            corpus = reader.owner.corpus
            sort = self._own_lines if reader.is_own else self._other_lines
            words, positions, leaves = sort(reader, terms)
            senses = self._parts[self.trees.first_leaves[chosen][words] + leaves]
            groups = self.groups.of_document if self.groups else np.zeros(corpus.documents, int)
            of_mention = np.where(leaves >= 0, groups[corpus.document_of(positions)], -1)
            for group, documents in enumerate(np.bincount(groups + 1)[1:].tolist()):
                own = of_mention == group
                clusters = clusters_of(corpus, positions[own], documents >= ENOUGH_DOCUMENTS)
                estimates.append(estimate(words[own], clusters, senses[own], sizes))
        first, second = estimates
        enough = np.minimum(first.totals, second.totals)[sizes.cumsum() - 1] >= LEAST_MENTIONS
        columns = terms, p_values(first, second, sizes), self.trees.suggested_ks[chosen]
        vocabulary = self.readers[0].model.vocabulary
        return [
            WordTrial(Headword.of_term(vocabulary, term), p, senses)
            for term, p, senses in zip(*(own[enough].tolist() for own in columns), strict=True)
        ]

    def _own_lines(self, reader: CorpusReader, terms: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each mention: which of `terms` it is, its place, and its leaf or -1."""
        model, stored = reader.model, self.trees.forest.arrays.get("leaves")
        if stored is None:  # a packed model sorts its example lines when it is asked
            headwords = (Headword.of_term(model.vocabulary, term) for term in terms.tolist())
            each = [model.induce(headword, sample=True) for headword in headwords]
            return (
                np.arange(len(each)).repeat([len(own.leaves) for own in each]),
                np.concatenate([own.mentions.positions for own in each]),
                np.concatenate([own.leaves for own in each]).astype(np.int64),
            )
        postings, words = ragged_ranges(*model.corpus.posting_offsets[[terms, terms + 1]])
        leaves = stored[postings].astype(np.int64)
        positions = model.corpus.postings[postings].astype(np.int64)
        return words, positions, np.where(leaves == UNREAD, NO_SENSE, leaves)

    def _other_lines(self, reader: CorpusReader, terms: np.ndarray) -> tuple[np.ndarray, ...]:
        """The same in another model's corpus, of which an encoder reads a sample."""
        vocabulary, method, owner = reader.model.vocabulary, reader.model.method(), reader.owner
        samples = [
            method.sample(
                Headword.of_term(vocabulary, term),
                owner.corpus.mentions(owner.vocabulary.ids[vocabulary.terms[term]]),
            )
            for term in terms.tolist()
        ]
        words = np.arange(len(samples)).repeat([len(sample) for sample in samples])
        mentions = Mentions(owner.corpus.text, np.concatenate([s.positions for s in samples]))
        leaves, tree = np.zeros(len(words), np.int64), self.trees.forest.tree
        for part in slices(len(words)):
            descriptions = method.describe(reader.translate(mentions[part]))
            present, firsts = np.unique(words[part], return_index=True)
            described = zip(
                terms[present].tolist(), np.split(descriptions, firsts[1:]), strict=True
            )
            leaves[part] = np.concatenate([tree(term).choose(own)[0] for term, own in described])
            leaves[part][says_nothing(descriptions)] = NO_SENSE
        return words, mentions.positions, leaves


def _mention_counts(reader: CorpusReader) -> np.ndarray:
    """For each of the model's terms, its mentions in the owner's corpus."""
    counts = np.diff(reader.owner.corpus.posting_offsets)
    return np.bincount(reader.terms, counts, len(reader.model.vocabulary)).astype(np.int64)
