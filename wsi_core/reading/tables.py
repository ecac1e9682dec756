"""Tables as people save them: CSV, TSV, spreadsheets, JSON Lines and Parquet, all as strings."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from wsi_core.errors import UnreadableFile
from wsi_core.reading.columns import is_known_name
from wsi_core.reading.delimited import read_delimited
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.records import Record, as_cell, read_json, read_parquet
from wsi_core.reading.sources import Source
from wsi_core.reading.streams import Stream, damaged, opened

Row = list[str]
_DATA = re.compile(r"[-+]?\d[\d.,:/ -]*|.{200,}|(\S+\s+){3,}\S+[.!]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Table:
    """Column names are distinct and not empty, and every row has one cell for each."""

    columns: tuple[str, ...]
    rows: list[Row]


def read_table(path: str | Path | Source) -> Table:
    with open_table(path) as (columns, rows):
        return Table(columns, list(rows))


@contextmanager
def open_table(
    path: str | Path | Source, *, peek: bool = False
) -> Iterator[tuple[tuple[str, ...], Iterator[Row]]]:
    """The columns of a table, and its rows as a stream.

    JSON has no header, so it is read twice. With `peek`, its first records give the columns.
    """
    source = path if isinstance(path, Source) else Source.of_file(path)
    with opened(source) as stream:
        kind = kind_of(stream)
        if kind in ("delimited", "plain"):
            yield _under_header(*read_delimited(stream))
            return
        if kind not in ("json", "parquet", "spreadsheet"):
            raise UnreadableFile("this is not a table. Save it as CSV, TSV, XLSX or JSON Lines.")
        records: Iterator[Record] = islice(read_records(stream, kind), 100 if peek else None)
        columns = tuple({name: None for record in records for name in record})
    with opened(source) as stream:
        records = read_records(stream, kind)
        yield columns, ([record.get(name, "") for name in columns] for record in records)


def read_records(stream: Stream, kind: str) -> Iterator[Record]:
    """The rows of any table. Those of a workbook come sheet after sheet."""
    if kind == "json":
        return read_json(stream)
    if kind == "parquet":
        return read_parquet(stream)
    tables = (
        read_sheets(stream) if kind == "spreadsheet" else [_under_header(*read_delimited(stream))]
    )
    return (dict(zip(columns, row, strict=True)) for columns, rows in tables for row in rows)


def read_sheets(stream: Stream) -> list[tuple[tuple[str, ...], Iterator[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    from wsi_core.reading.archives import check_container

    try:
        with stream.random_access() as file:
            check_container(file)
            book = CalamineWorkbook.from_filelike(file)
            sheets = [
                [
                    [as_cell(value) for value in row]
                    for row in book.get_sheet_by_name(name).to_python()
                ]
                for name in book.sheet_names
            ]
    except CalamineError as error:
        raise damaged("the workbook has a password, or") from error
    return [_under_header(iter(sheet), " ") for sheet in sheets if sheet]


def _under_header(rows: Iterator[Row], separator: str) -> tuple[tuple[str, ...], Iterator[Row]]:
    """Pass over titles and blank rows, name the columns, and give each row one cell for each."""
    filled = (row for row in rows if any(map(str.strip, row)))
    sample = list(islice(filled, 200))
    if not sample:
        raise UnreadableFile("the table is empty. Leave it out, or save it again.")
    sample = sample[_header_place(sample) :]
    header = sample[0]
    has_header = any(map(is_known_name, header)) or not any(_DATA.fullmatch(c) for c in header)
    body = sample[1:] if has_header else sample
    width = max(_extent(row[: len(header)]) for row in sample)
    columns = _distinct(header[:width] if has_header else [""] * width)
    wordiest = max(range(width), key=lambda i: sum(len(row[i]) for row in body if len(row) > i))

    def fitted(row: Row) -> Row:
        surplus = _extent(row) - width
        if surplus <= 0:
            return row[:width] + [""] * (width - len(row))
        end = wordiest + surplus + 1  # a separator in the text that nobody put in quotation marks
        return [*row[:wordiest], separator.join(row[wordiest:end]), *row[end : width + surplus]]

    return columns, (row if len(row) == width else fitted(row) for row in chain(body, filled))


def _extent(row: Row) -> int:
    """The number of cells, up to the last that is not blank."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _header_place(sample: list[Row]) -> int:
    """The header is the first row as wide as the table, unless an earlier one names columns."""
    width = Counter(map(_extent, reversed(sample))).most_common(1)[0][0]
    top = sample[:20]
    names = [sum(map(is_known_name, row)) for row in top]
    wide = next(
        (
            place
            for place, row in enumerate(top)
            if _extent(row) >= width and 2 * sum(map(bool, row)) >= width
        ),
        0,
    )
    best = max(range(min(len(top), wide + 4)), key=names.__getitem__)
    is_named = 2 * names[best] > sum(map(bool, top[best])) or names[best] > 1
    return best if is_named and (best < wide or not names[wide]) else wide


def _distinct(header: Row) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        while name in names:
            name = f"{name} {number}"
        names[name] = None
    return tuple(names)
