"""The corrections that part senses along the tree: splitting one, and keeping another cut."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.inventory.carrying import leaf_samples
from wsi_core.inventory.edits import arranged, joined, relabelled, retire
from wsi_core.inventory.entry import Entry, EntrySense, number_of
from wsi_core.inventory.kept import KeptCut
from wsi_core.inventory.lines import LineIndex
from wsi_core.senses.cut import Cut


def split(cut: KeptCut, index: LineIndex, sense_id: str) -> Entry:
    """Undo the highest merge within a sense. The heavier half keeps the id."""
    entry, tree = cut.entry, cut.induction.tree
    own = np.isin(np.arange(tree.max_k), entry.sense(sense_id).leaves)
    forks = [halves for halves in tree.members[tree.merges] * own if halves.any(axis=1).all()]
    if not forks:
        raise WsiError(f"The tree cannot split {sense_id} further. Make a sense from its lines.")
    halves = [set(np.flatnonzero(half).tolist()) for half in forks[-1]]
    return _divide(cut, index, entry, sense_id, halves)


def recut(old: KeptCut, index: LineIndex, new: Entry) -> Entry:
    """Keep another cut of the tree, by splits and merges. None of these undoes a person's own.

    A sense lives on, with its id and texts, in the new sense that has most of it.
    """
    entry, groups = old.entry, _groups(old.entry, [sense.leaves for sense in new.senses])
    for sense in old.entry.senses:
        if len(parts := [part for group in groups if (part := group & {*sense.leaves})]) > 1:
            entry = _divide(old, index, entry, sense.id, parts)
    masses, wholes, heirs = old.induction.tree.masses, [], dict[int, int]()
    samples = leaf_samples(old.induction, index, np.flatnonzero(old.uncorrected < 0))
    for group in groups:
        members = [sense for sense in entry.senses if group & {*sense.leaves}]
        members.sort(key=lambda s: (s.number >= old.entry.next_number, -masses[[*s.leaves]].sum()))
        if not members:  # a rebuild brought a meaning that no kept sense had
            members = [EntrySense(f"{entry.word}#{entry.next_number}", "")]
            entry = replace(entry, next_number=entry.next_number + 1)
        whole = joined(members[0], members)
        gained = tuple(samples[leaf] for leaf in sorted(group - {*whole.leaves}))
        whole = replace(whole, leaves=tuple(sorted(group)), evidence=whole.evidence + gained)
        wholes.append(relabelled(whole, old.induction))
        heirs |= {member.number: whole.number for member in members[1:]}
    order = {sense.id: place for place, sense in enumerate(entry.senses)}
    wholes += [sense for sense in entry.senses if not sense.leaves]
    wholes.sort(key=lambda sense: order.get(sense.id, len(order)))
    ids, tops = {s.id for s in wholes}, {s.number: s.id for s in wholes if not s.parent}

    def parent_of(sense: EntrySense) -> str | None:
        """One that was absorbed leaves its subsenses to its heir, if no circle can come of it."""
        if not sense.parent or sense.parent in ids:
            return sense.parent
        return tops.get(heirs[number_of(sense.parent)])

    nested = (replace(sense, parent=parent_of(sense)) for sense in wholes)
    entry = replace(entry, method=new.method, encoder=new.encoder)
    return retire(arranged(entry, nested), heirs)


def effects(old: Entry, cut: Cut) -> list[str]:
    """What a person should know before `recut`."""
    shown = [{*sense.leaves} for sense in cut]
    told = [f"“{sense.label}” stays discarded." for sense in old.discarded if sense.leaves]
    told += [
        f"“{sense.label}” stays merged. Split it to part it again."
        for sense in old.senses
        if any(sum(bool(group & {*leaves}) for group in shown) > 1 for leaves in sense.merges)
    ]
    told += [f"“{s.label}” stays beside these, with its lines." for s in old.senses if not s.leaves]
    for group in _groups(old, [sense.leaves for sense in cut]):
        written = [s for s in old.senses if (s.is_renamed or s.definition) and group & {*s.leaves}]
        if len(written) > 1:
            names = " and ".join(f"“{sense.label}”" for sense in written)
            told.append(f"{names} come together in one sense.")
    return told


def _groups(old: Entry, cut: Sequence[Sequence[int]]) -> list[set[int]]:
    """The leaves of each new sense: none that was discarded, and those that were merged as one."""
    discarded = {leaf for sense in old.discarded for leaf in sense.leaves}
    groups = [{*leaves} - discarded for leaves in cut]
    for merged in ({*leaves} for sense in old.senses for leaves in sense.merges):
        largest = max(groups, key=lambda group: len(group & merged))
        groups = [group | merged if group is largest else group - merged for group in groups]
    return list(filter(None, groups))


def _divide(
    cut: KeptCut, index: LineIndex, entry: Entry, sense_id: str, parts: Sequence[set[int]]
) -> Entry:
    """Part a sense's leaves. Each of its lines goes with them, labelled and starred ones too."""
    induction, sense = cut.induction, entry.sense(sense_id)
    parts = sorted(parts, key=lambda part: -induction.tree.masses[[*part]].sum())
    members = np.array([np.isin(np.arange(cut.max_k), [*part]) for part in parts])
    has_now, had = (cut.numbers(own) == sense.number for own in (cut.line_senses, cut.uncorrected))
    lines = np.flatnonzero(has_now | had)
    nearest = members[:, induction.leaves[lines]].argmax(axis=0)
    strays = ~np.isin(induction.leaves[lines], sense.leaves)  # moved here from other senses
    odds = induction.placing(induction.mentions[lines[strays]]).probabilities
    nearest[strays] = (odds @ members.T).argmax(axis=1)

    senses = []
    for place, part in enumerate(parts):
        own = sense
        if place:
            new_id = f"{entry.word}#{entry.next_number + place - 1}"
            own = replace(sense, id=new_id, label="", suggested_label="", definition="", links=())
        samples = leaf_samples(induction, index, lines[(nearest == place) & had[lines]]).items()
        evidence = tuple(sample for leaf, sample in samples if leaf in part or sample.witnesses)
        merges = tuple(leaves for leaves in sense.merges if part >= {*leaves})
        own = replace(own, leaves=tuple(sorted(part)), evidence=evidence, merges=merges)
        senses.append(relabelled(own, induction))
    part_of = dict(zip(lines.tolist(), nearest.tolist(), strict=True))
    found = index.find(entry.labels).items()
    labels = {key: senses[part_of[line]].number for key, line in found if has_now[line]}
    entry = replace(entry, labels=entry.labels | labels)
    entry = replace(entry, next_number=entry.next_number + len(parts) - 1)
    return arranged(entry, (p for s in entry.senses for p in (senses if s is sense else [s])))
