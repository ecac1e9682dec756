import re

import numpy as np
import pytest

from wsi_core import WsiError
from wsi_core.hybrid import COMPLIANCES, best_compliance
from wsi_core.reading.documents import Context
from wsi_core.supervised import validation
from wsi_core.supervised.comparison import DEFAULT, FEATURES, caveats, compare
from wsi_core.supervised.labelling import label_lines
from wsi_core.supervised.lines import LabelledLines
from wsi_core.supervised.pseudowords import merge_words, suggest_pair
from wsi_core.supervised.validation import Trial, cross_validate


def labelled(model, *rows):
    return LabelledLines.of(model, [Context(word, text, None, label) for word, text, label in rows])


def test_a_pseudo_word_hides_both_words_and_holds_lines_back(model, merged):
    assert [c.label for c in merged] == ["guitar"] * 20 + ["granite"] * 20
    assert all(c.text[slice(*c.span)] == "guitar_granite" for c in merged)
    assert not any(re.search(r"(?i)\b(guitar|granite)\b", c.text) for c in merged)
    held = merge_words(model, "guitar", "granite", 20, held_out=True).contexts
    assert len(held) == 4
    assert not set(held) & set(merged)
    with pytest.raises(WsiError, match="two different words"):
        merge_words(model, "bank", "Banks")


def test_the_suggested_pair_is_easy_to_tell_apart(model):
    table = merge_words(model, *suggest_pair(model), 20)
    (lines,) = LabelledLines.of(model, table.contexts).words.values()
    assert compare(lines, folds=3).trials[DEFAULT].hybrid > 0.9


def test_the_papers_semantic_table(lines):
    trials = compare(lines, "semantic", folds=3).trials
    assert list(trials) == ["kNN", "Entropy tree", "Naive Bayes", "Fuzzy SVM"]
    bayes = trials["Naive Bayes"]
    assert bayes.alone > 0.85
    assert bayes.confusion.sum(axis=1).tolist() == [20, 20]
    assert bayes.confusion.trace() == round(40 * bayes.hybrid)


def test_p_value_is_the_binomial_tail():
    trial = Trial(np.repeat([0, 1], [6, 4]), None, None)
    assert trial.p_value(1.0) == pytest.approx(0.6**10)  # the paper's 6.0e-3 for "jam"
    assert trial.p_value(0.9) == pytest.approx(0.6**10 + 10 * 0.6**9 * 0.4)


def test_a_lucky_line_does_not_move_compliance():
    correct = np.zeros((21, 10), bool)
    correct[4:, 0] = True
    assert best_compliance(correct) == 0
    correct[8:, :4] = True
    assert best_compliance(correct) == 0.4


def test_no_line_has_a_say_in_its_own_compliance(monkeypatch):
    labels = np.arange(50) % 2
    rows, tested = np.arange(50), []

    def run(favoured):
        """λ = 1 is right only when a favoured line is tested or trained on; the rest never are."""

        def sweep(points, labels, classifiers, train, test):
            tested.append(test)
            answers = np.tile(1 - labels[test], (21, 1))
            answers[-1] ^= np.isin(test, favoured) | np.isin(favoured, train).any()
            return {"fake": answers}

        monkeypatch.setattr(validation, "sweep", sweep)
        return cross_validate(None, labels, rows, {"fake": None})["fake"].compliances

    assert not run([]).any()
    fold = tested[0]
    chosen = run(fold)
    assert not chosen[fold].any()
    assert (chosen == COMPLIANCES[-1]).sum() == 40


def test_copies_of_a_line_cannot_vouch_for_each_other(model, merged):
    random = np.random.default_rng(0)
    noise = [Context(c.word, c.text, c.span, random.choice(["a", "b"])) for c in merged]
    (lines,) = LabelledLines.of(model, noise * 3).words.values()
    assert compare(lines, folds=3).trials[DEFAULT].alone < 0.75


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("filler", ["river", "the"])
def test_tiny_classes_and_empty_contexts_are_compared(model, features, filler):
    rows = [("bank", f"{filler} " * n + "bank", label) for n, label in enumerate("aaabc")]
    lines = labelled(model, *rows).words["bank"]
    assert "b (1), c (1)" in caveats(lines)[0]
    for trial in compare(lines, features, folds=3).trials.values():
        assert trial.confusion.sum() == 5
        assert trial.hybrid <= 0.6


def test_unusable_rows_are_marked_and_spellings_joined(model):
    lines = labelled(
        model,
        ("bank", "river bank", "Shore"),
        ("Banks", "muddy banks", "shore "),
        ("bank", "a boat by the bank", "shore"),
        ("bank", "bank loan", "NA"),
        ("bank", "no target", "money"),
        ("bank", "", "money"),
        ("rock", "rock band", "music"),
    )
    assert {word: own.senses for word, own in lines.words.items()} == {
        "bank": ("shore",),
        "rock": ("music",),
    }
    assert lines.skipped == {3: "no label", 4: "the word is not in the context", 5: "empty context"}
    assert "(no label): row 4." in lines.notes()[0]
    with pytest.raises(WsiError, match="second sense"):
        compare(lines.words["bank"])
    with pytest.raises(WsiError, match="No line has a label"):
        labelled(model, ("bank", "a bank", None))


@pytest.mark.parametrize("compliance", [None, 0.2])
def test_new_lines_get_a_sense_or_a_reason(model, compliance):
    known = labelled(model, ("bank", "river bank mud", "shore"), ("bank", "bank loan", "money"))
    rows = [("BANKS", "cash in banks"), ("bank", "x"), ("rock", "rock"), ("bank", "fish, bank")]
    found = label_lines(known, [Context(*row) for row in rows], compliance=compliance).predictions
    assert [(prediction.sense, prediction.note) for prediction in found] == [
        ("money", ""),
        ("", "the word is not in the context"),
        ("", "no labelled lines of this word"),
        ("shore", ""),
    ]


def test_lines_in_another_language_are_learned_from_their_own_words(model):
    lines = labelled(
        model,
        ("banco", "El banco subió los intereses de los préstamos este año", "dinero"),
        ("banco", "Nos sentamos en un banco de madera del parque", "asiento"),
    )
    assert "another language (es)" in lines.notes()[0]
    new = [Context("banco", text) for text in ("Pidió un préstamo al banco", "parques con bancos")]
    predictions = label_lines(lines, new, compliance=0.1).predictions
    assert [prediction.sense for prediction in predictions] == ["dinero", "asiento"]


def test_a_sample_keeps_every_sense(lines):
    assert np.bincount(lines.sample(10).labels).tolist() == [5, 5]
    assert np.bincount(lines.sample(1).labels).tolist() == [2, 2]
