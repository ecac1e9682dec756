"""Labelling new lines with the default classifier, at the λ that the labelled ones support."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wsi_core.hybrid import Network, best_compliance
from wsi_core.hybrid.folds import stratified_folds
from wsi_core.numeric import slices
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.contexts import ContextTable
from wsi_core.reading.documents import Context
from wsi_core.reading.predictions import with_predictions
from wsi_core.senses.assignment import assign
from wsi_core.supervised.classifier import Weights
from wsi_core.supervised.comparison import DEFAULT, SAMPLE, default_level
from wsi_core.supervised.features import Extra, describe, vocabulary_of
from wsi_core.supervised.lines import LabelledLines, WordLines
from wsi_core.supervised.validation import sweep
from wsi_core.text.indexed import Mentions
from wsi_core.text.locating import locate, why_not_found

_BATCH = 10_000
_COLUMNS = {"sense_id": "sense", "confidence": "confidence", "note": "note"}


@dataclass(frozen=True, slots=True)
class Prediction:
    """A line that gets no `sense` has a `note` that says why."""

    sense: str = ""
    confidence: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Labelling:
    predictions: list[Prediction]
    compliances: dict[str, float]  # the λ used for each word


def label_lines(
    labelled: LabelledLines,
    contexts: Sequence[Context],
    *,
    compliance: float | None = None,
    extra: Extra | None = None,
    progress: Progress = silent,
) -> Labelling:
    """A prediction for each context. Without `compliance`, λ is chosen for each word."""
    mentions, found = locate(vocabulary_of(labelled.knowledge), contexts)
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
            chosen = choose_compliance(lines, extra) if compliance is None else compliance
            answers = _classify(lines, mentions[places[rows]], chosen, extra)
            compliances[lines.word] = chosen
        for row, answer in zip(rows, answers, strict=True):
            predictions[row] = answer
    return Labelling(predictions, compliances)


def choose_compliance(lines: WordLines, extra: Extra | None = None) -> float:
    """The best λ in five folds of a sample of the lines; 0 unless another does clearly better."""
    some = lines.sample(SAMPLE)
    described = describe(some.knowledge, some.mentions, extra)
    points, low = described.places, default_level(described, some.labels)
    hits = [
        sweep(points, some.labels, {DEFAULT: low}, train, test)[DEFAULT] == some.labels[test]
        for train, test in stratified_folds(some.labels, 5, groups=some.texts)
    ]
    return best_compliance(np.hstack(hits))


def _classify(
    lines: WordLines, mentions: Mentions, compliance: float, extra: Extra | None
) -> list[Prediction]:
    described = describe(lines.knowledge, lines.mentions, extra)
    weights = Weights.fit(described, lines.labels)
    network = compliance and Network.build(described.places, lines.labels)
    predictions: list[Prediction] = []
    for batch in slices(len(mentions), _BATCH):
        new = describe(lines.knowledge, mentions[batch], extra)
        found = assign(low := weights.probabilities(new))
        if isinstance(network, Network):
            terms = network.memberships(new.places, low)
            found = assign(terms.blend(compliance), terms.winners(compliance))
        senses = (lines.senses[sense] for sense in found.senses)
        predictions += map(Prediction, senses, found.confidences.round(3).tolist())
    return predictions


def labelled_columns(
    table: ContextTable, predictions: Sequence[Prediction]
) -> dict[str, list[Any]]:
    """The table's own columns, and those of `wsi tag` filled in."""
    answers = {name: [getattr(p, field) for p in predictions] for name, field in _COLUMNS.items()}
    return with_predictions([table], answers)
