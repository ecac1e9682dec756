import numpy as np
import pytest

from wsi_core import WsiError
from wsi_core.figures import boundaries
from wsi_core.hybrid.regions import CLASSIFIERS, find_regions
from wsi_core.hybrid.toys import TOYS, paper_toy
from wsi_core.reading.tables import Table


def table(rows):
    return Table(("n", "x", "y", "class"), [[str(n), *map(str, row)] for n, row in enumerate(rows)])


@pytest.mark.parametrize("name", ["Moons", "Circles", "Spirals", "Three classes"])
def test_the_svm_learns_each_toy_although_its_points_come_in_order(name):
    assert find_regions(TOYS[name](), size=2).test_accuracy[0] > 0.85


@pytest.mark.parametrize("vote", [False, True])
def test_the_page_opens_on_the_papers_result(vote):
    regions = find_regions(paper_toy(), vote=vote, size=20)
    rows = list(boundaries.accuracy_rows(regions))
    assert [rows[step]["test accuracy"] for step in (0, 10, 16)] == [0, 1, 1]
    assert (regions.tests.high[:, 0] == 1).all() == vote
    assert (np.ptp(regions.plane.labels[regions.edges], axis=1) == 0).all()
    for cell in boundaries.grid_rows(regions):
        distances = np.hypot(*(regions.plane.points[:52] - (cell["x"], cell["y"])).T)
        assert cell["links (lattice)"] == (distances < 0.04).sum()


@pytest.mark.parametrize("low_level", CLASSIFIERS)
@pytest.mark.parametrize("spread", [0, 1])
def test_an_untidy_table_with_a_lone_point(low_level, spread):
    rows = [(f"{i * spread},5", 1000 * (i % 3) * spread, "ab"[i > 5]) for i in range(12)]
    untidy = table([*rows, (0.5, 0, "c"), ("", 1, "a"), (1, "inf", "a"), (1, 1, " ")])
    assert boundaries.numeric_columns(untidy) == ["x", "y", "n"]
    if not spread:
        with pytest.raises(WsiError, match="same place"):
            boundaries.table_plane(untidy, "x", "y", "class")
        return
    plane, note = boundaries.table_plane(untidy, "x", "y", "class")
    assert "missing value: 3" in note
    assert plane.points.std(axis=0) == pytest.approx(1)
    assert find_regions(plane, low_level, size=4).grid.blend(0.5).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("names", "message"), [("a" * 12, "1 class,"), ("abcdefghijk", "11 classes"), ("ab", "only 2")]
)
def test_unusable_tables_are_explained(names, message):
    with pytest.raises(WsiError, match=message):
        boundaries.table_plane(
            table((i, i, name) for i, name in enumerate(names)), "x", "y", "class"
        )


def test_a_homonyms_senses_lie_apart_in_the_plane(model):
    plane, key = boundaries.mentions_plane(model, "bank")
    assert plane.classes == ("bank#1", "bank#2")
    assert key.startswith("bank#1: ")
    assert find_regions(plane, "kNN", size=2).test_accuracy[0] > 0.95


@pytest.mark.parametrize("low_level", CLASSIFIERS)
@pytest.mark.parametrize("rare", [1, 2, 3])
def test_one_of_two_classes_may_be_tiny(low_level, rare):
    rows = [(i, i % 5, "b" if i < rare else "a") for i in range(14)]
    plane, note = boundaries.table_plane(table(rows), "x", "y", "class")
    assert "Too small a class to learn well: b." in note
    assert 0.5 < find_regions(plane, low_level, size=2).training_accuracy[0] <= 1


def test_classes_and_numbers_as_people_type_them():
    names = ["Oak", "oak", "oak ", "ash", "NA"] * 5
    typed, tidy = (
        boundaries.table_plane(table(rows), "x", "y", "class")[0]
        for rows in (
            [(i, f"{300 * i:,}", name) for i, name in enumerate(names)],
            [(i, 300 * i, name.lower()) for i, name in enumerate(names) if name != "NA"],
        )
    )
    assert typed.classes == ("ash", "oak")
    assert typed.points == pytest.approx(tidy.points)
