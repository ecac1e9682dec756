from playwright.sync_api import expect

from tests.browser.test_senses_page import expect_cut
from wsi_core.figures.topics import search_topics


def search(page, query):
    page.get_by_label("Search the topics").fill(query)
    expect(page.locator(f"[class*=st-key-topic_table_][class*='_{query} ']")).to_be_visible()


def open_first_row(page, topic):
    table = page.get_by_test_id("stDataFrame")
    expect(table.get_by_role("gridcell", include_hidden=True).first).to_have_text(str(topic))
    table.click(position={"x": 150, "y": 52}, delay=50)
    expect(page.get_by_role("heading", name=f"Topic {topic}:")).to_be_visible()


def test_searching_opening_and_coming_back(page, model):
    page.goto("/topics?of=the+bank")
    expect(page.get_by_text("These are of bank.")).to_be_visible()
    search(page, "7")
    open_first_row(page, 7)
    search(page, "guitar")
    open_first_row(page, topic := search_topics(model.space, "guitar")[0])

    word = model.space.topic_words(topic)[0]
    page.locator(f".st-key-words_{topic}").get_by_text(word, exact=True).click()
    expect_cut(page, model.senses(word))
    page.go_back()
    expect(page.get_by_role("heading", name=f"Topic {topic}:")).to_be_visible()
    expect(page.get_by_label("Search the topics")).to_have_value("guitar")
