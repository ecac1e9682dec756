"""The shares of one word's senses in several groups of documents, or in several corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wsi_core.comparing.corpora import CorpusReader
from wsi_core.comparing.estimates import ENOUGH_DOCUMENTS, Estimates, clusters_of, estimate
from wsi_core.comparing.fields import Groups, find_field
from wsi_core.errors import WsiError
from wsi_core.inventory.curated import CuratedModel
from wsi_core.reading.report import listed
from wsi_core.senses.cut import Cut
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions


@dataclass(frozen=True, eq=False)
class Sample:
    """One group's mentions of a word. Those without a sense are left out."""

    name: str
    corpus: Corpus = field(repr=False)
    mentions: Mentions = field(repr=False)
    lines: np.ndarray = field(repr=False)  # their indexes among all the word's in that corpus
    senses: np.ndarray = field(repr=False)  # indexes into the cut
    estimates: Estimates = field(repr=False)
    is_partial: bool  # the encoder read only some of the word's lines


@dataclass(frozen=True, eq=False)
class Comparison:
    cut: Cut
    by: str
    samples: tuple[Sample, ...]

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


def by_field(model: CuratedModel, cut: Cut, name: str | None = None) -> Comparison:
    """By a metadata field; by default, the likeliest."""
    found = find_field(model.corpus, name)
    groups = found.groups(model.corpus.document_of(cut.induction.mentions.positions))
    samples = by_groups(model, cut, groups).samples
    return Comparison(cut, found.name, samples)


def by_groups(model: CuratedModel, cut: Cut, groups: Groups) -> Comparison:
    mentions, senses = cut.induction.mentions, cut.line_senses
    of_line = groups.of_document[model.corpus.document_of(mentions.positions)]
    documents = np.bincount(groups.of_document + 1, minlength=len(groups.names) + 1)[1:]
    samples = (
        _sample(
            name,
            model.corpus,
            mentions,
            np.where(of_line == group, senses, -1),
            cut.induction.is_sample,
            cut.k,
            size,
        )
        for group, (name, size) in enumerate(zip(groups.names, documents.tolist(), strict=True))
    )
    return Comparison(cut, "group", tuple(samples))


def across_corpora(model: CuratedModel, cut: Cut, others: Sequence[CuratedModel]) -> Comparison:
    """`model`'s senses in its own corpus, and in those of other models."""
    owners = [model, *others]
    samples = (
        _sample(
            name,
            owner.corpus,
            *CorpusReader(model, owner).lines(cut),
            cut.k,
            owner.corpus.documents,
        )
        for owner, name in zip(owners, corpus_names(owners), strict=True)
    )
    return Comparison(cut, "corpus", tuple(samples))


def corpus_names(models: Sequence[CuratedModel]) -> list[str]:
    if len({model.id for model in models}) < len(models):
        raise WsiError("A corpus cannot be compared with itself. Name another model.")
    names = [
        model.name + " (example articles)" * (not model.provenance.is_at_hand) for model in models
    ]
    return [
        f"{name} ({place})" if names.count(name) > 1 else name
        for place, name in enumerate(names, start=1)
    ]


def _sample(
    name: str,
    corpus: Corpus,
    mentions: Mentions,
    senses: np.ndarray,
    is_partial: bool,
    k: int,
    documents: int,
) -> Sample:
    lines = np.flatnonzero(senses >= 0)
    mentions, senses = mentions[lines], senses[lines].astype(np.int64)
    clusters = clusters_of(corpus, mentions.positions, documents >= ENOUGH_DOCUMENTS)
    estimates = estimate(np.zeros(len(lines), np.int64), clusters, senses, np.array([k]))
    return Sample(name, corpus, mentions, lines, senses, estimates, is_partial)
