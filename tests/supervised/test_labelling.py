from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from tests.reading.samples import save
from wsi_core import WsiError
from wsi_core.figures.classifier import readable_scores
from wsi_core.reading.documents import Context
from wsi_core.supervised import comparison, labelling, validation
from wsi_core.supervised.calibration import Calibration
from wsi_core.supervised.comparison import DEFAULT, Scoreboard, compare
from wsi_core.supervised.labelling import label_lines
from wsi_core.supervised.lines import LabelledLines
from wsi_core.supervised.new_lines import read_new_lines
from wsi_core.supervised.pseudowords import merge_words
from wsi_core.supervised.validation import Trial


def test_calibration_is_logistic_regression_once_there_are_many_answers():
    random = np.random.default_rng(0)
    odds = random.normal(1, 2, 20_000)
    right = random.random(len(odds)) < expit(0.5 * odds - 0.4)
    reference = LogisticRegression(alpha=1e-6).fit(odds[:, None], right)
    found = Calibration.fit(expit(odds), right)(expit(odds))
    assert found == pytest.approx(reference.predict_proba(odds[:, None])[:, 1], abs=0.01)


def test_few_answers_change_little():
    usual = np.array([0.6, 0.9])
    assert Calibration.fit(np.zeros(0), np.zeros(0, bool))(usual) == pytest.approx(usual)
    assert abs(logit(Calibration.fit(usual, np.ones(2, bool))(usual)) - logit(usual)).max() < 0.5


@pytest.mark.parametrize("compliance", [0, 0.7])
@pytest.mark.parametrize("wrong", [0, 0.3])
def test_confidence_is_the_share_that_is_right(model, compliance, wrong):
    random, other = np.random.default_rng(0), {"guitar": "granite", "granite": "guitar"}
    lines = [
        replace(line, label=other[line.label]) if random.random() < wrong else line
        for line in merge_words(model, "guitar", "granite", 250).contexts
    ]
    known, new = LabelledLines.of(model, lines[::2]), lines[1::2]
    found = label_lines(known, new, compliance=compliance).predictions
    right = np.mean([answer.sense == line.label for answer, line in zip(found, new, strict=True)])
    assert np.mean([answer.confidence for answer in found]) == pytest.approx(right, abs=0.07)


@pytest.mark.parametrize(("folds", "sample"), [(10, 1000), (3, 1000), (7, 24)])
def test_new_lines_get_the_compliance_that_is_shown(model, merged, monkeypatch, folds, sample):
    def sweep(points, labels, classifiers, train, test):
        """Each split has a best λ of its own, so any other split would show."""
        is_best = np.arange(21)[:, None] == 1 + (train @ train) % 20
        return {DEFAULT: np.where(is_best, labels[test], 1 - labels[test])}

    monkeypatch.setattr(validation, "sweep", sweep)
    for module in (comparison, labelling):
        monkeypatch.setattr(module, "SAMPLE", sample)
    known = LabelledLines.of(model, merged)
    shown = compare(known.words["guitar_granite"], folds=folds).trials[DEFAULT].compliance
    assert shown > 0
    assert label_lines(known, merged[:1], folds=folds).compliances == {"guitar_granite": shown}
    with pytest.raises(WsiError, match="from 0 to 1"):
        label_lines(known, merged, compliance=7)


def test_a_row_shows_the_range_of_its_folds(lines):
    answers = np.tile(lines.labels, (21, 1))
    trials = {
        name: Trial(lines.labels, answers, np.resize(chosen, len(lines)))
        for name, chosen in {"varied": [0, 0, 0, 0.35], "steady": [0.2]}.items()
    }
    rows = readable_scores(Scoreboard("all", lines, trials))
    assert [row["λ in folds"] for row in rows] == ["0.00–0.35", "0.20"]


@pytest.fixture(scope="module")
def known(model):
    texts = {"bank": "a bank loan", "zorp": "two zorps", "rock band": "a rock band"}
    spans = {"bank": None, "zorp": (4, 9), "rock band": (2, 11)}
    return LabelledLines.of(model, [Context(w, texts[w], spans[w], "x") for w in texts])


def test_a_list_keeps_its_lines_and_their_numbers(known, tmp_path):
    text = '"Banks, and a bank\r\n\r\nnothing, here\r\nzorps like rock bands\r\n'
    table = read_new_lines(save(tmp_path / "a.txt", text.encode("utf-16")), known)
    found = zip(table.rows, table.contexts, strict=True)
    assert [(row[0], line.word, line.parts[1]) for row, line in found] == [
        ("1", "bank", "Banks"),
        ("1", "bank", "bank"),
        ("3", "", ""),
        ("4", "zorp", "zorps"),
        ("4", "rock band", "rock bands"),
    ]


def test_running_text_gives_only_its_mentions(known, tmp_path):
    prose = "and water rose all night, and by the morning it was\n" * 4
    table = read_new_lines(save(tmp_path / "a.txt", f"Floods\n\n{prose}over the bank.\n"), known)
    ((number, _, _, context),) = table.rows
    assert number == "2"
    assert context.endswith("morning it was over the bank.")
    with pytest.raises(WsiError, match="no mention of a labelled word"):
        read_new_lines(save(tmp_path / "b.txt", prose), known)


def test_a_table_may_be_called_txt(known, tmp_path):
    table = read_new_lines(save(tmp_path / "a.txt", "id\tsentence\n7\tA bank.\n"), known, "bank")
    assert table.rows == [["7", "A bank."]]
