"""Tables for spreadsheets, in which text stays text and accents survive."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from numbers import Real
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from wsi_core.errors import WsiError
from wsi_core.exports.files import new_file

Rows: TypeAlias = Iterable[Sequence[Any]]

MIME_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)[=+\-@\t\r]")
_SHEET_ROWS = 1_048_575  # under the header
_CELL_CHARACTERS = 32_767


def write_table(path: str | Path, columns: Sequence[str], rows: Rows) -> None:
    """Stream rows to a file: XLSX or TSV if its name ends so, and otherwise CSV."""
    kind = Path(path).suffix.lower().lstrip(".")
    with new_file(path) as file:
        write_rows(file, columns, rows, kind if kind in MIME_TYPES else "csv")


def table_bytes(columns: Sequence[str], rows: Rows, kind: str = "csv") -> bytes:
    """The same file in memory, for a download."""
    file = io.BytesIO()
    write_rows(file, columns, rows, kind)
    return file.getvalue()


def write_rows(file: BinaryIO, columns: Sequence[str], rows: Rows, kind: str) -> None:
    if kind == "xlsx":
        with workbook(file) as book:
            add_sheets(book, "Table", columns, rows)
        return
    text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")  # Excel needs the BOM
    try:
        writer = csv.writer(text, delimiter="\t" if kind == "tsv" else ",")
        writer.writerows(map(guarded, row) for row in chain([columns], rows))
    finally:
        text.detach()


def guarded(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


@contextmanager
def workbook(file: BinaryIO) -> Iterator[Any]:
    from tempfile import TemporaryDirectory

    import xlsxwriter

    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        with xlsxwriter.Workbook(file, options) as book:
            yield book


def add_sheets(book: Any, name: str, columns: Sequence[str], rows: Rows) -> None:
    """One sheet, or as many as Excel's limit on rows calls for."""
    rows, bold, number = iter(rows), book.add_format({"bold": True}), 1
    while (sample := list(islice(rows, min(50, _SHEET_ROWS)))) or number == 1:
        sheet = book.add_worksheet(name if number == 1 else f"{name} {number}")
        sheet.freeze_panes(1, 0)
        for place, column in enumerate(zip(columns, *sample, strict=False)):
            sheet.set_column(place, place, min(60, 2 + max(len(str(cell)) for cell in column)))
        sheet.set_row(0, None, bold)
        body = chain([columns], sample, islice(rows, _SHEET_ROWS - len(sample)))
        for row, cells in enumerate(body):
            for place, cell in enumerate(cells):
                _write_cell(sheet, row, place, cell)
        number += 1


def _write_cell(sheet: Any, row: int, place: int, cell: Any) -> None:
    if cell is None or cell == "":
        return
    if not isinstance(cell, str | bool) and isinstance(cell, Real):
        if math.isfinite(cell):
            sheet.write_number(row, place, cell)
        return
    text = str(cell)
    if len(text) > _CELL_CHARACTERS:
        raise WsiError(
            f"Row {row} has a cell of {len(text):,} characters, and Excel holds at most "
            f"{_CELL_CHARACTERS:,}. Write a .csv file instead."
        )
    if text.startswith("<r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, place, "<", "r", text[2:])
    else:
        sheet.write_string(row, place, text)
