from playwright.sync_api import expect


def test_one_click_takes_an_entrys_definition(page):
    page.goto('/?word="banks"&k=2&dictionary=example-dictionary.csv')
    card = page.locator(".card[data-sense='1']")
    expect(card.locator(".entry p")).to_contain_text("noun")
    definition = card.locator(".entry p").inner_text().removeprefix("noun ")
    card.get_by_role("button", name="Take", exact=True).click()
    expect(card.locator(".definition")).to_have_text(definition)
    expect(card.locator(".entry")).to_contain_text("of example-dictionary.csv")
    card.get_by_role("button", name="Unlink").click()
    expect(card.locator(".definition")).to_have_count(0)
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_role("button", name="Keep this cut")).to_be_visible()
