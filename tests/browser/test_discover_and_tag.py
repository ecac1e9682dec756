import re

from playwright.sync_api import expect


def test_pasted_text_is_coloured_and_stays_text(page):
    page.goto("/tag?words=bank&senses=2")
    expect(page.locator(".mention").first).to_be_visible()
    page.get_by_label("Text", exact=True).fill("<img src=x> *The* loan and credit of the bank.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".tagged")).to_contain_text("<img src=x> *The* loan")
    page.locator(".mention").hover()
    expect(page.locator(".card")).to_be_visible()
    expect(page.locator(".card")).to_contain_text("Decided by")


def test_an_uploaded_table_comes_back_tagged(page):
    page.goto("/tag")
    table = b"word,context\nbank,The river bank in flood\nzzyzx,A zzyzx\n"
    file = {"name": "my lines.csv", "mimeType": "text/csv", "buffer": table}
    page.locator("input[type=file]").set_input_files(file)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download 2 rows").click()
    _, first, second = download.value.path().read_text("utf-8-sig").splitlines()
    assert first.startswith("bank,The river bank in flood,bank#")
    assert "unknown word" in second


def test_discover_ranks_words_and_a_bar_shows_its_lines(page):
    page.goto("/discover")
    expect(page.locator(".ranking a").first).to_have_text(re.compile("bank|rock"))
    page.goto("/discover?view=Shifting+senses&by=subject&first_subject=money&second_subject=river")
    expect(page.get_by_role("heading", name="bank").first).to_be_visible()
    sides = page.locator(".sides .lines")
    expect(sides).to_contain_text(["On money", "On river"])
    bars = page.locator(".bars .point")
    expect(bars).to_have_count(4)
    money, river = (max(bars.all()[g::2], key=lambda b: b.bounding_box()["height"]) for g in (0, 1))
    money.click(force=True)
    expect(page.locator(".lines").nth(2)).to_contain_text("On money")
    for bar in (river, money, river):  # quicker than a double click
        bar.click(force=True)
        page.wait_for_timeout(100)
    expect(page.locator(".lines").nth(2)).to_contain_text("On river")


def test_a_visitor_compares_periods_and_comes_back_to_them(page, start_server, own_model):
    shared = start_server("--model", own_model.path, "--share", "--host", "127.0.0.1")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{shared.url}/discover?scored=bank")
    expect(page.locator(".ranking a").first).to_have_text(re.compile("bank|rock"))
    page.get_by_role("tab", name="Shifting senses").click()
    page.get_by_role("textbox", name="This group").fill("1950-60")
    page.keyboard.press("Enter")
    periods = [re.compile("1950–1960"), re.compile("1961–2009")]
    expect(page.locator(".sides h4")).to_have_text(periods)
    shares = page.locator(".sides .move").last
    expect(shares).to_have_text(re.compile(r"Rose from \d+% to \d+%"))
    expect(shares).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Explore its senses").click()
    expect(page.locator(".explorer")).to_be_visible()
    page.go_back()
    expect(page.locator(".sides h4")).to_have_text(periods)
