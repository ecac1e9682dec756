import csv
from itertools import product

import numpy as np
import pytest

import wsi_core
from wsi_core import Context, WsiError
from wsi_core.cli import main

MONEY = [
    f"{who} {did} the bank {why}."
    for who, did, why in product(
        ["My aunt", "The firm"],
        ["borrowed money from", "opened an account at", "owes a large sum to"],
        ["last year", "to pay for a house", "at a high rate of interest"],
    )
]
RIVER = [
    f"{who} {did} the bank of the {what}."
    for who, did, what in product(
        ["The anglers", "Two herons"],
        ["stood on", "waded towards", "rested in the reeds along"],
        ["river", "muddy stream", "canal"],
    )
]


def test_each_sentence_gets_its_sense_or_none():
    cut = wsi_core.induce("bank", [*MONEY, "An embankment.", "", None, *RIVER])
    money, river = cut.labels[0], cut.labels[-1]
    assert cut.labels == [money] * 18 + [None] * 3 + [river] * 18
    assert {money, river} == {sense.id for sense in cut} == {"bank#1", "bank#2"}
    assert all(sense.examples and sense.words and sense.share == 0.5 for sense in cut)
    assert cut.word_classes[17:19] == ["noun", None]
    assert cut.to_dict()["mentions"] == 36


def test_one_sense_is_left_whole():
    assert wsi_core.induce("bank", MONEY).k == 1


@pytest.mark.parametrize("k", [1, 2, 4])
def test_a_few_sentences_give_as_many_senses_as_asked_for(k):
    labels = wsi_core.induce("bank", [MONEY[0], RIVER[0], MONEY[9], RIVER[13]], k).labels
    assert len(set(labels)) == k
    assert k != 2 or labels[0] == labels[2] != labels[1] == labels[3]


def test_a_span_picks_the_mention():
    text = (
        "They fished from the muddy bank of the river all morning, and when evening came at last "
        "they drove to town and asked the bank for a loan."
    )
    both = [Context("bank", text, (at, at + 4)) for at in (text.index("bank"), text.rindex("bank"))]
    labels = wsi_core.induce("bank", [*MONEY, *RIVER, *both], 2).labels
    assert labels[-2:] == [labels[20], labels[0]]


@pytest.mark.parametrize(
    ("word", "sentence"),
    [("blorf", "Two BLORFS met a blorf."), ("give up", "She gave up."), ("within", "Stay within.")],
)
def test_any_word_or_phrase_will_do(word, sentence):
    assert wsi_core.induce(word, [sentence, "She gave it away."]).labels == [f"{word}#1", None]


def test_sentences_beyond_the_sample_get_senses_too(monkeypatch):
    monkeypatch.setattr("wsi_core.inducing.SAMPLE", 12)
    cut = wsi_core.induce("bank", MONEY + RIVER, 2)
    assert [sense.count for sense in cut] == [18, 18] and not cut.caveat


def test_one_sentence_many_times_is_one_sense():
    cut = wsi_core.induce("bank", MONEY[:1] * 50)
    assert cut.max_k == 1 and np.isfinite(cut[0].vector).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("bank", "A bank."), "a list of sentences"),
        ((" ", MONEY), "Give a word"),
        (("bank", []), "no sentences"),
        (("bank", [b"a bank"]), "as a string"),
        (("shore", MONEY), "No context has"),
        (("bank", MONEY[:2], 3), "from 1 to 2"),
        (("bank", MONEY, 0), "cannot give 0"),
        (("Bank", ["Die Bank am Ufer ist heute wieder geschlossen."]), "in German"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    with pytest.raises(WsiError, match=message):
        wsi_core.induce(*arguments)


def test_the_command_returns_the_rows_with_the_answers_of_python(tmp_path, capsys):
    rows = [("bank", text) for text in (*MONEY, "Nothing.", *RIVER)] + [("tree", "A tall tree.")]
    table, out = tmp_path / "in.csv", tmp_path / "out.tsv"
    with table.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Word", "Context"), *rows])
    assert main(["induce", str(table), "--out", str(out), "-k", "2"]) == 0
    written = list(csv.DictReader(out.read_text().splitlines(), delimiter="\t"))
    assert [(row["Word"], row["Context"]) for row in written] == rows
    labels = wsi_core.induce("bank", [text for _, text in rows[:-1]], 2).labels
    assert [row["predict_sense_id"] or None for row in written] == [*labels, "tree#1"]
    assert written[18]["predict_note"] == "the word is not in the context"
    assert "bank#2" in capsys.readouterr().out
    assert main(["induce", str(table), "--out", str(table)]) == 1


def test_another_language_is_read_with_an_encoder_for_it(tiny):
    lines = ["Die Bank am Ufer ist aus altem Holz.", "Viele Banken leihen den Bauern kein Geld."]
    cut = wsi_core.induce("Bank", lines * 2, 2, encoder=str(tiny), language="de")
    assert None not in cut.labels and cut.word_classes == [None] * 4
