import shutil
from dataclasses import replace

import numpy as np
import pytest

import wsi_core
from tests.conftest import planted_documents
from wsi_core import WsiError
from wsi_core.reading.documents import Context
from wsi_core.tagging import lexicon
from wsi_core.tagging.kernel import paired_products, strongest_terms
from wsi_core.tagging.tagger import Tagger

MONEY = "The loan and the credit of the bank pay interest on a deposit."
RIVER = "A boat on the river left the banks in the flood water."
UNSEEN = [document["text"] for document in planted_documents(12, seed=5)]


@pytest.fixture(scope="module")
def grown(model, tmp_path_factory):
    copy = wsi_core.load(shutil.copytree(model.path, tmp_path_factory.mktemp("grown") / "grown"))
    copy.grow_trees(workers=1)
    return copy


def assert_same(tags, expected):
    assert [replace(t, confidence=0) for t in tags] == [replace(t, confidence=0) for t in expected]
    assert [t.confidence for t in tags] == pytest.approx(
        [t.confidence for t in expected], abs=0.0011
    )


def test_tags_a_homonym_by_its_context(model):
    text = f"Él dijo 😀. {MONEY}\n" + "and so " * 30 + RIVER
    money, river = model.tag(text, words=["bank"], k=2)
    assert (text[money.start : money.end], text[river.start : river.end]) == ("bank", "banks")
    assert {money.sense_id, river.sense_id} == {"bank#1", "bank#2"}
    assert set(money.cues) <= {"loan", "credit", "interest", "deposit"}
    assert set(river.cues) <= {"boat", "river", "flood", "water"}
    assert len(money.cues) == 3
    assert money.confidence > 0.9
    labels = {sense.id: sense.label for sense in model.senses("bank", 2)}
    assert money.label == labels[money.sense_id]


def test_tags_each_known_content_word_in_order(model):
    tags = model.tag("The embankment of the zzyzx river bank, and the bank.")
    assert [tag.word for tag in tags] == ["river", "bank", "bank"]


@pytest.mark.parametrize("text", ["", " \n", "the of and", "zzyzx", "\x1e\ud800"])
def test_text_without_known_words_has_no_tags(grown, text):
    assert grown.tag(text) == []


@pytest.mark.parametrize(("stored", "k"), [(True, None), (False, None), (False, 1), (True, 4)])
def test_all_words_at_once_agree_with_each_words_own_cut(grown, monkeypatch, stored, k):
    monkeypatch.setattr("wsi_core.tagging.tagger.is_stored", lambda *cut: stored)
    far = "loan " + "of the " * 5 + "guitar"
    for text in [*UNSEEN, f"{MONEY} {RIVER}", "bank", "loan loan", far]:
        tags = grown.tag(text, k=k)
        assert tags
        assert_same(
            tags, grown.tag_contexts([Context(t.word, text, (t.start, t.end)) for t in tags], k)
        )


@pytest.mark.parametrize("k", [None, 1, 3])
def test_the_corpus_gets_the_senses_that_its_lines_show(grown, k):
    texts = [document["text"] for document in planted_documents()]
    decisions = Tagger(grown, ["bank"], k).decide(texts)
    cut = grown.senses("bank", k and min(k, grown.senses("bank").max_k))
    expected = [cut[sense].id for sense in cut.line_senses]
    tagged = [tag.sense_id for tag in decisions.tags(grown.vocabulary.terms)]
    assert sum(a != b for a, b in zip(tagged, expected, strict=True)) <= 2  # stored at 16 bits


def test_the_compiled_products_match_numpy():
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(2, 30, 17)).astype(np.float32)
    rows, columns = rng.integers(30, size=(2, 25_000))
    expected = (left @ right.T)[rows, columns]
    assert paired_products(left, rows, right, columns) == pytest.approx(expected, abs=1e-4)


def test_cues_are_the_distinct_terms_that_pull_most():
    rng = np.random.default_rng(0)
    terms, senses = rng.integers(1, 12, (200, 9), np.int32), rng.integers(-1, 4, 200)
    weights = rng.normal(size=terms.shape).clip(0).astype(np.float32)
    vectors, directions = rng.integers(-99, 99, (12, 17), np.int8), rng.normal(size=(4, 17))
    cues = np.zeros((200, 3), np.int32)
    strongest_terms(terms, weights, vectors, directions.astype(np.float32), senses, cues)
    for own, weight, sense, found in zip(terms, weights, senses, cues, strict=True):
        pulls = weight * (vectors[own] @ directions[sense]) * (sense >= 0)
        ranked = dict.fromkeys(own[at] for at in np.argsort(-pulls) if pulls[at] > 0)
        assert list(found) == [*ranked, 0, 0, 0][:3]


def test_growing_trees_stores_the_lexicon(grown):
    assert lexicon.is_stored(grown, grown.method(), None)


def test_a_row_depends_on_itself_alone(model):
    contexts = [
        Context("bank", MONEY),
        Context("zzyzx", "A zzyzx here."),
        Context("bank", " "),
        Context("rock", "The guitar of the rock band."),
        Context("bank", "The embankment of the river."),
        Context("bank", "Zzyzx bank qqq."),
        Context("bank/NOUN", MONEY),
        Context("bank", RIVER),
    ]
    tags = model.tag_contexts(contexts)
    assert [tag.note for tag in tags] == [
        *("", "unknown word", "empty context", "", "the word is not in the context"),
        *("the context decides nothing", "unknown word", ""),
    ]
    assert [bool(tag.sense_id) for tag in tags] == [not tag.note for tag in tags]
    assert_same(tags, [model.tag_contexts([context])[0] for context in contexts])


def test_phrases_and_exact_forms(model):
    text = "The loan of the bank. The money of the banks and credit."
    tags = model.tag(text, words=['"banks"', "the bank"])
    assert [(tag.word, text[tag.start : tag.end]) for tag in tags] == [
        ("the bank", "the bank"),
        ("the bank", "the banks"),
        ('"banks"', "banks"),
    ]
    assert_same(model.tag_contexts([Context("the bank", text)]), tags[:1])


def test_kept_senses_and_labelled_lines_hold_in_every_path(grown, home):
    cut = grown.senses("bank", 2)
    line = int((cut.line_senses == 0).argmax())
    grown.edit(cut).keep()
    grown.edit("bank").rename("bank#2", "chosen")
    grown.edit("bank").move([line], "bank#2")
    paragraph = cut.induction.mentions[[line]].paragraphs()[0]
    for tags in (
        grown.tag(paragraph.text),
        grown.tag(paragraph.text, words="bank"),
        grown.tag_contexts([Context("bank", paragraph.text, paragraph.span)]),
    ):
        (tag,) = (tag for tag in tags if tag.start == paragraph.span[0])
        assert (tag.sense_id, tag.label, tag.confidence) == ("bank#2", "chosen", 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"words": []}, "empty"), ({"words": ["bnak"]}, "Did you mean"), ({"k": 0}, "1 or more")],
)
def test_bad_options_name_the_remedy(model, options, message):
    with pytest.raises(WsiError, match=message):
        model.tag(MONEY, **options)
