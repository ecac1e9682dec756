import numpy as np
import pytest

from wsi_core import WsiError
from wsi_core.comparing.fields import Field, find_field, useful_fields


def grouped(name, cells):
    groups = Field.of(name, list(map(str, cells))).groups(np.arange(len(cells)))
    return [groups.names[group] if group >= 0 else None for group in groups.of_document]


@pytest.mark.parametrize(
    ("name", "cells", "first", "last"),
    [
        ("year", range(1945, 2007), "1940s", "2000s"),
        ("year", range(1991, 2021), "1990–1994", "2020–2024"),
        ("year", range(1500, 2000), "1500–1549", "1950–1999"),
        ("year", [1850, 1999], "1850", "1999"),
        ("score", [n / 100 for n in range(100)], "0–0.1", "0.9–1"),
    ],
)
def test_numbers_fall_into_round_bins(name, cells, first, last):
    names = grouped(name, cells)
    assert (names[0], names[-1]) == (first, last)


def test_untidy_values_are_one_value():
    assert grouped("genre", ["News", "news ", "News", " ", "Fiction"]) == [
        *["News"] * 3,
        None,
        "Fiction",
    ]
    assert grouped("year", [*[1990] * 8, "1990.0", "n.d."]) == ["1990"] * 9 + [None]


def test_many_values_keep_those_with_most_mentions():
    groups = Field.of("author", [f"a{n}" for n in range(40)]).groups(np.array([*range(20), 30, 30]))
    assert (groups.names[0], groups.names[-1], len(groups.names)) == ("a30", "all others", 12)


@pytest.mark.parametrize(
    ("first", "second", "names", "sizes"),
    [
        ([], [], ("1950–1979", "1980–2009"), [30, 30]),
        (["1950s"], ["2000 - 2020"], ("1950–1959", "2000–2009"), [10, 10]),
        (["1950-60"], ["1995-05"], ("1950–1960", "1995–2005"), [11, 11]),
        (["1960s-70s"], ["2009-2000"], ("1960–1979", "2000–2009"), [20, 10]),
        ([], ["1960", "1970"], ("the rest", "1960, 1970"), [58, 2]),
    ],
)
def test_two_groups(first, second, names, sizes):
    years = Field.of("year", [str(year) for year in range(1950, 2010)])
    groups = years.two_groups(first, second, np.ones(60))
    assert (groups.names, np.bincount(groups.of_document + 1)[1:].tolist()) == (names, sizes)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [(["x"], [], "Choose from: a, b"), (["a"], ["A"], "Both"), (["a", "b"], [], "every document")],
)
def test_impossible_groups_are_refused(first, second, message):
    with pytest.raises(WsiError, match=message):
        Field.of("genre", ["a", "b"]).two_groups(first, second, np.ones(2))


def test_finding_a_field(model):
    assert useful_fields(model.corpus) == ["year", "subject", "title"]
    assert find_field(model.corpus, " Subject").name == "subject"
    with pytest.raises(WsiError, match="Choose from: year, subject"):
        find_field(model.corpus, "genre")
