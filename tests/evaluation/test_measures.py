from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from wsi_core.evaluation.measures import (
    adjusted_rand,
    closest_gold_sense,
    mapped_scores,
    mean_ari,
    precision_at_1,
)
from wsi_core.reading.documents import Context

BANK = {"money": Counter(lender=4, firm=3), "river": Counter(shore=1)}


def labelled(word, labels):
    return [Context(word, word, label=label) for label in labels]


def test_adjusted_rand_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    for _ in range(100):
        size = random.integers(1, 12)
        gold, predicted = (random.integers(random.integers(1, 6), size=size) for _ in range(2))
        assert adjusted_rand(gold, predicted) == pytest.approx(adjusted_rand_score(gold, predicted))


def test_every_word_counts_the_same_and_abstaining_earns_nothing():
    contexts = labelled("bank", "aabb") + labelled("bass", "ab" * 50)
    assert mean_ari(contexts, [1, 1, 2, 2] + [None] * 100) == 0.5


def test_a_tie_with_the_true_context_is_a_miss():
    assert precision_at_1([[0.9, 0.1, 0.2], [0.5, 0.5, 0.1], [0, 0, 0], [0.1, 0.2, 0]]) == 0.25


def test_a_sense_maps_by_cosine_and_not_by_count():
    assert closest_gold_sense({"lender": 1, "shore": 1}, BANK) == "river"  # 4/5 against 1/1
    assert closest_gold_sense({"lender": 2, "shore": 1}, BANK) == "money"
    assert closest_gold_sense({"tilt": 1}, BANK) is None


def test_an_abstention_costs_recall_and_an_unmapped_sense_costs_both():
    related = {("bank", 1): {"lender": 1}, ("bank", 2): {"firm": 1}, ("bank", 3): {"tilt": 1}}
    contexts = labelled("bank", ["money", "money", "river", "river", "river"])
    scores = mapped_scores(contexts, [1, 2, 1, 3, None], related, {"bank": BANK})
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((2 / 4, 2 / 5, 4 / 9))
