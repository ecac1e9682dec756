"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import IO, Any

import python_calamine as calamine

from wsi_core.errors import UnreadableFile
from wsi_core.reading.archives import check_container
from wsi_core.reading.headers import Row, wordiest
from wsi_core.reading.records import as_cell
from wsi_core.reading.streams import Stream

type Merge = tuple[tuple[int, int], tuple[int, int]]  # its first and last row and column
type Sheet = tuple[str, bool, list[Row]]  # its name, whether it is visible, and its cells

_LAST_CELL = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_SPARE_CELLS = 2_000_000  # each takes 32 bytes


def read_sheets(stream: Stream) -> dict[str, list[Row]]:
    """The cells of each sheet that is neither hidden nor blank."""
    sheets = {}
    with stream.random_access() as file:
        check_container(file)
        read = _sparse_sheets if _has_stray_cell(file) else _dense_sheets
        file.seek(0)
        for name, is_visible, rows in read(file):
            if not any(cell.strip() for row in rows for cell in row):
                continue
            if is_visible:
                sheets[name] = rows
            else:
                stream.losses.append(f"left out the hidden sheet “{name}”. Unhide it to read it.")
    return sheets


def _has_stray_cell(file: IO[bytes]) -> bool:
    """Whether a sheet spans far more cells than it has. Calamine would make room for them all."""
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            if not entry.filename.startswith("xl/worksheets/"):
                continue
            with archive.open(entry) as sheet:
                last = _LAST_CELL.search(sheet.read(4096))
            if last:
                width = sum((letter - 64) * 26**n for n, letter in enumerate(last[1][::-1]))
                if width * int(last[2]) > _SPARE_CELLS + entry.file_size // 10:
                    return True
    return False


def _dense_sheets(file: IO[bytes]) -> Iterator[Sheet]:
    try:
        book = calamine.CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
                rows = list(map(_cells, sheet.to_python(skip_empty_area=False)))
                with suppress(calamine.MergedCellsNotSupported):
                    _fill_merged(rows, sheet.merged_cell_ranges)
                yield about.name, about.visible == calamine.SheetVisibleEnum.Visible, rows
    except calamine.CalamineError as error:
        raise _unopened(error) from error


def _sparse_sheets(file: IO[bytes]) -> Iterator[Sheet]:
    """Many times slower, but only the cells that hold something take room."""
    import openpyxl

    try:
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                rows = [
                    {place: cell for place, cell in enumerate(_cells(row)) if cell.strip()}
                    for row in filter(None, sheet.values)
                ]
                used = sorted({place for row in rows for place in row})
                cells = [[row.get(place, "") for place in used] for row in rows if row]
                yield sheet.title, sheet.sheet_state == "visible", cells
    except (KeyError, ValueError, TypeError, SyntaxError) as error:
        raise _unopened(error) from error


def _cells(values: Iterable[Any]) -> Row:
    return [value if type(value) is str else as_cell(value) for value in values]


def _fill_merged(rows: list[Row], merges: Sequence[Merge]) -> None:
    """A cell that spans rows describes them all. The text itself is not repeated."""
    text = wordiest(rows, len(rows[0])) if merges and rows else None
    for (top, column), (bottom, _) in merges:
        if column != text and top < len(rows) and column < len(rows[top]):
            for row in filter(any, rows[top + 1 : bottom + 1]):
                row[column] = rows[top][column]


def _unopened(error: Exception) -> UnreadableFile:
    return UnreadableFile(
        f"the workbook cannot be opened ({error}). Save it again, without a password."
    )
