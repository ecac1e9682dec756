"""Running text's tags as the rows of a file. Arrow formats them, a column at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from wsi_core.errors import WsiError
from wsi_core.exports.files import new_file
from wsi_core.exports.tables import guarded, write_rows
from wsi_core.tagging.decisions import UNDECIDED, Decisions
from wsi_core.tagging.pieces import Piece
from wsi_core.text.indexed import Line, Mentions

PREDICTIONS = tuple(f"predict_{n}" for n in ("sense_id", "label", "confidence", "cues", "note"))
_MENTION = ("file", "document", "title", "start", "end", "form", "word")
_CONTEXT = ("positions", "context")
_NUMBERS = dict.fromkeys(("document", "start", "end"), pa.int64()) | {PREDICTIONS[2]: pa.float64()}
_KINDS = {"csv": "csv", "tsv": "tsv", "txt": "tsv", "": "tsv"} | {
    kind: kind for kind in ("xlsx", "jsonl", "parquet")
}
_SEPARATORS = {"csv": ",", "tsv": "\t"}


@dataclass(frozen=True)
class Chunk:
    """Some rows: as bytes if the format has a line a row, and otherwise as a table."""

    data: pa.Buffer | pa.Table
    rows: int
    abstentions: int


def output_kind(path: Path) -> str:
    if (kind := _KINDS.get(path.suffix.lower().lstrip("."))) is None:
        raise WsiError(
            f"Cannot write a {path.suffix} file. Choose .csv, .tsv, .xlsx, .jsonl or .parquet."
        )
    return kind


def mention_rows(
    decisions: Decisions,
    pieces: Sequence[Piece],
    terms: Sequence[str],
    kind: str,
    with_context: bool,
) -> Chunk:
    table = mention_table(decisions, pieces, terms, with_context)
    data = _lines(table, _SEPARATORS[kind]) if kind in _SEPARATORS else _plain(table)
    return Chunk(data, len(table), int(decisions.abstains.sum()))


def mention_table(
    decisions: Decisions, pieces: Sequence[Piece], terms: Sequence[str], with_context: bool
) -> pa.Table:
    """A row a mention. Text is held in dictionaries, so each distinct cell is handled once."""

    def repeated(values: Iterable[str | None], indexes: np.ndarray) -> pa.Array:
        return pa.DictionaryArray.from_arrays(indexes, _strings(values))

    texts, answers, choices = decisions.texts, decisions.answers, decisions.choices
    words, ids, labels = (_strings(answer[part] for answer in answers) for part in range(3))
    columns = [
        repeated((piece.file for piece in pieces), texts),
        np.array([piece.number for piece in pieces])[texts],
        repeated((piece.document.meta.get("title") for piece in pieces), texts),
        *_places(decisions, pieces),
        _forms(decisions),
        *(pa.DictionaryArray.from_arrays(choices, cells) for cells in (words, ids, labels)),
        decisions.rounded_confidences,
        _cues(decisions.cues, terms),
        repeated(["", UNDECIDED], decisions.abstains.astype(np.int8)),
    ]
    if with_context:
        lines = _sentences(decisions)
        columns.append(_strings("{}-{}".format(*line.span) for line in lines).dictionary_encode())
        columns.append(_strings(line.text for line in lines).dictionary_encode())
    return pa.table(columns, _names(with_context))


def _names(with_context: bool) -> list[str]:
    return [*_MENTION, *PREDICTIONS, *(_CONTEXT if with_context else ())]


def _strings(values: Iterable[str | None]) -> pa.Array:
    return pa.array(list(values), pa.large_string()).fill_null("")


def _places(decisions: Decisions, pieces: Sequence[Piece]) -> tuple[np.ndarray, np.ndarray]:
    starts, ends = decisions.spans
    places = np.stack([starts, ends - 1])
    bounds = np.searchsorted(decisions.texts, np.arange(len(pieces) + 1)).tolist()
    for piece, first, end in zip(pieces, bounds, bounds[1:], strict=False):
        if piece.original:
            places[:, first:end] = piece.original_places(places[:, first:end])
    places += np.array([piece.offset for piece in pieces])[decisions.texts]
    return places[0], places[1] + 1


def _forms(decisions: Decisions) -> pa.Array:
    starts, ends = decisions.byte_spans
    lengths = ends - starts
    bounds = np.concatenate([[0], lengths.cumsum()])
    data = decisions.text.data[np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths)]
    forms = pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(bounds), pa.py_buffer(data))
    return forms.dictionary_encode()


def _cues(cues: np.ndarray, terms: Sequence[str]) -> pa.Array:
    """Words hold nothing that needs quoting or guarding, so these cells skip the dictionary."""
    seen = np.bincount(cues.ravel(), minlength=1) > 0
    names = _strings(terms[term] if term else "" for term in np.flatnonzero(seen).tolist())
    columns = [names.take(column) for column in (seen.cumsum() - 1)[cues.T]]
    return pc.utf8_rtrim(_joined(columns, " "), " ")


def _sentences(decisions: Decisions) -> list[Line]:
    widths, lines = decisions.lasts - decisions.firsts + 1, dict[int, Line]()
    for width in np.unique(widths).tolist():
        rows = np.flatnonzero(widths == width)
        sentences = Mentions(decisions.text, decisions.firsts[rows], width).sentences()
        lines.update(zip(rows.tolist(), sentences, strict=True))
    return [lines[row] for row in range(len(widths))]


def _joined(columns: Sequence[Any], separator: str) -> pa.Array:
    return pc.binary_join_element_wise(*columns, pa.scalar(separator, pa.large_string()))


def _lines(table: pa.Table, separator: str) -> pa.Buffer:
    """What `write_rows` would write, many times faster."""

    def written(column: pa.Array) -> pa.Array:
        if not pa.types.is_dictionary(column.type):
            return column.cast(pa.large_string())
        cells = column.dictionary
        is_odd = pc.invert(pc.utf8_is_alnum(pc.utf8_slice_codeunits(cells, 0, 1)))
        safe = _strings(map(guarded, cells.filter(is_odd).to_pylist()))
        cells = pc.replace_with_mask(cells, is_odd, safe)
        quote = pa.scalar('"', pa.large_string())
        quoted = _joined([quote, pc.replace_substring(cells, '"', '""'), quote], "")
        is_risky = pc.match_substring_regex(cells, f'[{separator}"\r\n]')
        return pc.if_else(is_risky, quoted, cells).take(column.indices)

    if not len(table):
        return pa.py_buffer(b"")
    columns = [written(column.combine_chunks()) for column in table.columns]
    columns[-1] = _joined([columns[-1], pa.scalar("", pa.large_string())], "\n")
    lines = _joined(columns, separator)
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]


def _schema(names: Sequence[str]) -> pa.Schema:
    return pa.schema((name, _NUMBERS.get(name, pa.large_string())) for name in names)


def _plain(table: pa.Table) -> pa.Table:
    return table.cast(_schema(table.column_names))


def table_rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(10_000):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def write_chunks(path: Path, chunks: Iterable[Chunk], with_context: bool) -> None:
    kind, names = output_kind(path), _names(with_context)
    with new_file(path) as file:
        if kind in _SEPARATORS:
            mark = "\ufeff" if kind == "csv" else ""  # without it, Excel garbles accents
            file.write(f"{mark}{_SEPARATORS[kind].join(names)}\n".encode())
            file.writelines(chunk.data for chunk in chunks)
        else:
            write_tables(file, _schema(names), (chunk.data for chunk in chunks), kind)


def write_tables(file: BinaryIO, schema: pa.Schema, tables: Iterable[pa.Table], kind: str) -> None:
    if kind == "parquet":
        from pyarrow.parquet import ParquetWriter

        with ParquetWriter(file, schema) as writer:
            for table in tables:
                writer.write_table(table)
        return
    names, rows = schema.names, (row for table in tables for row in table_rows(table))
    if kind == "jsonl":
        file.writelines(orjson.dumps(dict(zip(names, row, strict=True))) + b"\n" for row in rows)
    else:
        write_rows(file, names, rows, kind)
