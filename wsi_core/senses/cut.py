"""One cut of a sense tree: the senses that every page, command and export shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.senses.examples import best_lines
from wsi_core.senses.methods import Induction
from wsi_core.text.indexed import Mentions

THIN_EVIDENCE = 30  # mentions
_LABEL_WORDS = 3
_TOPIC_WORDS = 5


@dataclass(frozen=True)
class Topic:
    id: int
    words: tuple[str, ...]


@dataclass(frozen=True)
class Sense:
    id: str
    number: int  # from 1; it also decides the colour
    label: str
    share: float
    count: int  # of mentions
    topics: tuple[Topic, ...]  # weightiest first
    words: tuple[str, ...]  # the most typical
    examples: tuple[str, ...]
    example_lines: tuple[int, ...]  # indexes into the induction's mentions
    stability: float | None  # how well it comes back when the mentions are resampled, 0 to 1
    leaves: tuple[int, ...]
    vector: np.ndarray = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "label": self.label,
            "share": self.share,
            "count": self.count,
            "stability": self.stability,
            "topics": [{"id": topic.id, "words": list(topic.words)} for topic in self.topics],
            "words": list(self.words),
            "examples": list(self.examples),
        }


@dataclass(frozen=True, eq=False)
class Cut:
    """A sequence of senses. `leaf_senses` and `line_senses` hold indexes into it, or -1."""

    induction: Induction = field(repr=False)
    senses: tuple[Sense, ...]
    leaf_senses: np.ndarray = field(repr=False)
    line_senses: np.ndarray = field(repr=False)

    def __len__(self) -> int:
        return len(self.senses)

    def __iter__(self) -> Iterator[Sense]:
        return iter(self.senses)

    def __getitem__(self, index: int) -> Sense:
        return self.senses[index]

    @property
    def word(self) -> str:
        return str(self.induction.headword)

    @property
    def mentions(self) -> int:
        return int(self.induction.tree.counts.sum())

    @property
    def k(self) -> int:
        return len(self.senses)

    @property
    def suggested_k(self) -> int:
        return self.induction.tree.suggested_k

    @property
    def max_k(self) -> int:
        return self.induction.tree.max_k

    @property
    def caveat(self) -> str | None:
        """What a reader should know before trusting these senses."""
        if self.mentions >= THIN_EVIDENCE:
            return None
        return f"The evidence is thin: telling senses apart takes about {THIN_EVIDENCE} mentions, and {self.word} has {self.mentions}."

    @cached_property
    def line_confidences(self) -> np.ndarray:
        return self._confidences(self.induction.probabilities, self.line_senses)

    def classify(self, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        """Each new mention's sense (-1 if its context says nothing) and the confidence in it."""
        tree, descriptions = self.induction.tree, self.induction.method.describe(mentions)
        senses = np.where(
            descriptions.any(axis=1), self.leaf_senses[tree.choose(descriptions)[0]], -1
        )
        return senses, self._confidences(tree.probabilities(descriptions), senses)

    def _confidences(self, probabilities: np.ndarray, senses: np.ndarray) -> np.ndarray:
        agreeing = (self.leaf_senses == senses[:, None]) & (self.leaf_senses >= 0)
        return np.minimum((probabilities * agreeing).sum(axis=1), 1)

    def to_dict(self) -> dict[str, Any]:
        return {
            "word": self.word,
            "mentions": self.mentions,
            "k": self.k,
            "suggested_k": self.suggested_k,
            "max_k": self.max_k,
            "method": self.induction.method.name,
            "caveat": self.caveat,
            "senses": [sense.to_dict() for sense in self.senses],
        }


def node_labels(induction: Induction) -> list[str]:
    """A label for each node. No two that can share a cut are the same."""
    tree, space = induction.tree, induction.method.space
    terms, labels = space.vocabulary.terms, list[str]()
    for node, typical in enumerate(tree.words.tolist()):
        words = [terms[term] for term in typical if term] or space.topic_words(
            tree.topics[tree.members[node].argmax()]
        )
        rivals = {
            label
            for other, label in enumerate(labels)
            if not tree.members[node] @ tree.members[other]
        }
        options = (
            ", ".join(words[:size]) for size in range(_LABEL_WORDS, len(words) + _LABEL_WORDS)
        )
        labels.append(
            next(
                (o for o in options if o not in rivals),
                f"{', '.join(words[:_LABEL_WORDS])} ({node + 1})",
            )
        )
    return labels


def describe_senses(induction: Induction, nodes: Sequence[int]) -> tuple[Sense, ...]:
    """The senses at these nodes of the tree, numbered in this order."""
    tree, space = induction.tree, induction.method.space
    members, labels = tree.members[list(nodes)], node_labels(induction)
    vectors = induction.method.sense_vectors(induction, members)
    by_mass = np.argsort(-tree.masses, kind="stable")
    senses = []
    for number, (node, own, vector) in enumerate(zip(nodes, members > 0, vectors, strict=True), 1):
        leaves, count = by_mass[own[by_mass]], int(tree.counts[own].sum())
        lines = best_lines(
            induction.mentions, induction.fits, np.flatnonzero(own[induction.leaves])
        )
        topics = dict.fromkeys(tree.topics[leaves].tolist())
        stability = float(tree.stability[node])
        senses.append(
            Sense(
                id=f"{induction.headword}#{number}",
                number=number,
                label=labels[node],
                share=count / max(1, int(tree.counts.sum())),
                count=count,
                topics=tuple(Topic(t, tuple(space.topic_words(t, _TOPIC_WORDS))) for t in topics),
                words=tuple(space.vocabulary.names(term for term in tree.words[node] if term)),
                examples=tuple(line.text for line in induction.mentions[lines].sentences()),
                example_lines=tuple(lines),
                stability=None if np.isnan(stability) else round(stability, 2),
                leaves=tuple(leaves.tolist()),
                vector=vector,
            )
        )
    return tuple(senses)


def cut_tree(induction: Induction, k: int | None = None) -> Cut:
    """Exactly k senses; by default, as many as the tree suggests."""
    tree = induction.tree
    k = tree.suggested_k if k is None else k
    if not isinstance(k, int | np.integer) or not 1 <= k <= tree.max_k:
        choice = f"Choose a number from 1 to {tree.max_k}" if tree.max_k > 1 else "Choose 1"
        raise WsiError(f"The tree of {induction.headword} cannot give {k} senses. {choice}.")
    groups = tree.groups(k)
    return Cut(
        induction, describe_senses(induction, tree.nodes(k)), groups, groups[induction.leaves]
    )
