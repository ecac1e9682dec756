import csv
import json

import pytest

from tests.reading.samples import odt_of
from wsi_core.cli import main
from wsi_core.storage.tables import write_table
from wsi_core.supervised.pseudowords import merge_words


@pytest.fixture
def classify(model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = merge_words(model, "guitar", "granite", 12)
    write_table("known.csv", table.columns, [*table.rows, ["guitar_granite", "guitar", "absent"]])

    def run(*arguments):
        status = main(["classify", *arguments, "--model", str(model.path)])
        return status, *capsys.readouterr()

    return run


def test_text_and_json_show_the_same_comparison(classify):
    status, text, messages = classify("known.csv", "--folds", "3")
    (word,) = json.loads(classify("known.csv", "--folds", "3", "--json")[1])
    assert status == 0
    assert "(the word is not in the context): row 26" in messages
    assert [score["features"] for score in word["scores"]] == ["all"] + ["topological"] * 4 + [
        "semantic"
    ] * 4
    assert word["confusion"] == [[12, 0], [0, 12]]
    printed = [" ".join(line.split()) for line in text.splitlines()]
    for score in word["scores"]:
        assert any(
            line.startswith(f"{score['classifier']} {score['alone']:.1%}") for line in printed
        )


def test_predictions_keep_the_rows_and_need_no_word_column(classify, tmp_path):
    (tmp_path / "new.csv").write_text(
        "id;context\n7;a guitar_granite song\n8;lava guitar_granite\n9;-\n"
    )
    assert classify("known.csv", "--predict", "new.csv", "--out", "out.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["predict_sense_id"], row["predict_note"]) for row in rows] == [
        ("7", "guitar", ""),
        ("8", "granite", ""),
        ("9", "", "the word is not in the context"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--predict known.csv", "go together"),
        ("--predict known.csv --out ./known.csv", "would be lost"),
        ("--predict missing.csv --out out.csv", "missing.csv"),
        ("--predict known.csv --out out.csv --words bank", "--words is for comparing"),
        ("--compliance 2", "from 0 to 1"),
        ("--folds 2", "3 or more"),
        ("--words bank", "The table has: guitar_granite"),
    ],
)
def test_mistakes_get_a_message(classify, arguments, message):
    status, text, messages = classify("known.csv", *arguments.split())
    assert (status, text) == (1, "")
    assert message in messages


def test_a_row_without_a_sense_has_an_empty_confidence_in_tsv(classify, tmp_path):
    (tmp_path / "new.csv").write_text("id,context\n9,nothing here\n")
    classify("known.csv", "--predict", "new.csv", "--out", "out.tsv")
    (row,) = csv.DictReader((tmp_path / "out.tsv").read_text().splitlines(), delimiter="\t")
    assert row["predict_confidence"] == ""


def test_predicting_from_one_sense_says_so(classify, tmp_path):
    (tmp_path / "one.csv").write_text("word,context,label\nbank,a bank loan,money\n")
    (tmp_path / "new.csv").write_text("word,context\nbank,the river bank\n")
    *_, messages = classify("one.csv", "--predict", "new.csv", "--out", "out.csv")
    assert "have one sense" in messages
    assert "could not be classified" not in messages


def test_an_exported_concordance_labels_a_document(classify, model, tmp_path):
    export = ["export", "--format", "concordance", "--words", "bank", "--out", "lines.xlsx"]
    assert main([*export, "--model", str(model.path)]) == 0
    body = "<text:p>No target.</text:p><text:p>A loan from the bank, in cash.</text:p>"
    (tmp_path / "new.odt").write_bytes(odt_of(body))
    status, _, messages = classify("lines.xlsx", "--predict", "new.odt", "--out", "out.tsv")
    assert status == 0
    assert "the label may be the model's own" in messages
    (row,) = csv.DictReader((tmp_path / "out.tsv").read_text().splitlines(), delimiter="\t")
    (money,) = (sense for sense in model.senses("bank") if "loan" in sense.words)
    assert (row["paragraph_number"], row["predict_sense_id"]) == ("2", money.label)
