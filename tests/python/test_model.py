"""The model's own methods, against the commands."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from gensim.models import KeyedVectors
from lxml import html

import wsi_core
from tests.conftest import planted_documents
from wsi_core import Context, WsiError
from wsi_core.cli import main
from wsi_core.tagging import tagger

MONEY = "The loan and the credit of the bank pay interest on a deposit."
RIVER = "A boat on the river\r\nleft the banks, and the other bank, in the flood water."
DOCUMENTS = pd.DataFrame(planted_documents(60, seed=3))
BANKS = DOCUMENTS[DOCUMENTS["text"].str.contains("bank")][["text", "subject"]]


@pytest.fixture(scope="module")
def grown(model, tmp_path_factory):
    return wsi_core.load(shutil.copytree(model.path, tmp_path_factory.mktemp("own") / "grown"))


def command(model, *arguments):
    main([*map(str, arguments), "--model", str(model.path)])


def test_every_public_name_is_there_and_none_is_imported_early():
    assert all(getattr(wsi_core, name) for name in dir(wsi_core))
    program = (
        "import sys, wsi_core; early = 'numpy' in sys.modules; wsi_core.Model;"
        "sys.exit(early or bool({'pandas', 'plotly', 'gensim', 'jinja2'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0


def test_lines_are_the_exported_concordance(model, tmp_path):
    cut = model.senses("bank", 2)
    model.export("concordance", tmp_path / "lines.csv", words="bank", k=2)
    exported, lines = pd.read_csv(tmp_path / "lines.csv"), cut.lines()
    for column in ("sense_id", "form", "right", "source", "confidence"):
        assert lines[column].tolist() == exported[column].tolist()
    assert set(lines["subject"]) == {"money", "river"}
    some = cut.lines("left", sense="bank#2", form="banks")
    wanted = lines[(lines["sense_id"] == "bank#2") & (lines["form"] == "banks")]
    assert len(some) and some.sort_index().equals(wanted)
    assert cut.lines(search="zzyzx").shape == (0, lines.shape[1])


def test_an_editors_cuts_are_shown_too_and_a_users_text_stays_text(own_model):
    editor = own_model.edit(own_model.senses("bank", 2))
    editor.rename("bank#1", "<img src=x> & co")
    cut = editor.move([5], to=None)
    lines = cut.lines()
    assert lines.index[lines["sense_id"].isna()].tolist() == [5]
    view = html.fromstring(cut._repr_html_())
    assert "<img src=x> & co" in view.text_content() and not view.xpath("//img")
    assert repr(cut).startswith("<Cut bank, 2 kept senses in ")
    assert "1 word" in html.fromstring(own_model._repr_html_()).text_content()
    assert own_model.senses("bank") is own_model.senses("bank")


def test_a_cut_is_a_figure_and_has_a_short_repr(model):
    cut = model.senses("bank", model.senses("bank").max_k)
    figure = cut.plot()
    assert isinstance(figure, go.Figure)
    assert len(next(figure.select_traces({"name": "senses"})).text) == cut.k
    assert max(len(repr(thing)) for thing in (cut, cut[0], model)) < 250


def test_an_induced_cut_says_which_row_each_line_is():
    frame = pd.DataFrame({"text": ["Nothing here.", MONEY, pd.NA, RIVER]}, list("abcd"))
    cut = wsi_core.induce("bank", frame, k=2)
    lines = cut.lines()
    assert lines["row"].tolist() == [1, 3]
    assert lines["sense_id"].tolist() == list(filter(None, cut.labels))
    assert cut.lines(search="flood")["row"].tolist() == [3]
    assert cut.plot().data and "bank#2" in cut._repr_html_() and len(cut.vectors()) == 2


def test_sense_vectors_are_those_of_the_export(grown, tmp_path):
    grown.export("word2vec", tmp_path / "senses.txt", vocabulary=True, workers=1)
    exported = KeyedVectors.load_word2vec_format(tmp_path / "senses.txt")
    vectors = grown.sense_vectors()
    assert vectors.index_to_key == exported.index_to_key
    np.testing.assert_allclose(vectors.vectors, exported.vectors, atol=1e-5)
    some = grown.sense_vectors(["banks", "zzyzx"], k=2)
    assert np.allclose(some.vectors, grown.senses("bank", 2).vectors().vectors)
    words = grown.word_vectors()
    leanings = some.vectors @ (words["loan"] - words["flood"])
    assert leanings.min() < 0 < leanings.max()


def test_many_texts_are_tagged_as_each_is_alone(grown, monkeypatch):
    monkeypatch.setattr(tagger, "_BATCH_CHARACTERS", 70)
    texts = [MONEY, None, RIVER, "The of and."]
    alone = [grown.tag(text or "", k=2) for text in texts]
    assert [
        [replace(tag, confidence=0) for tag in tags] for tags in grown.tag(iter(texts), k=2)
    ] == [[replace(tag, confidence=0) for tag in tags] for tags in alone]
    assert grown.tag([]) == []
    contexts = [Context("bank", MONEY), Context("zzyzx", MONEY)]
    assert grown.tag(contexts) == grown.tag_contexts(contexts)


def test_a_frames_mentions_keep_its_index(model):
    index = pd.MultiIndex.from_tuples([("b", 1), ("a", 1), ("b", 1)])
    frame = pd.DataFrame({"body": [RIVER, np.nan, MONEY], "n": 3}, index)
    tags = model.tag(frame, "bank", k=2)
    assert tags.index.tolist() == [("b", 1)] * 3
    assert tags["row"].tolist() == [0, 0, 2]
    assert tags["form"].tolist() == ["banks", "bank", "bank"]
    alone = [tag for text in (RIVER, MONEY) for tag in model.tag(text, "bank", k=2)]
    assert tags["predict_sense_id"].tolist() == [tag.sense_id for tag in alone]
    assert tags["start"].tolist() == [tag.start for tag in alone]
    assert model.tag(frame["body"], "bank", k=2).equals(tags)
    assert list(model.tag(frame[:0], "bank")) == list(model.tag(frame, "guitar")) == list(tags)


def test_a_frame_of_contexts_comes_back_as_its_file_does(model, tmp_path):
    frame = pd.DataFrame(
        {"word": ["bank", "bank", "zzyzx"], "context": [MONEY, None, MONEY], "n": [1.5, 2, 3]},
        index=[9, 9, 2],
    )
    frame.to_csv(tmp_path / "in.csv", index=False)
    command(model, "tag", tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    tagged, written = model.tag(frame), pd.read_csv(tmp_path / "out.csv")
    assert list(tagged) == list(written)
    assert tagged[list(frame)].equals(frame)
    for column in ("predict_sense_id", "predict_note"):
        assert tagged[column].fillna("").tolist() == written[column].fillna("").tolist()
    assert tagged["predict_sense_id"].isna().tolist() == [False, True, True]


def test_comparing_and_discovering_give_the_commands_rows(grown, capsys):
    def printed(*arguments):
        command(grown, *arguments, "--json")
        return json.loads(capsys.readouterr().out)

    assert grown.compare("bank", "year").equals(
        pd.DataFrame(printed("compare", "bank", "--by", "year"))
    )
    words = [row["word"] for row in printed("discover", "--top", 2)["words"]]
    assert grown.discover(top=2)["word"].tolist() == words != []
    shifts = printed("discover", "--by", "subject", "--first", "money", "--second", "river")
    found = grown.discover("subject", "money", ["river"])
    assert found["word"].tolist() == [row["word"] for row in shifts["words"]] == ["bank"]
    assert "word" in grown.discover("year", range(1900, 1980))


def test_classifying_gives_the_commands_answers_in_the_labels_own_type(model, tmp_path):
    known = BANKS[:12].assign(label=lambda rows: (rows["subject"] == "river").astype(int))
    new = BANKS[12:]
    for name, frame in {"known.csv": known, "new.csv": new}.items():
        frame.to_csv(tmp_path / name, index=False)
    files = tmp_path / "known.csv", "--predict", tmp_path / "new.csv", "--out", tmp_path / "out.csv"
    command(model, "classify", *files, "--word", "bank", "--compliance", 0)
    written = pd.read_csv(tmp_path / "out.csv")
    found = model.classify(known, new, word="bank", compliance=0)
    assert found.index.equals(new.index) and list(found) == list(written)
    assert found["predict_confidence"].tolist() == written["predict_confidence"].tolist()
    assert found["predict_sense_id"].tolist() == (new["subject"] == "river").astype(int).tolist()
    listed = model.classify(files[0], [MONEY, None], word="bank", compliance=0)
    assert listed["predict_sense_id"].fillna("").tolist() == ["0", ""]
    (tmp_path / "new.txt").write_text(f"{MONEY}\n\n{MONEY}\n")
    in_text = model.classify(known, tmp_path / "new.txt", word="bank", compliance=0)
    assert in_text[["line_number", "predict_sense_id"]].values.tolist() == [["1", 0], ["3", 0]]


@pytest.mark.parametrize("query", ["river bank", "bank|shore", "river *", '"bank"', "bank/NOUN"])
def test_the_lines_of_any_query_can_be_learned_from(model, query, caplog):
    texts = [f"A {thing} at the river bank." for thing in ("boat", "loan", "flood", "deposit") * 3]
    known = pd.DataFrame({"word": query, "context": texts, "label": ["water", "money"] * 6})
    found = model.classify(known, ["A boat at the river bank.", "Nothing."], compliance=0)
    assert found["predict_sense_id"].fillna("").tolist() == ["water", ""]
    assert not caplog.messages


def test_records_give_a_frame_even_with_one_field(model):
    assert model.tag([{"text": MONEY}], "bank")["form"].tolist() == ["bank"]


def test_a_frame_is_scored_as_its_file_is(model, tmp_path):
    frame = BANKS.rename(columns={"subject": "label"}).assign(word="bank")
    frame.to_csv(tmp_path / "table.csv", index=False)
    scores = model.evaluate(frame, k=2)
    assert scores.equals(model.evaluate(tmp_path / "table.csv", k=2))
    assert scores["ari"].item() > 0.8 > model.evaluate(frame, k=1)["ari"].item()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.senses(["bank"]), "as a string"),
        (lambda model: model.tag(42), "type int"),
        (lambda model: model.tag(MONEY, 42), "as a string"),
        (lambda model: model.tag(BANKS, text_column="body"), r"\(text_column=\) from: "),
        (lambda model: model.tag_contexts([MONEY]), "list of `Context`s"),
        (lambda model: model.senses("bank").lines("best"), "Choose from: typical"),
        (lambda model: model.senses("bank").lines(sense="rock#1"), "Choose from: bank#1"),
        (lambda model: model.compare("bank", "year", against=model), "not both"),
        (lambda model: model.compare("bank", against=model), "with itself"),
        (lambda model: model.compare("bank", ["year"]), "one field"),
        (lambda model: model.export("csv", words=[3]), "as a string"),
        (lambda model: model.discover(first=1950), "Name the field"),
        (lambda model: model.export("csv"), r"\(words=\) or all \(vocabulary=\)"),
        (lambda model: model.audit("any.csv", most="3"), "whole number"),
        (lambda model: model.classify(BANKS, BANKS, word="bank"), "label"),
    ],
)
def test_a_mistake_is_named(model, call, message):
    with pytest.raises(WsiError, match=message):
        call(model)


def test_another_models_cut_is_refused(model, grown):
    with pytest.raises(WsiError, match="not of grown"):
        grown.compare(model.senses("bank"))
