"""On made-up English in which "bank" is two nouns, a verb and a name."""

import csv
import json

import openpyxl
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import wsi_core
from tests.methods.meaning.conftest import banks, banks_file, own_banks  # noqa: F401
from wsi_core.cli import main
from wsi_core.dictionaries.matching import Matcher
from wsi_core.dictionaries.reading import as_dictionary
from wsi_core.dictionaries.shelf import shelved
from wsi_core.figures.explorer import sense_cards
from wsi_core.library.serving import MODEL_VARIABLE, SHARE_VARIABLE
from wsi_core.storage.home import APP_ROOT

WORDS = pd.DataFrame(
    [
        ("bench", "bank", "noun", "a bench on which the rowers of a galley sit"),
        ("tilt", "bank", "verb", "to tilt an aircraft sideways in a turn"),
        ("side", "bank", "noun", "the sloping ground along the edge of a river"),
        ("lender", "bank", "noun", "a business that keeps money and lends it"),
        ("card", "credit card", "noun", "a plastic card with which one pays later"),
        ("beast", "zebra", "noun", "a wild horse with stripes"),
        ("article", "the", "", "the definite article"),
    ],
    columns=["id", "word", "pos", "definition"],
)
LINES = {
    "lender": "She asked the bank for a loan.",
    "side": "Reeds grow on the muddy bank of the river.",
    "tilt": "The pilot banked the plane to the left.",
}


@pytest.fixture
def model(own_banks):  # noqa: F811
    return own_banks


@pytest.fixture
def words(tmp_path):
    WORDS.to_csv(tmp_path / "words.csv", index=False)
    return tmp_path / "words.csv"


def sense_of(model, entry):
    return model.tag(LINES[entry], "bank")[0].sense_id


def offers(model, dictionary):
    """What the Senses page shows on each card."""
    cards = sense_cards(model.senses("bank"), Matcher(model, as_dictionary(dictionary)))
    return {card["id"]: card["match"] for card in cards}


def run(model, *arguments):
    return main([*map(str, arguments), "--model", str(model.path)])


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_each_sense_is_offered_its_entry_in_any_order(model):
    for dictionary in (WORDS, WORDS[::-1], WORDS.drop(columns="pos")):
        offered = offers(model, dictionary)
        assert [offered[sense_of(model, key)]["entries"][0]["id"] for key in LINES] == list(LINES)
    assert set(offers(model, WORDS[WORDS.word != "bank"]).values()) == {None}


def test_an_acronyms_entry_is_not_that_of_the_word_that_it_spells(model):
    def entries(words, asked):
        rows = [{"word": word, "definition": f"what {word} is"} for word in words]
        return [entry.word for entry in Matcher(model, as_dictionary(rows)).entries_of(*asked)]

    assert entries(["AIDS", "aid"], ["aid", ["aids", "AIDS"]]) == ["aid"]
    assert entries(["AIDS", "aid"], ["AIDS"]) == ["AIDS"]
    assert entries(["AID", "BANK"], ["aid"]) == ["AID"]


def test_the_four_lists(model):
    found, cards = model.audit(WORDS), model.senses("credit card").mentions
    assert [own.entry.id for own in found.common if own.word == "bank"] == [*LINES]
    assert {own.entry.id: own.count for own in found.common}["card"] == cards
    assert [(e.entry.id, bool(e.mentions)) for e in found.unused] == [
        ("bench", True),
        ("beast", False),
    ]
    missing = dict(found.missing)
    assert "pilot" in missing and not {"bank", "london"} & missing.keys()
    assert list(missing.values()) == sorted(missing.values(), reverse=True)
    assert found.notices == ["Left out 1 function word: the."]


def test_a_sense_whose_entry_is_gone_comes_first_with_its_lines(model):
    whole, lacking = (model.audit(own, "bank") for own in (WORDS, WORDS[WORDS.id != "lender"]))
    gap = lacking.uncovered[0]
    assert gap.sense.id == sense_of(model, "lender")
    assert gap.score > 0.5 > whole.scores["bank"]
    assert gap.lines and all("bank" in line.text for line in gap.lines)


def test_the_command_python_and_the_senses_page_agree(model, words, tmp_path, capsys):
    out, found = tmp_path / "audit.xlsx", model.audit(words, least=0.01)
    assert run(model, "audit", words, "--least", 0.01, "--json", "--out", out) == 0
    assert json.loads(capsys.readouterr().out) == found.to_dict()
    sizes = [len(found.frame(name)) for name in ("uncovered", "unused", "common", "missing")]
    assert [sheet.max_row - 1 for sheet in openpyxl.load_workbook(out)] == sizes and all(sizes)
    offered = {key: match["entries"][0]["id"] for key, match in offers(model, words).items()}
    assert {r["sense_id"]: r["entry"] for r in found.senses if r["word"] == "bank"} == offered
    assert run(model, "audit", words, "--top", 1) == 0
    assert "Entries with no evidence (1 of 2)" in capsys.readouterr().out


def test_every_way_to_tag_gives_the_same_entries(model, words, tmp_path):
    text, table, out = (tmp_path / name for name in ("text.txt", "lines.csv", "out.csv"))
    text.write_text(" ".join(LINES.values()))
    contexts = pd.DataFrame({"word": "bank", "context": LINES.values()})
    contexts.to_csv(table, index=False)
    for path in (text, table):
        assert run(model, "tag", path, "--words", "bank", "--dictionary", words, "--out", out) == 0
        assert [row["predict_entry"] for row in read_csv(out)] == list(LINES)
    for given in (contexts, contexts.context):
        assert model.tag(given, "bank", dictionary=WORDS).predict_entry.tolist() == list(LINES)
    tags = model.tag(text.read_text(), dictionary=words)
    assert [tag.entry for tag in tags if tag.entry] == list(LINES) and len(tags) > len(LINES)
    assert "predict_entry" not in model.tag(contexts)


def test_a_row_without_its_word_or_not_asked_for_has_no_entry(model):
    lines = [("bank", ""), ("bank", "No such word."), ("zebra", "A zebra grazed with the herd.")]
    contexts = [wsi_core.Context(*line) for line in lines]
    assert [tag.entry for tag in model.tag(contexts, dictionary=WORDS)] == [None, None, "beast"]
    contexts = [wsi_core.Context("bank", LINES["side"])]
    assert model.tag(contexts, "river", dictionary=WORDS)[0].entry is None


def test_a_link_overrules_the_match_and_outlasts_a_new_id(model):
    sense, bench = sense_of(model, "side"), WORDS.definition[0]
    editor = model.edit("bank")
    cut = editor.link(sense, "old.csv", "former id", bench)
    assert {own.id: own.definition for own in cut}[sense] == bench
    offered = offers(model, WORDS)[sense]
    assert (offered["entries"][0]["id"], offered["linked"]) == ("bench", 1)
    assert model.tag(LINES["side"], "bank", dictionary=WORDS)[0].entry == "bench"
    assert "bench" in [own.entry.id for own in model.audit(WORDS, "bank").common]
    assert not any(own.definition for own in editor.unlink(sense))
    assert model.tag(LINES["side"], "bank", dictionary=WORDS)[0].entry == "side"


def test_links_survive_a_merge_and_a_rewritten_definition_survives_unlinking(model):
    first, second = sense_of(model, "lender"), sense_of(model, "side")
    editor = model.edit("bank")
    editor.link(first, "words.csv", "lender", "a lender")
    editor.link(second, "words.csv", "side", "a side")
    merged = editor.merge([first, second]).entry.sense(first)
    assert [link.entry for link in merged.links] == ["lender", "side"]
    editor.define(first, "my own words")
    assert editor.unlink(first).entry.sense(first).definition == "my own words"


def test_the_dictionary_is_never_overwritten(model, words, tmp_path, capsys):
    (text := tmp_path / "text.txt").write_text(LINES["side"])
    assert run(model, "audit", words, "--out", words) == 1
    assert run(model, "tag", text, "--dictionary", words, "--out", words) == 1
    assert capsys.readouterr().err.count("would be lost") == 2
    assert len(read_csv(words)) == len(WORDS)


def test_the_page_opens_on_the_example_and_shows_an_upload_only_to_its_owner(
    model, words, monkeypatch
):
    def told(page):
        assert not page.exception
        return "".join(own.value for own in page.markdown).replace("\\", "")

    monkeypatch.setenv(MODEL_VARIABLE, str(model.path))
    monkeypatch.setattr("pages.shared.models.is_loopback", lambda address: True)
    monkeypatch.setattr("wsi_core.dictionaries.shelf.data_folder", lambda: words.parent)
    page = AppTest.from_file(APP_ROOT / "pages/dictionary.py", default_timeout=60).run()
    assert "of example-dictionary.csv" in told(page)
    page.file_uploader[0].upload("mine.csv", words.read_bytes()).run()
    assert "Checked 2 words of mine.csv" in told(page) and list(shelved()) == ["mine.csv"]
    monkeypatch.setenv(SHARE_VARIABLE, "1")
    visitor = AppTest.from_file(APP_ROOT / "pages/dictionary.py", default_timeout=60).run()
    assert visitor.selectbox(key="dictionary").options == ["example-dictionary.csv"]
