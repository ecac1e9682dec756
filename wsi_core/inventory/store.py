"""The kept words of a model, each with its earlier versions."""

import hashlib
import sqlite3
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from wsi_core.errors import WsiError
from wsi_core.inventory.database import (
    find_inventory,
    folder_key,
    has_owner,
    own_inventory,
    transaction,
)
from wsi_core.inventory.entry import Entry
from wsi_core.inventory.schema import StoredEntry, StoredLine
from wsi_core.methods.stored import StoredModel
from wsi_core.storage.folders import find_model

UNDO_DEPTH = 500
_REMOVAL = "remove from the inventory"
_WORD = "inventory = :inventory AND word = :word"
_recent = deque[tuple[bytes, Entry]](maxlen=4)  # one with many labelled lines is slow to read


class Overtaken(Exception):
    """Another tab saved the word first."""


def changed_elsewhere(word: str) -> WsiError:
    return WsiError(f"{word} was edited elsewhere meanwhile. Look at it, then try again.")


@dataclass(frozen=True)
class State:
    """A word as it is stored now."""

    entry: Entry | None = None
    revision: int = 0  # rises with every edit, undo and redo
    next_number: int = 1  # never falls, so that no id is given out twice
    undo: str | None = None  # the action that undoing would take back
    redo: str | None = None


@dataclass(frozen=True)
class Inventory:
    """The kept words of one model."""

    id: int | None  # None for whichever inventory the model with this `identity` has
    name: str
    folder: str  # what `load` takes to open its model
    about: Mapping[str, Any] = field(repr=False, compare=False)  # the model's `info()`
    identity: str = ""

    @property
    def has_model(self) -> bool:
        """Whether the model that it belongs to can still be found."""
        with transaction() as db:
            return self.id is None or has_owner(db, self.id)

    def note_move(self) -> None:
        """If its model was moved here, record that before a copy of it can pass for the model."""
        with transaction() as db:
            is_moved = (found := self._id(db)) is not None and not has_owner(db, found)
        if is_moved:
            with transaction(write=True) as db:
                self._register(db)

    def stored_id(self) -> int | None:
        with transaction() as db:
            return self._id(db)

    def words(self, *, kept: bool = True) -> list[str]:
        """The kept words in order; or those that were kept once, and can be brought back."""
        with transaction() as db:
            query = "SELECT word FROM words WHERE inventory = ? AND is_kept = ?"
            words = [word for (word,) in db.execute(query, (self._id(db), kept))]
        return sorted(words, key=lambda word: (word.strip('"').casefold(), word))

    def state(self, word: str) -> State:
        return self.states([word])[0]

    def states(self, words: Sequence[str]) -> list[State]:
        with transaction() as db:
            inventory = self._id(db)
            return [_state(db, {"inventory": inventory, "word": word}) for word in words]

    def entries(self) -> list[Entry]:
        """Every kept word, as of its last edit."""
        return [state.entry for state in self.states(self.words()) if state.entry]

    def history(self, word: str) -> list[Entry]:
        """Every stored version of a word, newest first, without its lines or witnesses."""
        with transaction() as db:
            query = f"SELECT entry FROM versions WHERE {_WORD} AND entry NOTNULL ORDER BY step DESC"
            rows = db.execute(query, {"inventory": self._id(db), "word": word})
            return [msgspec.json.decode(entry, type=StoredEntry).read() for (entry,) in rows]

    def save(self, action: str, changes: Sequence[tuple[str, State, Entry | None]]) -> None:
        """Store all of these words or none. Each comes with the state that it was made from."""
        with transaction(write=True) as db:
            inventory = self._register(db)
            for word, before, entry in changes:
                _append(db, {"inventory": inventory, "word": word}, action, before, entry)

    def unkeep(self, word: str) -> None:
        """Take a word out. Undoing brings it back with all its edits."""
        while (before := self.state(word)).entry:
            try:
                return self.save(_REMOVAL, [(word, before, None)])
            except Overtaken:
                continue
        return None

    def undo(self, word: str, revision: int | None = None) -> None:
        """Take back the last edit, unless the word has changed since the `revision` on show."""
        self._step(word, -1, revision)

    def redo(self, word: str, revision: int | None = None) -> None:
        self._step(word, 1, revision)

    def bring_back(self, word: str) -> None:
        """Keep a word again, whether it was removed or all its edits were undone."""
        state = self.state(word)
        if not state.entry:
            self._step(word, -1 if state.undo else 1)
            while not state.undo and self.state(word).redo not in (None, _REMOVAL):
                self.redo(word)

    def _step(self, word: str, direction: int, revision: int | None = None) -> None:
        with transaction(write=True) as db:
            key = {"inventory": self._register(db), "word": word}
            state = _state(db, key)
            if revision not in (None, state.revision):
                raise changed_elsewhere(word)
            if not (state.undo if direction < 0 else state.redo):
                raise WsiError(f"{word} has no edit to {'undo' if direction < 0 else 'redo'}.")
            db.execute(
                "UPDATE words SET step = step + :by, revision = revision + 1, is_kept = EXISTS ("
                f"SELECT 1 FROM versions WHERE {_WORD} AND step = words.step + :by"
                f" AND entry NOTNULL) WHERE {_WORD}",
                key | {"by": direction},
            )

    def _id(self, db: sqlite3.Connection) -> int | None:
        return self.id or find_inventory(db, self.identity, self.folder)

    def _register(self, db: sqlite3.Connection) -> int:
        inventory = self.id or own_inventory(db, self.identity, self.folder)
        row = inventory, self.name, self.folder, msgspec.json.encode(self.about)
        db.execute("REPLACE INTO inventories VALUES (?, ?, ?, ?)", row)
        return inventory


def _state(db: sqlite3.Connection, key: dict[str, Any]) -> State:
    head = db.execute(
        f"SELECT step, revision, next_number FROM words WHERE {_WORD}", key
    ).fetchone()
    if not head:
        return State()
    step, revision, next_number = head
    key = key | {"step": step}
    near = f"SELECT step, action FROM versions WHERE {_WORD} AND abs(step - :step) <= 1"
    actions = dict(db.execute(near, key))
    undo = actions.get(step) if step == 1 or step - 1 in actions else None
    stored = db.execute(
        f"SELECT entry FROM versions WHERE {_WORD} AND step = :step", key
    ).fetchone()
    entry = _decoded(db, key, stored[0]) if stored and stored[0] else None
    entry = entry and replace(entry, next_number=next_number)
    return State(entry, revision, next_number, undo, actions.get(step + 1))


def _decoded(db: sqlite3.Connection, key: dict[str, Any], stored: bytes) -> Entry:
    for known, entry in list(_recent):
        if known == stored:
            return entry
    plain = msgspec.json.decode(stored, type=StoredEntry)
    for sample in plain.samples:
        if sample.digest:
            query = "SELECT fingerprints FROM witnesses WHERE digest = ?"
            (sample.witnesses,) = db.execute(query, (sample.digest,)).fetchone()
    entry = plain.read()
    if keys := entry.line_keys:
        query = f"SELECT json_group_object(key, json(quotation)) FROM lines WHERE {_WORD}"
        lines = msgspec.json.decode(
            db.execute(query, key).fetchone()[0], type=dict[str, StoredLine]
        )
        entry = replace(entry, lines={line: lines[line].read() for line in keys})
        _recent.append((stored, entry))
    return entry


def _encoded(db: sqlite3.Connection, entry: Entry) -> bytes:
    """Lines and witnesses are stored apart, so that an edit does not write them all again."""
    plain = StoredEntry.of(replace(entry, lines={}))
    for sample in plain.samples:
        sample.digest = hashlib.sha256(sample.witnesses).hexdigest()[:24]
        row = sample.digest, sample.witnesses
        db.execute("INSERT OR IGNORE INTO witnesses VALUES (?, ?)", row)
        sample.witnesses = b""
    return msgspec.json.encode(plain)


def _append(
    db: sqlite3.Connection, key: dict[str, Any], action: str, before: State, entry: Entry | None
) -> None:
    head = db.execute(f"SELECT step, revision FROM words WHERE {_WORD}", key).fetchone()
    step, revision = head or (0, 0)
    if revision != before.revision:
        raise Overtaken
    db.execute(
        f"DELETE FROM versions WHERE {_WORD} AND step NOT BETWEEN :step - :depth AND :step",
        key | {"step": step, "depth": UNDO_DEPTH},
    )
    word = key["inventory"], key["word"]
    stored = entry and _encoded(db, entry)
    db.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?)", (*word, step + 1, action, stored))
    if entry and stored:
        _recent.append((stored, entry))
    next_number = max(before.next_number, entry.next_number if entry else 1)
    head = step + 1, revision + 1, next_number, entry is not None
    db.execute("REPLACE INTO words VALUES (?, ?, ?, ?, ?, ?)", (*word, *head))
    known = before.entry.lines if before.entry else {}
    db.executemany(
        "REPLACE INTO lines VALUES (?, ?, ?, ?)",
        (
            (*word, name, msgspec.json.encode(StoredLine.of(line)).decode())
            for name, line in (entry.lines if entry else {}).items()
            if name not in known
        ),
    )


def inventory_of(model: StoredModel) -> Inventory:
    """A view of the store, which always shows its latest state."""
    about = {name: value for name, value in model.info().items() if name != "name"}
    inventory = Inventory(None, model.name, folder_key(model.path), about, model.identity)
    with suppress(WsiError):  # reading will say what is wrong, if anything is
        inventory.note_move()
    return inventory


def inventories() -> list[Inventory]:
    """All that were ever written to, whether or not their models are still there."""
    with transaction() as db:
        rows = db.execute("SELECT id, name, folder, about FROM inventories ORDER BY name, id DESC")
        return [Inventory(n, name, at, msgspec.json.decode(about)) for n, name, at, about in rows]


def orphan(name: str, besides: int | None = None) -> Inventory | None:
    """The inventory of a model that is gone or damaged, by the model's folder or name."""
    known, folder = [i for i in inventories() if i.id != besides], folder_key(find_model(name))
    matches = [inventory for inventory in known if inventory.folder == folder]
    matches += [i for i in known if i.name == name and not i.has_model]
    return matches[0] if matches else None
