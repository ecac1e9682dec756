"""Each correction as a function from one entry to the next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.inventory.carrying import leaf_evidence
from wsi_core.inventory.entry import NOISE, PARTS_OF_SPEECH, Entry, EntrySense, Quotation
from wsi_core.inventory.kept import suggested_label
from wsi_core.senses.methods import Induction

LONGEST_TEXT = 10_000  # characters of a label or a definition
MOST_SENSES = 500
DEEPEST = 10


def checked_text(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise WsiError(f"That text has {len(text):,} characters. Keep it to {LONGEST_TEXT:,}.")
    return text.encode(errors="replace").decode().strip()


def change(entry: Entry, sense_id: str, **changes: Any) -> Entry:
    changed = replace(entry.sense(sense_id), **changes)
    return replace(entry, senses=tuple(changed if s.id == sense_id else s for s in entry.senses))


def arranged(entry: Entry, senses: Iterable[EntrySense]) -> Entry:
    """The entry with these senses, each followed by its subsenses."""
    entry = replace(entry, senses=tuple(senses))
    if len(entry.senses) > MOST_SENSES:
        raise WsiError(f"{entry.word} may have up to {MOST_SENSES} senses. Merge some first.")
    outline = list(entry.outline())
    if any(depth >= DEEPEST for depth, _ in outline):
        raise WsiError(f"Senses nest up to {DEEPEST} levels deep. Choose a sense higher up.")
    return replace(entry, senses=tuple(sense for _, sense in outline))


def rename(entry: Entry, sense_id: str, label: str) -> Entry:
    label = checked_text(label) or entry.sense(sense_id).suggested_label
    return change(entry, sense_id, label=label or entry.sense(sense_id).label)


def set_pos(entry: Entry, pos: str, sense_id: str | None) -> Entry:
    if pos and pos not in PARTS_OF_SPEECH:
        raise WsiError(f"{pos!r} is no part of speech. Choose from: {', '.join(PARTS_OF_SPEECH)}.")
    for chosen in [sense_id] if sense_id else [sense.id for sense in entry.senses]:
        entry = change(entry, chosen, pos=pos)
    return entry


def reorder(entry: Entry, sense_ids: Sequence[str]) -> Entry:
    named = [entry.sense(sense_id) for sense_id in dict.fromkeys(sense_ids)]
    turns = iter(named)
    return arranged(entry, (next(turns) if s.id in sense_ids else s for s in entry.senses))


def nest(entry: Entry, sense_id: str, parent: str | None) -> Entry:
    below = [sense_id, *(sense.id for _, sense in entry.outline(sense_id))]
    if parent and entry.sense(parent).id in below:
        raise WsiError(f"{sense_id} cannot go under itself or its own subsense. Choose another.")
    return arranged(entry, change(entry, sense_id, parent=parent).senses)


def _without(entry: Entry, gone: EntrySense) -> Entry:
    """Its subsenses move up to take its place."""
    rest = (sense for sense in entry.senses if sense.id != gone.id)
    return arranged(
        entry, (replace(s, parent=gone.parent) if s.parent == gone.id else s for s in rest)
    )


def _relabelled(sense: EntrySense, induction: Induction) -> EntrySense:
    """A label that nobody chose follows the sense's leaves."""
    if not sense.leaves:
        return sense
    label = suggested_label(induction, sense.leaves)
    return replace(sense, label=sense.label if sense.is_renamed else label, suggested_label=label)


def retire(entry: Entry, heirs: Mapping[int, int]) -> Entry:
    """Send the labelled lines of senses that are no more to their heirs."""
    merged = {old: heirs.get(heir, heir) for old, heir in entry.merged.items()} | dict(heirs)
    labels = {key: heirs.get(number, number) for key, number in entry.labels.items()}
    return replace(entry, merged=merged, labels=labels)


def merge(entry: Entry, induction: Induction, sense_ids: Sequence[str]) -> Entry:
    parts = [entry.sense(sense_id) for sense_id in dict.fromkeys(sense_ids)]
    if len(parts) < 2:
        raise WsiError("Choose at least two senses to merge.")
    heir = parts[0]
    for part in parts[1:]:
        for child in entry.under(part.id):
            if heir.id not in (child.id, *(sense.id for _, sense in entry.outline(child.id))):
                entry = change(entry, child.id, parent=heir.id)
        entry = _without(entry, entry.sense(part.id))
    whole = replace(
        entry.sense(heir.id),
        label=next((part.label for part in parts if part.is_renamed), heir.label),
        definition="; ".join(dict.fromkeys(part.definition for part in parts if part.definition)),
        pos=next((part.pos for part in parts if part.pos), ""),
        leaves=tuple(sorted(leaf for part in parts for leaf in part.leaves)),
        evidence=tuple(evidence for part in parts for evidence in part.evidence),
        from_lines=all(part.from_lines for part in parts),
    )
    senses = (_relabelled(whole, induction) if s.id == heir.id else s for s in entry.senses)
    return retire(arranged(entry, senses), {part.number: heir.number for part in parts[1:]})


def split(entry: Entry, induction: Induction, sense_id: str) -> Entry:
    """Undo the highest merge within a sense. The heavier half keeps the id."""
    sense, tree = entry.sense(sense_id), induction.tree
    own = np.isin(np.arange(tree.max_k), sense.leaves)
    forks = [halves for halves in tree.members[tree.merges] * own if halves.any(axis=1).all()]
    if not forks:
        raise WsiError(f"The tree cannot split {sense_id} further. Make a sense from its lines.")
    halves = sorted(forks[-1], key=lambda half: -half @ tree.masses)
    new = EntrySense(f"{entry.word}#{entry.next_number}", "", pos=sense.pos, parent=sense.parent)
    evidence, parts = leaf_evidence(induction), []
    for part, half in zip((sense, new), halves, strict=True):
        leaves = tuple(np.flatnonzero(half).tolist())
        part = replace(part, leaves=leaves, evidence=tuple(evidence[leaf] for leaf in leaves))
        parts.append(_relabelled(part, induction))
    senses = (part for s in entry.senses for part in (parts if s.id == sense_id else [s]))
    return arranged(replace(entry, next_number=entry.next_number + 1), senses)


def discard(entry: Entry, sense_id: str) -> Entry:
    sense = entry.sense(sense_id)
    if len(entry.senses) == 1:
        raise WsiError(f"{sense_id} is the only sense. Remove {entry.word} from the inventory.")
    return replace(
        _without(entry, sense), discarded=(*entry.discarded, replace(sense, parent=None))
    )


def restore(entry: Entry, sense_id: str) -> Entry:
    back = [sense for sense in entry.discarded if sense.id == sense_id]
    if not back:
        raise WsiError(f"{sense_id} is not among the discarded senses of {entry.word}.")
    rest = tuple(sense for sense in entry.discarded if sense.id != sense_id)
    return arranged(replace(entry, discarded=rest), (*entry.senses, *back))


def create(entry: Entry, label: str, words: tuple[str, ...], suggestion: str) -> Entry:
    """Add a sense, as yet without lines, as the last."""
    sense_id = f"{entry.word}#{entry.next_number}"
    suggestion = suggestion or f"sense {entry.next_number}"
    label = checked_text(label) or suggestion
    sense = EntrySense(sense_id, label, words=words, suggested_label=suggestion, from_lines=True)
    return arranged(replace(entry, next_number=entry.next_number + 1), (*entry.senses, sense))


def label_lines(entry: Entry, lines: Mapping[str, Quotation], sense_id: str | None) -> Entry:
    number = entry.sense(sense_id).number if sense_id else NOISE
    return replace(
        entry,
        labels=entry.labels | dict.fromkeys(lines, number),
        lines=entry.lines | dict(lines),
        stars=tuple(key for key in entry.stars if sense_id or key not in lines),
    )


def unlabel_lines(entry: Entry, keys: Iterable[str]) -> Entry:
    gone = set(keys)
    labels = {key: number for key, number in entry.labels.items() if key not in gone}
    return replace(entry, labels=labels, stars=tuple(k for k in entry.stars if k not in gone))


def recut(old: Entry, new: Entry, induction: Induction) -> Entry:
    """Keep another cut of the same tree, as if by merges and splits.

    A sense lives on, with its id and texts, in the new sense that is most like it.
    """
    masses, heirs, next_number = induction.tree.masses, dict[int, int](), old.next_number
    formers = [sense for sense in (*old.senses, *old.discarded) if sense.leaves]
    overlaps = np.array(
        [[masses[list({*a.leaves} & {*b.leaves})].sum() for a in formers] for b in new.senses]
    )
    senses, discarded = [], []
    for place, fresh in enumerate(new.senses):
        parts = [
            formers[former]
            for former in np.argsort(-overlaps[place], kind="stable")
            if overlaps[place, former] and overlaps[:, former].argmax() == place
        ]
        if parts and parts[0] in old.discarded and {*fresh.leaves} <= {*parts[0].leaves}:
            discarded.append(replace(parts[0], leaves=fresh.leaves, evidence=fresh.evidence))
            continue
        parts.sort(key=lambda part: part in old.discarded)
        if not parts:
            senses.append(replace(fresh, id=f"{old.word}#{next_number}"))
            next_number += 1
            continue
        heirs |= {part.number: parts[0].number for part in parts[1:]}
        senses.append(
            replace(
                fresh,
                id=parts[0].id,
                label=next((part.label for part in parts if part.is_renamed), fresh.label),
                definition="; ".join(dict.fromkeys(p.definition for p in parts if p.definition)),
                pos=parts[0].pos,
                parent=parts[0].parent,
            )
        )
    senses += [sense for sense in old.senses if not sense.leaves]
    discarded += [sense for sense in old.discarded if not sense.leaves]
    if not senses:
        senses, discarded = discarded, []
    order = {sense.id: place for place, sense in enumerate(old.senses)}
    senses.sort(key=lambda sense: order.get(sense.id, len(order)))
    ids = {sense.id for sense in senses}
    entry = replace(old, discarded=tuple(discarded), next_number=next_number)
    entry = replace(entry, method=new.method, encoder=new.encoder)
    nested = (sense if sense.parent in ids else replace(sense, parent=None) for sense in senses)
    return retire(arranged(entry, nested), heirs)


def renumbered(new: Entry, next_number: int, history: Sequence[Entry]) -> Entry:
    """Ids for a word that is being kept afresh. Only the very same sense gets an old id back."""
    known = {
        sense.leaves: sense.id
        for entry in reversed(history)
        if entry.tree == new.tree
        for sense in entry.senses
    }
    senses: dict[str, EntrySense] = {}
    for sense in new.senses:
        sense_id = known.get(sense.leaves)
        if sense_id is None or sense_id in senses:
            sense_id, next_number = f"{new.word}#{next_number}", next_number + 1
        senses[sense_id] = replace(sense, id=sense_id)
    ids = {old.id: sense_id for old, sense_id in zip(new.senses, senses, strict=True)}
    renamed = (replace(sense, parent=ids.get(sense.parent or "")) for sense in senses.values())
    groups = tuple(tuple(ids.get(old, old) for old in group) for group in new.groups)
    return replace(
        new, senses=tuple(renamed), groups=groups, next_number=next_number, provisional=False
    )
