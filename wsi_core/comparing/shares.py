"""The shares of one word's senses in several groups of documents, or in several corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from wsi_core.comparing.corpora import CorpusReader, check_different
from wsi_core.comparing.estimates import ENOUGH_DOCUMENTS, Estimates, clusters_of, estimate
from wsi_core.comparing.fields import Groups, find_field
from wsi_core.inventory.curated import CuratedModel
from wsi_core.reading.report import listed
from wsi_core.senses.cut import Cut
from wsi_core.senses.frames import Frames
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions


@dataclass(frozen=True, eq=False)
class Sample:
    """One group's mentions of a word. Those without a sense are left out."""

    name: str
    reader: CorpusReader = field(repr=False)
    mentions: Mentions = field(repr=False)
    lines: np.ndarray = field(repr=False)  # their indexes among all the word's in that corpus
    senses: np.ndarray = field(repr=False)  # indexes into the cut
    clusters: np.ndarray = field(repr=False)  # their documents, or passages
    k: int
    is_partial: bool  # the encoder read only some of the word's lines

    @property
    def corpus(self) -> Corpus:
        return self.reader.owner.corpus

    @cached_property
    def estimates(self) -> Estimates:
        samples = np.zeros(len(self.lines), np.int64)
        return estimate(samples, self.clusters, self.senses, np.array([self.k]))

    @cached_property
    def frames(self) -> Frames:
        """Under the vocabulary of the model whose senses these are."""
        return Frames.of(self.reader.model.vocabulary, self.reader.translate(self.mentions))

    def merged(self, coarser: np.ndarray) -> "Sample":
        """In a cut where each sense is a part of the one that `coarser` gives for it."""
        return replace(self, senses=coarser[self.senses], k=int(coarser.max()) + 1)


@dataclass(frozen=True, eq=False)
class Comparison:
    cut: Cut
    by: str
    samples: tuple[Sample, ...]
    middles: np.ndarray | None = None  # of each sample's bin, if the field is numeric

    def rows(self) -> list[dict[str, Any]]:
        """A row for each sense in each group. `low` and `high` bound the share, at 95%."""
        rows = []
        for sample in self.samples:
            found, total = sample.estimates, len(sample.lines)
            shares = np.round([found.shares, *found.intervals], 4).T.tolist()
            for sense, count, values in zip(self.cut, found.counts.tolist(), shares, strict=True):
                rows.append(
                    {"group": sample.name, "sense": sense.id, "label": sense.label}
                    | {"count": count, "mentions": total}
                    | dict(
                        zip(("share", "low", "high"), values if total else [None] * 3, strict=True)
                    )
                    | {"sample": sample.is_partial}
                )
        return rows

    @property
    def caveat(self) -> str | None:
        names = [sample.name for sample in self.samples if sample.is_partial]
        return f"The shares in {listed(names)} come from a sample of the lines." if names else None


def by_field(
    model: CuratedModel, cut: Cut, name: str | None = None, width: float | None = None
) -> Comparison:
    """By a metadata field; by default, the likeliest. Numbers fall into bins of this `width`."""
    found = find_field(model.corpus, name)
    groups = found.groups(model.corpus.document_of(cut.induction.mentions.positions), width)
    return replace(by_groups(model, cut, groups), by=found.name)


def by_groups(model: CuratedModel, cut: Cut, groups: Groups) -> Comparison:
    mentions, senses = cut.induction.mentions, cut.line_senses
    of_line = groups.of_document[model.corpus.document_of(mentions.positions)]
    documents = np.bincount(groups.of_document + 1, minlength=len(groups.names) + 1)[1:]
    samples = (
        _sample(
            name,
            CorpusReader(model, model),
            mentions,
            np.where(of_line == group, senses, -1),
            cut.induction.is_sample,
            cut.k,
            size,
        )
        for group, (name, size) in enumerate(zip(groups.names, documents.tolist(), strict=True))
    )
    return Comparison(cut, "group", tuple(samples), groups.middles)


def across_corpora(
    model: CuratedModel, cut: Cut, others: Sequence[CuratedModel], *, sample: bool = False
) -> Comparison:
    """`model`'s senses in its own corpus, and in those of other models."""
    names = corpus_names([model, *others])
    readers = [CorpusReader(model, owner) for owner in (model, *others)]
    samples = (
        _sample(name, own, *own.lines(cut, sample=sample), cut.k, own.owner.corpus.documents)
        for own, name in zip(readers, names, strict=True)
    )
    return Comparison(cut, "corpus", tuple(samples))


def corpus_names(models: Sequence[CuratedModel]) -> list[str]:
    check_different(models)
    names = [
        model.name + " (example articles)" * (not model.provenance.is_at_hand) for model in models
    ]
    return [
        f"{name} ({place})" if names.count(name) > 1 else name
        for place, name in enumerate(names, start=1)
    ]


def _sample(
    name: str,
    reader: CorpusReader,
    mentions: Mentions,
    senses: np.ndarray,
    is_partial: bool,
    k: int,
    documents: int,
) -> Sample:
    lines = np.flatnonzero(senses >= 0)
    mentions, senses = mentions[lines], senses[lines].astype(np.int64)
    clusters = clusters_of(reader.owner.corpus, mentions.positions, documents >= ENOUGH_DOCUMENTS)
    return Sample(name, reader, mentions, lines, senses, clusters, k, is_partial)
