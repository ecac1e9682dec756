"""Each correction as a function from one entry to the next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.inventory.entry import (
    NOISE,
    PARTS_OF_SPEECH,
    Entry,
    EntrySense,
    Link,
    Rule,
    number_of,
)
from wsi_core.inventory.kept import suggested_label
from wsi_core.reading.documents import Context
from wsi_core.senses.induction import Induction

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


def link(entry: Entry, sense_id: str, new: Link) -> Entry:
    """Take an entry's definition. A link to another dictionary stays."""
    new = Link(*map(checked_text, (new.dictionary, new.entry, new.definition)))
    if not (new.dictionary and new.entry):
        raise WsiError("A link needs the dictionary's name and the entry's id. Give both.")
    sense = entry.sense(sense_id)
    others = (own for own in sense.links if own.dictionary != new.dictionary)
    definition = new.definition or sense.definition
    return change(entry, sense_id, links=(*others, new), definition=definition)


def unlink(entry: Entry, sense_id: str) -> Entry:
    """A definition that was taken goes too, unless it has been rewritten."""
    sense = entry.sense(sense_id)
    is_taken = sense.definition == "; ".join(own.definition for own in sense.links)
    return change(entry, sense_id, links=(), definition="" if is_taken else sense.definition)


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


def relabelled(sense: EntrySense, induction: Induction) -> EntrySense:
    """A label or a word class that nobody chose follows the sense's leaves."""
    if not sense.leaves:
        return sense
    pos = induction.tree.word_class(np.isin(np.arange(induction.tree.max_k), sense.leaves))
    sense = replace(sense, pos=sense.chosen_pos or pos, suggested_pos=pos)
    label = suggested_label(induction, sense.leaves)
    return replace(sense, label=sense.label if sense.is_renamed else label, suggested_label=label)


def retire(entry: Entry, heirs: Mapping[int, int]) -> Entry:
    """Send the labelled lines of senses that are no more to their heirs."""
    merged = {old: heirs.get(heir, heir) for old, heir in entry.merged.items()} | dict(heirs)
    labels = {key: heirs.get(number, number) for key, number in entry.labels.items()}
    return replace(entry, merged=merged, labels=labels)


def joined(heir: EntrySense, parts: Sequence[EntrySense]) -> EntrySense:
    """One sense in place of several, with all that a person wrote about them."""
    names = "; ".join(dict.fromkeys(part.label for part in parts if part.is_renamed))
    definitions = "; ".join(dict.fromkeys(part.definition for part in parts if part.definition))
    return replace(
        heir,
        label=checked_text(names) or heir.label,
        definition=checked_text(definitions),
        links=tuple(dict.fromkeys(own for part in parts for own in part.links)),
        merges=tuple(leaves for part in parts for leaves in part.merges),
        pos=next((part.chosen_pos for part in parts if part.chosen_pos), ""),
        suggested_pos="",
        leaves=tuple(sorted(leaf for part in parts for leaf in part.leaves)),
        evidence=tuple(sample for part in parts for sample in part.evidence),
        from_lines=all(part.from_lines for part in parts),
    )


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
    whole = joined(entry.sense(heir.id), parts)
    whole = replace(whole, merges=(whole.leaves,))
    senses = (relabelled(whole, induction) if s.id == heir.id else s for s in entry.senses)
    return retire(arranged(entry, senses), {part.number: heir.number for part in parts[1:]})


def discard(entry: Entry, sense_id: str) -> Entry:
    sense, ids = entry.sense(sense_id), [sense.id for sense in entry.senses]
    if len(entry.senses) == 1:
        raise WsiError(f"{sense_id} is the only sense. Remove {entry.word} from the inventory.")
    before = [gone.id for gone in entry.discarded if sense_id not in gone.stood_after]
    under = [s.id for s in (*entry.senses, *entry.discarded) if s.parent == sense_id]
    stood_after = *before, *ids[: ids.index(sense_id)]
    gone = replace(sense, stood_after=stood_after, stood_over=tuple(under), vector=b"")
    return replace(_without(entry, sense), discarded=(*entry.discarded, gone))


def restore(entry: Entry, sense_id: str) -> Entry:
    """Put a sense back where it stood, as far as the senses around it are still there."""
    back = next((sense for sense in entry.discarded if sense.id == sense_id), None)
    if back is None:
        raise WsiError(f"{sense_id} is not among the discarded senses of {entry.word}.")
    heir = back.parent and f"{entry.word}#{entry.heir(number_of(back.parent))}"
    parent = heir if heir in {sense.id for sense in entry.senses} else None

    # A subsense moved up once for each sense above it that was discarded.
    above = [parent]
    while above[-1]:
        above.append(entry.sense(above[-1]).parent)

    def nested_again(sense: EntrySense) -> EntrySense:
        is_child = sense.id in back.stood_over and sense.parent in above
        return replace(sense, parent=sense_id) if is_child else sense

    senses = list(map(nested_again, entry.senses))
    place = max((at for at, s in enumerate(senses, 1) if s.id in back.stood_after), default=0)
    senses.insert(place, replace(back, parent=parent, stood_after=(), stood_over=()))
    rest = tuple(nested_again(sense) for sense in entry.discarded if sense is not back)
    return arranged(replace(entry, discarded=rest), senses)


def create(entry: Entry, label: str, words: tuple[str, ...], suggestion: str) -> Entry:
    """Add a sense, as yet without lines, as the last."""
    sense_id = f"{entry.word}#{entry.next_number}"
    suggestion = suggestion or f"sense {entry.next_number}"
    label = checked_text(label) or suggestion
    sense = EntrySense(sense_id, label, words=words, suggested_label=suggestion, from_lines=True)
    return arranged(replace(entry, next_number=entry.next_number + 1), (*entry.senses, sense))


def label_lines(entry: Entry, lines: Mapping[str, Context], sense_id: str | None) -> Entry:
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


def without_rule(entry: Entry, key: str) -> Entry:
    return replace(entry, rules=tuple(rule for rule in entry.rules if rule.key != key))


def add_rule(entry: Entry, rule: Rule, sense_id: str | None) -> Entry:
    rule = replace(rule, sense=entry.sense(sense_id).number if sense_id else NOISE)
    others = (own for own in entry.rules if (own.key, own.pos) != (rule.key, rule.pos))
    return replace(entry, rules=(*others, rule))


def without_examples(entry: Entry, lines: Sequence[Context]) -> Entry:
    for sense in entry.senses:
        examples = tuple(example for example in sense.examples if example not in lines)
        entry = change(entry, sense.id, examples=examples)
    return entry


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
