"""The SQLite file that holds every inventory of one user, and which model owns which.

An inventory goes with its model's identity, so it follows a rebuild, a move and a rename, and
outlives the model. A copy of a model starts with the original's, and has its own once it is edited.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from wsi_core.errors import WsiError
from wsi_core.storage.folders import BUNDLED, BUNDLED_NAME, identity_in
from wsi_core.storage.home import data_folder
from wsi_core.storage.versions import INVENTORIES, inventories_version, migrate_inventories

_WAIT_SECONDS = 30


def store_path() -> Path:
    return data_folder() / "inventories.sqlite"


@contextmanager
def transaction(*, write: bool = False) -> Iterator[sqlite3.Connection]:
    path = store_path()
    if write:
        path.parent.mkdir(parents=True, exist_ok=True)
    on_disk = path if write or path.exists() else None  # reading creates no file
    try:
        place = on_disk or ":memory:"
        with closing(sqlite3.connect(place, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            if inventories_version(db) < INVENTORIES.version:
                if on_disk and not os.access(path, os.W_OK):  # it can still be read, in memory
                    db.deserialize(path.read_bytes())
                    migrate_inventories(db, None)
                    db.execute("PRAGMA query_only = ON")
                else:
                    migrate_inventories(db, on_disk)
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            INVENTORIES.check(inventories_version(db), path)
            yield db
            db.execute("COMMIT")
    except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
        raise WsiError(
            f"The inventory in {path} cannot be used ({error}), and was left as it is. Check the "
            "free disk space and the file's permissions, or restore it from a copy."
        ) from error


def folder_key(path: Path) -> str:
    """The bundled model goes by its name, because an upgrade may install it elsewhere."""
    return BUNDLED_NAME if path.resolve() == BUNDLED.resolve() else str(path.resolve())


def _holds(folder: str, identity: str) -> bool:
    return identity_in(BUNDLED if folder == BUNDLED_NAME else Path(folder)) == identity


def has_owner(db: sqlite3.Connection, inventory: int | None, besides: str = "") -> bool:
    """Whether a model of this inventory is where it was last seen."""
    query = "SELECT folder, identity FROM owners WHERE inventory = ? AND folder != ?"
    return any(_holds(*owner) for owner in db.execute(query, (inventory, besides)).fetchall())


def find_inventory(db: sqlite3.Connection, identity: str, folder: str) -> int | None:
    """That of this model here; or else from before it was moved; or else of its original."""
    query = "SELECT folder, inventory FROM owners WHERE identity = ? ORDER BY inventory"
    places, name = dict(db.execute(query, (identity,)).fetchall()), Path(folder).name
    if folder in places or not places:
        return places.get(folder)
    return places[min(places, key=lambda at: (has_owner(db, places[at]), Path(at).name != name))]


def own_inventory(db: sqlite3.Connection, identity: str, folder: str) -> int:
    """The inventory that this model may write to. It is copied if another model has it too."""
    found = inventory = find_inventory(db, identity, folder)
    if inventory is not None and not _holds(folder, identity):  # it was moved while it was open
        return inventory
    if inventory is None or has_owner(db, found, besides=folder):
        inventory = db.execute("INSERT INTO inventories DEFAULT VALUES RETURNING id").fetchone()[0]
        for table in ("words", "versions", "lines"):
            rows = db.execute(f"SELECT * FROM {table} WHERE inventory = ?", (found,))
            insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows.description))})"
            db.executemany(insert, [(inventory, *rest) for _, *rest in rows])
    db.execute("DELETE FROM owners WHERE inventory = ?", (inventory,))
    db.execute("REPLACE INTO owners VALUES (?, ?, ?)", (identity, folder, inventory))
    return inventory


def identity_last_in(folder: Path) -> str | None:
    """For a model that is too damaged to say."""
    with transaction() as db:
        query = "SELECT identity FROM owners WHERE folder = ? ORDER BY rowid DESC"
        return next((identity for (identity,) in db.execute(query, [folder_key(folder)])), None)


def follow_rename(old: Path, new: Path) -> None:
    """Note a model's new name, under which its inventory is listed if the model is ever lost."""
    names = {"old": folder_key(old), "new": folder_key(new), "name": new.name}
    names |= {"identity": identity_in(new) or ""}
    owned = "identity = :identity AND folder = :old"
    with transaction(write=True) as db:
        db.execute(
            "UPDATE inventories SET folder = :new, name = :name"
            f" WHERE id IN (SELECT inventory FROM owners WHERE {owned})",
            names,
        )
        db.execute(f"UPDATE OR REPLACE owners SET folder = :new WHERE {owned}", names)
