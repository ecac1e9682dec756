"""Building a corpus folder from sources, in bounded memory."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from wsi_core.numeric import index_type, offsets_of
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.source import Source
from wsi_core.storage.arrays import array_writer, join_arrays, load_array, save_arrays
from wsi_core.storage.files import read_json, write_json
from wsi_core.text.blocks import read_sources, tokenize_block
from wsi_core.text.counting import take_census
from wsi_core.text.language import Language
from wsi_core.text.lemmas import Forms, block_readings
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import Workers


def index_corpus(
    sources: Sequence[Source],
    folder: Path,
    language: Language,
    workers: Workers,
    *,
    base: Vocabulary | None = None,
    grow: bool = True,
    keep_repeats: bool = False,
    progress: Progress = silent,
) -> None:
    """Write a `Corpus`, its `Vocabulary` and `report.json` into `folder`."""
    work = folder / "blocks"
    reading = read_sources(sources, work, language, workers, progress)
    blocks = [work / name for name in reading.blocks]
    tokenized = workers.shards(partial(tokenize_block, language=language), blocks)
    list(tracked(tokenized, len(blocks), "Finding words", progress))
    forms = Forms.read(blocks, language, workers, progress)
    census = take_census(forms, base, grow, keep_repeats, workers, progress)
    del forms
    pa.default_memory_pool().release_unused()
    census.vocabulary.save(folder)
    census.repeats.save(folder)
    save_arrays(folder / "sentences", sentence_bounds=census.sentence_bounds)
    _join_tokens(blocks, census.vocabulary, folder, workers, progress)
    _join_documents(blocks, folder)
    tag_names = _join_tags(blocks, folder)
    write_json(folder / "corpus.json", {"tokens": census.tokens, "tag_names": tag_names})
    write_json(folder / "report.json", reading.report() | {"repeated": census.repeated})
    shutil.rmtree(work)


def _block_terms(block: Path, first_word: int) -> tuple[np.ndarray, ...]:
    """A block's terms and capitals, and its content words' terms and positions, by term."""
    forms = load_array(block / "tokens", "forms")
    terms = load_array(block, "reading_terms").take(block_readings(block))
    is_indexed = terms >= first_word
    is_indexed[load_array(block, "copied")] = False
    positions = np.flatnonzero(is_indexed)
    keys = np.sort(terms[positions].astype(np.int64) << 32 | positions)
    return terms, load_array(block, "form_capitals").take(forms), keys >> 32, keys & 0xFFFFFFFF


def _join_tokens(
    blocks: Sequence[Path],
    vocabulary: Vocabulary,
    folder: Path,
    workers: Workers,
    progress: Progress,
) -> None:
    token_offsets = offsets_of(len(load_array(block / "tokens", "forms")) for block in blocks)
    byte_offsets = offsets_of(len(load_array(block, "data")) for block in blocks)
    is_word = np.arange(len(vocabulary)) >= vocabulary.first_word
    posting_offsets = offsets_of(vocabulary.counts * is_word)
    postings = np.empty(posting_offsets[-1], index_type(token_offsets[-1]))
    filled = posting_offsets[:-1].copy()
    text_starts = []
    types: dict[str, type] = {
        "terms": np.int32,
        "capitals": bool,
        "starts": index_type(byte_offsets[-1]),
    }
    with ExitStack() as files:
        append = {
            name: files.enter_context(array_writer(folder, name, dtype, (token_offsets[-1],)))
            for name, dtype in types.items()
        }
        results = workers.threads(partial(_block_terms, first_word=vocabulary.first_word), blocks)
        for number, result in enumerate(tracked(results, len(blocks), "Indexing", progress)):
            terms, capitals, words, positions = result
            tokens = blocks[number] / "tokens"
            append["terms"](terms)
            append["capitals"](capitals)
            append["starts"](load_array(tokens, "starts") + byte_offsets[number])
            text_starts.append(load_array(tokens, "text_starts") + token_offsets[number])
            counts = np.bincount(words, minlength=len(vocabulary))
            shifts = filled - offsets_of(counts)[:-1]
            postings[shifts[words] + np.arange(len(words))] = positions + token_offsets[number]
            filled += counts
    save_arrays(
        folder,
        postings=postings,
        posting_offsets=posting_offsets,
        text_starts=np.concatenate(text_starts),
    )
    join_arrays([block / "tokens" for block in blocks], "lengths", folder)


def _join_documents(blocks: Sequence[Path], folder: Path) -> None:
    join_arrays(blocks, "data", folder)
    join_arrays(blocks, "meta", folder)
    opens = np.concatenate([load_array(block, "opens_document").copy() for block in blocks])
    line_ends = np.flatnonzero(load_array(folder, "meta") == ord("\n")) + 1
    save_arrays(folder, text_documents=np.cumsum(opens) - 1, meta_offsets=np.append(0, line_ends))


def _join_tags(blocks: Sequence[Path], folder: Path) -> list[str]:
    block_names = [read_json(block / "tokens" / "tags.json") for block in blocks]
    names = sorted({name for some in block_names for name in some})
    ids = {name: number for number, name in enumerate(names)}
    size = len(load_array(folder, "terms")) if len(names) > 1 else 0
    with array_writer(folder, "tags", np.uint16, (size,)) as append:
        for block, some in zip(blocks, block_names, strict=True) if size else ():
            tags = load_array(block / "tokens", "tags")
            if len(tags):
                append(np.array([ids[name] for name in some])[tags])
            else:
                append(np.zeros(len(load_array(block / "tokens", "forms"))))
    return names
