"""Labelling new lines with the default classifier, at the λ that the labelled ones support."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.hybrid import Network
from wsi_core.hybrid.folds import stratified_folds
from wsi_core.numeric import slices
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.contexts import ContextTable
from wsi_core.reading.documents import Context
from wsi_core.reading.predictions import with_predictions
from wsi_core.supervised.calibration import Calibration
from wsi_core.supervised.classifier import Weights
from wsi_core.supervised.comparison import DEFAULT, SAMPLE, default_level
from wsi_core.supervised.features import Description, Extra, describe, vocabulary_of
from wsi_core.supervised.lines import LabelledLines, WordLines, locate_lines
from wsi_core.supervised.validation import choose_compliances, median_compliance
from wsi_core.text.indexed import Mentions
from wsi_core.text.locating import why_not_found

_BATCH = 10_000
_CALIBRATION_FOLDS = 5
_COLUMNS = {"sense_id": "sense", "confidence": "confidence", "note": "note"}


@dataclass(frozen=True, slots=True)
class Prediction:
    """A line that gets no `sense` has a `note` that says why."""

    sense: str = ""
    confidence: float | None = None  # the chance that the sense is right
    note: str = ""


@dataclass(frozen=True)
class Labelling:
    predictions: list[Prediction]
    compliances: dict[str, float]  # the λ used for each word


@dataclass(frozen=True)
class _Hybrid:
    """The default classifier at one λ. At 0 it needs no graphs."""

    classes: np.ndarray
    weights: Weights
    network: Network | None
    compliance: float

    @classmethod
    def fit(cls, lines: Description, labels: np.ndarray, compliance: float) -> "_Hybrid":
        network = Network.build(lines.places, labels) if compliance else None
        return cls(np.unique(labels), Weights.fit(lines, labels), network, compliance)

    def answer(self, lines: Description) -> tuple[np.ndarray, np.ndarray]:
        """The class with the largest M, and its T.

        M itself is no probability: C stays near 1 / classes, so M shrinks as λ grows.
        """
        low = self.weights.probabilities(lines)
        winners = low.argmax(axis=1)
        if self.network:
            winners = self.network.memberships(lines.places, low).winners(self.compliance)
        return self.classes[winners], low[np.arange(len(low)), winners]


def label_lines(
    labelled: LabelledLines,
    contexts: Sequence[Context],
    *,
    compliance: float | None = None,
    folds: int = 10,
    extra: Extra | None = None,
    progress: Progress = silent,
) -> Labelling:
    """A prediction for each context. Without `compliance`, a word has the λ that `compare` shows.

    That is the median of the choices in so many `folds`.
    """
    if compliance is not None and not (
        isinstance(compliance, int | float) and 0 <= compliance <= 1
    ):
        raise WsiError(f"The compliance λ is {compliance}. Give a number from 0 to 1.")
    mentions, found = locate_lines(vocabulary_of(labelled.knowledge), contexts)
    known = {word: labelled.find(word) for word in {context.word for context in contexts}}
    predictions = [Prediction(note="no labelled lines of this word")] * len(contexts)
    by_word: dict[WordLines, list[int]] = defaultdict(list)
    for row, context in enumerate(contexts):
        if not found[row]:
            predictions[row] = Prediction(note=why_not_found(context))
        elif lines := known[context.word]:
            by_word[lines].append(row)

    places, compliances = np.cumsum(found) - 1, {}
    for lines, rows in tracked(by_word.items(), len(by_word), "Labelling", progress):
        if len(lines.senses) == 1:
            answers = [Prediction(lines.senses[0], note="the only labelled sense")] * len(rows)
        else:
            described = describe(lines.knowledge, lines.mentions, extra)
            chosen = _choose(lines, described, folds) if compliance is None else compliance
            answers = _classify(lines, described, chosen, mentions[places[rows]], extra)
            compliances[lines.word] = chosen
        for row, answer in zip(rows, answers, strict=True):
            predictions[row] = answer
    return Labelling(predictions, compliances)


def _choose(lines: WordLines, described: Description, folds: int) -> float:
    outer = stratified_folds(lines.labels, folds, groups=lines.texts)
    low = {DEFAULT: default_level(described, lines.labels)}
    chosen = choose_compliances(described.places, lines.labels, outer, low, lines.sampled(SAMPLE))
    return median_compliance(chosen[DEFAULT])


def _calibrate(lines: WordLines, described: Description, compliance: float) -> Calibration:
    rows, labels = lines.sampled(SAMPLE), lines.labels
    folds = stratified_folds(labels[rows], _CALIBRATION_FOLDS, groups=lines.texts[rows])
    probabilities, right = np.zeros(0), np.zeros(0, bool)
    for train, test in ((rows[train], rows[test]) for train, test in folds):
        if len(np.unique(labels[train])) > 1:
            hybrid = _Hybrid.fit(described[train], labels[train], compliance)
            senses, low = hybrid.answer(described[test])
            probabilities, right = np.r_[probabilities, low], np.r_[right, senses == labels[test]]
    return Calibration.fit(probabilities, right)


def _classify(
    lines: WordLines, described: Description, compliance: float, new: Mentions, extra: Extra | None
) -> list[Prediction]:
    hybrid = _Hybrid.fit(described, lines.labels, compliance)
    calibration = _calibrate(lines, described, compliance)
    predictions: list[Prediction] = []
    for batch in slices(len(new), _BATCH):
        senses, low = hybrid.answer(describe(lines.knowledge, new[batch], extra))
        names = (lines.senses[sense] for sense in senses)
        predictions += map(Prediction, names, calibration(low).round(3).clip(max=0.999).tolist())
    return predictions


def labelled_columns(
    table: ContextTable, predictions: Sequence[Prediction]
) -> dict[str, list[Any]]:
    """The table's own columns, and those of `wsi tag` filled in."""
    answers = {name: [getattr(p, field) for p in predictions] for name, field in _COLUMNS.items()}
    return with_predictions([table], answers)
