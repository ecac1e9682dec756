"""The words whose senses differ most between two groups of documents, or two corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from functools import partial
from typing import Any

import numpy as np

from wsi_core.comparing.estimates import (
    ENOUGH_DOCUMENTS,
    Estimates,
    clusters_of,
    discoveries,
    estimate,
    least_difference,
    p_values,
)
from wsi_core.comparing.fields import Groups, document_sizes, find_field
from wsi_core.comparing.polysemy import stored_trees
from wsi_core.comparing.shares import Comparison, across_corpora, by_groups, corpus_names
from wsi_core.comparing.visiting import Visit
from wsi_core.errors import UnknownWord
from wsi_core.model import Model
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.cut import Cut
from wsi_core.storage import offsets_of
from wsi_core.tagging.decisions import slices
from wsi_core.tagging.lexicon import Lexicon
from wsi_core.text.indexed import Mentions
from wsi_core.workers import start_workers

LEAST_MENTIONS = 10  # in each group
_TASK_MENTIONS = 300_000


@dataclass(frozen=True)
class Shift:
    """A word, by the sense whose share differs most surely."""

    word: str
    sense: str
    label: str
    first_share: float
    second_share: float
    first_mentions: int
    second_mentions: int
    least_difference: float  # the shares differ by this much or more, at 95%

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, eq=False)
class Contrast:
    """Two groups of the model's own documents; or its corpus and that of `other`."""

    model: Model
    names: tuple[str, ...]
    groups: Groups | None = None
    other: Model | None = None

    @classmethod
    def of_field(
        cls,
        model: Model,
        field: str | None = None,
        first: Sequence[str] = (),
        second: Sequence[str] = (),
    ) -> "Contrast":
        sizes = document_sizes(model.corpus)
        groups = find_field(model.corpus, field).two_groups(first, second, sizes)
        return cls(model, groups.names, groups)

    @classmethod
    def of_corpora(cls, model: Model, other: Model) -> "Contrast":
        return cls(model, tuple(corpus_names([model, other])), other=other)

    def compare(self, cut: Cut) -> Comparison:
        if self.groups:
            return by_groups(self.model, cut, self.groups)
        return across_corpora(self.model, cut, [self.other or self.model])


@dataclass(frozen=True)
class Shifts:
    names: tuple[str, ...]
    tested: int  # the words with several senses, and enough mentions in both groups
    found: tuple[Shift, ...]  # those that chance does not explain, surest and largest first


def find_shifts(contrast: Contrast, progress: Progress = silent) -> Shifts:
    """Test each word at its kept cut, or else its suggested one."""
    model = contrast.model
    visits = [Visit(model, model), *([Visit(model, contrast.other)] if contrast.other else [])]
    stored_trees(model, progress)
    kept = list(_kept_cuts(model))
    with start_workers() as workers:
        lexicon = Lexicon.whole(model, workers, progress)
        counts = [_mention_counts(visit)[lexicon.words] for visit in visits]
        is_kept = np.isin(lexicon.words, [model.vocabulary.ids.get(c.word, 0) for c in kept])
        entries = np.flatnonzero(
            (lexicon.sizes > 1) & (np.min(counts, 0) >= LEAST_MENTIONS) & ~is_kept
        )
        costs = np.cumsum(np.sum(counts, 0)[entries]) // _TASK_MENTIONS
        tasks = np.split(entries, np.flatnonzero(np.diff(costs)) + 1)
        results = workers.threads(partial(_count, contrast, visits, lexicon), tasks)
        pairs = list(tracked(results, len(tasks), "Counting senses", progress))
    pairs += [[sample.estimates for sample in contrast.compare(cut).samples] for cut in kept]

    starts, senses = offsets_of(lexicon.sizes).tolist(), []
    for entry, word in zip(
        entries.tolist(), model.vocabulary.names(lexicon.words[entries]), strict=True
    ):
        labels = lexicon.labels[starts[entry] : starts[entry + 1]]
        senses.append([(word, f"{word}#{n}", label) for n, label in enumerate(labels, start=1)])
    senses += [[(cut.word, sense.id, sense.label) for sense in cut] for cut in kept]
    if not senses:
        return Shifts(contrast.names, 0, ())
    return Shifts(contrast.names, *_rank(senses, *map(_joined, zip(*pairs, strict=True))))


def _kept_cuts(model: Model) -> Iterator[Cut]:
    for word in model.inventory.words():
        try:
            yield model.senses(word)
        except UnknownWord:  # it was kept before a rebuild
            continue


def _mention_counts(visit: Visit) -> np.ndarray:
    """For each of the model's terms, its mentions in the host's corpus."""
    counts = np.diff(visit.host.corpus.posting_offsets)
    return np.bincount(visit.terms, counts, len(visit.model.vocabulary)).astype(np.int64)


def _count(
    contrast: Contrast, visits: Sequence[Visit], lexicon: Lexicon, entries: np.ndarray
) -> list[Estimates]:
    """The senses of some of the lexicon's words, in each group."""
    estimates = []
    for visit in visits:
        corpus = visit.host.corpus
        words, positions, senses = _tagged(visit, lexicon, entries)
        groups = contrast.groups.of_document if contrast.groups else np.zeros(corpus.documents, int)
        of_mention = np.where(senses >= 0, groups[corpus.document_of(positions)], -1)
        for group, documents in enumerate(np.bincount(groups + 1)[1:].tolist()):
            own = of_mention == group
            clusters = clusters_of(corpus, positions[own], documents >= ENOUGH_DOCUMENTS)
            estimates.append(estimate(words[own], clusters, senses[own], lexicon.sizes[entries]))
    return estimates


def _tagged(visit: Visit, lexicon: Lexicon, entries: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each mention of these entries in the host's corpus: its entry, place and sense."""
    model, corpus, ids = visit.model, visit.host.corpus, visit.host.vocabulary.ids
    terms = np.array([ids[word] for word in model.vocabulary.names(lexicon.words[entries])], int)
    starts = corpus.posting_offsets[terms]
    counts = corpus.posting_offsets[terms + 1] - starts
    words = np.arange(len(entries)).repeat(counts)
    postings = np.arange(len(words)) + (starts - offsets_of(counts)[:-1])[words]
    mentions = Mentions(corpus.text, corpus.postings[postings].astype(np.int64))
    trees = stored_trees(model).arrays
    if visit.is_home and "leaves" in trees:
        leaves = offsets_of(trees["sizes"])[terms][words] + trees["leaves"][postings]
        return words, mentions.positions, lexicon.leaf_senses[leaves].astype(np.int64)
    parts = (visit.translate(mentions[part]) for part in slices(len(mentions)))
    senses = [words[:0], *(lexicon.classify(model.method(), part)[0] for part in parts)]
    return words, mentions.positions, np.concatenate(senses)


def _joined(parts: Sequence[Estimates]) -> Estimates:
    return Estimates(
        *(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Estimates))
    )


def _rank(
    senses: Sequence[Sequence[tuple[str, str, str]]], first: Estimates, second: Estimates
) -> tuple[int, tuple[Shift, ...]]:
    sizes = np.array([len(own) for own in senses])
    starts, least = offsets_of(sizes)[:-1], least_difference(first, second)
    enough = np.minimum(first.totals, second.totals)[starts] >= LEAST_MENTIONS
    tested = np.flatnonzero(enough & (sizes > 1))
    # Bonferroni's correction within a word, whose two senses are one test.
    p = np.minimum.reduceat(p_values(first, second), starts) * np.where(sizes > 2, sizes, 1)
    shares, shifts = np.round([first.shares, second.shares], 4), []
    for word in tested[discoveries(p[tested])].tolist():
        rows = slice(starts[word], starts[word] + sizes[word])
        rises = shares[1, rows] > shares[0, rows]  # of two mirror images, show the one that rises
        row = starts[word] + (sense := int((least[rows] + 1e-9 * rises).argmax()))
        totals = int(first.totals[row]), int(second.totals[row])
        first_share, second_share = shares[:, row].tolist()
        gap = round(float(least[row]), 4)
        shifts.append(Shift(*senses[word][sense], first_share, second_share, *totals, gap))
    return len(tested), tuple(sorted(shifts, key=lambda shift: -shift.least_difference))
