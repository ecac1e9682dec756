import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import wsi_core
from wsi_core.cli import main
from wsi_core.errors import WsiError
from wsi_core.methods.contextual import method
from wsi_core.reading.documents import Context

MONEY = "The loan of credit and debt with the bank in cash of deposit and account."
RIVER = "The water of shore and stream with the bank in flood of boat and fish."


@pytest.fixture(params=["tiny", pytest.param("real", marks=pytest.mark.download)])
def encoder(request, tiny):
    names = {"tiny": str(tiny), "real": "sentence-transformers/all-MiniLM-L6-v2"}
    return names.get(request.param, request.param)


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    for name in ("GAP_FILLER", "SENTENCE_ENCODER"):
        monkeypatch.setattr(method, name, replace(getattr(method, name), sample=100))


def test_two_senses_follow_the_planted_subjects(model, encoder):
    cut = model.senses("rock", 2, encoder=encoder)
    documents = model.corpus.document_of(cut.induction.mentions.positions)
    is_music = np.array(model.corpus.field("subject"))[documents] == "music"
    assert abs(np.mean(is_music == cut.line_senses) - 0.5) > 0.45
    assert all(sense.topics and sense.examples and sense.stability > 0.8 for sense in cut)
    assert all(len(set(sense.words)) == 10 and "rock" not in sense.words for sense in cut)
    assert cut[0].topics[0] != cut[1].topics[0]


def test_the_sample_is_declared_and_its_lines_tag_as_they_were_sorted(model, tiny):
    cut = model.senses("bank", 3, encoder=str(tiny))
    assert f"100 of the {model.senses('bank').mentions}" in cut.caveat
    assert sum(sense.count for sense in cut) == 100
    np.testing.assert_array_equal(cut.classify(cut.induction.mentions).senses, cut.line_senses)


def test_tagging_abstains_without_context_and_needs_named_words(model, tiny):
    contexts = [Context("bank", text) for text in (MONEY, RIVER, "Bank.")]
    money, river, bare = model.tag_contexts(contexts, 2, encoder=str(tiny))
    assert {money.sense_id, river.sense_id} == {"bank#1", "bank#2"} and bare.sense_id is None
    assert model.tag(RIVER, "bank", 2, str(tiny))[0].sense_id == river.sense_id
    with pytest.raises(WsiError, match="Name the words"):
        model.tag(RIVER, encoder=str(tiny))


def test_a_kept_cut_remembers_its_encoder(own_model, tiny, monkeypatch):
    monkeypatch.chdir(tiny.parent)
    own_model.edit(own_model.senses("bank", 2, encoder=tiny.name)).keep()
    monkeypatch.chdir(own_model.path)
    cut = wsi_core.load(own_model.path).senses("bank")
    assert (cut.kept, cut.k, cut.induction.method.name) == (True, 2, "contextual")


def test_the_commands_take_an_encoder(model, encoder, tmp_path, capsys):
    def run(*arguments):
        options = ["--model", model.path, "--encoder", encoder]
        assert main([str(argument) for argument in (*arguments, *options)]) == 0
        return capsys.readouterr().out

    def column(name):
        return [row[name] for row in csv.DictReader(out.read_text("utf-8-sig").splitlines())]

    text, table, out = (tmp_path / name for name in ("in.txt", "in.csv", "out.csv"))
    text.write_text(f"{MONEY}\n{RIVER}")
    table.write_text("word,context,label\n" + f"bank,{MONEY},money\nbank,{RIVER},river\n" * 3)
    shown = json.loads(run("senses", "bank", "-k", 2, "--json"))
    assert (shown["method"], shown["mentions"]) == ("contextual", 100)
    run("tag", text, "--words", "bank", "-k", 2, "--out", out)
    assert set(column("predict_sense_id")) == {"bank#1", "bank#2"}
    run("export", "--format", "csv", "--words", "bank", "-k", 2, "--out", out)
    assert column("label") == [sense["label"] for sense in shown["senses"]]
    assert json.loads(run("evaluate", table, "-k", 2, "--json"))["sets"]["in"]["scores"]["ari"] == 1
    run("classify", table, "--predict", table, "--out", out)
    assert column("predict_sense_id") == ["money", "river"] * 3
