import pytest

from tests.reading.samples import accounted, save
from wsi_core.errors import WsiError
from wsi_core.reading.dates import year_of
from wsi_core.reading.file_names import with_fields, with_years
from wsi_core.reading.source import Source


def years(tmp_path, cells, name="a.csv", column="date", **choices):
    content = f"{column};text\n" + "".join(f"{cell};The mill stood still.\n" for cell in cells)
    documents, account = accounted(save(tmp_path / name, content), **choices)
    return [int(document.meta.get("year", 0)) for document in documents], account


def sources(names):
    return with_years([Source(name, 1, "", name) for name in names])


@pytest.mark.parametrize(
    "date",
    [
        *("1987", "1987.0", "5 June 1987", "1987-06-05T10:00:00+1100", "19870605", "05061987"),
        *("19870605101500", "19870605T101500Z", "198706", "1987-88", "1987/1988", "c. 1987"),
        *("Fri Jun 05 10:15:00 -1000 1987", "31933", "549886500", "549886500000", "1987年6月"),
    ],
)
def test_ways_to_write_a_date(date):
    assert year_of(date) == 1987


@pytest.mark.parametrize(
    "date",
    ["1900-1950", "1900-50", "1980s", "1851, reprinted 2003", "0000-00-00", "1899-12-30", "2099"],
)
def test_what_names_no_one_year(date):
    assert year_of(date) is None


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["6/5/87", "05-Jun-02", "1991"], [1987, 2002, 1991]),
        (["6/5/87", "1/2/03", "4 May 1891"], [1887, 1903, 1891]),
        (["87-06-05", "02-03-04", "1991-01-01"], [1987, 2002, 1991]),
        (["02-03-04", "1999"], [0, 1999]),
        (["6/5/87", "1860", "1999"], [0, 1860, 1999]),
        (["870605", "200304", "1999"], [1987, 2020, 1999]),
    ],
)
def test_a_two_digit_year_is_settled_by_its_column(tmp_path, cells, expected):
    assert years(tmp_path, cells)[0] == expected


def test_or_else_it_is_asked_about(tmp_path):
    found, account = years(tmp_path, ["87", "02"], column="year")
    assert found == [0, 0]
    assert "2 rows" in account.undated[0] and "--years-from" in account.undated[0]
    found, account = years(tmp_path, ["87", "02"], column="year", years_from=1850)
    assert (found, account.undated) == ([1887, 1902], [])
    assert account.dated == {"the column “year”": 2}


def test_a_tables_name_dates_its_rows_only_if_no_column_does(tmp_path):
    assert years(tmp_path, ["1987", "", "NA"], "saved-2024.csv")[0] == [1987, 0, 0]
    found, account = years(tmp_path, ["00:01:02", "00:01:09"], "talk-1987.csv", "timestamp")
    assert (found, account.dated, account.undated) == ([1987] * 2, {"the file name": 2}, [])


def test_the_time_of_entry_does_not_stand_in_for_a_missing_year(tmp_path):
    cells = ["1987;2024-01-01", ";2024-01-01", "870;2024-01-01"]
    assert years(tmp_path, cells, column="year;created_at")[0] == [1987, 0, 870]


@pytest.mark.parametrize(
    "expected",
    [
        {"doc7.txt": "", "doc1984.txt": "", "sotu_1945.txt": "1945", "1900-1950.txt": ""},
        {"2001/x.txt": "2001", "2001/1900-1950.txt": "", "1990s/x.txt": ""},
        {"t-20230102T030405Z-001.zip/a.txt": "", "t-20230102T030405Z-001.zip/1950.txt": "1950"},
        {"t-20230102T030405Z-001.zip/a.txt": "", "backup 2023-01-02/b.txt": ""},
        {"scans 2023/1950.txt": "1950", "scans 2023/1951.txt": "1951", "scans 2023/x.txt": ""},
        {"0000-00-00.txt": "", "1950-03-04.txt": "1950"},
        {"no_0000.txt": "", "no_1950.txt": "1950", "no_1950-51.txt": "1950"},
        {"post 1950-03-04/a.txt": "1950", "post 1951-03-05/a.txt": "1951"},
        {"xxwiki-20230101-pages-articles.xml.bz2": "", "1950-03-04.csv": "1950"},
        {"0042-ant.txt": "", "1984-bee.txt": "", "2500-cow.txt": ""},
        {"01-intro.txt": "", "1950-Lee.txt": "1950", "bill-1234.txt": "", "a3f1984c9e.txt": ""},
        {f"{number}.txt": "" for number in range(1000, 2000, 50)},
    ],
    ids=range(12),
)
def test_years_in_names(expected):
    assert {source.name: source.year for source in sources(expected)} == expected


def test_a_pattern_takes_fields_from_names(tmp_path):
    for name in ("talks/0950-Ann Lee-Roe.txt", "talks/0000-Bo.txt", "talks/notes.txt"):
        save(tmp_path / name, "The mill stood still.")
    documents, account = accounted(tmp_path, name_pattern="{genre}/{year}-{speaker}")
    assert [[d.meta.get(name) for name in ("genre", "year", "speaker")] for d in documents] == [
        ["talks", None, "Bo"],
        ["talks", "950", "Ann Lee-Roe"],
        [None, None, None],
    ]
    assert account.dated == {"the name pattern": 1}
    assert ["does not fit" in loss for loss in account.losses] == [True]


@pytest.mark.parametrize(
    ("pattern", "meta"),
    [
        ("{date}-{who}.txt", {"date": "1987-06-05", "who": "Lee", "year": "1987"}),
        ("{id}-*", {"id": "1987"}),
        ("*-{who}", {"who": "06-05-Lee", "year": "1987"}),
    ],
)
def test_a_pattern_says_what_a_number_is(pattern, meta):
    (source,) = with_fields(sources(["1987-06-05-Lee.txt"]), pattern)
    assert source.meta == {"file": source.name, **meta}


@pytest.mark.parametrize("pattern", ["year-speaker", "{a}{a}", "{file}", "{a}_{b}"])
def test_a_pattern_that_cannot_work_is_refused(pattern):
    with pytest.raises(WsiError, match="pattern"):
        with_fields(sources(["1987-Lee.txt"]), pattern)
