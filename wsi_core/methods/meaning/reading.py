"""The encoder's readings of tokens. Those of a model's own corpus are not read twice."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from wsi_core.caching import cached_while_alive
from wsi_core.encoder.cache import Cache, digest
from wsi_core.encoder.encoder import load_encoder
from wsi_core.encoder.sentences import READING, read_tokens
from wsi_core.encoder.transformer import Transformer
from wsi_core.numeric import offsets_of, ragged_ranges, slices
from wsi_core.progress import Progress, tracked
from wsi_core.storage.arrays import join_arrays, load_array, save_arrays
from wsi_core.storage.files import new_folder
from wsi_core.text.indexed import Home, IndexedText
from wsi_core.workers import Workers, start_workers

_STORED = "readings-1"  # raise the number when readings change by more than rounding
_CACHED_SENTENCES = 200_000  # about 600 MB
_TASK_SENTENCES = 2000  # three seconds of one core


def read(text: IndexedText, positions: np.ndarray) -> np.ndarray:
    """A `READING` of each token."""
    readings, is_unread = np.zeros(len(positions), READING), np.ones(len(positions), bool)
    if (home := text.home) and (stored := home.folder / _STORED).is_dir():
        places, known = _mapped(home, stored.stat().st_mtime_ns)
        rows = places.searchsorted(positions.astype(places.dtype)).clip(max=len(places) - 1)
        is_unread = places[rows] != positions
        readings[~is_unread] = known[rows[~is_unread]]
    if home and len(rows := np.flatnonzero(is_unread & home.is_indexed(positions))):
        readings[rows], is_unread[rows] = _through_cache(text, home, positions[rows]), False
    if is_unread.any():
        readings[is_unread] = _read(text, positions[is_unread])
    return readings


@cached_while_alive
def _mapped(home: Home, stamp: int) -> tuple[np.ndarray, np.ndarray]:
    stored = home.folder / _STORED
    return load_array(stored, "positions"), load_array(stored, "readings")


def _read(text: IndexedText, positions: np.ndarray) -> np.ndarray:
    with start_workers() as workers:
        return read_tokens(_bundled(), text, positions, workers)


def _through_cache(text: IndexedText, home: Home, positions: np.ndarray) -> np.ndarray:
    """All the content words of a sentence are read and kept together, for little more."""
    cache = Cache(load_encoder().folder / "sentences.sqlite", _CACHED_SENTENCES)
    build = digest(_STORED, home.folder, home.stamp)
    sentences = np.unique(text.sentence_of(positions))
    tokens, owners = ragged_ranges(*text.sentence_bounds[[sentences, sentences + 1]])
    is_content = home.is_indexed(tokens)
    tokens, owners = tokens[is_content], owners[is_content]
    keys = [build + sentence.to_bytes(5) for sentence in sentences.tolist()]
    known = cache.get(keys)
    if unread := [place for place, key in enumerate(keys) if key not in known]:
        fresh = _read(text, tokens[np.isin(owners, unread)])
        parts = np.split(fresh, offsets_of(np.bincount(owners)[unread])[1:-1])
        cache.put(new := {keys[at]: part.tobytes() for at, part in zip(unread, parts, strict=True)})
        known |= new
    return np.frombuffer(b"".join(known[key] for key in keys), READING)[
        tokens.searchsorted(positions)
    ]


def _bundled() -> Transformer:
    return load_encoder().transformer


def store_readings(
    folder: Path,
    positions: np.ndarray,
    workers: Workers,
    progress: Progress,
    reader: Callable[[], Transformer] = _bundled,
    task_sentences: int = _TASK_SENTENCES,
) -> None:
    """Read these tokens of the corpus in `folder`, in one pass. A stopped run goes on."""
    out = folder / _STORED
    if out.is_dir() and np.isin(positions, load_array(out, "positions"), kind="table").all():
        return
    positions = np.sort(positions)
    work = out.with_name("reading") / digest(_STORED, len(positions), positions.sum()).hex()
    text = IndexedText.load(folder)
    if text.known_bounds is None:  # or each worker would find them again
        with new_folder(folder / "sentences") as draft:
            save_arrays(draft, sentence_bounds=text.sentence_bounds)
    opens = np.flatnonzero(np.diff(text.sentence_of(positions), prepend=-1))
    starts = [opens[part][0] for part in slices(len(opens), task_sentences)]
    load_encoder(progress=progress)  # prepared once, before the workers want it
    results = workers.shards(
        partial(_read_shard, reader, folder, work),
        np.split(positions, starts[1:]),
        processes=len(starts) > 50,
    )
    shards = list(tracked(results, len(starts), "Reading the sentences", progress))
    if out.is_dir():
        out.rename(work / "outdated")
    with new_folder(out) as draft:
        join_arrays(shards, "readings", draft)
        save_arrays(draft, positions=positions)
    shutil.rmtree(work.parent, ignore_errors=True)


def _read_shard(
    reader: Callable[[], Transformer], folder: Path, work: Path, positions: np.ndarray
) -> Path:
    shard = work / str(positions[0])
    if not shard.is_dir():  # else a stopped run left it
        transformer, text = reader(), IndexedText.load(folder)
        readings = read_tokens(transformer, text, positions.astype(np.int64), Workers())
        with new_folder(shard) as draft:
            save_arrays(draft, readings=readings)
    return shard
