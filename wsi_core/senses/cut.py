"""One cut of a sense tree: the senses that every page, command and export shows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.reading.documents import Context
from wsi_core.senses.assignment import Assignment, assign, says_nothing
from wsi_core.senses.examples import EXAMPLES, best_lines
from wsi_core.senses.induction import Induction
from wsi_core.senses.labels import node_labels, phrase_of, synonyms_of, typical_of
from wsi_core.senses.patterns import Pattern
from wsi_core.senses.tree import FEWEST_MENTIONS
from wsi_core.senses.usage import usage_of
from wsi_core.text.indexed import Mentions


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
    count: int  # of mentions, with a repeated sentence counted once
    topics: tuple[Topic, ...]  # weightiest first
    words: tuple[str, ...]  # the most typical
    best_lines: Mapping[int, Context] = field(hash=False)  # by index of the mention
    stability: float | None  # how well it comes back in half of the passages, 0 to 1
    leaves: tuple[int, ...]
    vector: np.ndarray = field(compare=False)
    pos: str = ""
    synonyms: tuple[str, ...] = ()  # words that could stand in its place
    phrase: str = ""  # the fixed phrase or the name that most of its lines are, if any
    patterns: tuple[Pattern, ...] = ()
    forms: Mapping[str, int] = field(default_factory=dict, hash=False)  # commonest first
    # Only a kept sense has these.
    definition: str = ""
    parent: str | None = None  # the id of the sense that it is nested in

    def __repr__(self) -> str:
        return f"<Sense {self.id}: {self.label} ({self.share:.0%})>"

    @property
    def examples(self) -> tuple[str, ...]:
        return tuple(line.text for line in self.best_lines.values())

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "label": self.label,
            "definition": self.definition,
            "pos": self.pos,
            "parent": self.parent,
            "share": self.share,
            "count": self.count,
            "stability": self.stability,
            "topics": [{"id": topic.id, "words": list(topic.words)} for topic in self.topics],
            "synonyms": list(self.synonyms),
            "words": list(self.words),
            "phrase": self.phrase,
            "patterns": [asdict(pattern) for pattern in self.patterns],
            "forms": dict(self.forms),
            "examples": list(self.examples),
        }


@dataclass(frozen=True, eq=False)
class Cut:
    """A sequence of senses. `leaf_senses` and `line_senses` hold indexes into it, or -1."""

    induction: Induction = field(repr=False)
    senses: tuple[Sense, ...]
    leaf_senses: np.ndarray = field(repr=False)
    line_senses: np.ndarray = field(repr=False)
    kept: bool = False
    provisional: bool = False  # the word is kept with another cut; ids read `bank#p1`
    method: str | None = None  # as they were asked for
    encoder: str | None = None
    notices: tuple[str, ...] = ()  # what did not carry over from before a rebuild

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

    @cached_property
    def raw_counts(self) -> list[int]:
        """Each sense's count with every copy of a repeated sentence, and last the word's."""
        counts = np.array([*(sense.count for sense in self), self.mentions])
        if self.induction.counts_own_lines:
            more = self.induction.mentions.copies - 1
            counts += [
                *np.bincount(self.line_senses + 1, more, self.k + 1)[1:].astype(int),
                more.sum(),
            ]
        return counts.tolist()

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
        if self.induction.is_sample:
            return (
                f"These lines and counts are a sample: {self.mentions:,} of "
                f"{'about' if self.induction.headword.pos else 'the'} "
                f"{self.induction.sampled_from:,} mentions of {self.word}."
            )
        if self.mentions < FEWEST_MENTIONS:
            return (
                f"The evidence is thin: telling senses apart takes about {FEWEST_MENTIONS} "
                f"mentions, and {self.word} has {self.mentions}."
            )
        # The suggested cut is judged, so that no message comes and goes as a slider moves.
        tree = self.induction.tree
        nodes = list(tree.nodes(tree.suggested_k))
        among = f"of the {len(nodes)} suggested senses"
        if empty := np.count_nonzero(tree.members[nodes] @ tree.counts == 0):
            return f"No mention belongs to {empty} {among}, which the topics alone put forward."
        return None

    @cached_property
    def line_confidences(self) -> np.ndarray:
        return assign(self._by_sense(self.induction.probabilities), self.line_senses).confidences

    def classify(self, mentions: Mentions) -> Assignment:
        """The senses of other mentions of the word."""
        tree, method = self.induction.tree, self.induction.method
        descriptions = method.describe(mentions)
        leaves = tree.choose(descriptions)[0]
        chosen = self.leaf_senses[leaves]
        probabilities = self._by_sense(tree.probabilities(descriptions))
        found = assign(probabilities, chosen, says_nothing(descriptions))
        if tree.classes is None:
            return found
        return replace(found, classes=method.word_classes(descriptions, tree.classes[leaves]))

    def _by_sense(self, by_leaf: np.ndarray) -> np.ndarray:
        return by_leaf @ (self.leaf_senses[:, None] == np.arange(self.k)).astype(by_leaf.dtype)

    def numbers(self, senses: np.ndarray) -> np.ndarray:
        """Indexes into the cut as sense numbers, with 0 for no sense."""
        return np.array([*(sense.number for sense in self), 0])[senses]

    def as_provisional(self) -> "Cut":
        senses = tuple(replace(sense, id=f"{self.word}#p{sense.number}") for sense in self)
        return replace(self, senses=senses, provisional=True)

    def to_dict(self) -> dict[str, Any]:
        return {
            "word": self.word,
            "mentions": self.mentions,
            "raw_mentions": self.raw_counts[-1],
            "k": self.k,
            "suggested_k": self.suggested_k,
            "max_k": self.max_k,
            "method": self.induction.method.name,
            "kept": self.kept,
            "provisional": self.provisional,
            "sampled_from": self.induction.sampled_from if self.induction.is_sample else None,
            "caveat": self.caveat,
            "notices": list(self.notices),
            "senses": [
                sense.to_dict() | {"raw_count": raw}
                for sense, raw in zip(self, self.raw_counts, strict=False)
            ],
        }


def describe_sense(
    induction: Induction,
    number: int,
    label: str,
    node: int | None,
    own: np.ndarray,
    vector: np.ndarray,
    examples: Mapping[int, Context],
    lines: np.ndarray | None,
) -> Sense:
    """The sense made of the leaves that `own` marks. They are all of `node`, if it is given.

    Without its `lines`, it has no forms or patterns.
    """
    forms, patterns = ({}, ()) if lines is None else usage_of(induction, own, lines)
    tree, space = induction.tree, induction.method.space
    by_mass = np.argsort(-tree.masses, kind="stable")
    leaves, count = by_mass[own[by_mass]], int(tree.counts[own].sum())
    topics = dict.fromkeys(tree.topics[leaves].tolist())
    stability = math.nan if node is None else float(tree.stability[node])
    return Sense(
        id=f"{induction.headword}#{number}",
        number=number,
        label=label,
        share=count / max(1, int(tree.counts.sum())),
        count=count,
        topics=tuple(Topic(t, words) for t in topics if (words := space.topic_labels[t])),
        words=() if node is None else typical_of(induction, node),
        best_lines=examples,
        stability=None if math.isnan(stability) else round(stability, 2),
        leaves=tuple(leaves.tolist()),
        vector=vector,
        pos=tree.word_class(own),
        synonyms=() if node is None else synonyms_of(induction, node),
        phrase="" if node is None else phrase_of(induction, node),
        patterns=patterns,
        forms=forms,
    )


def describe_senses(
    induction: Induction, nodes: Sequence[int], examples: int = EXAMPLES
) -> tuple[Sense, ...]:
    """The senses at these nodes of the tree, numbered in this order."""
    members, labels = induction.tree.members[list(nodes)], node_labels(induction)
    vectors = induction.method.sense_vectors(induction, members)
    senses = []
    for number, (node, own, vector) in enumerate(zip(nodes, members > 0, vectors, strict=True), 1):
        lines = np.flatnonzero(own[induction.leaves]) if examples else None
        best = (
            {} if lines is None else best_lines(induction.frames, induction.fits, lines, examples)
        )
        senses.append(
            describe_sense(induction, number, labels[node], node, own, vector, best, lines)
        )
    return tuple(senses)


def cut_tree(induction: Induction, k: int | None = None, *, examples: int = EXAMPLES) -> Cut:
    """Exactly k senses; by default, as many as the tree suggests."""
    tree = induction.tree
    k = tree.suggested_k if k is None else k
    if not isinstance(k, int | np.integer) or not 1 <= k <= tree.max_k:
        choice = f"Choose a number from 1 to {tree.max_k}" if tree.max_k > 1 else "Choose 1"
        asked = repr(k) if isinstance(k, str) else k
        raise WsiError(f"The tree of {induction.headword} cannot give {asked} senses. {choice}.")
    groups = tree.groups(k)
    return Cut(
        induction,
        describe_senses(induction, tree.nodes(k), examples),
        groups,
        groups[induction.leaves],
    )
