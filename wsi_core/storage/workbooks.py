"""Excel workbooks, written a row at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import chain, islice
from numbers import Real
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from wsi_core.errors import WsiError

type Rows = Iterable[Sequence[Any]]

_SHEET_ROWS = 1_048_575  # under the header
_CELL_CHARACTERS = 32_767


@contextmanager
def workbook(file: BinaryIO) -> Iterator[Any]:
    import xlsxwriter

    zipped = BytesIO()  # a write that fails would leave xlsxwriter's archive open
    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        try:
            with xlsxwriter.Workbook(zipped, options) as book:
                yield book
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as that of a full disk
    file.write(zipped.getbuffer())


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
