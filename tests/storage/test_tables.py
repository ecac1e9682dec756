import csv
import io

import numpy as np
import openpyxl
import pytest

from wsi_core import WsiError
from wsi_core.storage import workbooks
from wsi_core.storage.tables import table_bytes, write_table

FORMULAS = ["=1+1", "+a", "-a", "@SUM(A1)", "-1+1"]
PLAIN = ["café", "<b>&", "<r>x</r>", 'a "b",\tc\nd', "שלום", "-0.5", "http://example.org", "007"]


def test_csv_guards_formulas_and_changes_nothing_else():
    data = table_bytes(["text", "n"], [(text, -1) for text in FORMULAS + PLAIN])
    assert data.startswith(b"\xef\xbb\xbf")
    _, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert rows == [[text, "-1"] for text in [f"'{formula}" for formula in FORMULAS] + PLAIN]


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    write_table(tmp_path / "a.XLSX", ["text", "n"], ((t, np.int64(2)) for t in FORMULAS + PLAIN))
    _, *rows = openpyxl.load_workbook(io.BytesIO((tmp_path / "a.XLSX").read_bytes())).active
    assert [(a.value, a.data_type, b.value) for a, b in rows] == [
        (text, "s", 2) for text in FORMULAS + PLAIN
    ]


def test_rows_past_excels_limit_go_to_further_sheets(monkeypatch):
    monkeypatch.setattr(workbooks, "_SHEET_ROWS", 2)
    book = openpyxl.load_workbook(io.BytesIO(table_bytes(["n"], [[1], [2], [3]], "xlsx")))
    assert [list(sheet.values) for sheet in book] == [[("n",), (1,), (2,)], [("n",), (3,)]]


def test_a_failure_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.xlsx"
    path.write_text("old")
    with pytest.raises(WsiError, match="Excel holds at most"):
        write_table(path, ["text"], [["x" * 40_000]])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
