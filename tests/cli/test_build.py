import json

import pytest

import wsi_core
from tests.corpora import write_texts
from wsi_core.cli import main
from wsi_core.reading.report import findings, losses_in


def test_a_build_reports_on_standard_error_and_passes_its_options_on(tmp_path, capsys):
    texts, out = write_texts(tmp_path / "texts"), str(tmp_path / "my model")
    (texts / "empty.txt").touch()
    options = ["--topics", "6", "--seed", "3", "--language", "EN", "--workers", "1"]
    assert main(["build", str(texts), "--out", out, *options]) == 0
    printed, messages = capsys.readouterr()
    assert not printed
    assert "Skipped: empty.txt: the file is empty" in messages
    assert "Read 60 files and skipped 1" in messages
    assert main(["info", "--model", out, "--json"]) == 0
    info = json.loads(capsys.readouterr().out)
    assert (info["documents"], info["tokens"], info["language"]) == (60, 60 * 8 * 16, "en")
    assert (info["topics"], info["settings"]["seed"]) == (6, 3)
    assert [row["file"] for row in info["skipped"]] == ["empty.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build absent.txt --out model", "no file or folder"),
        ("build notes.txt --out .", "not a model"),
        ("build notes.txt --out notes.txt/model", "cannot be written"),
        ("info --model .", "no model"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Some notes.")
    assert main(arguments.split()) == 1
    printed, messages = capsys.readouterr()
    assert not printed
    assert message in messages
    assert len(messages.splitlines()) == 1


def test_the_report_names_losses_and_dates(tmp_path, capsys):
    texts, out = write_texts(tmp_path / "texts"), tmp_path / "model"
    (texts / "1901-Lee.txt").write_text("The river bank.")
    (texts / "survey.csv").write_text("year,q,a\n1902,Which bank?,The river bank.\n1903,Why so?,\n")
    options = ["--name-pattern", "{year}-{speaker}", "--text-column", "survey.csv=a"]
    assert main(["build", str(texts), "--out", str(out), "--language", "en", *options]) == 0
    built = capsys.readouterr().err
    assert main(["info", "--model", str(out)]) == 0
    for shown in (built, capsys.readouterr().out):
        assert "survey.csv: left out 1 of 2 rows" in shown
        assert "002.txt and 58 more: the name does not fit {year}-{speaker}" in shown
        assert "Dated 2 of 62 documents: 1 by the name pattern and 1 by the column “year”." in shown
    assert set(wsi_core.load(out).corpus.field("speaker")) == {"", "Lee"}


def test_a_report_says_only_what_it_knows():
    assert findings({"read": [], "skipped": []}, 9) == losses_in({}) == []
    assert findings({"dated": {}, "repeated": 0.243}, 9) == [
        "No document has a year.",
        "24% of the text repeats earlier sentences; each counts once.",
    ]
