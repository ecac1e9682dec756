"""A kept entry laid over a word's tree: the cut that every view of the word then shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

import numpy as np

from wsi_core.dive.space import unit
from wsi_core.errors import WsiError
from wsi_core.inventory.carrying import carry_over, direction, tree_id
from wsi_core.inventory.entry import Entry, EntrySense
from wsi_core.inventory.lines import LineIndex
from wsi_core.inventory.teaching import Tagger, placed_in
from wsi_core.progress import Progress, silent
from wsi_core.senses.cut import (
    LABEL_WORDS,
    Cut,
    Sense,
    cut_tree,
    describe_sense,
    node_labels,
    typical_of,
)
from wsi_core.senses.examples import EXAMPLES, best_lines
from wsi_core.senses.headword import Headword
from wsi_core.senses.methods import Induction
from wsi_core.senses.typical import TYPICAL_WORDS
from wsi_core.text.indexed import Mentions

if TYPE_CHECKING:
    from wsi_core.model import Model


@dataclass
class _Memory:
    """What is slow to work out for a word, and outlasts an edit."""

    index: LineIndex
    taggers: list[Tagger] = field(default_factory=list)
    stored: tuple[Entry, "KeptCut"] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class KeptCut(Cut):
    entry: Entry = field(repr=False)
    labelled: np.ndarray = field(repr=False)  # whether a person put each line in its sense
    starred: np.ndarray = field(repr=False)
    lost_lines: tuple[str, ...] = ()  # the keys of labelled lines that this corpus lacks
    tagger: Tagger | None = field(repr=False)

    @property
    def has_untaught_labels(self) -> bool:
        entry = self.entry
        taught = entry.lesson.labels if entry.lesson else {}
        return entry.labels != {key: entry.heir(number) for key, number in taught.items()}

    @cached_property
    def line_confidences(self) -> np.ndarray:
        if self.tagger:
            return np.where(self.labelled, 1, self.tagger.lines[1])
        by_tree = self._confidences(self.induction.probabilities, self.line_senses)
        return np.where(self.labelled, 1, by_tree)

    def classify(self, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        if self.tagger:
            placed = placed_in(self.induction, mentions)
            numbers, confidences = self.tagger.tag(placed)
            senses = _taught_senses(
                self.entry, self.tagger, self.leaf_senses, placed.leaves, numbers
            )
            senses[~self.induction.method.describe(mentions).any(axis=1)] = -1
            confidences = confidences * (senses >= 0)
        else:
            senses, confidences = super().classify(mentions)
        for row, line in enumerate(mentions.sentences() if self.entry.labels else ()):
            if (sense := self._labelled_sentences.get((line.text, line.span[0]))) is not None:
                senses[row], confidences[row] = sense, sense >= 0
        return senses, confidences

    @cached_property
    def _labelled_sentences(self) -> dict[tuple[str, int], int]:
        entry = self.entry
        senses = _places(entry, np.array(list(entry.labels.values()))).tolist()
        lines = (entry.lines[key] for key in entry.labels)
        return {(line.text, line.start): s for line, s in zip(lines, senses, strict=True)}


def line_index(model: "Model", induction: Induction) -> LineIndex:
    return _memory(model, induction).index


def _memory(model: "Model", induction: Induction) -> _Memory:
    """It lives on the induction, as a cached property would, so both are forgotten together."""
    return vars(induction).setdefault("kept", _Memory(LineIndex(induction.mentions, model.corpus)))


def choose_cut(
    model: "Model",
    headword: Headword,
    k: int | None,
    method: str | None,
    encoder: str | None,
    progress: Progress,
) -> Cut:
    """The kept cut, unless another is asked for. A kept word's own tree is the default."""
    stored = model.inventory.state(str(headword)).entry
    if stored and method is None and encoder is None:
        method, encoder = stored.method, stored.encoder
        induction = induction_of(model, headword, stored, progress)
    else:
        induction = model.induce(headword, method=method, encoder=encoder, progress=progress)
    if stored and encoder == stored.encoder and (encoder or method == stored.method):
        kept = kept_cut(model, induction, stored)
        if k is None or (k == kept.k and _is_cut_of_its_tree(kept)):
            return kept
    cut = replace(cut_tree(induction, k), method=method, encoder=encoder)
    return cut.as_provisional() if stored else cut


def induction_of(
    model: "Model", headword: Headword, entry: Entry, progress: Progress = silent
) -> Induction:
    """The tree that a word was kept with. An imported entry must not start a download unasked."""
    if entry.encoder:
        model.contextual(entry.encoder)
        from wsi_core.contextual.encoder import is_ready

        if not is_ready(entry.encoder, model.language):
            raise WsiError(
                f"{entry.word} is kept with the encoder {entry.encoder}, which is not on this "
                f"machine. To fetch it, run: wsi senses WORD --encoder {entry.encoder}"
            )
    return model.induce(headword, method=entry.method, encoder=entry.encoder, progress=progress)


def _is_cut_of_its_tree(cut: Cut) -> bool:
    if cut.k > cut.max_k:
        return True  # no other cut has so many senses
    members = cut.induction.tree.members[cut.induction.tree.nodes(cut.k)]
    return {frozenset(np.flatnonzero(own)) for own in members} == {frozenset(s.leaves) for s in cut}


def kept_cut(model: "Model", induction: Induction, stored: Entry) -> KeptCut:
    memory = _memory(model, induction)
    last = memory.stored
    if last is None or last[0] != stored:
        entry = carry_over(stored, induction, tree_id(model.id, induction), memory.index)
        last = memory.stored = stored, _lay_over(model, induction, entry, memory)
    return last[1]


def _places(entry: Entry, numbers: np.ndarray) -> np.ndarray:
    """Sense numbers as indexes into the entry's senses, or -1."""
    places = {sense.number: place for place, sense in enumerate(entry.senses)}
    distinct, inverse = np.unique(numbers, return_inverse=True)
    return np.array([places.get(entry.heir(n), -1) for n in distinct.tolist()], int)[inverse]


def _taught_senses(
    entry: Entry, tagger: Tagger, leaf_senses: np.ndarray, leaves: np.ndarray, numbers: np.ndarray
) -> np.ndarray:
    """A line that the tagger left with its leaf follows that leaf through later edits."""
    stayed = numbers == np.array(tagger.lesson.leaf_numbers)[leaves]
    return np.where(stayed, leaf_senses[leaves], _places(entry, numbers))


def _lay_over(model: "Model", induction: Induction, entry: Entry, memory: _Memory) -> KeptCut:
    tree, size = induction.tree, len(entry.senses)
    leaf_senses = np.full(tree.max_k, -1)
    for place, sense in enumerate(entry.senses):
        leaf_senses[list(sense.leaves)] = place
    by_tree = leaf_senses[induction.leaves]
    line_senses, tagger = by_tree.copy(), None
    if entry.lesson and entry.lesson.labels:
        tagger = next((known for known in memory.taggers if known.lesson == entry.lesson), None)
        if tagger is None:
            tagger = Tagger(model, induction, memory.index, entry.lesson, entry.lines)
            memory.taggers[:] = tagger, *memory.taggers[:3]
        line_senses = _taught_senses(entry, tagger, leaf_senses, induction.leaves, tagger.lines[0])

    found = memory.index.find(entry.labels)
    lines, stars = list(found.values()), [found[key] for key in entry.stars if key in found]
    line_senses[lines] = _places(entry, np.array([entry.labels[key] for key in found], int))
    labelled, starred = np.zeros((2, len(line_senses)), bool)
    labelled[lines] = starred[stars] = True

    # The tree may count more mentions than there are lines at hand.
    counts = np.bincount(leaf_senses + 1, tree.counts, size + 1).astype(int)
    counts += np.bincount(line_senses + 1, minlength=size + 1)
    counts = np.maximum(counts - np.bincount(by_tree + 1, minlength=size + 1), 0)[1:].tolist()
    senses = tuple(
        replace(
            _describe(induction, sense, line_senses == place, stars),
            count=counts[place],
            share=counts[place] / max(1, sum(counts)),
        )
        for place, sense in enumerate(entry.senses)
    )
    lost_lines = tuple(key for key in entry.labels if key not in found)
    return KeptCut(
        induction,
        senses,
        leaf_senses,
        line_senses,
        kept=True,
        method=entry.method,
        encoder=entry.encoder,
        notices=_notices(induction, entry, lost_lines),
        entry=entry,
        labelled=labelled,
        starred=starred,
        lost_lines=lost_lines,
        tagger=tagger,
    )


def _describe(induction: Induction, kept: EntrySense, its: np.ndarray, stars: list[int]) -> Sense:
    """`its` marks the sense's lines."""
    mentions, method = induction.mentions, induction.method
    own = np.isin(np.arange(induction.tree.max_k), kept.leaves)
    nodes = _covering_nodes(induction, kept.leaves)
    words = _typical(induction, nodes) or kept.words
    if kept.leaves:
        vector = method.sense_vectors(induction, own[None].astype(np.float32))[0]
    else:
        itself = method.space.vectors[max(induction.headword.terms)]
        vector = unit(itself + direction(method.space, words))
    stars = [line for line in stars if its[line]]
    examples = dict(zip(stars, mentions[stars].sentences(), strict=True))
    for line, sentence in best_lines(mentions, induction.fits, np.flatnonzero(its)).items():
        if len(examples) < EXAMPLES:
            examples[line] = sentence
    node = nodes[0] if len(nodes) == 1 else None
    sense = describe_sense(induction, kept.number, kept.label, node, own, vector, examples)
    return replace(sense, words=words, definition=kept.definition, pos=kept.pos, parent=kept.parent)


def _covering_nodes(induction: Induction, leaves: Sequence[int]) -> list[int]:
    """The fewest nodes that hold just these leaves, heaviest first."""
    tree, left, nodes = induction.tree, set(leaves), []
    for node in reversed(range(len(tree.members))):
        under = set(np.flatnonzero(tree.members[node]).tolist())
        if under <= left:
            nodes.append(node)
            left -= under
    return sorted(nodes, key=lambda node: -tree.node_masses[node])


def _typical(induction: Induction, nodes: Sequence[int]) -> tuple[str, ...]:
    by_turns = chain(*zip_longest(*(typical_of(induction, node) for node in nodes)))
    return tuple(dict.fromkeys(filter(None, by_turns)))[:TYPICAL_WORDS]


def suggested_label(induction: Induction, leaves: Sequence[int]) -> str:
    nodes = _covering_nodes(induction, leaves)
    words = _typical(induction, nodes)[:LABEL_WORDS]
    return ", ".join(words) if len(nodes) > 1 and words else node_labels(induction)[nodes[0]]


def _notices(induction: Induction, entry: Entry, lost_lines: Sequence[str]) -> tuple[str, ...]:
    notices = [
        f"{sense.id} ({sense.label}) matches no part of the rebuilt tree. It still exports; "
        "move lines to it, or merge it into another sense."
        for sense in entry.senses
        if sense.is_lost and sense.number not in entry.labels.values()
    ]
    if lost_lines:
        place = "not in the encoder's sample" if entry.encoder else "no longer in the corpus"
        notices.append(
            f"Labelled lines of {entry.word} that are {place}: {len(lost_lines):,}. "
            "They still teach the tagger, and still export."
        )
    claimed = [leaf for sense in (*entry.senses, *entry.discarded) for leaf in sense.leaves]
    if unclaimed := int(np.delete(induction.tree.counts, claimed).sum()):
        notices.append(
            f"Mentions of {entry.word} that are like none of its kept senses: {unclaimed:,}. "
            "Make a sense from them, or keep another cut."
        )
    return tuple(notices)
