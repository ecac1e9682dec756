import csv
import json
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import wsi_core

HOSTILE = '=1+1 <b>&amp; *a* "q" <img src=x onerror=alert(1)> שלום'


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def card(page, number):
    return page.locator(f".card[data-sense='{number}']")


def expect_cut(page, cut):
    """The tree, the network and the cards all show this cut."""
    numbers = " ".join(str(cut[place].number) for place in cut.leaf_senses)
    expect(page.locator(f"[data-word='{cut.word}'][data-senses='{numbers}']")).to_have_count(2)
    expect(page.locator(".card .label")).to_have_text([sense.label for sense in cut])


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path()


def picture(page):
    """Where things are, and their colours, as drawn."""
    expect(page.locator(".sketch")).to_have_count(0)
    return page.evaluate(
        """() => {
          const tree = document.querySelector('[data-part=tree]');
          const dots = [...tree.querySelectorAll('.trace:last-child .point')];
          const { panels } = document.querySelector('.explorer').controller;
          const nodes = panels.find((panel) => panel.network).placed();
          return {
            cut: tree.data.find((trace) => trace.name === 'cut').x[0],
            places: [dots.map((d) => d.getAttribute('transform')), nodes.map((n) => [n.x, n.y])],
            colours: [dots.map((dot) => dot.style.fill), nodes.map((node) => node.color)],
          };
        }"""
    )


def test_a_drag_recolours_before_the_button_is_released(page, model):
    page.goto("/?word=bank&k=1")
    expect_cut(page, model.senses("bank", 1))
    before, most = picture(page), model.senses("bank").max_k
    box = page.get_by_label("Number of senses").bounding_box()
    middle = box["y"] + box["height"] / 2

    page.mouse.move(box["x"] + 6, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], middle, steps=6)
    expect_cut(page, model.senses("bank", most))
    during = picture(page)
    assert page.url.endswith("k=1")
    finest = model.senses("bank", most)
    for sense in finest:
        expect(card(page, sense.number).locator(".example mark").first).to_be_visible()
    senses = page.get_by_role("group", name="Sense", include_hidden=True)
    expect(senses.locator("bdi")).to_have_text(["All senses", *(sense.label for sense in finest)])
    lines = page.locator(".line").evaluate_all("all => all.map(({dataset}) => ({...dataset}))")
    assert len({line["sense"] for line in lines}) == most
    assert all(finest.line_senses[int(line["line"])] + 1 == int(line["sense"]) for line in lines)
    assert during["cut"] > before["cut"]
    assert during["places"] == before["places"]
    assert [len(set(colours)) for colours in before["colours"]] == [1, 1]
    assert [len(set(colours)) for colours in during["colours"]] == [min(most, 12)] * 2

    page.mouse.up()
    expect(page).to_have_url(re.compile(f"k={most}$"))
    expect(card(page, most).locator("mark").first).to_contain_text("bank", ignore_case=True)
    page.go_back()
    expect_cut(page, model.senses("bank", 1))

    for panel in ("tree", "network"):
        saver = page.locator(f"[data-part=save-{panel}]")
        svg = ElementTree.parse(download(page, button(saver, "SVG"))).getroot()
        assert sum(text.tag.endswith("text") for text in svg.iter()) >= most
    assert download(page, button(saver, "PNG")).read_bytes().startswith(b"\x89PNG")


# Each text's box, in a picture that stands alone with no font of the page's.
BOXES = """svg => {
  const frame = document.body.appendChild(document.createElement("iframe")).contentDocument;
  frame.body.innerHTML = svg;
  return [...frame.querySelectorAll("svg, text")].map((n) => n.getBoundingClientRect().toJSON());
}"""


def test_a_new_tree_is_sketched_where_plotly_then_draws_it(page):
    page.goto("/?model=english&word=bank")
    expect(page.locator("[data-part=tree] .ytick text").first).to_be_visible()
    page.evaluate(
        """() => {
          const tree = document.querySelector('[data-part=tree]');
          window.labels = (selector) => [...tree.querySelectorAll(selector)].map((node) => {
            const { x, y } = node.getBoundingClientRect();
            return [node.textContent, x, y];
          });
          new MutationObserver(() => {
            if (tree.querySelector('.labelled')) window.sketched = labels('.labelled > text');
          }).observe(tree, { childList: true, subtree: true });
        }"""
    )
    page.get_by_label("Word", exact=True).fill("crane")
    page.keyboard.press("Enter")
    expect(page.locator("[data-part=tree][data-word=crane]")).to_be_visible()
    expect(page.locator(".sketch")).to_have_count(0)
    sketched = page.evaluate("sketched")
    plotted = page.evaluate("labels('.ytick text')")
    assert len(plotted) == wsi_core.load().senses("crane").max_k
    for text, *place in plotted:
        assert any(own == text and at == pytest.approx(place, abs=1.5) for own, *at in sketched)


def test_the_papers_labels_neither_overprint_nor_are_cut_off(page):
    page.set_viewport_size({"width": 1366, "height": 680})
    page.goto("/?model=english&word=bank&method=paper")
    labels = page.locator("[data-part=tree] .ytick text")
    expect(labels.nth(32)).to_be_attached()
    boxes = labels.evaluate_all("all => all.map((n) => n.getBoundingClientRect().toJSON())")
    rows = sorted(boxes, key=lambda box: box["top"])
    assert all(upper["bottom"] <= lower["top"] + 1 for upper, lower in pairwise(rows))

    for panel in ("tree", "network"):
        saved = download(page, button(page.locator(f"[data-part=save-{panel}]"), "SVG"))
        whole, *texts = page.evaluate(BOXES, saved.read_text("utf-8"))
        assert len(texts) >= len(rows)
        for box in (box for box in texts if box["width"]):
            assert whole["left"] <= box["left"] < box["right"] <= whole["right"]
            assert whole["top"] <= box["top"] < box["bottom"] <= whole["bottom"]


def test_names_are_folded_away_and_a_pattern_becomes_a_rule(page):
    cut = wsi_core.load().senses("bank")
    name = next(sense for sense in cut if sense.pos == "proper noun")
    page.goto("/?model=english&word=bank")
    expect(card(page, 1).locator(".id")).to_have_text("bank#1 · noun")
    expect(card(page, name.number)).to_be_hidden()
    page.get_by_text("Names (").click()
    expect(card(page, name.number)).to_be_visible()

    pattern = max(cut[0].patterns, key=lambda pattern: pattern.count)
    card(page, 1).locator(".patterns button").get_by_text(pattern.text, exact=True).click()
    page.get_by_label("Save as a rule").select_option(label="A new sense")
    expect(card(page, cut.k + 1)).to_contain_text(f"{pattern.count:,} mentions")
    button(page, "Undo").click()
    expect(card(page, 1)).to_contain_text(f"{cut[0].count:,} mentions")


def test_a_link_to_a_model_that_is_gone_says_so(page, model):
    page.goto("/?model=letters-1900&word=bank")
    expect(page.get_by_role("alert")).to_contain_text("“letters-1900” is not here")
    expect(page.get_by_role("alert")).to_contain_text("is from planted")
    expect_cut(page, model.senses("bank"))
    button(page, "Close").click()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_finding_a_word_and_its_lines(page, model):
    page.goto("/?word=bankk")
    expect(page.get_by_role("alert")).to_contain_text("not in this model")
    page.locator(".st-key-near_match").get_by_text("bank", exact=True).click()
    expect_cut(page, model.senses("bank"))

    page.get_by_label("Word", exact=True).fill("ROCKS")
    page.keyboard.press("Enter")
    expect_cut(page, model.senses("rock"))
    page.get_by_label("Search lines").fill("Guitar")
    page.get_by_label("Written form").select_option("rocks")
    expect(page).to_have_url(re.compile("search=Guitar&form=rocks"))
    expect(page.locator(".line mark").filter(has_not_text="rocks")).to_have_count(0)
    expect(page.locator(".line").first).to_contain_text("guitar")
    expect(page.locator(".line").filter(has_text="On stone")).to_have_count(0)
    page.locator(".line .text").first.click()
    expect(page.locator(".line.wide")).to_contain_text("subject: music")

    page.get_by_text("its Figure 2").click()
    expect(page.locator(".st-key-chart_global_edges .hm")).to_be_visible()
    saved = download(page, button(page.locator(".st-key-chart_features"), "SVG"))
    assert "guitar" in saved.read_text("utf-8")


def test_the_whole_loop_survives_a_killed_server(page, start_server, own_model):
    server = start_server("--model", own_model.path)
    page.goto(f"{server.url}/?word=rock&k=1")
    page.get_by_label("Word", exact=True).fill("banks")
    page.keyboard.press("Enter")
    expect_cut(page, own_model.senses("bank"))
    page.get_by_label("Number of senses").fill("3")
    button(card(page, 1), "Edit").click()
    card(page, 1).get_by_label("Label").fill(HOSTILE)
    card(page, 1).get_by_label("Definition").fill("A <i>first</i> sense")
    button(card(page, 3), "Edit").click()
    expect(card(page, 1).locator(".definition")).to_have_text("A <i>first</i> sense")
    card(page, 3).get_by_label("Merge into…").select_option(label=f"1. {HOSTILE}")
    expect(page.locator(".card")).to_have_count(2)

    button(page, "Undo").click()
    expect(page.locator(".card")).to_have_count(3)
    button(page, "Redo").click()
    expect(page.get_by_role("group", name="Sense").get_by_role("button")).to_have_count(3)
    expect(page.locator(".card")).to_have_count(2)
    counts = [sense.count for sense in own_model.senses("bank")]
    first = page.locator(".line[data-sense='1']").first
    line = int(first.get_attribute("data-line"))
    first.get_by_label("Move this line to…").select_option(index=2)
    expect(card(page, 2)).to_contain_text(f"{counts[1] + 1} mentions")

    page.get_by_label("Number of senses").fill("1")
    expect(page.get_by_text("Provisional")).to_be_visible()
    expect(button(page, "Edit")).to_have_count(0)

    page.goto("about:blank")
    server.kill()
    page.goto(start_server("--model", own_model.path).url + "/?word=bank")
    expect(card(page, 1).locator(".label")).to_have_text(HOSTILE)
    page.get_by_text("Download", exact=True).click()
    with download(page, page.get_by_text("This cut (CSV)")).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["sense_id"] for row in rows] == ["bank#1", "bank#2"]
    assert rows[0]["label"] == f"'{HOSTILE}"
    assert [int(row["count"]) for row in rows] == [counts[0] - 1, counts[1] + 1]
    backup = json.loads(download(page, page.get_by_text("This cut (JSON)")).read_bytes())
    assert json.dumps(HOSTILE) in json.dumps(backup)
    kept = own_model.senses("bank")
    assert kept[kept.line_senses[line]].id == "bank#2"


def test_every_other_correction_reaches_the_inventory(page, start_server, own_model):
    page.goto(start_server("--model", own_model.path).url + "/?word=bank&k=1")
    button(card(page, 1), "Edit").click()
    button(card(page, 1), "Split").click()
    expect(card(page, 2)).to_be_visible()
    card(page, 1).get_by_label("Part of speech").select_option("noun")
    button(card(page, 1), "Move down").click()
    expect(page.locator(".card .id")).to_have_text(["bank#2", "bank#1 · noun"])
    button(card(page, 1), "Discard").click()
    button(page, "Restore").click()
    button(card(page, 1), "Edit").click()
    card(page, 1).get_by_label("Nest under…").select_option(index=1)

    page.get_by_label("Select line").nth(0).click()
    page.get_by_label("Select line").nth(2).click(modifiers=["Shift"])
    page.get_by_label("Label of a new sense").fill("made by hand")
    button(page, "Make a sense").click()
    expect(card(page, 3)).to_contain_text("3 mentions")
    button(page, "Label the least certain").click()
    expect(page.get_by_role("status").filter(has_text="teach the most")).to_be_visible()
    button(page, "Star as an example").first.click()
    button(page, "Teach the tagger").click()
    expect(page.get_by_label("Show", exact=True)).to_have_value("changed")

    kept = own_model.senses("bank")
    assert [(s.id, s.pos, s.parent) for s in kept] == [
        ("bank#2", "", None),
        ("bank#1", "noun", "bank#2"),
        ("bank#3", "", None),
    ]
    assert (kept[2].label, kept.labelled.sum(), kept.starred.sum()) == ("made by hand", 4, 1)
    assert not kept.has_untaught_labels


@pytest.fixture
def shared(start_server, own_model, home):
    (home / "models" / "private").symlink_to(own_model.path)
    return start_server("--model", own_model.path, "--share", "--host", "127.0.0.1")


def test_a_cold_deep_link_into_a_shared_app(page, shared, own_model, home):
    page.goto(f"{shared.url}/topics?of=rock&topic=3&model=private")
    words = own_model.space.topic_words(3)
    expect(page.get_by_role("heading", name=f"Topic 3: {words[0]}")).to_be_visible()
    expect(page.get_by_role("combobox", name="Model")).to_have_value("planted")
    page.locator(".st-key-words_3").get_by_text(words[1], exact=True).click()
    expect_cut(page, own_model.senses(words[1]))
    expect(page.locator(".line").first).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Keep|Edit|Star"))).to_have_count(0)

    # The server refuses too, whatever a page sends.
    page.evaluate("document.querySelector('.explorer').controller.send('keep')")
    expect(page.get_by_role("alert").filter(has_text="read-only")).to_be_visible()
    assert own_model.inventory.words() == []
    assert str(home) not in page.content()
