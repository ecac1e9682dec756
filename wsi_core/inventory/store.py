"""Every inventory of one user, in one SQLite file, with each word's earlier versions.

An inventory outlives its model. It goes with the model's folder, so a rebuild keeps it and a
namesake elsewhere has its own. A model that was moved or copied finds its inventory again.
"""

import sqlite3
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from wsi_core.errors import WsiError
from wsi_core.folders import BUNDLED, BUNDLED_NAME, MANIFEST, find_model
from wsi_core.home import data_folder
from wsi_core.inventory.entry import Entry, Quotation

if TYPE_CHECKING:
    from wsi_core.model import Model

FORMAT_VERSION = 1
UNDO_DEPTH = 500
_WAIT_SECONDS = 30
_REMOVAL = "remove from the inventory"
_TABLES = (
    "inventories (id INTEGER PRIMARY KEY, name, folder, about)",
    "folders (folder PRIMARY KEY, inventory, model_id)",
    "words (inventory, word, step, revision, next_number, is_kept, PRIMARY KEY (inventory, word))",
    "versions (inventory, word, step, action, entry, PRIMARY KEY (inventory, word, step))",
    # Apart from the versions, so that an edit does not write every labelled line again.
    "lines (inventory, word, key, quotation, PRIMARY KEY (inventory, word, key))",
)
_WORD = "inventory = :inventory AND word = :word"
_recent = deque[tuple[bytes, Entry]](maxlen=4)  # one with many labelled lines is slow to read


class Overtaken(Exception):
    """Another tab saved the word first."""


@dataclass(frozen=True)
class State:
    """A word as it is stored now."""

    entry: Entry | None = None
    revision: int = 0  # rises with every edit, undo and redo
    next_number: int = 1  # never falls, so that no id is given out twice
    undo: str | None = None  # the action that undoing would take back
    redo: str | None = None


def store_path() -> Path:
    return data_folder() / "inventories.sqlite"


@contextmanager
def _transaction(*, write: bool = False) -> Iterator[sqlite3.Connection]:
    path = store_path()
    if write:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        place = path if write or path.exists() else ":memory:"  # reading creates no file
        with closing(sqlite3.connect(place, _WAIT_SECONDS, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise WsiError(
                    f"{path} has format version {version}, and this release reads up to "
                    f"{FORMAT_VERSION}. Upgrade Sense Explorer to open it."
                )
            for table in () if version else _TABLES:
                db.execute(f"CREATE {'' if write else 'TEMP'} TABLE {table}")
            if write and not version:
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            yield db
            db.execute("COMMIT")
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise WsiError(
            f"The inventory in {path} cannot be used ({error}), and was left as it is. Check the "
            "free disk space and the file's permissions, or restore it from a copy."
        ) from error


@dataclass(frozen=True)
class Inventory:
    """The kept words of one model."""

    id: int | None  # None for whichever inventory the model in `folder` has
    name: str
    folder: str  # what `load` takes to open its model
    about: Mapping[str, Any] = field(repr=False, compare=False)  # the model's `info()`

    @property
    def has_model(self) -> bool:
        """Whether its folder holds a model that it belongs to."""
        with _transaction() as db:
            return _holds_model(self.folder) and self.id in (None, _find(db, self.folder, ""))

    def stored_id(self) -> int | None:
        with _transaction() as db:
            return self._id(db)

    def words(self, *, kept: bool = True) -> list[str]:
        """The kept words in order; or those that were kept once, and can be brought back."""
        with _transaction() as db:
            query = "SELECT word FROM words WHERE inventory = ? AND is_kept = ?"
            words = [word for (word,) in db.execute(query, (self._id(db), kept))]
        return sorted(words, key=lambda word: (word.strip('"').casefold(), word))

    def state(self, word: str) -> State:
        return self.states([word])[0]

    def states(self, words: Sequence[str]) -> list[State]:
        with _transaction() as db:
            inventory = self._id(db)
            return [_state(db, {"inventory": inventory, "word": word}) for word in words]

    def entries(self) -> list[Entry]:
        """Every kept word, as of its last edit."""
        return [state.entry for state in self.states(self.words()) if state.entry]

    def history(self, word: str) -> list[Entry]:
        """Every stored version of a word, newest first, without its lines."""
        with _transaction() as db:
            query = f"SELECT entry FROM versions WHERE {_WORD} AND entry NOTNULL ORDER BY step DESC"
            rows = db.execute(query, {"inventory": self._id(db), "word": word})
            return [msgspec.json.decode(entry, type=Entry) for (entry,) in rows]

    def save(self, action: str, changes: Sequence[tuple[str, State, Entry | None]]) -> None:
        """Store all of these words or none. Each comes with the state that it was made from."""
        with _transaction(write=True) as db:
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

    def undo(self, word: str) -> None:
        self._step(word, -1)

    def redo(self, word: str) -> None:
        self._step(word, 1)

    def bring_back(self, word: str) -> None:
        """Keep a word again, whether it was removed or all its edits were undone."""
        state = self.state(word)
        if not state.entry:
            self._step(word, -1 if state.undo else 1)
            while not state.undo and self.state(word).redo not in (None, _REMOVAL):
                self.redo(word)

    def _step(self, word: str, direction: int) -> None:
        with _transaction(write=True) as db:
            key = {"inventory": self._id(db), "word": word}
            state = _state(db, key)
            if not (state.undo if direction < 0 else state.redo):
                raise WsiError(f"{word} has no edit to {'undo' if direction < 0 else 'redo'}.")
            db.execute(
                "UPDATE words SET step = step + :by, revision = revision + 1, is_kept = EXISTS ("
                f"SELECT 1 FROM versions WHERE {_WORD} AND step = words.step + :by"
                f" AND entry NOTNULL) WHERE {_WORD}",
                key | {"by": direction},
            )

    def _id(self, db: sqlite3.Connection) -> int | None:
        return self.id or _find(db, self.folder, self.about["id"])

    def _register(self, db: sqlite3.Connection) -> int | None:
        row = self._id(db), self.name, self.folder, msgspec.json.encode(self.about)
        inventory = db.execute("REPLACE INTO inventories VALUES (?, ?, ?, ?)", row).lastrowid
        if self.id is None:
            link = self.folder, inventory, self.about["id"]
            db.execute("REPLACE INTO folders VALUES (?, ?, ?)", link)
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
    entry = msgspec.json.decode(stored, type=Entry)
    if keys := entry.line_keys:
        query = f"SELECT json_group_object(key, json(quotation)) FROM lines WHERE {_WORD}"
        lines = msgspec.json.decode(db.execute(query, key).fetchone()[0], type=dict[str, Quotation])
        entry = replace(entry, lines={line: lines[line] for line in keys})
        _recent.append((stored, entry))
    return entry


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
    stored = entry and msgspec.json.encode(replace(entry, lines={}))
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
            (*word, line, msgspec.json.encode(quotation).decode())
            for line, quotation in (entry.lines if entry else {}).items()
            if line not in known
        ),
    )


def _folder_key(path: Path) -> str:
    """The bundled model goes by its name, because an upgrade may install it elsewhere."""
    return BUNDLED_NAME if path.resolve() == BUNDLED.resolve() else str(path.resolve())


def _holds_model(folder: str) -> bool:
    return folder == BUNDLED_NAME or (Path(folder) / MANIFEST).is_file()


def _find(db: sqlite3.Connection, folder: str, model_id: str) -> int | None:
    """The inventory of this folder; or else of this model elsewhere; or else of a lost namesake."""
    rows = db.execute("SELECT folder, inventory, model_id FROM folders ORDER BY rowid DESC")
    links, name = rows.fetchall(), Path(folder).name
    for known, inventory, _ in links:
        if known == folder:
            return inventory
    in_use = {inventory for known, inventory, _ in links if _holds_model(known)}
    best, best_likeness = None, 1.5
    for known, inventory, known_id in links:
        likeness = 1.5 * (known_id == model_id) + (Path(known).name == name)
        likeness += inventory not in in_use  # any two of the three will do
        if likeness > best_likeness:
            best, best_likeness = inventory, likeness
    return best


def inventory_of(model: "Model") -> Inventory:
    """A view of the store, which always shows its latest state."""
    about = {name: value for name, value in model.info().items() if name != "name"}
    return Inventory(None, model.name, _folder_key(model.path), about)


def inventories() -> list[Inventory]:
    """All that were ever written to, whether or not their models are still there."""
    with _transaction() as db:
        rows = db.execute("SELECT id, name, folder, about FROM inventories ORDER BY name, id DESC")
        return [Inventory(n, name, at, msgspec.json.decode(about)) for n, name, at, about in rows]


def orphan(name: str) -> Inventory | None:
    """The inventory of a model that is gone or damaged, by the model's folder or name."""
    known, folder = inventories(), _folder_key(find_model(name))
    matches = [inventory for inventory in known if inventory.folder == folder]
    matches += [i for i in known if i.name == name and not i.has_model]
    return matches[0] if matches else None


def rename_inventory(old: Path, new: Path) -> None:
    """Follow a model's folder that was just renamed. Work once done under `new` stays listed."""
    with _transaction(write=True) as db:
        names = {"old": _folder_key(old), "new": _folder_key(new), "name": new.name}
        db.execute("UPDATE OR REPLACE folders SET folder = :new WHERE folder = :old", names)
        db.execute("UPDATE inventories SET folder = :new, name = :name WHERE folder = :old", names)
