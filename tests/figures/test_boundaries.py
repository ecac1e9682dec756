import re

import numpy as np
import pytest

from wsi_core import WsiError
from wsi_core.figures import boundaries, planes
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
    assert planes.numeric_columns(untidy) == ["x", "y", "n"]
    if not spread:
        with pytest.raises(WsiError, match="same place"):
            planes.table_plane(untidy, "x", "y", "class")
        return
    plane, note = planes.table_plane(untidy, "x", "y", "class")
    assert "a number or a class: rows 14, 15 and 16." in note
    assert plane.places.std(axis=0) == pytest.approx(1)
    assert find_regions(plane, low_level, size=4).grid.blend(0.5).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("names", "message"), [("a" * 12, "1 class,"), ("abcdefghijk", "11 classes"), ("ab", "only 2")]
)
def test_unusable_tables_are_explained(names, message):
    with pytest.raises(WsiError, match=message):
        planes.table_plane(table((i, i, name) for i, name in enumerate(names)), "x", "y", "class")


def test_a_homonyms_senses_lie_apart_in_the_plane(model):
    plane, key = planes.mentions_plane(model, "bank")
    assert plane.classes == ("bank#1", "bank#2")
    assert key.startswith("bank#1: ")
    assert find_regions(plane, "kNN", size=2).test_accuracy[0] > 0.95


@pytest.mark.parametrize("low_level", CLASSIFIERS)
@pytest.mark.parametrize("rare", [1, 2, 3])
def test_one_of_two_classes_may_be_tiny(low_level, rare):
    rows = [(i, i % 5, "b" if i < rare else "a") for i in range(14)]
    plane, note = planes.table_plane(table(rows), "x", "y", "class")
    assert "Too small a class to learn well: b." in note
    assert 0.5 < find_regions(plane, low_level, size=2).training_accuracy[0] <= 1


def test_classes_and_numbers_as_people_type_them():
    names = ["Oak", "oak", "oak ", "ash", "NA"] * 5
    typed, tidy = (
        planes.table_plane(table(rows), "x", "y", "class")[0]
        for rows in (
            [(i, f"{300 * i:,}", name) for i, name in enumerate(names)],
            [(i, 300 * i, name.lower()) for i, name in enumerate(names) if name != "NA"],
        )
    )
    assert typed.classes == ("ash", "oak")
    assert typed.points == pytest.approx(tidy.points)


@pytest.mark.parametrize("low_level", CLASSIFIERS)
@pytest.mark.parametrize(
    "rows",
    [
        [(i, i % 3, name) for i, name in enumerate("abbbbcdddd")],  # a fifth would be a and c
        [(int(i == 3), 0.1, "ab"[i % 2]) for i in range(12)],  # one fold has a single place
        [(1.7e12 + i, 1e-20 * (i % 4), "ab"[i > 5]) for i in range(12)],
    ],
)
def test_awkward_points_still_have_regions(low_level, rows):
    regions = find_regions(planes.table_plane(table(rows), "x", "y", "class")[0], low_level, size=3)
    assert np.isfinite(regions.test_accuracy).all()
    assert regions.grid.blend(0.5).sum(axis=1) == pytest.approx(1)


def test_a_table_comes_back_in_its_own_units_and_names():
    rows = [["old" if i > 7 else "new", str(1990 + i), str(2500 * (i * 7 % 16))] for i in range(16)]
    typed = Table(("use", "year", "price"), rows)
    assert planes.class_column(typed) == "use"
    plane, _ = planes.table_plane(typed, "year", "price", "use", numbers=range(4, 20))
    points = list(boundaries.point_rows(plane))
    assert list(points[0]) == ["row", "year", "price", "use", "use_"]
    assert [list(point.values())[:4] for point in points] == [
        [4 + i, float(year), float(price), use] for i, (use, year, price) in enumerate(rows)
    ]
    regions, own = find_regions(plane, "kNN", size=11), plane.points[~plane.held_out]
    radii = regions.radius * plane.points.std(axis=0)
    for cell in boundaries.grid_rows(regions):
        near = np.hypot(*((own - (cell["year"], cell["price"])) / radii).T) < 1
        assert cell["links (old)"] + cell["links (new)"] == near.sum()
    assert f"{radii[0]:.3g} in year" in boundaries.reach(regions)
    with pytest.raises(WsiError, match="chosen twice"):
        planes.table_plane(typed, "year", "year", "use")


def test_a_sample_keeps_a_rare_class_and_a_vast_radius_is_refused(monkeypatch):
    monkeypatch.setattr(planes, "MOST_POINTS", 600)
    rows = [(i % 71, i % 67, "rare" if i == 9 else "usual") for i in range(12_000)]
    plane, _ = planes.table_plane(table(rows), "x", "y", "class")
    assert np.bincount(plane.labels).tolist() == [1, 599]
    with pytest.raises(WsiError, match="Choose an ε under"):
        find_regions(plane, "kNN", radius=1000)


def test_empty_space_turns_where_the_page_says():
    regions = find_regions(paper_toy(), size=30)
    said = float(re.search(r"at λ = (0\.7\d)", boundaries.empty_space(regions))[1])
    is_empty = ~regions.grid.links.any(axis=1)
    before, after = (regions.grid.winners(said + step)[is_empty].mean() for step in (-0.01, 0.01))
    assert before > 0.3
    assert after == 0
    assert "C = T" in boundaries.empty_space(find_regions(paper_toy(), unlinked="zero", size=4))


def test_a_word_is_cut_until_two_senses_have_lines(model, monkeypatch):
    senses = model.senses
    monkeypatch.setattr(model, "senses", lambda word, k=1, **options: senses(word, k, **options))
    assert planes.mentions_plane(model, "bank")[0].classes == ("bank#1", "bank#2")
    with pytest.raises(WsiError, match="of one sense"):
        planes.mentions_plane(model, "guitar")


def test_the_page_opens_on_a_suggestion_that_has_two_senses(model):
    assert planes.divided_word(model, ["zzyzx", "guitar", "rock"]) == "rock"
