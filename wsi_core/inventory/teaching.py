"""A word's tagger, after a person has labelled some of its lines.

A few labels cannot describe every sense, so the classifier also learns from the lines that the
tree placed, and then several times from its own surest answers. A line may leave its sense only
for one to which the person moved a line of that sense, and the more readily the more they moved.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wsi_core.inventory.entry import Lesson, Quotation
from wsi_core.inventory.lines import LineIndex
from wsi_core.reading.documents import Context
from wsi_core.senses.methods import Induction
from wsi_core.text.indexed import Mentions

if TYPE_CHECKING:
    from wsi_core.model import Model
    from wsi_core.supervised.classifier import LineClassifier

_POOL = 1000  # unlabelled lines to learn from
_MOST_LABELS = 4000
_FIRST_BORROWED, _BORROWED = 5, 30  # lines of each sense, in the first round and in later ones
_ROUNDS = 4
_RELUCTANCE = 1.5  # the log-odds that a line needs to follow a single correction


@dataclass(frozen=True, eq=False)
class Tagger:
    """Its answers are sense numbers as they stood at the lesson."""

    model: "Model"
    induction: Induction
    index: LineIndex
    lesson: Lesson
    quotations: dict[str, Quotation]

    @cached_property
    def lines(self) -> tuple[np.ndarray, np.ndarray]:
        return self.tag(self.induction.mentions, self.induction.leaves)

    def tag(self, mentions: Mentions, leaves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each mention's sense number, and the confidence in it."""
        classifier, costs = self._trained
        chosen, confidences = _choose(classifier, mentions, self._leaf_classes[leaves], costs)
        return self._numbers[chosen], confidences

    @cached_property
    def _numbers(self) -> np.ndarray:
        return np.unique([*self.lesson.leaf_numbers, *self.lesson.labels.values()])

    @cached_property
    def _leaf_classes(self) -> np.ndarray:
        return np.searchsorted(self._numbers, self.lesson.leaf_numbers)

    @cached_property
    def _trained(self) -> tuple["LineClassifier", np.ndarray]:
        from wsi_core.supervised.classifier import LineClassifier

        mentions, leaves, fits, labels = self._material()
        by_tree, given = self._leaf_classes[leaves], np.arange(len(labels))
        corrections = np.zeros((len(self._numbers),) * 2)
        np.add.at(corrections, (by_tree[given], labels), 1)
        with np.errstate(divide="ignore"):
            costs = _RELUCTANCE / corrections
        np.fill_diagonal(costs, 0)
        guesses, sureness = by_tree, fits
        for count in (_FIRST_BORROWED, *[_BORROWED] * _ROUNDS):
            borrowed = len(given) + _sure_lines(
                guesses[len(given) :], sureness[len(given) :], count
            )
            rows, classes = np.r_[given, borrowed], np.r_[labels, guesses[borrowed]]
            classifier = LineClassifier.train(self.model, mentions[rows], classes)
            guesses, sureness = _choose(classifier, mentions, by_tree, costs)
        return classifier, costs

    def _material(self) -> tuple[Mentions, np.ndarray, np.ndarray, np.ndarray]:
        """The labelled lines, then a pool of others, with leaves and fits; and the labels."""
        induction, keys = self.induction, sorted(self.lesson.labels)
        keys = keys[:: 1 + len(keys) // _MOST_LABELS]
        found = self.index.find(keys)
        lost, given = [key for key in keys if key not in found], np.array([*found.values()], int)
        rows = np.r_[given, np.setdiff1d(induction.mentions.spread(_POOL), given)]
        numbers = np.array([self.lesson.labels[key] for key in (*lost, *found)], int)
        labels = np.searchsorted(self._numbers, numbers)
        if not lost:
            return induction.mentions[rows], induction.leaves[rows], induction.fits[rows], labels

        from wsi_core.text.encoding import locate

        quoted = (self.quotations[key] for key in lost)
        contexts = [Context(line.parts[1], line.text, (line.start, line.end)) for line in quoted]
        located, read = locate(
            self.model.vocabulary, contexts + induction.mentions[rows].contexts()
        )
        mentions = Mentions(located.text, located.positions, induction.mentions.width)
        placed = Induction.sort(induction.headword, induction.method, induction.tree, mentions)
        return mentions, placed.leaves, placed.fits, labels[read[: len(labels)]]


def _sure_lines(guesses: np.ndarray, sureness: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` lines of each class, spread over its surer half."""
    chosen = [np.empty(0, int)]
    for guess in np.unique(guesses):
        own = np.flatnonzero(guesses == guess)
        own = own[sureness[own] >= np.median(sureness[own])]
        chosen.append(own[np.linspace(0, len(own) - 1, min(count, len(own))).astype(int)])
    return np.concatenate(chosen)


def _choose(
    classifier: "LineClassifier", mentions: Mentions, by_tree: np.ndarray, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    probabilities = np.full((len(mentions), len(costs)), 1e-9)
    probabilities[:, classifier.classes] += classifier.probabilities(mentions)
    chosen = (np.log(probabilities) - costs[by_tree]).argmax(axis=1)
    return chosen, np.minimum(probabilities[np.arange(len(chosen)), chosen], 1)
