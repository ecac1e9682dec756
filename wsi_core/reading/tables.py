"""Tables as people save them: CSV, TSV, spreadsheets, JSON Lines and Parquet, all as strings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice, repeat, tee
from pathlib import Path

from wsi_core.errors import UnreadableFile
from wsi_core.reading.columns import find_column, is_known_name, is_text_name, plain_name
from wsi_core.reading.delimited import read_delimited
from wsi_core.reading.headers import Headed, Row, under_header, wordiest
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.records import TYPED_KINDS, Record, flat_records
from wsi_core.reading.report import counted
from wsi_core.reading.source import Source
from wsi_core.reading.streams import Stream, opened

_PEEKED = 1000  # records


@dataclass(frozen=True, slots=True)
class Table:
    """Column names are distinct and not empty, and every row has one cell for each."""

    columns: tuple[str, ...]
    rows: list[Row]
    losses: Sequence[str] = field(default=(), compare=False)


def read_table(path: str | Path | Source) -> Table:
    losses: list[str] = []
    with open_table(path, losses=losses) as (columns, rows):
        return Table(columns, list(rows), losses)


@contextmanager
def open_table(
    path: str | Path | Source, *, peek: bool = False, losses: list[str] | None = None
) -> Iterator[Headed]:
    """The columns of a table, and its rows as a stream. `losses` is told what was left out.

    JSON has no header, so it is read twice. With `peek`, its first records give the columns.
    """
    source = path if isinstance(path, Source) else Source.of_file(path)
    losses = [] if losses is None else losses
    with opened(source) as stream:
        kind = kind_of(stream)
        if kind in ("delimited", "plain"):
            yield under_header(*read_delimited(stream), stream.losses)
            losses += stream.losses
            return
        if kind not in (*TYPED_KINDS, "spreadsheet"):
            raise UnreadableFile("this is not a table. Save it as CSV, TSV, XLSX or JSON Lines.")
        records: Iterator[Record] = islice(read_records(stream, kind), _PEEKED if peek else None)
        if kind == "spreadsheet":  # it is in memory by now
            records, again = tee(records)
        columns = tuple({name: None for record in records for name in record})
        if not columns:
            raise UnreadableFile("the table has no rows. Leave it out, or save it again.")
        losses += stream.losses
        if kind == "spreadsheet":
            yield columns, _as_rows(again, columns)
            return
    with opened(source) as stream:
        yield columns, _as_rows(read_records(stream, kind), columns)


def column_names(source: Source) -> list[str]:
    """The columns that could be chosen for the text, on any sheet."""
    with opened(source) as stream:
        if (kind := kind_of(stream)) == "spreadsheet":
            records = [dict.fromkeys(sheet.columns, "") for sheet in _sheets(stream).values()]
        else:
            records = list(islice(read_records(stream, kind), _PEEKED))
    return list({name: None for record in records for name in record})


def _as_rows(records: Iterator[Record], columns: tuple[str, ...]) -> Iterator[Row]:
    return ([record.get(name, "") for name in columns] for record in records)


def read_records(
    stream: Stream, kind: str, *, text_columns: Sequence[str] = (), name_sheets: bool = False
) -> Iterator[Record]:
    """The rows of any table. `name_sheets` adds "sheet" when they come from several."""
    if kind in TYPED_KINDS:
        return flat_records(stream, kind)
    if kind != "spreadsheet":
        return _records(*under_header(*read_delimited(stream), stream.losses))
    sheets = _sheets(stream)
    tables = _main_sheets(sheets, text_columns)
    for name, sheet in sheets.items():
        if name in tables:
            stream.losses += (f"on the sheet “{name}”, {loss}" for loss in sheet.losses)
        else:
            stream.losses.append(
                f"left out the sheet “{name}” ({counted(len(sheet.rows), 'row')}), whose columns "
                "differ from the rest. To read it, give its text column the same name as theirs."
            )
    if name_sheets and len(tables) > 1:
        return ({"sheet": name} | row for name, table in tables.items() for row in _records(*table))
    return chain.from_iterable(_records(*table) for table in tables.values())


def _records(columns: tuple[str, ...], rows: Iterator[Row]) -> Iterator[Record]:
    return map(dict, map(zip, repeat(columns), rows))


def _sheets(stream: Stream) -> dict[str, Table]:
    from wsi_core.reading.workbooks import read_sheets

    sheets = {}
    for name, cells in read_sheets(stream).items():
        losses: list[str] = []
        columns, rows = under_header(iter(cells), None, losses)
        sheets[name] = Table(columns, list(rows), losses)
    return sheets


def _main_sheets(sheets: dict[str, Table], wanted: Sequence[str]) -> dict[str, Headed]:
    """The sheet with most text, and the others that are like it. The rest hold notes."""
    if len(sheets) < 2:
        return {name: (sheet.columns, iter(sheet.rows)) for name, sheet in sheets.items()}
    wanted = [plain_name(name) for name in wanted]

    def weight(sheet: Table) -> tuple[bool, bool, int]:
        is_wanted, is_named = find_column(sheet.columns, wanted), map(is_known_name, sheet.columns)
        return bool(is_wanted), any(is_named), sum(len(cell) for row in sheet.rows for cell in row)

    def text_of(sheet: Table, names: Sequence[str]) -> str:
        longest = sheet.columns[wordiest(sheet.rows, len(sheet.columns))]
        return find_column(sheet.columns, names) or longest

    main = max(sheets.values(), key=weight)
    text = text_of(main, wanted)
    spelling = {plain_name(column): column for column in main.columns}
    names, tables = [*wanted, plain_name(text)], {}
    for name, sheet in sheets.items():
        own = text_of(sheet, names)
        header = tuple(text if c == own else spelling.get(plain_name(c), c) for c in sheet.columns)
        is_alike = is_text_name(own) or (len(header) > 1 and header == main.columns)
        if plain_name(own) in names or (is_alike and not find_column(main.columns, wanted)):
            tables[name] = header, iter(sheet.rows)
    return tables
