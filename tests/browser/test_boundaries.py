import re

import numpy as np
import pytest
from playwright.sync_api import expect

from wsi_core.hybrid.regions import find_regions
from wsi_core.hybrid.toys import paper_toy


@pytest.fixture(scope="module")
def regions():
    return find_regions(paper_toy())


def caption(regions, compliance):
    right = (regions.tests.winners(compliance) == 0).sum()
    area = (regions.grid.winners(compliance) == 0).mean()
    return f"λ = {compliance:.2f}: {right} of 5 test points right Area: lattice {area:.0%}"


def test_regions_move_during_a_drag_and_the_zoom_stays(page, regions):
    page.goto("/boundaries?lambda=0")
    figure, slider = page.locator("figure").first, page.get_by_role("slider", name="λ")
    canvas, zoom = figure.locator("canvas"), page.get_by_title("Show everything")
    expect(figure).to_contain_text(caption(regions, 0))
    canvas.hover()
    page.mouse.wheel(0, -100)
    expect(zoom).to_have_text("1.3×")

    box, pictures = slider.bounding_box(), set()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 6, middle)
    page.mouse.down()
    for share in (0.3, 0.6, 0.9):
        page.mouse.move(box["x"] + share * box["width"], middle, steps=3)
        compliance = float(slider.input_value())
        assert compliance == pytest.approx(share, abs=0.03)
        expect(figure).to_contain_text(caption(regions, compliance))
        pictures.add(canvas.evaluate("canvas => canvas.toDataURL()"))
    assert len(pictures) == 3
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"lambda={compliance}"))

    page.get_by_text("Overlap the classes").click()
    expect(figure).not_to_contain_text(caption(regions, compliance))
    expect(zoom).to_have_text("1.3×")
    expect(slider).to_have_value(str(compliance))


def test_figure_2_and_the_terms_under_the_pointer(page, regions):
    page.goto("/boundaries?show=three-graphs")
    for figure, compliance in zip((1, 2, 3), (0, 0.5, 0.8), strict=True):
        expect(page.locator("figure").nth(figure)).to_contain_text(caption(regions, compliance))

    canvas, (row, column) = page.locator("figure canvas").nth(3), (150, 130)
    step = canvas.evaluate("canvas => canvas.clientWidth") / 300
    canvas.hover(position={"x": (column + 0.5) * step, "y": (row + 0.5) * step})
    expect(page.get_by_text("The spot at")).to_contain_text("at λ = 0.80")
    x, y = map(float, re.findall(r"\d\.\d{3}", page.get_by_text("The spot at").inner_text()))
    across, down = x - regions.corner[0], regions.corner[1] - y
    cell = int(down / regions.width * 300) * 300 + int(across / regions.width * 300)
    grid = regions.grid
    assert grid.links[cell].any()
    terms = grid.links, grid.changes, grid.low, grid.high, grid.blend(0.8)
    expected = np.column_stack([term[cell] for term in terms]).ravel()
    shown = map(float, page.locator("[data-part=terms] td").all_inner_texts())
    assert list(shown) == pytest.approx(expected, abs=6e-4, rel=5e-3)
    expect(page.get_by_text("how often two neighbours")).to_be_visible()
    expect(page.get_by_text("most that turn do so at λ = 0.7")).to_be_visible()


def test_a_click_pins_the_spot_and_a_link_restores_it(page):
    page.goto("/boundaries")
    canvas, spot = page.locator("figure canvas").first, page.locator("[data-part=spot]")
    unpin = page.get_by_role("button", name="Unpin")
    canvas.click(position={"x": 100, "y": 60})
    expect(page).to_have_url(re.compile(r"pin=\d+"))
    pinned = spot.inner_text()
    canvas.hover(position={"x": 300, "y": 300})
    page.get_by_role("slider", name="λ").fill("0.9")
    expect(spot).to_have_text(pinned.replace("0.50.", "0.90."))
    expect(page).to_have_url(re.compile(r"lambda=0\.9"))
    page.reload()
    expect(spot).to_have_text(pinned.replace("0.50.", "0.90."))
    unpin.click()
    expect(page).not_to_have_url(re.compile("pin="))
    canvas.hover(position={"x": 300, "y": 300})
    expect(spot).to_contain_text(re.compile(r"x = 0\.[56]"))
    expect(unpin).to_be_hidden()


def test_an_uploaded_table_and_a_words_mentions(page):
    page.goto("/boundaries?data=Your own table&low=kNN")
    names = ["<b>*a*", *(f"a rather long name {n}" for n in range(7))]
    rows = "".join(f"{names[i % 8]};{1950 + i},5;{25_000 * (i % 8)}\n" for i in range(48))
    upload = {"name": "t.csv", "mimeType": "text/csv", "buffer": f"kind;born;pay\n{rows}".encode()}
    page.locator("input[type=file]").set_input_files(upload)
    figure = page.locator("figure").first
    expect(figure).to_contain_text("Area: <b>*a*")
    expect(figure.locator(".across > *")).to_contain_text(["born", "1960", "1980"])
    expect(figure.locator(".up > *")).to_contain_text(["pay", "0", "100K"])
    cells = page.locator("[data-part=terms] td:last-child")
    expect(cells).to_have_count(8)
    expect(cells.last).to_be_in_viewport(ratio=0.99)
    page.goto("/boundaries?data=A word's mentions&low=kNN")
    expect(page.locator("figure").first).to_contain_text("#2")
