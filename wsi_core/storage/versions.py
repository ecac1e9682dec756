"""The version of each stored format, and the way from every earlier one to it."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wsi_core.errors import WsiError
from wsi_core.storage.files import new_file, read_json

MANIFEST = "model.json"


@dataclass(frozen=True)
class StoredFormat:
    name: str
    version: int

    def check(self, found: int, what: object) -> None:
        if found > self.version:
            raise WsiError(
                f"{what} has format version {found}, and this release reads up to "
                f"{self.version}. Upgrade Sense Explorer to use it."
            )


MODEL = StoredFormat("wsi-model", 2)
INVENTORIES = StoredFormat("wsi-inventories", 2)
EXPORT = StoredFormat("wsi-inventory", 1)

FIRST_RECIPE = {
    "method": "refined",
    "settings": {
        "revision": 1,
        "sample": 2000,
        "dive_topics": 24,
        "context_topics": 8,
        "slot_length": 0.55,
        "form_length": 0.15,
        "rounds": 5,
        "least_leaf_share": 0.01,
        "large_corpus": 10_000_000,
        "small_leaf": 0.03,
        "chance_stability": 0.2,
        "replica_mentions": 1000,
        "replica_rounds": 3,
        "least_share": 0.06,
        "least_stability": 0.5,
        "ambiguous": 0.72,
        "distinct": 0.6,
        "usual_frequency": 2.5e-5,
        "doubt": 0.05,
        "most_doubt": 0.08,
        "little_text": 5_000_000,
        "size_power": 1 / 3,
        "prior": 0.032,
        "sharpness": 20.0,
        "context_pull": 0.75,
        "usual_push": 0.6,
    },
}
"""What grew the trees of release 0.1.0, which do not say."""

_INHERITED = "v1-"


def identity_of(manifest: dict[str, Any]) -> str:
    """What a model is known by through moves and rebuilds. Release 0.1.0 gave it nothing."""
    return manifest.get("identity") or _INHERITED + manifest["id"]


def _create_tables(db: sqlite3.Connection) -> None:
    for table in (
        "inventories (id INTEGER PRIMARY KEY, name, folder, about)",
        "folders (folder PRIMARY KEY, inventory, model_id)",
        "words (inventory, word, step, revision, next_number, is_kept,"
        " PRIMARY KEY (inventory, word))",
        "versions (inventory, word, step, action, entry, PRIMARY KEY (inventory, word, step))",
        # Apart from the versions, so that an edit does not write every labelled line again.
        "lines (inventory, word, key, quotation, PRIMARY KEY (inventory, word, key))",
    ):
        db.execute(f"CREATE TABLE {table}")


def _link_by_identity(db: sqlite3.Connection) -> None:
    """Version 1 found an inventory by its model's folder, whichever model had come to be there."""
    db.execute("CREATE TABLE owners (identity, folder, inventory, PRIMARY KEY (identity, folder))")
    for folder, inventory, model_id in db.execute("SELECT * FROM folders").fetchall():
        identities = [identity_of({"id": model_id})]
        with suppress(OSError, ValueError, KeyError, TypeError):  # it may have been rebuilt since
            identities.append(identity_of(read_json(Path(folder, MANIFEST))))
        for identity in identities:
            if identity.startswith(_INHERITED):
                db.execute("REPLACE INTO owners VALUES (?, ?, ?)", (identity, folder, inventory))
    db.execute("DROP TABLE folders")
    db.execute("CREATE TABLE witnesses (digest PRIMARY KEY, fingerprints)")


_INVENTORY_STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (
    _create_tables,
    _link_by_identity,
)


def inventories_version(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def migrate_inventories(db: sqlite3.Connection, path: Path | None) -> None:
    """Bring a database up to date in one transaction. The file at `path` is copied first."""
    db.execute("BEGIN IMMEDIATE")
    version = inventories_version(db)  # read again, now that nobody else can migrate it
    if path and 0 < version < INVENTORIES.version:
        with new_file(path.with_suffix(f".v{version}.sqlite")) as copy:
            copy.write(db.serialize())
    for step in _INVENTORY_STEPS[version:]:
        step(db)
    db.execute(f"PRAGMA user_version = {max(version, INVENTORIES.version)}")
    db.execute("COMMIT")
