"""A word's tagger, after a person has labelled some of its lines."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wsi_core.inventory.entry import Lesson, Quotation
from wsi_core.inventory.lines import LineIndex
from wsi_core.senses.methods import Induction
from wsi_core.text.indexed import Mentions

if TYPE_CHECKING:
    from wsi_core.model import Model
    from wsi_core.supervised.classifier import LineClassifier

_ANCHORS = 20


@dataclass(frozen=True, eq=False)
class Tagger:
    """Its answers are sense numbers as they stood at the lesson."""

    model: "Model"
    induction: Induction
    index: LineIndex
    lesson: Lesson
    quotations: dict[str, Quotation]

    @cached_property
    def _classifier(self) -> "LineClassifier":
        from wsi_core.supervised.classifier import LineClassifier

        found = self.index.find(self.lesson.labels)
        numbers = np.array(self.lesson.leaf_numbers)[self.induction.leaves]
        labels: dict[int, int] = {}
        for number in np.unique(numbers).tolist():
            own = np.flatnonzero(numbers == number)
            labels |= dict.fromkeys(own[:: max(1, len(own) // _ANCHORS)].tolist(), number)
        labels |= {line: self.lesson.labels[key] for key, line in found.items()}
        return LineClassifier.train(
            self.model, self.induction.mentions[list(labels)], list(labels.values())
        )

    def tag(self, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        probabilities = self._classifier.probabilities(mentions)
        return self._classifier.classes[probabilities.argmax(axis=1)], probabilities.max(axis=1)

    @cached_property
    def lines(self) -> tuple[np.ndarray, np.ndarray]:
        return self.tag(self.induction.mentions)
