"""Tables as people save them: CSV, TSV, spreadsheets, JSON Lines and Parquet, all as strings."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, repeat, tee
from pathlib import Path

from wsi_core.errors import UnreadableFile
from wsi_core.reading.columns import find_column, is_known_name, plain_name
from wsi_core.reading.delimited import read_delimited
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.records import Record, read_json, read_parquet
from wsi_core.reading.source import Source
from wsi_core.reading.streams import Stream, opened

Row = list[str]
Headed = tuple[tuple[str, ...], Iterator[Row]]  # the names of the columns, and the rows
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
def open_table(path: str | Path | Source, *, peek: bool = False) -> Iterator[Headed]:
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
        if kind == "spreadsheet":  # it is in memory by now
            records, again = tee(records)
        columns = tuple({name: None for record in records for name in record})
        if not columns:
            raise UnreadableFile("the table has no rows. Leave it out, or save it again.")
        if kind == "spreadsheet":
            yield columns, _as_rows(again, columns)
            return
    with opened(source) as stream:
        yield columns, _as_rows(read_records(stream, kind), columns)


def _as_rows(records: Iterator[Record], columns: tuple[str, ...]) -> Iterator[Row]:
    return ([record.get(name, "") for name in columns] for record in records)


def read_records(stream: Stream, kind: str, *, name_sheets: bool = False) -> Iterator[Record]:
    """The rows of any table. `name_sheets` adds "sheet" when they come from several."""
    if kind == "json":
        return read_json(stream)
    if kind == "parquet":
        return read_parquet(stream)
    if kind != "spreadsheet":
        return _records(*_under_header(*read_delimited(stream)))
    from wsi_core.reading.workbooks import read_sheets

    tables = _main_sheets(read_sheets(stream))
    if name_sheets and len(tables) > 1:
        return ({"sheet": name} | row for name, table in tables.items() for row in _records(*table))
    return chain.from_iterable(_records(*table) for table in tables.values())


def _records(columns: tuple[str, ...], rows: Iterator[Row]) -> Iterator[Record]:
    return map(dict, map(zip, repeat(columns), rows))


def _main_sheets(sheets: dict[str, list[Row]]) -> dict[str, Headed]:
    """The sheet with most text, and others with its wordiest column. The rest hold notes."""
    tables = {name: _under_header(iter(rows), " ") for name, rows in sheets.items()}
    if len(tables) < 2:
        return tables

    def weight(name: str) -> tuple[bool, int]:
        is_named = any(map(is_known_name, tables[name][0]))
        return is_named, sum(len(cell) for row in sheets[name] for cell in row)

    main = max(tables, key=weight)
    columns = tables[main][0]
    text = columns[_wordiest(sheets[main], len(columns))]
    spelling = {plain_name(column): column for column in columns}
    return {
        name: (tuple(spelling.get(plain_name(column), column) for column in header), rows)
        for name, (header, rows) in tables.items()
        if find_column(header, [plain_name(text)])
    }


def _wordiest(rows: list[Row], width: int) -> int:
    return max(range(width), key=lambda i: sum(len(row[i]) for row in rows if len(row) > i))


def _under_header(rows: Iterator[Row], separator: str) -> Headed:
    """Pass over titles and blank rows, name the columns, and give each row one cell for each."""
    filled = (row for row in rows if row and (row[0].strip() or "".join(row).strip()))
    sample = list(islice(filled, 200))
    if not sample:
        raise UnreadableFile("the table is empty. Leave it out, or save it again.")
    sample = sample[_header_place(sample) :]
    header = sample[0]
    has_header = any(map(is_known_name, header)) or not any(_DATA.fullmatch(c) for c in header)
    body = sample[1:] if has_header else sample
    width = max(_extent(row[: len(header)]) for row in sample)
    columns = _distinct(header[:width] if has_header else [""] * width)
    wordiest = _wordiest(body, width)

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
