"""Excel and OpenDocument workbooks."""

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from wsi_core.errors import UnreadableFile
from wsi_core.reading.archives import check_container
from wsi_core.reading.records import as_cell
from wsi_core.reading.streams import Stream


def read_sheets(stream: Stream) -> dict[str, list[list[str]]]:
    """The cells of each sheet that is neither hidden nor blank."""
    sheets = {}
    try:
        with stream.random_access() as file:
            check_container(file)
            book = CalamineWorkbook.from_filelike(file)
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                values = book.get_sheet_by_name(sheet.name, load_merged_cells=False).iter_rows()
                rows = [[v if type(v) is str else as_cell(v) for v in row] for row in values]
                if any(cell.strip() for row in rows for cell in row):
                    sheets[sheet.name] = rows
    except CalamineError as error:
        raise UnreadableFile(
            f"the workbook cannot be opened ({error}). Save it again, without a password."
        ) from error
    return sheets
