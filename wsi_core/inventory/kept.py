"""A kept entry laid over a word's tree: the cut that every view of the word then shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, zip_longest

import numpy as np

from wsi_core.encoder.encoder import is_ready
from wsi_core.encoder.thesaurus import SYNONYMS
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.errors import WsiError
from wsi_core.inventory.carrying import carry_over, direction, tree_id, witnessed_lines
from wsi_core.inventory.entry import Entry, EntrySense
from wsi_core.inventory.lines import LineIndex
from wsi_core.inventory.teaching import TaughtClassifier
from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent
from wsi_core.senses.assignment import NO_SENSE, Assignment, assign
from wsi_core.senses.cut import Cut, Sense, describe_sense
from wsi_core.senses.examples import EXAMPLES, best_lines
from wsi_core.senses.frames import Frame, Frames
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Induction
from wsi_core.senses.labels import LABEL_WORDS, node_labels, synonyms_of, typical_of
from wsi_core.senses.notes import Usage
from wsi_core.senses.tree import SenseTree
from wsi_core.senses.typical import TYPICAL_WORDS
from wsi_core.text.indexed import Mentions


@dataclass
class _Memory:
    """What is slow to work out for a word, and outlasts an edit."""

    index: LineIndex
    taggers: list[TaughtClassifier] = field(default_factory=list)
    stored: tuple[Entry, "KeptCut"] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class KeptCut(Cut):
    entry: Entry = field(repr=False)
    uncorrected: np.ndarray = field(repr=False)  # `line_senses` before any label or teaching
    labelled: np.ndarray = field(repr=False)  # whether a person put each line in its sense
    ruled: np.ndarray = field(repr=False)  # whether one of their rules covers it
    starred: np.ndarray = field(repr=False)
    lost_lines: tuple[str, ...] = ()  # the keys of labelled lines that this corpus lacks
    tagger: TaughtClassifier | None = field(repr=False)

    @property
    def has_untaught_labels(self) -> bool:
        entry = self.entry
        taught = entry.taught.labels if entry.taught else {}
        return entry.labels != {key: entry.heir(number) for key, number in taught.items()}

    @cached_property
    def line_confidences(self) -> np.ndarray:
        usual = self.tagger.lines[1] if self.tagger else super().line_confidences
        return np.where(self.labelled | self.ruled, 1, usual)

    def classify(self, mentions: Mentions) -> Assignment:
        by_tree = super().classify(mentions)
        senses, confidences, is_mute = by_tree.senses, by_tree.confidences, by_tree.is_mute.copy()
        if self.tagger:
            placed = self.induction.placing(mentions)
            numbers, confidences = self.tagger.tag(placed)
            senses = _taught_senses(self.entry, self.tagger, senses, placed.leaves, numbers)
        if self.entry.rules:
            frames = Frames.of(self.induction.method.space.vocabulary, mentions)
            is_ruled = _apply_rules(self.entry, frames, by_tree.classes, senses)
            confidences[is_ruled], is_mute[is_ruled] = 1, False
        for row, line in enumerate(mentions.sentences() if self.entry.labels else ()):
            if (sense := self._labelled_sentences.get((line.text, line.start))) is not None:
                senses[row], confidences[row], is_mute[row] = sense, 1, False
        found = assign(confidences[:, None].repeat(self.k, axis=1), senses, is_mute)
        if by_tree.classes is None:
            return found
        # A person's word on a sense's class counts for more than the encoder's on a mention's.
        names = list(WORD_CLASSES.values())
        theirs = np.array(
            [*(names.index(s.pos) if s.chosen_pos else -1 for s in self.entry.senses), -1]
        )[found.senses]
        return replace(found, classes=np.where(theirs < 0, by_tree.classes, theirs))

    @cached_property
    def _labelled_sentences(self) -> dict[tuple[str, int], int]:
        entry = self.entry
        senses = _places(entry, np.array(list(entry.labels.values()))).tolist()
        lines = (entry.lines[key] for key in entry.labels)
        return {(line.text, line.start): s for line, s in zip(lines, senses, strict=True)}


def line_index(model: StoredModel, induction: Induction) -> LineIndex:
    return _memory(model, induction).index


def _memory(model: StoredModel, induction: Induction) -> _Memory:
    """It lives on the induction, as a cached property would, so both are forgotten together."""
    return vars(induction).setdefault("kept", _Memory(LineIndex(induction.mentions, model.corpus)))


def induction_of(
    model: StoredModel,
    headword: Headword,
    entry: Entry,
    progress: Progress = silent,
    *,
    sample: bool = False,
) -> Induction:
    """The tree that a word was kept with. An imported entry must not start a download unasked."""
    if entry.encoder and not is_ready(entry.encoder, model.language):
        raise WsiError(
            f"{entry.word} is kept with the encoder {entry.encoder}, which is not on this "
            f"machine. To fetch it, refine another word with it (--encoder {entry.encoder})."
        )
    induce = partial(model.induce, headword, method=entry.method, encoder=entry.encoder)
    induction = induce(sample=sample, progress=progress)
    # Teaching and carrying over weigh all the lines, and would else answer by which were read.
    needs_all = entry.taught or entry.is_carried or entry.tree != tree_id(model.id, induction)
    return induce(progress=progress) if needs_all else induction


def kept_cut(model: StoredModel, induction: Induction, stored: Entry) -> KeptCut:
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


def _apply_rules(
    entry: Entry, frames: Frames, classes: np.ndarray | None, senses: np.ndarray
) -> np.ndarray:
    """Change the `senses` of the lines that a rule covers, and mark those lines."""
    is_ruled = np.zeros(len(senses), bool)
    for rule in entry.rules:
        covered = frames.lines_of(Frame.named(rule.key, frames.vocabulary))
        if rule.pos and classes is not None:
            covered &= np.array(list(WORD_CLASSES.values()))[classes] == rule.pos
        senses[covered], is_ruled[covered] = _places(entry, np.array([rule.sense])), True
    return is_ruled


def _moved_by_rules(
    entry: Entry, tree: SenseTree, usage: Usage, leaf_senses: np.ndarray
) -> np.ndarray:
    """What each sense, after no sense, gains of the lines that a packed model counts but lacks."""
    gains = np.zeros(len(entry.senses) + 1, int)
    for rule in entry.rules:
        counts = (
            pair for own in usage.patterns if own.key == rule.key for pair in own.counts.items()
        )
        for leaf, count in dict(counts).items():
            if rule.pos in ("", tree.word_class(tree.members[leaf])):
                gains[leaf_senses[leaf] + 1] -= count
                gains[_places(entry, np.array([rule.sense])) + 1] += count
    return gains


def _taught_senses(
    entry: Entry,
    tagger: TaughtClassifier,
    untaught: np.ndarray,
    leaves: np.ndarray,
    numbers: np.ndarray,
) -> np.ndarray:
    """A line that the tagger left with its leaf follows that leaf through later edits."""
    stayed = numbers == np.array(tagger.taught.leaf_numbers)[leaves]
    return np.where(stayed, untaught, _places(entry, numbers))


def _lay_over(model: StoredModel, induction: Induction, entry: Entry, memory: _Memory) -> KeptCut:
    tree, size = induction.tree, len(entry.senses)
    leaf_senses = np.full(tree.max_k, NO_SENSE)
    for place, sense in enumerate(entry.senses):
        leaf_senses[list(sense.leaves)] = place
    by_tree = leaf_senses[induction.leaves]
    line_senses, tagger = by_tree.copy(), None
    if entry.is_carried:  # a new leaf may hold lines of several senses, and each keeps its own
        for sense in sorted((*entry.senses, *entry.discarded), key=lambda sense: not sense.leaves):
            its_own = witnessed_lines(sense, memory.index)
            line_senses[its_own] = _places(entry, np.array([sense.number]))
    uncorrected = line_senses.copy()
    if entry.taught and entry.taught.labels:
        tagger = next((known for known in memory.taggers if known.taught == entry.taught), None)
        if tagger is None:
            tagger = TaughtClassifier(model, induction, memory.index, entry.taught, entry.lines)
            memory.taggers[:] = tagger, *memory.taggers[:3]
        line_senses = _taught_senses(entry, tagger, line_senses, induction.leaves, tagger.lines[0])
    classes = None if tree.classes is None else tree.classes[induction.leaves]
    is_ruled = _apply_rules(entry, induction.frames, classes, line_senses)

    found = memory.index.find(entry.labels)
    lines, stars = list(found.values()), [found[key] for key in entry.stars if key in found]
    line_senses[lines] = _places(entry, np.array([entry.labels[key] for key in found], int))
    labelled, starred = np.zeros((2, len(line_senses)), bool)
    labelled[lines] = starred[stars] = True

    # The tree may count more mentions than there are lines at hand.
    counts = np.bincount(leaf_senses + 1, tree.counts, size + 1).astype(int)
    is_counted = np.ones(len(line_senses), bool)
    if tree.notes and tree.notes.usage:
        counts += _moved_by_rules(entry, tree, tree.notes.usage, leaf_senses)
        is_counted = ~is_ruled
    counts += np.bincount(line_senses[is_counted] + 1, minlength=size + 1)
    counts -= np.bincount(by_tree[is_counted] + 1, minlength=size + 1)
    counts = counts[1:].clip(0).tolist()
    senses = tuple(
        replace(
            _describe(induction, memory.index, entry, sense, line_senses == place, stars),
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
        notices=_notices(induction, entry, line_senses, lost_lines),
        entry=entry,
        uncorrected=uncorrected,
        labelled=labelled,
        ruled=is_ruled,
        starred=starred,
        lost_lines=lost_lines,
        tagger=tagger,
    )


def _describe(
    induction: Induction,
    index: LineIndex,
    entry: Entry,
    kept: EntrySense,
    its: np.ndarray,
    stars: list[int],
) -> Sense:
    """`its` marks the sense's lines."""
    mentions, method = induction.mentions, induction.method
    own = np.isin(np.arange(induction.tree.max_k), kept.leaves)
    nodes = _covering_nodes(induction, kept.leaves)
    words = _typical(induction, nodes) or kept.words
    if kept.leaves:
        vector = method.sense_vectors(induction, own[None].astype(np.float32))[0]
    else:
        itself = method.space.vectors[induction.headword.rarest]
        vector = unit(itself + direction(method.space, words))
    lines, stars = np.flatnonzero(its), [line for line in stars if its[line]]
    reviewed = (index.find_sentence(example, lines) for example in kept.examples)
    others = [line for line in reviewed if line is not None]
    if len({*stars, *others}) < EXAMPLES:
        others += best_lines(induction.frames, induction.fits, lines)
    shown = list(dict.fromkeys(stars + others))[: max(EXAMPLES, len(stars))]
    examples = dict(zip(shown, mentions[shown].sentences(), strict=True))
    node = nodes[0] if len(nodes) == 1 else None
    sense = describe_sense(induction, kept.number, kept.label, node, own, vector, examples, lines)
    synonyms = _by_turns(synonyms_of(induction, node) for node in nodes)[:SYNONYMS]
    rules = (rule for rule in entry.rules if rule.pos in ("", sense.pos))
    gone = {rule.key for rule in rules if entry.heir(rule.sense) != kept.number}
    sense = replace(sense, patterns=tuple(own for own in sense.patterns if own.key not in gone))
    return replace(
        sense,
        words=words,
        synonyms=synonyms,
        definition=kept.definition,
        pos=kept.pos,
        parent=kept.parent,
    )


def _covering_nodes(induction: Induction, leaves: Sequence[int]) -> list[int]:
    """The fewest nodes that hold just these leaves, heaviest first."""
    tree, left, nodes = induction.tree, set(leaves), []
    for node in reversed(range(len(tree.members))):
        under = set(np.flatnonzero(tree.members[node]).tolist())
        if under <= left:
            nodes.append(node)
            left -= under
    return sorted(nodes, key=lambda node: -tree.node_masses[node])


def _by_turns(lists: Iterable[Sequence[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, chain(*zip_longest(*lists)))))


def _typical(induction: Induction, nodes: Sequence[int]) -> tuple[str, ...]:
    return _by_turns(typical_of(induction, node) for node in nodes)[:TYPICAL_WORDS]


def suggested_label(induction: Induction, leaves: Sequence[int]) -> str:
    nodes = _covering_nodes(induction, leaves)
    words = _by_turns(synonyms_of(induction, node) for node in nodes) or _typical(induction, nodes)
    return (
        ", ".join(words[:LABEL_WORDS]) if nodes[1:] and words else node_labels(induction)[nodes[0]]
    )


def _notices(
    induction: Induction, entry: Entry, line_senses: np.ndarray, lost_lines: Sequence[str]
) -> tuple[str, ...]:
    notices = [
        f"{sense.id} ({sense.label}) matches no part of the rebuilt tree. It still exports; "
        "move lines to it, or merge it into another sense."
        for place, sense in enumerate(entry.senses)
        if sense.is_lost and place not in line_senses and sense.number not in entry.labels.values()
    ]
    if lost_lines and not (induction.is_sample and induction.method.reads_sample_first):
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
