"""Vectors for a word in its line. Each line is read once, and then comes from the cache."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path

import numpy as np

from wsi_core.contextual import SHORT_NAMES, encoder_name, require_extra
from wsi_core.contextual.checkpoint import download, require_files
from wsi_core.contextual.network import REACH, VIEWS, Network, convert
from wsi_core.contextual.substitutes import has_substitutes, substitutes
from wsi_core.errors import WsiError
from wsi_core.home import cache_folder
from wsi_core.progress import Progress, silent
from wsi_core.storage import flush_to_disk, load_array, new_folder
from wsi_core.text.indexed import Line, Mentions

FORMAT = 3
_LINE_BYTES = 300  # a side, which is more than the network reads
_CACHED_LINES = 50_000  # about 250 MB with the default model


def load_encoder(name: str, progress: Progress = silent) -> "Encoder":
    """A short name, a Hugging Face model or a folder. Only the first use needs the network."""
    require_extra()
    origin = _origin(name)
    folder = _folder(origin)
    if not folder.is_dir():
        stage = (
            f"{'Preparing' if isinstance(origin, Path) else 'Downloading and preparing'} {origin}"
        )
        progress(stage, 0.0)
        _prepare(str(origin), origin if isinstance(origin, Path) else download(origin), folder)
        progress(stage, 1.0)
    return _opened(folder)


def is_ready(name: str, language: str) -> bool:
    """Whether this encoder has been used before, so that nothing has to be downloaded."""
    return _folder(_origin(encoder_name(name, language))).is_dir()


def _origin(name: str) -> str | Path:
    if name in SHORT_NAMES:
        return SHORT_NAMES[name]
    return Path(name).resolve() if name and Path(name).is_dir() else name


def _folder(origin: str | Path) -> Path:
    """A local model is converted again when its files change."""
    files = map(Path.stat, require_files(origin)) if isinstance(origin, Path) else ()
    stamps = [(file.st_size, file.st_mtime_ns) for file in files]
    return cache_folder() / "encoders" / _digest(FORMAT, str(origin), stamps).hex()


def _prepare(name: str, source: Path, folder: Path) -> None:
    with new_folder(folder) as draft:
        try:
            convert(source, name, draft)
            list(Network(draft).read([Line("", "word", "")]))
        except (WsiError, OSError):
            raise
        except Exception as error:  # the tokenizer and the runtime raise nothing narrower
            raise WsiError(
                f"Cannot use the model in {source} ({type(error).__name__}: {error}). "
                "Download or save it again, or choose another."
            ) from error
        flush_to_disk(draft)


def _digest(*parts: object) -> bytes:
    return blake2b(ascii(parts).encode(), digest_size=12).digest()


class Encoder:
    """It can be shared between threads, and its folder between processes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with self._damage_explained():
            self.width: int = load_array(folder, "positions").shape[1]
            self.fills_gaps = has_substitutes(folder)

    @cached_property
    def network(self) -> Network:
        with self._damage_explained():
            return Network(self.folder)

    def vectors(
        self,
        mentions: Mentions,
        progress: Progress = silent,
        stage: str = "Reading lines",
    ) -> np.ndarray:
        """(mentions, VIEWS, width). A mention's vectors depend on its own line alone."""
        lines = mentions.paragraphs(_LINE_BYTES)
        keys = [_digest(REACH, line.left, line.word, line.right) for line in lines]
        with self._cache() as cache:
            known = {
                key: row[0]
                for key in keys
                for row in cache.execute("SELECT vector FROM lines WHERE key = ?", (key,))
            }
            unread = {key: line for key, line in zip(keys, lines, strict=True) if key not in known}
            if unread:
                progress(stage, 0.0)
                unread_keys, done = list(unread), 0
                for indexes, views in self.network.read(list(unread.values())):
                    read = {
                        unread_keys[index]: view.astype(np.float16).tobytes()
                        for index, view in zip(indexes, views, strict=True)
                    }
                    _remember(cache, read)
                    known |= read
                    done += len(read)
                    progress(stage, done / len(unread))
        flat = np.frombuffer(b"".join(known[key] for key in keys), np.float16)
        return flat.astype(np.float32).reshape(len(lines), len(VIEWS), self.width)

    def substitutes(self, mentions: Mentions, groups: np.ndarray) -> list[list[str]]:
        """For each row of `groups` (groups, mentions), the words that could stand there instead."""
        if not self.fills_gaps:
            return [[] for _ in groups]
        gaps = self.vectors(mentions)[:, VIEWS.index("gap")]
        with self._damage_explained():
            return substitutes(self.folder, gaps, groups)

    @contextmanager
    def _cache(self) -> Iterator[sqlite3.Connection]:
        with (
            self._damage_explained(sqlite3.Error),
            closing(sqlite3.connect(self.folder / "lines.sqlite", timeout=60)) as cache,
        ):
            cache.execute("PRAGMA synchronous = OFF")
            cache.execute("CREATE TABLE IF NOT EXISTS lines (key BLOB UNIQUE, vector BLOB)")
            yield cache

    @contextmanager
    def _damage_explained(self, kind: type[Exception] = Exception) -> Iterator[None]:
        try:
            yield
        except kind as error:
            raise WsiError(
                f"Cannot use the language model's cache ({error}). Check the free disk space, "
                f"or delete {self.folder}; it will be made again."
            ) from error


def _remember(cache: sqlite3.Connection, vectors: dict[bytes, bytes]) -> None:
    with cache:
        cache.executemany("INSERT OR IGNORE INTO lines VALUES (?, ?)", vectors.items())
        cache.execute(
            "DELETE FROM lines WHERE rowid <= (SELECT max(rowid) FROM lines) - ?", (_CACHED_LINES,)
        )


_opened = lru_cache(maxsize=2)(Encoder)
