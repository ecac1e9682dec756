"""The first two stages of indexing: sources become blocks of text, and blocks become tokens.

Each task reads and writes its own files alone, so it can run on any machine, and run again.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.documents import Document
from wsi_core.reading.formats import TextColumnNeeded, read_source
from wsi_core.reading.report import Account
from wsi_core.reading.source import Source
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.storage.files import new_folder, read_json, to_json
from wsi_core.text.language import Language
from wsi_core.text.tokens import Block, tokenize
from wsi_core.workers import Workers

BLOCK_CHARACTERS = 6_000_000
_BLOCK_TEXTS = 100_000
_ANNOTATED_WEIGHT = 6  # supplied tokens are Python objects, so fewer fit
_BYTES_WORTH_PROCESSES = 20_000_000
_NAMED_IN_ERROR = 5
_STAGE = "Reading files"


@dataclass(frozen=True)
class Outcome:
    """What came of some sources. `skipped` and `losses` pair a source's name with a sentence."""

    blocks: list[str]
    read: list[str]
    skipped: list[tuple[str, str]]
    losses: list[tuple[str, str]]
    dated: Counter[str]  # documents, by what gave their year

    def report(self) -> dict[str, Any]:
        return {
            "read": self.read,
            "skipped": [{"file": name, "reason": reason} for name, reason in self.skipped],
            "losses": [{"file": name, "loss": loss} for name, loss in self.losses],
            "dated": dict(+self.dated),
        }


def read_sources(
    sources: Sequence[Source],
    work: Path,
    language: Language,
    workers: Workers,
    progress: Progress,
) -> Outcome:
    """Write every source that can be read as blocks in `work`."""
    tasks = list(enumerate(batches(sources)))
    read = partial(read_batch, work=work, language=language)
    if len(tasks) == 1 and workers.cluster is None:
        progress(_STAGE, 0)
        readings = [read(tasks[0], progress=progress)]  # perhaps one huge file
    else:
        large = sum(source.size for source in sources) > _BYTES_WORTH_PROCESSES
        results = workers.shards(read, tasks, processes=large)
        readings = list(tracked(results, len(tasks), _STAGE, progress))
    whole = Outcome(
        [name for reading in readings for name in reading.blocks],
        [name for reading in readings for name in reading.read],
        [pair for reading in readings for pair in reading.skipped],
        [pair for reading in readings for pair in reading.losses],
        sum((reading.dated for reading in readings), Counter()),
    )
    if not whole.blocks:
        reasons = [reason for _, reason in whole.skipped[:_NAMED_IN_ERROR]]
        if len(reasons) != 1:
            reasons.insert(0, "No text was found. Give files or folders that hold some.")
        raise WsiError("\n".join(reasons))
    return whole


def batches(sources: Sequence[Source]) -> Iterator[list[Source]]:
    """Group small sources, so that each task is worth handing out."""
    batch, size = list[Source](), 0
    for source in sources:
        batch.append(source)
        size += source.size
        if size >= BLOCK_CHARACTERS // 2:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_batch(
    task: tuple[int, Sequence[Source]],
    work: Path,
    language: Language,
    progress: Progress = silent,
) -> Outcome:
    """Write the documents of some sources as blocks. A source counts whole or not at all."""
    number, sources = task
    blocks, read, skipped = list[str](), list[str](), list[tuple[str, str]]()
    losses, dated = list[tuple[str, str]](), Counter[str]()
    waiting: list[Document] = []  # of sources that were read to their end
    written = 0

    def write(documents: list[Document]) -> list[str]:
        nonlocal written
        if not documents:
            return []
        written += 1
        _write_block(work / (name := f"{number}-{written}"), documents, language)
        documents.clear()
        return [name]

    def report(_: str, share: float) -> None:
        progress(_STAGE, (begun - (1 - share) * source.size) / max(total, 1))

    total, begun, waiting_size = sum(source.size for source in sources), 0, 0
    for source in sources:
        own_blocks, own, size, account = list[str](), list[Document](), 0, Account()
        begun += source.size
        try:
            for document in read_source(source, account, progress=report):
                own.append(document)
                size += len(document.text) * (_ANNOTATED_WEIGHT if document.annotation else 1)
                if size >= BLOCK_CHARACTERS or len(own) >= _BLOCK_TEXTS:
                    blocks += write(waiting)
                    own_blocks += write(own)
                    size = 0
        except (UnreadableFile, TextColumnNeeded) as error:
            skipped.append((source.name, str(error)))
            continue
        report(source.name, 1)
        read.append(source.name)
        losses += [(source.name, loss) for loss in (*account.losses, *account.undated)]
        dated.update(account.dated)
        blocks += own_blocks
        waiting += own
        waiting_size += size
        if waiting_size >= BLOCK_CHARACTERS:
            blocks += write(waiting)
            waiting_size = 0
    return Outcome(blocks + write(waiting), read, skipped, losses, dated)


def _write_block(folder: Path, documents: Sequence[Document], language: Language) -> None:
    block = Block.of(
        [document.text for document in documents],
        [document.annotation or language.segment(document.text) for document in documents],
    )
    meta = [to_json(dict(doc.meta)) + b"\n" for doc in documents if not doc.continues]
    with new_folder(folder) as draft:
        save_arrays(
            draft,
            data=np.frombuffer(block.data, np.uint8),
            text_starts=block.text_starts,
            spans=block.spans,
            opens_document=np.array([not document.continues for document in documents]),
            meta=np.frombuffer(b"".join(meta), np.uint8),
        )
        (draft / "supplied.json").write_bytes(to_json([block.lemmas, block.tags]))


def tokenize_block(folder: Path, language: Language) -> None:
    data, text_starts, spans = (load_array(folder, n) for n in ("data", "text_starts", "spans"))
    tokens = tokenize(
        Block(data.tobytes(), text_starts, spans, *read_json(folder / "supplied.json")), language
    )
    with new_folder(folder / "tokens") as draft:
        save_arrays(
            draft,
            starts=tokens.starts.astype(np.uint32),
            lengths=tokens.lengths,
            forms=tokens.forms,
            form_counts=np.bincount(tokens.forms).astype(np.uint32),
            text_starts=np.searchsorted(tokens.starts, text_starts),
            tags=tokens.tags if len(tokens.tag_names) > 1 else tokens.tags[:0],
        )
        (draft / "tags.json").write_bytes(to_json(tokens.tag_names))
        spellings = pa.RecordBatch.from_arrays([tokens.spellings], ["spelling"])
        # Given a path, Arrow would keep it open, and Windows could not rename its folder.
        with (
            (draft / "spellings.arrow").open("wb") as file,
            pa.ipc.new_file(file, spellings.schema) as writer,
        ):
            writer.write(spellings)


def read_spellings(folder: Path) -> pa.Array:
    with pa.OSFile(str(folder / "tokens" / "spellings.arrow")) as file:
        return pa.ipc.open_file(file).get_batch(0).column(0)
