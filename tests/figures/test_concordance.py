import re

import numpy as np
import pytest

from wsi_core.senses.concordance import ORDERS, LineQuery, concordance_rows, select_lines


@pytest.fixture
def cut(model):
    return model.senses("bank", 2)


def rows(model, cut, among=None, **query):
    lines = select_lines(cut, model.corpus, LineQuery(**query), among)
    return list(
        concordance_rows(cut, model.corpus, cut.induction.mentions[lines], cut.line_senses[lines])
    )


@pytest.mark.parametrize("order", ORDERS)
def test_every_order_has_every_line_once(model, cut, order):
    lines = select_lines(cut, model.corpus, LineQuery(order=order))
    assert sorted(lines) == list(range(cut.mentions))


def test_the_first_lines_show_every_sense(model, cut):
    assert {row["sense_id"] for row in rows(model, cut)[:2]} == {"bank#1", "bank#2"}


@pytest.mark.parametrize("side", ["left", "right"])
def test_sorting_by_neighbours(model, cut, side):
    lines = select_lines(cut, model.corpus, LineQuery(order=side))
    tokens = [
        re.findall(r"\w+|\.", line.parts[0 if side == "left" else 2].lower())[
            :: -1 if side == "left" else 1
        ][:3]
        for line in cut.induction.mentions[lines].paragraphs()
    ]
    whole = [three for three in tokens if len(three) == 3]
    assert len(whole) > 100
    assert whole == sorted(whole)


def test_filters_combine(model, cut):
    wanted = [
        r
        for r in rows(model, cut, order="corpus")
        if (r["sense_id"], r["form"]) == ("bank#2", "banks")
    ]
    assert wanted
    assert rows(model, cut, order="corpus", sense=2, form="banks", capitalised=False) == wanted
    assert rows(model, cut, capitalised=True) == rows(model, cut, form="never written") == []


@pytest.mark.parametrize("search", ["THE BANK", "mortg", "On river 1", "the", ".*", "\x00"])
def test_a_search_reads_the_line_and_its_source_and_no_other_document(model, cut, search):
    near = cut.induction.mentions.paragraphs(10_000)
    sources = [row["source"] for row in rows(model, cut, order="corpus")]
    expected = [
        place
        for place, (line, source) in enumerate(zip(near, sources, strict=True))
        if search.lower()
        in f"{line.parts[0][-120:]}{line.word}{line.parts[2][:120]}\n{source}".lower()
    ]
    found = select_lines(cut, model.corpus, LineQuery(search=search, order="corpus"))
    assert found.tolist() == expected


def test_chosen_lines_keep_their_order_unless_sorted(model, cut):
    among = np.array([9, 2, 5])
    assert select_lines(cut, model.corpus, LineQuery(), among).tolist() == [9, 2, 5]
    assert select_lines(cut, model.corpus, LineQuery(order="corpus"), among).tolist() == [2, 5, 9]
