"""The JSON format, which holds all of a person's work and can be imported again."""

import json
import re
from dataclasses import dataclass, replace
from typing import BinaryIO

import msgspec

from wsi_core.errors import WsiError
from wsi_core.exports.parts import Body, Word, items_of, join, json_items
from wsi_core.inventory import edits
from wsi_core.inventory.curated import CuratedModel
from wsi_core.inventory.entry import PARTS_OF_SPEECH, Entry
from wsi_core.inventory.lines import KEY_PATTERN
from wsi_core.inventory.recording import refresh
from wsi_core.inventory.schema import StoredEntry
from wsi_core.inventory.store import Overtaken
from wsi_core.progress import Progress, silent, tracked
from wsi_core.storage.versions import EXPORT

_INDENTED_WORDS = 1000  # in a longer file, each word takes one line
_REMEDY = "Import a file that was exported as JSON (--format json)."


@dataclass(frozen=True)
class _Head:
    format: str = ""
    format_version: int = 0


@dataclass(frozen=True)
class _File:
    words: list[StoredEntry]


@dataclass(frozen=True)
class Imported:
    added: tuple[str, ...]
    replaced: tuple[str, ...]
    unchanged: tuple[str, ...]
    notices: tuple[str, ...]

    @property
    def summary(self) -> str:
        counts = f"{len(self.added):,} added, {len(self.replaced):,} replaced"
        summary = f"Words: {counts}, {len(self.unchanged):,} unchanged."
        if self.replaced:
            names = ", ".join(self.replaced[:10]) + (", ..." if len(self.replaced) > 10 else "")
            summary += f" Undo brings back the earlier senses of {names}."
        return summary


def render_json(word: Word) -> list[bytes]:
    entry = StoredEntry.of(word.entry)
    for sense in (*entry.senses, *entry.discarded):
        sense.vector = msgspec.UNSET  # it means nothing without the model, which can give it again
    return [json_items([entry])]


def frame_json(file: BinaryIO, body: Body) -> None:
    opening = msgspec.json.encode(body.about).decode().removesuffix("}") + ',"words":['
    words = items_of(body.sections[0])
    if body.words > _INDENTED_WORDS:
        join(file, opening, words, "]}\n")
    else:
        join(file, msgspec.json.format(f"{opening}{words.read().decode()}]}}"), "\n")


def read_entries(data: bytes, name: str) -> list[Entry]:
    try:
        text = data.decode(json.detect_encoding(data))
        head = msgspec.json.decode(text, type=_Head)
        if head.format != EXPORT.name:
            raise WsiError(f"{name} is not an inventory. {_REMEDY}")
        EXPORT.check(head.format_version, name)
        entries = [_checked(entry.read()) for entry in msgspec.json.decode(text, type=_File).words]
        if len({entry.word for entry in entries}) < len(entries):
            raise ValueError("a word comes twice")
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise WsiError(f"{name} cannot be imported: {error}. {_REMEDY}") from None
    return entries


def _checked(entry: Entry) -> Entry:
    """Refuse an entry that contradicts itself, as one that was edited by hand may."""

    def require(condition: object, rule: str) -> None:
        if not condition:
            raise ValueError(f"in {entry.word!r}, {rule}")

    senses = (*entry.senses, *entry.discarded)
    require(entry.lemma.strip() and entry.word.isprintable(), "the word is not a word")
    require(0 < len(entry.senses) <= edits.MOST_SENSES, "there are no senses, or too many")
    legal_id = re.compile(rf"{re.escape(entry.word)}#{'p' * entry.provisional}[1-9][0-9]{{0,8}}")
    for sense in senses:
        require(legal_id.fullmatch(sense.id), f"the id {sense.id!r} is not like {entry.word}#1")
        require(sense.label.strip(), f"{sense.id} has no label")
        require(len(sense.label + sense.definition) <= 2 * edits.LONGEST_TEXT, "a text is too long")
        require(sense.pos in ("", *PARTS_OF_SPEECH), f"pos must be one of {PARTS_OF_SPEECH}")
        require(not any(len(e.witnesses) % 4 for e in sense.evidence), "witnesses are cut short")
    leaves = [leaf for sense in senses for leaf in sense.leaves]
    require(len({sense.id for sense in senses}) == len(senses), "two senses share an id")
    require(len(set(leaves)) == len(leaves), "two senses share a leaf")
    for key in entry.line_keys:
        require(re.fullmatch(KEY_PATTERN, key) and key in entry.lines, f"line {key!r} is missing")
    require(entry.labels.keys() >= set(entry.stars), "a starred line has no label")
    arranged = edits.arranged(entry, (replace(sense, vector=b"") for sense in entry.senses))
    require(len(arranged.senses) == len(entry.senses), "a parent is missing, or under its child")
    numbers = (*(sense.number for sense in senses), *entry.merged, *entry.line_keys.values())
    return replace(arranged, next_number=max(entry.next_number, 1 + max(numbers)))


def import_json(
    model: CuratedModel, data: bytes, name: str, progress: Progress = silent
) -> Imported:
    return import_entries(model, read_entries(data, name), progress)


def import_entries(
    model: CuratedModel, entries: list[Entry], progress: Progress = silent
) -> Imported:
    """Keep all these words, or none. Each replaces its namesake, which undo brings back."""
    entries = [
        refresh(model, entry)
        for entry in tracked(entries, len(entries), "Matching senses to the model", progress)
    ]
    words = [entry.word for entry in entries]
    while True:
        changes = []
        for entry, state in zip(entries, model.inventory.states(words), strict=True):
            if entry.provisional:
                entry = edits.renumbered(entry, state.next_number, [])
            entry = replace(entry, next_number=max(entry.next_number, state.next_number))
            if entry != state.entry:
                changes.append((entry.word, state, entry))
        try:
            model.inventory.save("import", changes)
        except Overtaken:
            continue
        changed = {word: state.entry is not None for word, state, _ in changes}
        return Imported(
            added=tuple(word for word, was_kept in changed.items() if not was_kept),
            replaced=tuple(word for word, was_kept in changed.items() if was_kept),
            unchanged=tuple(word for word in words if word not in changed),
            notices=tuple(notice for entry in entries for notice in entry.notices),
        )
