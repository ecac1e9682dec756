"""Tables in which text used to go missing: it is read, or its loss is named."""

import json
import math

import pytest
import xlsxwriter

from tests.reading.samples import accounted, save, texts
from wsi_core.errors import WsiError
from wsi_core.reading import workbooks
from wsi_core.reading.choices import Choices
from wsi_core.reading.finding import find_sources
from wsi_core.reading.numbers import read_numbers
from wsi_core.reading.tables import read_table
from wsi_core.reading.word_lists import read_words

ONE, TWO = "the mill stood still all that winter", "a heron waited by the old weir"
RECORDS = [{"text": ONE, "year": 1901}, {"text": TWO, "year": 1902}]


def dated_texts(path):
    return [(document.text, document.meta.get("year")) for document in accounted(path)[0]]


@pytest.mark.parametrize(
    "value",
    [
        {"x7": RECORDS[0], "x8": RECORDS[1]},
        {"count": 2, "items": {"mill": RECORDS[0], "heron": RECORDS[1]}},
        {"text": {"0": ONE, "1": TWO}, "year": {"0": 1901, "1": 1902}},
        {"text": [ONE, TWO], "year": [1901, 1902]},
        {"columns": ["text", "year"], "index": [0, 1], "data": [[ONE, 1901], [TWO, 1902]]},
        {"train": RECORDS[:1], "test": RECORDS[1:]},
        {"response": {"docs": RECORDS, "found": 2}},
    ],
    ids=range(7),
)
def test_layouts_of_json(tmp_path, value):
    assert dated_texts(save(tmp_path / "a.json", json.dumps(value))) == [
        (ONE, "1901"),
        (TWO, "1902"),
    ]


def test_json_of_texts_by_id_and_of_one_record(tmp_path):
    assert texts(save(tmp_path / "a.json", json.dumps({"d1": ONE, "d2": TWO}))) == [ONE, TWO]
    record = {"title": "Mill", "body": ONE, "author": {"name": "Lee"}}
    assert texts(save(tmp_path / "a.json", json.dumps(record))) == [ONE]


def test_other_records_of_a_json_file_are_named(tmp_path):
    value = {"users": [{"name": "Lee"}] * 3, "posts": RECORDS}
    documents, account = accounted(save(tmp_path / "a.json", json.dumps(value)))
    assert len(documents) == 2
    assert "3 records under “users”" in account.losses[0]


@pytest.mark.parametrize("first", ["text", "content"])
def test_records_that_name_their_text_differently(tmp_path, first):
    records = [{first: ONE}, {"body": TWO}, {"full_text": ONE}, {"remark": TWO}]
    documents, account = accounted(save(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records))))
    assert [document.text for document in documents] == [ONE, TWO, ONE]
    assert "“body” and “full_text”" in account.losses[0]
    assert "1 of 4 rows" in account.losses[1] and "row 4" in account.losses[1]


def test_an_abstract_does_not_stand_in_for_a_missing_text(tmp_path):
    assert texts(save(tmp_path / "a.csv", f"text,abstract\n{ONE},Mills\n,Herons\n")) == [ONE]


@pytest.mark.parametrize(
    "content",
    [f"{ONE},calm\n{TWO},tense\n", f"d1\t{ONE}\nd2\t{TWO}\n", f"review,{ONE}\nreview,{TWO}\n"],
)
def test_a_table_without_a_header(tmp_path, content):
    assert texts(save(tmp_path / "a.csv", content)) == [ONE, TWO]


@pytest.mark.parametrize(
    "header", ["0,1", "who,What did you see on your walk?", "speaker name,words as spoken"]
)
def test_unusual_headers_are_headers(tmp_path, header):
    table = read_table(save(tmp_path / "a.csv", f"{header}\nLee,{ONE}\nRoe,{TWO}\n"))
    assert (",".join(table.columns), len(table.rows), table.losses) == (header, 2, [])


@pytest.mark.parametrize("separator", "\t, ")
@pytest.mark.parametrize("name", ["text", "said"])
def test_as_r_writes_a_table(tmp_path, separator, name):
    rows = [
        ['"year"', f'"{name}"'],
        ['"1"', "1901", f'"{ONE} \\"so\\""'],
        ['"2"', "NA", f'"{TWO}"'],
    ]
    path = save(tmp_path / "a.tsv", "".join(separator.join(row) + "\n" for row in rows))
    assert dated_texts(path) == [(f'{ONE} "so"', "1901"), (TWO, None)]


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ('7\t"One.\nTwo."\n8\t"A ""b"""\n', ["One.\nTwo.", 'A "b"']),
        ('7\t"Open\n8\t"So", he said\n', ['"Open', '"So", he said']),
    ],
)
def test_quoting_that_shows_late(tmp_path, late, expected):
    assert (
        texts(save(tmp_path / "a.tsv", "id\ttext\n" + "1\tmill\n" * 2500 + late))[2500:] == expected
    )


@pytest.mark.parametrize(("name", "blank"), [("text", 150), ("story", 150), ("body", 2500)])
def test_a_text_column_that_starts_late(tmp_path, name, blank):
    content = f"title,{name}\n" + "A walk in town,\n" * blank + f"Walk,{ONE} {TWO}\n" * 600
    documents, account = accounted(save(tmp_path / "a.csv", content))
    assert {document.text for document in documents} == {f"{ONE} {TWO}"}
    assert f"left out {blank:,} of {blank + 600:,} rows" in account.losses[0]


def test_a_wordier_column_that_was_missed_is_named(tmp_path):
    content = "title,story\n" + "A walk in town,\n" * 1000 + f"Walk,{ONE * 9}\n" * 1000
    assert "“story” has far more text" in accounted(save(tmp_path / "a.csv", content))[1].losses[0]


def test_a_title_and_surplus_cells_are_named(tmp_path):
    content = f"Our survey\nid,text,year\n1,{ONE},1901\n2,mill, weir,1902\n3,{TWO},1903\n"
    title, surplus = accounted(save(tmp_path / "a.csv", content))[1].losses
    assert "“Our survey”" in title and "1 row" in surplus


def test_every_sheet_is_read_or_named(tmp_path):
    sheets = {
        "May": [["no", "Reply"], [1, ONE], [2, ONE]],
        "June": [["No", "Replies"], [3, TWO]],
        "Key": [["code", "means", "by"], ["a", "not asked this time", "Lee"]],
        "Old": [["no", "Reply"], [4, TWO]],
    }
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        sheet.hide()
    documents, account = accounted(path)
    assert [document.text for document in documents] == [ONE, ONE, TWO]
    assert "hidden sheet “Old”" in account.losses[0] and "sheet “Key” (1 row)" in account.losses[1]
    assert texts(path, ["Reply", "means"]) == [ONE, ONE, "not asked this time"]


def test_a_merged_cell_describes_its_rows_but_text_is_not_repeated(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B3", ["year", "text"])
        sheet.merge_range("B4:B6", 1901)
        sheet.write("C4", ONE)
        sheet.merge_range("C5:C6", TWO)
    assert dated_texts(path) == [(ONE, "1901"), (TWO, "1901")]


@pytest.mark.parametrize("place", ["D400", "XFD1048576"])
def test_a_stray_cell_shifts_nothing_and_takes_no_room(tmp_path, monkeypatch, place):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", *[ONE] * 400])
        sheet.write_column("B1", ["year", *[1901] * 400])
        sheet.write(place, "x")
    if place != "D400":  # it would ask for 500 GB
        monkeypatch.delattr(workbooks.calamine, "CalamineWorkbook")
    assert dated_texts(path) == [(ONE, "1901")] * 400


@pytest.mark.parametrize(
    ("text_column", "expected"),
    [
        (["a.csv=after", "b.csv=before"], [TWO, ONE, ONE]),
        ({"[ab].csv": "After"}, [TWO, TWO, ONE]),
        (["after", "b.csv=before"], [TWO, ONE, ONE]),
        ("after", [TWO, TWO, ONE]),
    ],
)
def test_each_table_has_its_own_text_column(tmp_path, text_column, expected):
    for name in "ab":
        save(tmp_path / f"{name}.csv", f"before,after,id\n{ONE},{TWO},1\n")
    save(tmp_path / "c.csv", f"id,text\n1,{ONE}\n")
    documents, account = accounted(tmp_path, text_column=text_column)
    assert [document.text for document in documents] == expected
    assert any("no column “after”" in loss for loss in account.losses) == ("after" in text_column)


def test_a_chosen_encoding_reaches_every_source(tmp_path):
    sources = find_sources([save(tmp_path / name, ONE) for name in ("a.txt", "b.csv")])
    assert [s.encoding for s in Choices(encoding="Windows-1250").applied_to(sources)] == [
        "cp1250"
    ] * 2


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"text_column": "a.csv=body"}, "no column 'body'"),
        ({"text_column": {"b.csv": "text"}}, "is called b.csv"),
        ({"encoding": "zip"}, "not a known encoding"),
        ({"years_from": 30}, "whole year"),
    ],
)
def test_a_choice_that_cannot_work_is_refused(tmp_path, choices, message):
    with pytest.raises(WsiError, match=message):
        accounted(save(tmp_path / "a.csv", f"id,text\n1,{ONE}\n"), **choices)


@pytest.mark.parametrize(
    ("cells", "numbers", "is_guess"),
    [
        ("640|2,400|1,200,000", [640, 2400, 1.2e6], False),
        ("640|2.400", [640, 2400], False),
        ("0,5|2,400", [0.5, 2.4], False),
        ("0.125|2.400|640", [0.125, 2.4, 640], False),
        ("1.234,5|2.400", [1234.5, 2400], False),
        ("$1,234.5|−2 400|15%", [1234.5, -2400, 15], False),
        ("(1,200.50)|–3|1e−2", [-1200.5, -3, 0.01], False),
        ("1,125|2", [1.125, 2], True),
        ("1,125|2,400", [1125, 2400], True),
    ],
)
def test_a_column_settles_how_its_numbers_are_written(cells, numbers, is_guess):
    found, guessed = read_numbers([*cells.split("|"), "n/a"])
    assert (found[:-1].tolist(), math.isnan(found[-1]), guessed) == (numbers, True, is_guess)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff# mine\r\nmill\r\n\r\nold weir \r\nmill\r\n"),
        ("a.txt", "mill, old weir"),
        ("a.tsv", "mill\t12\nold weir\t3\n"),
        ("a.csv", '"pos";"Word"\nnoun;mill\nnoun;old weir\n'),
        ("a.json", '["mill", "old weir"]'),
    ],
    ids=range(5),
)
def test_lists_of_words(tmp_path, name, content):
    assert read_words(save(tmp_path / name, content)) == ["mill", "old weir"]
