import math
from dataclasses import astuple

import numpy as np
import pytest

from wsi_core.evaluation.keys import read_key, write_key
from wsi_core.evaluation.semeval import (
    fuzzy_bcubed,
    fuzzy_nmi,
    jaccard,
    positional_tau,
    semeval_scores,
    weighted_ndcg,
)


def key(senses):
    return {("bank.n", f"bank.n.{i}"): {sense: 1.0} for i, sense in enumerate(senses)}


def one_hot(senses):
    return np.eye(max(senses) + 1)[senses]


def test_jaccard_ignores_weights():
    assert jaccard({"a": 1, "b": 0.2}, {"b": 1, "c": 1}) == 1 / 3


def test_tau_charges_more_for_a_swap_at_the_top():
    gold = {"a": 1, "b": 0.6, "c": 0.3}
    # Positions are 1, 2 and 8/3. Reversed, a and c cost 5/6 each and b costs 1: 85/36 in all.
    assert positional_tau(gold, {"b": 1, "a": 0.6, "c": 0.3}, 3) == pytest.approx(1 - 36 / 85)
    assert positional_tau(gold, {"a": 1, "c": 0.6, "b": 0.3}, 3) == pytest.approx(1 - 16 / 85)
    assert positional_tau(gold, {"c": 1, "b": 0.6, "a": 0.3}, 3) == 0


def test_ndcg_discounts_by_rank_and_by_the_error_in_weight():
    assert weighted_ndcg({"a": 1}, {"a": 1}) == 0.75
    assert weighted_ndcg({"a": 1}, {"b": 1, "a": 0.5}) == pytest.approx(0.5 * 3 / math.log2(3) / 4)


def test_fuzzy_nmi_runs_from_independence_to_identity():
    gold = one_hot([0, 0, 1, 1])
    assert fuzzy_nmi(gold, one_hot([1, 1, 0, 0])) == pytest.approx(1)
    assert fuzzy_nmi(gold, one_hot([0, 1, 0, 1])) == pytest.approx(0)
    # One system sense tells 1 bit of the gold's 2; the complementary gold sense is no match.
    assert fuzzy_nmi(gold, gold[:, :1]) == pytest.approx(0.5)


def test_fuzzy_bcubed_by_hand():
    assert fuzzy_bcubed(one_hot([0, 0, 1, 1]), one_hot([0] * 4)) == pytest.approx((1, 1 / 3))
    assert fuzzy_bcubed(one_hot([0, 0]), np.array([[1], [0.25]])) == (0.25, 1)
    assert fuzzy_bcubed(one_hot([0, 0]), one_hot([0, 1])) == (0, 0)


def test_renamed_gold_senses_are_perfect():
    scores = semeval_scores(key("ab" * 5), key("xy" * 5))
    assert astuple(scores) == pytest.approx((1, 1, 0.75, 1, 1))


def test_a_sense_seen_in_one_fold_only_cannot_be_mapped():
    assert semeval_scores(key("ab" * 5), key("pqrst" * 2)).jaccard == 0


def test_missing_instances_cost_recall():
    assert semeval_scores(key("ab" * 5), key("xyxy")).jaccard == pytest.approx(2 * 0.4 / 1.4)
    assert astuple(semeval_scores(key("ab" * 5), {})) == (0, 0, 0, 0, 0)


def test_instances_without_gold_dilute_the_clusters_only():
    scores = semeval_scores(key("aabb"), key("xxyyxy"))
    assert scores.jaccard == 1
    assert scores.fuzzy_bcubed == pytest.approx(2 / 3)  # sides of 1 and 1/2


def test_a_key_file_keeps_weights_and_drops_abstentions(tmp_path):
    path = tmp_path / "system.key"
    write_key(path, {("ice cream", "1"): {"a/b": 0.25, "c": 1.0}, ("bank", "2"): {}})
    assert read_key(path) == {("ice_cream", "1"): {"a_b": 0.25, "c": 1.0}}


def test_a_whole_key_worked_by_hand():
    """Ten instances, six of a and four of b. The system's y has those four and the sixth a."""
    scores = semeval_scores(key("aaaaaabbbb"), key("xxxxxyyyyy"))
    # Fold f holds instances f and f + 5. In the first, y has been seen only with b, so the sixth
    # a gets b alone. In the others, y maps to b at 3/4 and a at 1/4. x always maps to a.
    assert scores.jaccard == pytest.approx((5 * 1 + 0 + 4 * 1 / 2) / 10)
    assert scores.tau == pytest.approx((5 + 0 + 4) / 10)
    assert scores.wndcg == pytest.approx((5 * 0.75 + 0 + 4 * 0.75 * 0.75) / 10)

    # The partners that agree: 4 of 5 for five a's, none for the sixth, all for the b's; and
    # all for the x's, none for that a, and 3 of 4 for the other y's.
    by_gold, by_system = (5 * 4 / 5 + 4) / 10, (5 + 4 * 3 / 4) / 10
    assert scores.fuzzy_bcubed == pytest.approx(2 * by_gold * by_system / (by_gold + by_system))

    def entropy(*shares):
        return -sum(share * math.log2(share) for share in shares)

    # Each sense is matched with its counterpart, and both pairs have the same table.
    shared = entropy(0.6, 0.4) + entropy(0.5, 0.5) - entropy(0.5, 0.1, 0.4)
    assert scores.fuzzy_nmi == pytest.approx(2 * shared / max(2 * entropy(0.6, 0.4), 2))
