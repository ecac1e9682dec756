import json

import pytest

from tests.corpora import write_texts
from wsi_core.cli import main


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
