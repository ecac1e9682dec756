from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import wsi_core
from tests.conftest import SUBJECTS, subject_words
from wsi_core.dive import contexts
from wsi_core.errors import UnknownWord
from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.methods.refined.suggestion import stable_k
from wsi_core.progress import silent
from wsi_core.senses.cut import cut_tree
from wsi_core.senses.headword import resolve
from wsi_core.senses.tree import SenseTree
from wsi_core.text.language import Language
from wsi_core.text.spelling import MARKS
from wsi_core.text.vocabulary import Vocabulary


def subjects_of(model, mentions):
    return np.array(model.corpus.field("subject"))[model.corpus.document_of(mentions.positions)]


@pytest.mark.parametrize("method", ["refined", "paper"])
@pytest.mark.parametrize("word", ["bank", "rock"])
def test_planted_senses_are_found(model, word, method):
    cut = model.senses(word, method=method)
    assert [sense.id for sense in cut] == [f"{word}#1", f"{word}#2"]
    assert adjusted_rand_score(subjects_of(model, cut.induction.mentions), cut.line_senses) > 0.95


def test_true_senses_are_stable_and_chance_ones_are_not(model):
    assert min(sense.stability for sense in model.senses("bank")) > 0.95
    finest = model.senses("rock", model.senses("rock").max_k)
    assert min(sense.stability for sense in finest) < 0.7


@pytest.mark.parametrize("word", ["guitar", "loan", "tree", "coach"])
def test_a_word_of_one_subject_gets_one_sense(model, word):
    assert model.senses(word).k == 1


def test_every_cut_shares_out_all_mentions_and_no_sense_is_empty(model):
    for word in ("rock", "team"):
        for k in range(1, model.senses(word).max_k + 1):
            cut = model.senses(word, k)
            assert [sense.count for sense in cut] == np.bincount(cut.line_senses).tolist()
            assert sum(sense.share for sense in cut) == pytest.approx(1)
            assert len({sense.label for sense in cut}) == k
            assert all(sense.examples and len(sense.words) == 10 for sense in cut)


@pytest.mark.parametrize("count", [1, 2, 5, 29, 40])
@pytest.mark.parametrize("method", ["refined", "paper"])
def test_a_rare_word_gets_a_tree(model, count, method):
    whole = model.induce("bank")
    few = whole.mentions[whole.mentions.spread(count)]
    cut = cut_tree(model.method(method).induce(whole.headword, few, silent))
    assert sum(sense.count for sense in cut) == count
    assert (cut.caveat is not None) == (count < 30)
    assert cut.k == (1 if count < 30 and method == "refined" else 2)


def test_copies_of_one_line_weigh_as_one(model):
    mentions = model.induce("bank").mentions[[0] * 50 + [100, 200]]
    assert contexts.passage_weights(mentions)[:50].sum() <= 1 / 3


def test_the_compiled_sums_are_the_plain_ones(model, monkeypatch):
    mentions = model.induce("bank").mentions
    plain = contexts.context_vectors(model.space, mentions)
    monkeypatch.setattr(contexts, "_TOKENS_WORTH_COMPILING", 0)
    assert contexts.context_vectors(model.space, mentions) == pytest.approx(plain, abs=1e-6)


@pytest.mark.parametrize("typed", ["Bank", " BANKS ", "banked"])
def test_any_case_or_inflection_finds_the_word(model, typed):
    assert model.senses(typed).word == "bank"


def test_exact_forms_and_phrases_have_their_own_mentions(model, corpus_file):
    text = corpus_file.read_text().lower()
    assert model.senses('"banks"').mentions == text.count(" banks")
    assert model.senses("of rock").mentions == text.count("of rock")


def test_an_unknown_word_gets_near_matches(model):
    with pytest.raises(UnknownWord, match="Did you mean guitar"):
        model.senses("gitar")


@pytest.mark.parametrize(
    ("word", "k", "message"),
    [
        ("bank", 0, "from 1 to"),
        ("bank", 999, "from 1 to"),
        ("the", None, "function word"),
        ("", None, "Give a word"),
        ("bank/NOUN", None, "no part-of-speech tags"),
        ("guitar mortgage", None, "No line"),
    ],
)
def test_an_impossible_request_gets_its_remedy(model, word, k, message):
    with pytest.raises(wsi_core.WsiError, match=message):
        model.senses(word, k)


def test_stored_trees_are_those_grown_on_request(model, own_model):
    own_model.grow_trees(workers=1)
    for word in ("bank", "rock", model.vocabulary.words()[-1]):
        stored, grown = own_model.induce(word), model.induce(word)
        assert np.array_equal(stored.leaves, grown.leaves)
        for field in fields(SenseTree)[:-2]:  # this method has no classes or notes
            values = (getattr(induction.tree, field.name) for induction in (stored, grown))
            np.testing.assert_allclose(*values, atol=1e-3, err_msg=field.name)


def test_two_callers_can_ask_for_all_trees_at_once(own_model):
    rivals = [own_model, wsi_core.load(own_model.path)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda model: model.grow_trees(workers=1), rivals))
    assert [model.forest.tree(model.vocabulary.find("bank")).suggested_k for model in rivals] == [
        2,
        2,
    ]


def test_empty_suggested_senses_get_a_caveat_at_every_cut(model):
    induction = model.induce("bank")
    tree = induction.tree

    def caveats(**changes):
        changed = replace(induction, tree=replace(tree, **changes))
        return {cut_tree(changed, k).caveat for k in (1, 2)}

    assert caveats() == {None}
    (empty,) = caveats(counts=tree.counts * tree.groups(2))
    assert "No mention belongs to 1 of the 2" in empty


def test_a_small_corpus_is_suggested_no_unstable_sense(model):
    tree = model.induce("rock").tree
    stability = np.ones(len(tree.members))
    stability[tree.nodes(3)[-1]] = 0.2
    assert stable_k(replace(tree, suggested_k=3, stability=stability), RefinedSettings()) == 2
    assert stable_k(replace(tree, suggested_k=3, stability=stability * 0.4), RefinedSettings()) == 1


def test_a_sense_s_vector_lies_among_the_words_of_its_subject(model):
    for sense in model.senses("bank"):
        nearest = {word for word, _ in model.space.nearest_words(sense.vector, 4)} - {"bank"}
        (subject,) = (name for name in SUBJECTS if sense.words[0] in subject_words(name))
        assert nearest <= set(subject_words(subject))


def test_a_word_typed_without_its_accents_is_the_first_near_match():
    terms = [*MARKS, "rico", "mano", "radio", "río", "año"]
    vocabulary = Vocabulary(Language("es"), terms, np.arange(len(terms), 0, -1), len(MARKS))
    assert [vocabulary.near_matches(typed)[0] for typed in ("rio", "ANO")] == ["río", "año"]


def test_a_slash_in_a_tagged_corpus_starts_a_tag_only_if_one_follows(model):
    tagged = SimpleNamespace(tag_names=["", "NOUN"])
    assert str(resolve("bank/noun", model.vocabulary, tagged)) == "bank/NOUN"
    with pytest.raises(UnknownWord):
        resolve("rock/guitar", model.vocabulary, tagged)
    with pytest.raises(wsi_core.WsiError, match="no tag 'NN'"):
        resolve("bank/NN", model.vocabulary, tagged)
