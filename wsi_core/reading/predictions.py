"""Tables of contexts go back to their owner with the same rows, and predictions beside them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa

from wsi_core.errors import WsiError
from wsi_core.reading.columns import find_column, plain_name
from wsi_core.reading.contexts import ContextTable
from wsi_core.reading.json_records import Fields
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.records import TYPED_KINDS, as_cell, typed_records
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.storage.files import new_file, to_json
from wsi_core.storage.tables import TableFormat
from wsi_core.storage.workbooks import add_sheets, workbook

_BREAK = re.compile(r"[\t\r\n]")
_DOUBLED_QUOTES = re.compile(r'(?m)(^|[\t,;])"([^"\t\n]*"")+[^"\t\n]*"([\t,;]|\r?$)')


def prediction_format(out: Path, inputs: Sequence[Source] = ()) -> TableFormat:
    """The format that `out` names, unless writing there would lose one of the inputs."""
    if out.expanduser().resolve() in {Path(source.path).resolve() for source in inputs}:
        raise WsiError(f"{out} is among the inputs, and would be lost. Name another (--out).")
    named = TableFormat.of(out, "tsv" if out.suffix.lower() in ("", ".txt") else None)
    return replace(named, marked=named.kind == "csv")  # a TSV file is for programs


def with_predictions(
    tables: Sequence[ContextTable], predictions: Mapping[str, Sequence[Any]]
) -> dict[str, list[Any]]:
    """The columns of the tables, one table after another, and `predict_NAME` for each name."""
    columns: dict[str, list[Any]] = {name: [] for table in tables for name in table.columns}
    for table in tables:
        for name, cells in columns.items():
            place = table.columns.index(name) if name in table.columns else None
            cells += ["" if place is None else row[place] for row in table.rows]
    if "note" in predictions:
        own = (table.notes.get(row, "") for table in tables for row in range(len(table.rows)))
        notes = [note or other for note, other in zip(predictions["note"], own, strict=True)]
        predictions = {**predictions, "note": notes}
    for name, answers in predictions.items():
        plain = plain_name(f"predict_{name}")
        given = find_column(columns, [plain, f"{plain}s"])  # TWSI has "ids"
        columns[given or f"predict_{name}"] = list(answers)
    return columns


def write_predictions(
    out: Path, columns: Mapping[str, list[Any]], inputs: Sequence[Source]
) -> None:
    """A TSV file holds each cell exactly as it was, because scorers count its characters."""
    table_format = prediction_format(out, inputs)
    if table_format.kind == "tsv":
        cells = (cell for column in (columns, *columns.values()) for cell in column)
        breaks = any(isinstance(cell, str) and _BREAK.search(cell) for cell in cells)
        quoted = breaks or any(map(_doubles_quotes, inputs))
        table_format = replace(table_format, guarded=False, quoted=quoted)
    records = _originals(inputs) if table_format.kind in ("jsonl", "parquet", "xlsx") else None
    with new_file(out) as file:
        if records is None:
            table_format.write_rows(file, list(columns), zip(*columns.values(), strict=True))
        else:
            _write_typed(file, table_format, records, columns)


def _originals(inputs: Sequence[Source]) -> list[Fields] | None:
    """The inputs' records with their types and nesting, if they are of a format that has them."""
    records: list[Fields] = []
    for source in inputs:
        with opened(source) as stream:
            if (kind := kind_of(stream)) not in TYPED_KINDS:
                return None
            records += typed_records(stream, kind)
    return records or None


def _write_typed(
    file: BinaryIO, table_format: TableFormat, records: list[Fields], flat: Mapping[str, list[Any]]
) -> None:
    for name, cells in flat.items():
        if plain_name(name).startswith("predict"):
            for record, cell in zip(records, cells, strict=True):
                # A column such as "predicted" is the user's own, and keeps its type.
                if name not in record or as_cell(record[name]) != cell:
                    record[name] = cell
    if table_format.kind == "jsonl":
        file.writelines(to_json(record) + b"\n" for record in records)
    elif table_format.kind == "parquet":
        names = list({name: None for record in records for name in record})
        columns = [_typed_column([record.get(name) for record in records]) for name in names]
        table_format.write(file, names, [pa.table(columns, names)])
    else:  # a sheet has numbers, but no nesting
        rows = (
            [r[name] if type(r.get(name)) in (int, float) else flat[name][row] for name in flat]
            for row, r in enumerate(records)
        )
        with workbook(file) as book:
            add_sheets(book, "Table", list(flat), rows)


def _typed_column(values: list[Any]) -> pa.Array:
    """Parquet has one type a column, so one of mixed types becomes text."""
    try:
        column = pa.array(values)
        if "struct<>" not in str(column.type):  # which Parquet cannot store
            return column
    except (pa.ArrowException, OverflowError):
        pass
    return pa.array(map(as_cell, values), pa.large_string())


def _doubles_quotes(source: Source) -> bool:
    """Whether a file wraps cells in quotation marks. RUSSE's format does not."""
    with opened(source) as stream:
        return bool(_DOUBLED_QUOTES.search(stream.opening()))
