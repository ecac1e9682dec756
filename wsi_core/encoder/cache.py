"""What an encoder has read, on disk, so that nothing is read twice. The oldest entries go first."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from wsi_core.errors import WsiError


def digest(*parts: object) -> bytes:
    return blake2b(ascii(parts).encode(), digest_size=12).digest()


@contextmanager
def damage_explained(folder: Path, kind: type[Exception] = Exception) -> Iterator[None]:
    try:
        yield
    except kind as error:
        raise WsiError(
            f"Cannot use the language model's cache ({error}). Check the free disk space, "
            f"or delete {folder}; it will be made again."
        ) from error


@dataclass(frozen=True)
class Cache:
    """Threads and processes can share it."""

    path: Path
    most_entries: int

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        query = "SELECT vector FROM lines WHERE key = ?"
        with self._opened() as db:
            return {key: row[0] for key in keys for row in db.execute(query, (key,))}

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        oldest = "DELETE FROM lines WHERE rowid <= (SELECT max(rowid) FROM lines) - ?"
        with self._opened() as db, db:
            db.executemany("INSERT OR IGNORE INTO lines VALUES (?, ?)", entries.items())
            db.execute(oldest, (self.most_entries,))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with (
            damage_explained(self.path.parent, sqlite3.Error),
            closing(sqlite3.connect(self.path, timeout=60)) as db,
        ):
            db.execute("PRAGMA synchronous = OFF")
            db.execute("CREATE TABLE IF NOT EXISTS lines (key BLOB UNIQUE, vector BLOB)")
            yield db
