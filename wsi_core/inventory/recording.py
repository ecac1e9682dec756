"""From a cut, which needs its model, to an entry, which does not."""

from dataclasses import replace
from itertools import compress

import numpy as np

from wsi_core.errors import UnknownWord, WsiError
from wsi_core.inventory.carrying import MOST_WITNESSES, leaf_samples, tree_id
from wsi_core.inventory.entry import Entry, EntrySense
from wsi_core.inventory.kept import KeptCut, induction_of, kept_cut, line_index
from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut, Sense

# The starts of Universal Dependencies, Penn and BNC tags.
_TAGS = {
    "proper noun": ("PROPN", "NNP", "NP"),
    "noun": ("NOUN", "NN"),
    "verb": ("VERB", "VB", "VV"),
    "adjective": ("ADJ", "JJ", "AJ"),
    "adverb": ("ADV", "RB", "AV"),
}


def record(model: StoredModel, cut: Cut, *, witnesses: int = MOST_WITNESSES) -> Entry:
    """A cut as an entry. With fewer `witnesses` it is smaller, and carries over less exactly."""
    entry = cut.entry if isinstance(cut, KeptCut) else _new_entry(model, cut, witnesses)
    senses = []
    for kept, sense in zip(entry.senses, cut, strict=True):
        sources = model.corpus.sources(cut.induction.mentions[list(sense.best_lines)])
        shown = zip(sense.best_lines.values(), sources, strict=True)
        examples = tuple(replace(line, source=source) for line, source in shown)
        if isinstance(cut, KeptCut):
            examples += _lost_examples(cut, kept, examples)
        senses.append(_with_findings(model, kept, sense, examples))
    return replace(
        entry,
        senses=tuple(senses),
        mentions=cut.mentions,
        sampled_from=cut.induction.sampled_from * cut.induction.is_sample,
        groups=_groups(cut),
        notices=cut.notices,
    )


def _groups(cut: Cut) -> tuple[tuple[str, ...], ...]:
    if cut.k == 1:
        return ()
    own = cut.leaf_senses == np.arange(cut.k)[:, None]
    within = ((1 - cut.induction.tree.members) @ own.T == 0) & own.any(axis=1)
    groups = (tuple(sense.id for sense in compress(cut, row)) for row in within[cut.max_k :])
    return tuple(dict.fromkeys(group for group in groups if len(group) > 1))


def refresh(model: StoredModel, entry: Entry) -> Entry:
    """A stored entry as the model sees it now; or as it was, if the model cannot show the word."""
    try:
        return record(model, cut_of(model, entry))
    except WsiError as error:
        return unmatched(entry, error)


def cut_of(model: StoredModel, entry: Entry, progress: Progress = silent) -> KeptCut:
    headword = model.headword(entry.word)
    if str(headword) != entry.word:
        raise UnknownWord(f"The model now counts it under {headword}.")
    return kept_cut(model, induction_of(model, headword, entry, progress), entry)


def unmatched(entry: Entry, error: WsiError) -> Entry:
    reason = "is not in this model" if isinstance(error, UnknownWord) else f"cannot open ({error})"
    return replace(entry, notices=(f"{entry.word} {reason}. It exports as last saved.",))


def _new_entry(model: StoredModel, cut: Cut, witnesses: int) -> Entry:
    headword = cut.induction.headword
    index, lines = line_index(model, cut.induction), np.arange(len(cut.line_senses))
    leaves = leaf_samples(cut.induction, index, lines, witnesses) if witnesses else {}
    tag = (headword.pos or "").upper()
    pos = next((name for name, starts in _TAGS.items() if tag.startswith(starts)), "")
    senses = tuple(
        EntrySense(
            sense.id,
            sense.label,
            pos=pos or sense.pos,
            suggested_label=sense.label,
            suggested_pos=sense.pos,
            leaves=tuple(sorted(sense.leaves)),
            evidence=tuple(leaves[leaf] for leaf in sorted(sense.leaves) if leaves),
        )
        for sense in cut
    )
    return Entry(
        cut.word,
        headword.text,
        senses,
        provisional=cut.provisional,
        method=cut.method or (model.method() if cut.encoder else cut.induction.method).name,
        encoder=cut.encoder,
        tree=tree_id(model.id, cut.induction),
        next_number=cut.k + 1,
    )


def _lost_examples(
    cut: KeptCut, sense: EntrySense, shown: tuple[Context, ...]
) -> tuple[Context, ...]:
    """Starred lines that the corpus no longer has; for a sense with no line, those that it had."""
    entry, lost = cut.entry, set(cut.lost_lines)
    keys = [key for key in entry.stars if key in lost and entry.labels[key] == sense.number]
    former = sense.examples if sense.is_lost and not shown else ()
    return tuple(dict.fromkeys((*(entry.lines[key] for key in keys), *former)))


def _with_findings(
    model: StoredModel, kept: EntrySense, sense: Sense, examples: tuple[Context, ...]
) -> EntrySense:
    rows = [model.vocabulary.ids.get(word, 0) for word in sense.words]
    cosines = model.space.vectors[rows] @ unit(sense.vector)
    return replace(
        kept,
        count=sense.count,
        share=sense.share,
        synonyms=sense.synonyms,
        phrase=sense.phrase,
        patterns=sense.patterns,
        words=sense.words,
        similarities=tuple(cosines.astype(np.float64).round(4).tolist()),
        topics=sense.topics,
        examples=examples,
        vector=sense.vector.astype("<f4").tobytes(),
    )
