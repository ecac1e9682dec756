"""The five measures of SemEval-2013 task 13 (Jurgens and Klapaftis 2013).

They follow the task's own scorers, quirks included, so that figures compare with published ones.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np

from wsi_core.evaluation.keys import Key, Weights
from wsi_core.evaluation.measures import harmonic_mean

FOLDS = 5


@dataclass(frozen=True, slots=True)
class SemEvalScores:
    jaccard: float
    tau: float
    wndcg: float
    fuzzy_nmi: float
    fuzzy_bcubed: float

    @property
    def geometric_mean(self) -> float:
        """Of the two clustering measures, each of which a trivial answer can win alone."""
        return math.sqrt(max(self.fuzzy_nmi, 0) * self.fuzzy_bcubed)


def jaccard(gold: Weights, system: Weights) -> float:
    return len(gold.keys() & system.keys()) / len(gold.keys() | system.keys())


def positional_tau(gold: Weights, system: Weights, n_senses: int) -> float:
    """Kendall's tau similarity, where a swap near the top of the ranking costs more."""
    senses = sorted(gold.keys() | system.keys(), reverse=True)
    if len(senses) == 1:
        return 1.0
    truth = sorted(senses, key=lambda sense: -gold.get(sense, 0))
    position = [1 + sum(1 - j / n_senses for j in range(i)) for i in range(len(senses))]

    def distance(ranking: list[str]) -> float:
        moved = [ranking.index(sense) for sense in truth]
        cost = [(position[i] - position[t]) / (i - t) if i != t else 1 for i, t in enumerate(moved)]
        pairs = combinations(range(len(senses)), 2)
        return sum(cost[i] * cost[j] for i, j in pairs if moved[i] > moved[j])

    answer = sorted(senses, key=lambda sense: -system.get(sense, 0))
    return 1 - distance(answer) / distance(truth[::-1])


def weighted_ndcg(gold: Weights, system: Weights) -> float:
    """The ideal gain lacks the `- 1`, as in the task's scorer: one perfect sense scores 0.75."""
    ranking = sorted(gold.keys() | system.keys(), key=lambda sense: (-system.get(sense, 0), sense))
    gain = 0.0
    for rank, sense in enumerate(ranking, start=1):
        g, s = gold.get(sense, 0), system.get(sense, 0)
        gain += min(g, s) / max(g, s) * (2 ** (1 + g) - 1) / math.log2(rank + 1)
    ideal = enumerate(sorted(gold.values(), reverse=True), start=1)
    return gain / sum(2 ** (1 + g) / math.log2(rank + 1) for rank, g in ideal)


def _entropy_terms(p: np.ndarray) -> np.ndarray:
    return -p * np.log2(p, where=p > 0, out=np.zeros_like(p))


def fuzzy_nmi(gold: np.ndarray, system: np.ndarray) -> float:
    """Of one word's (instances, senses) weights, binned by tenths."""
    n, bins = len(gold), np.arange(1, 11) / 10
    g, s = (np.eye(len(bins))[np.searchsorted(bins, weights)] for weights in (gold, system))
    h_gold, h_system = (_entropy_terms(binned.mean(axis=0)).sum(axis=1) for binned in (g, s))
    joint = _entropy_terms(np.tensordot(g, s, axes=(0, 0)) / n).sum(axis=(1, 3))

    def h(in_gold: np.ndarray, in_system: np.ndarray) -> np.ndarray:
        return _entropy_terms(in_gold.T.astype(float) @ in_system / n)

    # Two senses that are each other's complement carry information, but are no match.
    a, b = gold > 0, system > 0
    match = h(a, b) + h(~a, ~b) >= h(a, ~b) + h(~a, b)
    shared = np.where(match, h_gold[:, None] + h_system - joint, 0)
    information = shared.max(axis=1, initial=0).sum() + shared.max(axis=0, initial=0).sum()
    most = max(h_gold.sum(), h_system.sum())
    return float(information / 2 / most) if most else 0.0


def fuzzy_bcubed(gold: np.ndarray, system: np.ndarray) -> tuple[float, float]:
    """Of one word's (instances, senses) weights: the gold side and the system side."""

    def agreement(weights: np.ndarray) -> np.ndarray:
        total = np.zeros((len(weights), len(weights)))
        for sense in weights.T:
            members = np.flatnonzero(sense)
            total[np.ix_(members, members)] += 1 - abs(sense[members, None] - sense[members])
        np.fill_diagonal(total, 0)
        return total

    sides = agreement(gold), agreement(system)
    common = np.minimum(*sides)

    def mean_ratio(side: np.ndarray) -> float:
        ratios = np.divide(common, side, where=side > 0, out=np.zeros_like(side))
        partners = np.maximum((side > 0).sum(axis=1), 1)
        return float((ratios.sum(axis=1) / partners).sum() / gold.any(axis=1).sum())

    return mean_ratio(sides[0]), mean_ratio(sides[1])


def _matrix(instances: Sequence[Weights]) -> tuple[list[str], np.ndarray]:
    """The senses, and each instance's weights over its largest."""
    senses = sorted({sense for weights in instances for sense in weights})
    matrix = np.array([[weights.get(sense, 0.0) for sense in senses] for weights in instances])
    largest = matrix.max(axis=1, keepdims=True, initial=0)
    return senses, matrix / np.where(largest > 0, largest, 1)


def _remap(gold: np.ndarray, system: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Induced senses as gold ones, by a mapping learned on the other folds."""
    mapped = np.zeros_like(gold)
    for fold in range(FOLDS):
        held_out = folds == fold
        mapping = system[~held_out].T @ gold[~held_out]
        totals = mapping.sum(axis=1, keepdims=True)
        mapped[held_out] = system[held_out] @ (mapping / np.where(totals > 0, totals, 1))
    return mapped


def semeval_scores(gold: Key, system: Key) -> SemEvalScores:
    """Instances that `system` lacks are unanswered.

    Those that `gold` lacks have no gold sense, and count in the two clustering measures only.
    """
    lines = defaultdict(list)
    for line, instance in enumerate(gold | system):
        lines[instance[0]].append((line, instance))

    answers, nmi, bcubed = [], [], []
    for instances in lines.values():
        senses, g = _matrix([gold.get(instance, {}) for _, instance in instances])
        _, s = _matrix([system.get(instance, {}) for _, instance in instances])
        if not senses:
            continue
        nmi.append(fuzzy_nmi(g, s))
        bcubed.append(fuzzy_bcubed(g, s))
        mapped = _remap(g, s, np.array([line % FOLDS for line, _ in instances]))
        for rows in zip(g.tolist(), mapped.tolist(), strict=True):
            truth, answer = ({n: w for n, w in zip(senses, r, strict=True) if w} for r in rows)
            if truth and answer:
                answers.append((truth, answer, len(senses)))

    def f1(measure: Callable[[Weights, Weights, int], float]) -> float:
        total = sum(measure(*answer) for answer in answers)
        return harmonic_mean(total / max(len(answers), 1), total / len(gold))

    return SemEvalScores(
        jaccard=f1(lambda truth, answer, _: jaccard(truth, answer)),
        tau=f1(positional_tau),
        wndcg=f1(lambda truth, answer, _: weighted_ndcg(truth, answer)),
        fuzzy_nmi=fmean(nmi),
        fuzzy_bcubed=harmonic_mean(*map(fmean, zip(*bcubed, strict=True))),
    )
