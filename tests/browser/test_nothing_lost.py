"""What a person types or uploads outlasts reloads, restarts, double clicks and other pages."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.test_senses_page import button, card


@pytest.fixture
def app(start_server, own_model):
    return start_server("--model", own_model.path)


def definition_box(page, url):
    page.goto(f"{url}/?word=bank&k=1")
    button(card(page, 1), "Edit").click()
    return card(page, 1).get_by_label("Definition")


def visit(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page).to_have_title(re.compile(f"^{title}"))


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_edits_after_a_restart_are_saved_once_and_wait_visibly(page, app, start_server, own_model):
    box = definition_box(page, app.url)
    box.fill("before")
    box.press("Enter")
    expect(page.get_by_text("✓ Kept")).to_be_visible()
    app.kill()
    box.fill("while it was down")
    box.press("Enter")
    expect(page.get_by_text("Saving…")).to_be_visible()
    expect(page.get_by_text("✓ Kept")).to_have_count(0)

    start_server("--model", own_model.path, "--port", app.url.rpartition(":")[2])
    expect(card(page, 1).locator(".definition")).to_have_text("while it was down")
    expect(page.get_by_text("✓ Kept")).to_be_visible()
    button(page, "Undo").click()
    expect(card(page, 1).locator(".definition")).to_have_text("before")
    assert own_model.senses("bank")[0].definition == "before"


def test_a_text_outlasts_a_reload_another_page_and_being_too_long(page, app, own_model):
    definition_box(page, app.url).fill("typed before a reload")
    page.reload()
    eventually(lambda: own_model.senses("bank")[0].definition == "typed before a reload")

    definition_box(page, app.url).fill("typed before a tap")
    visit(page, "Topics")
    eventually(lambda: own_model.senses("bank")[0].definition == "typed before a tap")

    box = definition_box(page, app.url)
    box.fill("x" * 10_003)
    card(page, 1).get_by_label("Part of speech").select_option("noun")
    expect(card(page, 1).locator(".id")).to_contain_text("noun")
    expect(box).to_have_value("x" * 10_003)
    expect(page.get_by_text("Shorten it by 3 characters")).to_be_visible()
    visit(page, "Topics")
    visit(page, "Senses")
    expect(box).to_have_value("x" * 10_003)
    box.fill("short")


def test_a_text_typed_while_the_app_is_down_outlasts_a_reload(page, app, start_server, own_model):
    box = definition_box(page, app.url)
    app.kill()
    box.fill("typed in the dark")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("about:blank")
    start_server("--model", own_model.path, "--port", app.url.rpartition(":")[2])
    page.goto(f"{app.url}/?word=bank&k=1")
    expect(card(page, 1).locator(".definition")).to_have_text("typed in the dark")


def test_a_double_click_and_another_tabs_edit(page, app, own_model):
    definition_box(page, app.url)
    button(card(page, 1), "Split").dblclick()
    expect(page.get_by_text("✓ Kept")).to_be_visible()
    assert own_model.senses("bank").k == 2

    own_model.edit("bank").rename("bank#2", "from another tab")
    button(page, "Undo").click()
    expect(page.get_by_role("alert").filter(has_text="edited elsewhere")).to_be_visible()
    expect(card(page, 2).locator(".label")).to_have_text("from another tab")

    button(card(page, 1), "Discard").click()
    expect(page.locator(".card")).to_have_count(1)
    page.get_by_label("Number of senses").fill("3")
    expect(page.get_by_role("note")).to_contain_text("stays discarded")

    own_model.edit("rock").keep()
    page.goto(f"{app.url}/inventory")
    remove = page.get_by_role("button", name="Remove").bounding_box()
    for count in (1, 2):  # slow enough for the page to change in between
        page.mouse.click(remove["x"] + 9, remove["y"] + 9, click_count=count)
        expect(page.get_by_text("bank is removed")).to_be_visible()
    assert own_model.inventory.words() == ["rock"]


def test_uploads_pasted_text_and_results_outlast_a_visit_elsewhere(page):
    def upload(key, text):
        file = {"name": f"{key}.csv", "mimeType": "text/csv", "buffer": text.encode()}
        page.locator(f".st-key-{key} input[type=file]").set_input_files(file)

    page.goto("/tag")
    long = "The loan of credit with the bank in cash. " * 600
    page.get_by_label("Text", exact=True).fill(long)
    page.keyboard.press("Control+Enter")
    button(page, "Tag the whole text").click()
    expect(page.get_by_text("Download 2,400 rows")).to_be_visible()

    visit(page, "Classifier")
    page.get_by_text("My labelled lines").click()
    rows = [f"bank,The {w} of the bank {n},{w}" for w in ("loan", "shore") for n in range(11)]
    upload("labelled", "\n".join(["word,context,label", *rows]))
    expect(page.get_by_text("Right on unseen lines")).to_be_visible()

    visit(page, "Decision boundaries")
    page.get_by_role("combobox", name="Data").click()
    page.get_by_role("option", name="Your own table").click()
    upload("points", "\n".join(["x,y,class", *(f"{n},{n * n % 7},{n % 2}" for n in range(40))]))
    expect(page.get_by_role("combobox", name="Across")).to_be_visible()

    visit(page, "Tag text")
    expect(page.get_by_label("Text", exact=True)).to_have_value(long)
    expect(page.get_by_text("Download 2,400 rows")).to_be_visible()
    visit(page, "Classifier")
    expect(page.get_by_text("labelled.csv")).to_be_visible()
    expect(page.get_by_text("Right on unseen lines")).to_be_visible()
    visit(page, "Decision boundaries")
    expect(page.get_by_text("points.csv")).to_be_visible()
    expect(page.get_by_role("combobox", name="Across")).to_be_visible()


def test_the_app_opens_where_it_was(page, app, start_server, own_model, home):
    page.goto(f"{app.url}/?word=rock")
    button(page, "Keep this cut").click()
    expect(page.get_by_text("✓ Kept")).to_be_visible()
    page.goto("about:blank")
    app.kill()
    again = start_server()
    page.goto(again.url)
    expect(page.locator("[data-part=word]")).to_have_text("rock")
    expect(page.get_by_text("✓ Kept")).to_be_visible()
    page.goto(f"{again.url}/inventory")
    expect(page.get_by_text("Kept words: 1.")).to_be_visible()
