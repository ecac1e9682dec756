import csv
import datetime
import gzip
import io
import json
import pickle

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.samples import documents, save, texts
from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.formats import TextColumnNeeded
from wsi_core.reading.tables import Table, read_table

HEADER = ["no", "Remark", "Date"]
ROWS = [
    ["1", 'The café said "closed", and that was all; we left.', "1999-03-04"],
    ["2", "null", "04/03/2001"],
    ["NA", "One line about the bank\nand then another line about it.", ""],
    ["4", '"None" is a word, and so is nan in Zürich.', "38354"],
]
TABLE = Table(tuple(HEADER), ROWS)


def delimited(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("above", [[], [["Survey, 2020"], []], [["Survey", "", ""], ["", "", ""]]])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_tables_as_people_save_them(tmp_path, separator, quoting, above, encoding):
    rows = [*above, HEADER, *ROWS[:2], [], ["", "", ""], *ROWS[2:]]
    content = delimited(rows, delimiter=separator, quoting=quoting).encode(encoding)
    assert read_table(save(tmp_path / "a.csv", content)) == TABLE


def test_every_format_gives_the_same_table_and_documents(tmp_path):
    records = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "a.parquet")
    for path in [
        save(tmp_path / "a.csv", "sep=;\r\n" + delimited([HEADER, *ROWS], delimiter=";")),
        save(tmp_path / "a.jsonl", "\n\n".join(map(json.dumps, records))),
        save(tmp_path / "b.jsonl", "\r\n".join(map(json.dumps, records)).encode("utf-16")),
        save(tmp_path / "a.json", json.dumps({"count": 4, "data": records}, indent=2)),
        save(tmp_path / "b.json", json.dumps(records)),
        workbook(tmp_path / "a.xlsx", Notes=[["Read me"]], Data=[["Survey"], [], HEADER, *ROWS]),
        tmp_path / "a.parquet",
    ]:
        for file in (path, save(tmp_path / f"{path.name}.gz", gzip.compress(path.read_bytes()))):
            assert read_table(file) == TABLE
            found = documents(file)
            assert [document.text for document in found] == [row[1] for row in ROWS]
            assert [d.meta.get("year") for d in found] == ["1999", "2001", None, "2005"]
            assert found[2].meta == {"file": file.name, "no": "NA"}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('ab ,;"\t\n|', max_size=8), min_size=2, max_size=2), max_size=6),
    st.sampled_from(",;\t"),
)
def test_what_csv_writes_is_read_back(tmp_path_factory, cells, separator):
    rows = [["w", *row] for row in cells]
    content = delimited([["word", "context", "label"], *rows], delimiter=separator)
    assert read_table(save(tmp_path_factory.getbasetemp() / "a.csv", content)).rows == rows


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("text\nOne, two and three.\nFour, five.\n", ["One, two and three.", "Four, five."]),
        ("id,text,year\n1,One, two,1999\n2,Three,2000\n", ["One, two", "Three"]),
        (
            "1,The first row is data.\n2,So is this one.\n",
            ["The first row is data.", "So is this one."],
        ),
        ('id, text\n1, "One, two"\n', ["One, two"]),
        (",text\n0,One\n1,Two\n", ["One", "Two"]),
        ('id\ttext\n1\t"Open\n2\tShut"\n', ['"Open', 'Shut"']),
        ("id,text\n1," + "long " * 40_000 + "\n", ["long " * 40_000]),
        ("编号,正文\n1,这是一个关于银行和河岸的句子\n", ["这是一个关于银行和河岸的句子"]),
    ],
    ids=range(8),
)
def test_awkward_tables(tmp_path, content, expected):
    assert texts(save(tmp_path / "a.csv", content)) == expected


def test_sheets_with_the_same_text_column_are_all_read(tmp_path):
    path = workbook(
        tmp_path / "a.xlsx",
        Old=[["id", "text", "date"], [7, "An old bank.", datetime.date(1950, 1, 2)]],
        New=[["ID", "Text"], [8, "New."]],
    )
    assert [
        (d.text, d.meta["sheet"], d.meta["id"], d.meta.get("date")) for d in documents(path)
    ] == [
        ("An old bank.", "Old", "7", "1950-01-02"),
        ("New.", "New", "8", None),
    ]


def test_an_unclear_text_column_is_asked_for(tmp_path):
    path = save(tmp_path / "a.csv", "question,answer\nWhere is the bank?,It is over there.\n")
    for wanted in (None, "missing"):
        with pytest.raises(TextColumnNeeded, match=r"a\.csv: .*--text-column") as caught:
            texts(path, wanted)
        assert pickle.loads(pickle.dumps(caught.value)).columns == ("question", "answer")
    assert texts(path, "Answer") == ["It is over there."]


def test_json_as_python_writes_it(tmp_path):
    records = [
        {"text": None, "id": 1},
        {
            "text": "Half \ud83d emoji.\r\nNext.",
            "score": float("nan"),
            "file": "x",
            "tags": ["a", 2],
        },
        {"text": "Nested.", "meta": {"by": {"name": "Ann"}, "date": 946771200, "note": None}},
    ]
    first, second = documents(save(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records))))
    assert first.text == "Half \ufffd emoji.\nNext."
    assert first.meta == {"file": "a.jsonl", "original file": "x", "tags": "a, 2"}
    assert (second.meta["meta.by.name"], second.meta["year"]) == ("Ann", "2000")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"text": "one"}\n{"text": "tw', "line 2"),
        ("a.json", '[{"text": "one"},\n{"text": "tw', "line 2"),
        ("a.jsonl", '{"text": ' + "[" * 5000 + "]" * 5000 + "}", "nested"),
        ("a.csv", 'id,text\n1,"one, two"\n2,"cut sh', "row 3"),
        ("a.csv", "text\n" + "x" * 30_000, "limit"),
    ],
    ids=range(5),
)
def test_broken_tables_name_the_place(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "RECORD", 20_000)
    with pytest.raises(UnreadableFile, match=cause):
        texts(save(tmp_path / name, content))
