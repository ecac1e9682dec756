"""A word's tagger, after a person has labelled some of its lines.

A few labels cannot describe every sense, so the classifier also learns from the lines that the
tree placed, and then several times from its own surest answers. A line may leave its sense only
for one to which the person moved a line of that sense, and the more readily the more they moved.
A fixed phrase that the moved lines share takes all its other lines along.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wsi_core.inventory.entry import TaughtLabels
from wsi_core.inventory.formulas import Formulas
from wsi_core.inventory.lines import LineIndex
from wsi_core.methods.stored import StoredModel
from wsi_core.reading.documents import Context
from wsi_core.senses.assignment import NO_SENSE, assign
from wsi_core.senses.induction import Induction
from wsi_core.text.indexed import Mentions

if TYPE_CHECKING:
    from wsi_core.supervised.classifier import LineClassifier

_POOL = 1000  # unlabelled lines to learn from
_MOST_LABELS = 4000
_FIRST_BORROWED, _BORROWED = 10, 60  # lines of a sense
_ROUNDS = 5
_UNSURE = 0.2  # the part of each sense's lines that is never borrowed
_TRUST = 0.3  # the weight of the tree's own log-odds
_DOUBT = 0.01  # which this bounds
_RELUCTANCE = 1.5  # the log-odds that a line needs to follow a single correction


@dataclass(frozen=True, eq=False)
class TaughtClassifier:
    """Its answers are sense numbers as they stood when it was taught."""

    model: StoredModel
    induction: Induction
    index: LineIndex
    taught: TaughtLabels
    quotations: dict[str, Context]

    @cached_property
    def lines(self) -> tuple[np.ndarray, np.ndarray]:
        return self.tag(self.induction)

    def tag(self, placed: Induction) -> tuple[np.ndarray, np.ndarray]:
        """The sense number of each mention that the tree has placed, and the confidence in it."""
        classifier, corrections, formulas = self._trained
        chosen, confidences = _choose(classifier, placed.mentions, self._costs(placed, corrections))
        by_formula = formulas.of(placed.mentions)
        is_formula = by_formula != NO_SENSE
        chosen[is_formula], confidences[is_formula] = by_formula[is_formula], 1
        return self._numbers[chosen], confidences

    def _costs(self, placed: Induction, corrections: np.ndarray) -> np.ndarray:
        """(mentions, classes): the log-odds that it takes to leave the tree's choice."""
        by_tree, rows = self._leaf_classes[placed.leaves], np.arange(len(placed.leaves))
        members = self._leaf_classes[:, None] == np.arange(len(self._numbers))
        support = np.log(placed.probabilities @ members + _DOUBT)
        lead = np.maximum(support[rows, by_tree, None] - support, 0) * members.any(axis=0)
        with np.errstate(divide="ignore"):
            costs = _RELUCTANCE / corrections[by_tree] + _TRUST * lead
        costs[rows, by_tree] = 0
        return costs

    @cached_property
    def _numbers(self) -> np.ndarray:
        return np.unique([*self.taught.leaf_numbers, *self.taught.labels.values()])

    @cached_property
    def _leaf_classes(self) -> np.ndarray:
        return np.searchsorted(self._numbers, self.taught.leaf_numbers)

    @cached_property
    def _trained(self) -> tuple["LineClassifier", np.ndarray, Formulas]:
        from wsi_core.supervised.classifier import LineClassifier

        placed, labels = self._material()
        by_tree, given = self._leaf_classes[placed.leaves], len(labels)
        corrections = np.zeros((len(self._numbers),) * 2)
        np.add.at(corrections, (by_tree[:given], labels), 1)
        costs = self._costs(placed, corrections)
        # A sense that hides one which the tree missed starts from few lines, lest they be its.
        hiding = np.delete(corrections, self._leaf_classes, axis=1).any(axis=1)
        counts = np.where(hiding, _FIRST_BORROWED, _BORROWED)
        guesses = by_tree
        own_leaves = self._leaf_classes == by_tree[:, None]
        sureness = (placed.probabilities * own_leaves).sum(axis=1).round(2)
        for _ in range(_ROUNDS):
            borrowed = given + _sure_lines(guesses[given:], sureness[given:], counts)
            rows, classes = np.r_[:given, borrowed], np.r_[labels, guesses[borrowed]]
            classifier = LineClassifier.train(self.model, placed.mentions[rows], classes)
            guesses, sureness = _choose(classifier, placed.mentions, costs)
            counts[:] = _BORROWED
        labelled, is_moved = placed.mentions[:given], labels != by_tree[:given]
        formulas = Formulas.learn(self.model.vocabulary, labelled, labels, is_moved)
        return classifier, corrections, formulas

    def _material(self) -> tuple[Induction, np.ndarray]:
        """The labelled lines, then a pool of others; and the labels."""
        induction, keys = self.induction, sorted(self.taught.labels)
        keys = keys[:: 1 + len(keys) // _MOST_LABELS]
        found = self.index.find(keys)
        lost, given = [key for key in keys if key not in found], np.array([*found.values()], int)
        rows = np.r_[given, np.setdiff1d(induction.mentions.spread(_POOL), given)]
        numbers = np.array([self.taught.labels[key] for key in (*lost, *found)], int)
        labels = np.searchsorted(self._numbers, numbers)
        if not lost:
            return induction.placing(induction.mentions[rows]), labels

        from wsi_core.text.locating import locate

        contexts = [self.quotations[key] for key in lost] + induction.mentions[rows].paragraphs(400)
        located, read = locate(self.model.vocabulary, contexts)
        mentions = Mentions(located.text, located.positions, induction.mentions.width)
        return induction.placing(mentions), labels[read[: len(labels)]]


def _sure_lines(guesses: np.ndarray, sureness: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """So many lines of each class, spread over all but its least sure."""
    chosen = [np.empty(0, int)]
    for guess in np.unique(guesses):
        own = np.flatnonzero(guesses == guess)
        own = own[sureness[own] >= np.quantile(sureness[own], _UNSURE)]
        chosen.append(own[np.linspace(0, len(own) - 1, min(counts[guess], len(own))).astype(int)])
    return np.concatenate(chosen)


def _choose(
    classifier: "LineClassifier", mentions: Mentions, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    probabilities = np.full(costs.shape, 1e-9)
    probabilities[:, classifier.classes] += classifier.probabilities(mentions)
    taught = assign(probabilities, (np.log(probabilities) - costs).argmax(axis=1))
    return taught.senses, taught.confidences
