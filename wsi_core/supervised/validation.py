"""Nested cross-validation: no line has a say in the λ that it is classified with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.stats import binom

from wsi_core.hybrid import COMPLIANCES, Network, best_compliance
from wsi_core.hybrid.distances import Points
from wsi_core.hybrid.folds import stratified_folds
from wsi_core.progress import Progress, silent, tracked

type LowLevel = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From training and test rows to the test rows' probabilities of the classes seen in training."""

_PARTS = 5


@dataclass(frozen=True, eq=False)
class Trial:
    """One low level classifier's answers for held-out lines."""

    labels: np.ndarray
    answers: np.ndarray
    """At each of `COMPLIANCES`: (21, lines)."""
    compliances: np.ndarray
    """The λ that was chosen for each line's fold, without that fold."""

    @property
    def hybrid_answers(self) -> np.ndarray:
        steps = np.searchsorted(COMPLIANCES, self.compliances)
        return self.answers[steps, np.arange(len(self.labels))]

    @property
    def curve(self) -> np.ndarray:
        """Accuracy against λ. Its peak is optimistic: it picks λ on the lines that score it."""
        return (self.answers == self.labels).mean(axis=1)

    @property
    def alone(self) -> float:
        return float(self.curve[0])

    @property
    def hybrid(self) -> float:
        return float((self.hybrid_answers == self.labels).mean())

    @property
    def compliance(self) -> float:
        return median_compliance(self.compliances)

    @property
    def majority(self) -> float:
        return float(np.bincount(self.labels).max() / len(self.labels))

    def p_value(self, accuracy: float) -> float:
        """The chance of doing at least so well when each line is right at the majority's rate."""
        lines = len(self.labels)
        return float(binom.sf(round(accuracy * lines) - 1, lines, self.majority))

    @property
    def confusion(self) -> np.ndarray:
        """How many lines of each true class (rows) the hybrid gave each class (columns)."""
        counts = np.zeros((self.labels.max() + 1,) * 2, int)
        np.add.at(counts, (self.labels, self.hybrid_answers), 1)
        return counts


def sweep(
    points: Points,
    labels: np.ndarray,
    classifiers: Mapping[str, LowLevel],
    train: np.ndarray,
    test: np.ndarray,
) -> dict[str, np.ndarray]:
    """Each classifier's answers for the test rows at every λ. They all share the class graphs."""
    classes = np.unique(labels[train])
    if len(classes) < 2:
        return dict.fromkeys(classifiers, np.full((len(COMPLIANCES), len(test)), classes.sum()))
    lows = {name: classify(train, test) for name, classify in classifiers.items()}
    network = Network.build(points[train], labels[train])
    terms = network.memberships(points[test], next(iter(lows.values())))
    return {name: classes[replace(terms, low=low).sweep()] for name, low in lows.items()}


def cross_validate(
    points: Points,
    labels: np.ndarray,
    groups: np.ndarray,
    classifiers: Mapping[str, LowLevel],
    folds: int = 10,
    stage: str = "",
    progress: Progress = silent,
    advisers: np.ndarray | None = None,
) -> dict[str, Trial]:
    """Test every row once. Rows with equal `groups` are never on both sides of a split."""
    outer = stratified_folds(labels, folds, groups=groups)
    answers = {name: np.empty((len(COMPLIANCES), len(labels)), int) for name in classifiers}
    for train, test in tracked(outer, len(outer), stage, lambda _, done: progress(stage, done / 2)):
        for name, found in sweep(points, labels, classifiers, train, test).items():
            answers[name][:, test] = found
    chosen = choose_compliances(
        points,
        labels,
        outer,
        classifiers,
        advisers,
        lambda _, done: progress(stage, (1 + done) / 2),
    )
    return {name: Trial(labels, answers[name], chosen[name]) for name in classifiers}


def choose_compliances(
    points: Points,
    labels: np.ndarray,
    outer: Sequence[tuple[np.ndarray, np.ndarray]],
    classifiers: Mapping[str, LowLevel],
    advisers: np.ndarray | None = None,
    progress: Progress = silent,
) -> dict[str, np.ndarray]:
    """For each row, the λ that does best outside its fold: on all rows there, or on `advisers`.

    The folds are gathered into five parts. A model trained without two parts tests each of them
    on behalf of the other, so ten models make an inner cross-validation for every fold.
    """
    rows = np.arange(len(labels)) if advisers is None else advisers
    parts = np.empty(len(labels), int)
    for fold, (_, test) in enumerate(outer):
        parts[test] = fold % _PARTS
    advice = {name: np.zeros((_PARTS, len(COMPLIANCES), len(labels)), bool) for name in classifiers}
    pairs = list(combinations(np.unique(parts[rows]), 2))
    for pair in tracked(pairs, len(pairs), "Choosing λ", progress):
        is_tested = np.isin(parts[rows], pair)
        train, test = rows[~is_tested], rows[is_tested]
        for name, found in sweep(points, labels, classifiers, train, test).items():
            advice[name][sum(pair) - parts[test], :, test] = (found == labels[test]).T
    return {name: np.array([*map(best_compliance, own)])[parts] for name, own in advice.items()}


def median_compliance(chosen: np.ndarray) -> float:
    """The one λ that stands for the folds' choices. New lines are labelled with it."""
    return float(np.quantile(chosen, 0.5, method="lower"))
