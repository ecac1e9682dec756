"""The numbers that a spreadsheet shows beside the rows of a table."""

from collections.abc import Iterable, Mapping, Sequence

from wsi_core.reading.delimited import read_delimited
from wsi_core.reading.headers import Row, under_header
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.report import listed
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.reading.tables import Table

type RowNumber = int | str
"""Such as 7; or "7 (Letters)", in a table that is made of several sheets."""

_NAMED = 5


def row_numbers(source: Source, table: Table) -> Sequence[RowNumber]:
    """Titles, the header and blank rows count. Records, as in JSON, are numbered from 1."""
    with opened(source) as stream:
        kind = kind_of(stream)
        if kind in ("delimited", "plain"):
            return _last_filled(read_delimited(stream)[0], len(table.rows))
        if kind == "spreadsheet":
            from wsi_core.reading.workbooks import read_sheets

            return _on_sheets(read_sheets(stream), table.rows)
    return range(1, len(table.rows) + 1)


def named_rows(numbers: Sequence[RowNumber]) -> str:
    """As in "rows 4, 9 and 12"."""
    return f"row{'s' * (len(numbers) > 1)} {listed(list(map(str, numbers)), _NAMED)}"


def _last_filled(cells: Iterable[Row], count: int) -> list[int]:
    """A table is the last rows that hold something: whatever else does is above it."""
    filled = [number for number, row in enumerate(cells, start=1) if any(map(str.strip, row))]
    return filled[len(filled) - count :]


def _on_sheets(sheets: Mapping[str, list[Row]], rows: list[Row]) -> Sequence[RowNumber]:
    """A sheet is part of the table if its rows come next there, in any order of columns."""
    found: list[tuple[int, str]] = []
    for name, cells in sheets.items():
        own = list(under_header(iter(cells), None, [])[1])
        if list(map(_content, own)) == list(map(_content, rows[len(found) :][: len(own)])):
            found += [(number, name) for number in _last_filled(cells, len(own))]
    if len({name for _, name in found}) > 1:
        return [f"{number} ({name})" for number, name in found]
    return [number for number, _ in found]


def _content(row: Row) -> list[str]:
    return sorted(filter(None, row))
