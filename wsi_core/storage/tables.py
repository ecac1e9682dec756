"""The one writer of tables. In each format, text stays text and accents survive."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from wsi_core.errors import WsiError
from wsi_core.storage.files import new_file, to_json
from wsi_core.storage.workbooks import Rows, add_sheets, workbook

type Encoded = pa.Buffer | pa.Table

KINDS = ("csv", "tsv", "xlsx", "jsonl", "parquet")
MIME_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_SEPARATORS = {"csv": ",", "tsv": "\t"}
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class TableFormat:
    """The options concern CSV and TSV, and suit a spreadsheet by default."""

    kind: str
    marked: bool = True  # without a byte-order mark, Excel garbles accents
    guarded: bool = True  # an apostrophe keeps a cell from running as a formula
    quoted: bool = True

    @classmethod
    def of(cls, path: str | Path, otherwise: str | None = None) -> "TableFormat":
        """The format that a file's name says."""
        suffix = Path(path).suffix
        if kind := suffix.lower()[1:] if suffix.lower()[1:] in KINDS else otherwise:
            return cls(kind)
        raise WsiError(
            f"Cannot write a {suffix} file. Choose .csv, .tsv, .xlsx, .jsonl or .parquet."
        )

    def write_rows(self, file: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
        rows, size = iter(rows), None if self.kind == "parquet" else _ROWS_AT_ONCE
        batches = iter(lambda: list(islice(rows, size)), [])
        tables = (pa.table(list(map(_column, zip(*b, strict=True))), columns) for b in batches)
        self.write(file, columns, map(self.encode, tables))

    def encode(self, table: pa.Table) -> Encoded:
        """The slow part of `write`, which threads can do. Dictionary columns are the quickest."""
        if self.kind not in _SEPARATORS:
            return table.cast(pa.schema((f.name, _plain(f.type)) for f in table.schema))
        if not len(table):
            return pa.py_buffer(b"")
        columns = [self._written(column.combine_chunks()) for column in table.columns]
        columns[-1] = joined([columns[-1], _text("")], "\n")
        lines = joined(columns, _SEPARATORS[self.kind])
        return lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]

    def write(self, file: BinaryIO, columns: Sequence[str], parts: Iterable[Encoded]) -> None:
        rows = (row for table in parts for row in _rows_of(table))
        if self.kind in _SEPARATORS:
            header = self.encode(pa.table([_column([name]) for name in columns], columns))
            file.writelines(chain(["\ufeff".encode() * self.marked, header], parts))
        elif self.kind == "jsonl":
            file.writelines(to_json(dict(zip(columns, row, strict=True))) + b"\n" for row in rows)
        elif self.kind == "xlsx":
            with workbook(file) as book:
                add_sheets(book, "Table", columns, rows)
        else:
            _write_parquet(file, columns, iter(parts))

    def _written(self, cells: pa.Array) -> pa.Array:
        if pa.types.is_dictionary(cells.type):
            return self._written(cells.dictionary).take(cells.indices)
        kind, cells = cells.type, cells.cast(pa.large_string())
        is_text = pa.types.is_large_string(kind)
        if pa.types.is_floating(kind):  # or a column of ones would be read back as integers
            cells = pc.if_else(pc.utf8_is_digit(cells), joined([cells, _text(".0")]), cells)
        if is_text and self.guarded:
            is_formula = pc.and_not(
                pc.match_substring_regex(cells, r"^[=+\-@\t\r]"),
                pc.match_substring_regex(cells, r"^[+-]\d+(\.\d+)?$"),
            )
            cells = pc.if_else(is_formula, joined([_text("'"), cells]), cells)
        if is_text and self.quoted:
            quoted = joined([_text('"'), pc.replace_substring(cells, '"', '""'), _text('"')])
            is_risky = pc.match_substring_regex(cells, f'[{_SEPARATORS[self.kind]}"\r\n]')
            cells = pc.if_else(is_risky, quoted, cells)
        return cells.fill_null("")


def write_table(path: str | Path, columns: Sequence[str], rows: Rows) -> None:
    """Stream rows to a file in the format that its name says, or else as CSV."""
    with new_file(path) as file:
        TableFormat.of(path, "csv").write_rows(file, columns, rows)


def table_bytes(columns: Sequence[str], rows: Rows, kind: str = "csv") -> bytes:
    """The same file in memory, for a download."""
    file = io.BytesIO()
    TableFormat(kind).write_rows(file, columns, rows)
    return file.getvalue()


def joined(columns: Sequence[Any], separator: str = "") -> pa.Array:
    return pc.binary_join_element_wise(*columns, _text(separator))


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def _plain(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _column(cells: Sequence[Any]) -> pa.Array:
    """Numbers stay numbers, unless there is text among them."""
    if not any(isinstance(cell, str) for cell in cells):
        with suppress(pa.ArrowInvalid, OverflowError):
            return pa.array(cells, from_pandas=True)
    texts = [None if c is None or c != c else str(c).encode(errors="replace") for c in cells]
    return pa.array(texts, pa.large_string())


def _rows_of(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(_ROWS_AT_ONCE):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _write_parquet(file: BinaryIO, columns: Sequence[str], tables: Iterator[pa.Table]) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(tables, pa.schema((name, pa.large_string()) for name in columns).empty_table())
    with ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
