import csv
import re

from playwright.sync_api import expect


def upload(page, which, text, name="lines.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(f".st-key-{which} input[type=file]").set_input_files(file)


def test_opens_on_a_pseudo_word_with_both_tables(page):
    page.goto("/classifier?folds=3")
    expect(page.get_by_text("so every label is true")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(re.compile(r"(9\d|100)\.\d%"))
    shown = page.get_by_test_id("stMetric").filter(has_text="λ for new lines").inner_text().split()
    expect(page.get_by_text(f"labelled at λ = {shown[-1]}")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    expect(page.get_by_test_id("stDataFrame").filter(has_text="Fuzzy SVM")).to_have_count(2)


def test_own_lines_are_checked_then_label_new_ones(page):
    page.goto("/classifier?source=My labelled lines&folds=3")
    header = "word,label,context\n"
    upload(page, "labelled", header + "bank,shore,river bank\nbank,shore,bank mud\nbank,x,none\n")
    expect(page.get_by_text("Label some lines of a second sense")).to_be_visible()
    expect(page.get_by_text("row 4")).to_be_visible()

    rows = [f"bank,<b>shore,{word} bank\n" for word in ("river", "mud", "boat")]
    rows += [f"bank,=money,bank {word}\n" for word in ("loan", "cash", "debt")]
    upload(page, "labelled", header + "".join(rows))
    expect(page.get_by_test_id("stMetricValue").last).to_have_text("6")
    upload(page, "new", "fish by the bank\na bank mortgage\n", "lines.txt")
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    expect(page.get_by_test_id("stDataFrame").filter(has_text="mortgage")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions (CSV)").click()
    saved = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["predict_sense_id"] for row in saved] == ["<b>shore", "'=money"]
