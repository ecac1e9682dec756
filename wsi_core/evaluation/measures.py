"""The measures of CoarseWSD-20, TWSI and WCR, as plain functions of predictions.

A prediction is any hashable name of a sense, or None for an abstention.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from sklearn.metrics import adjusted_rand_score

from wsi_core.evaluation.sets import Substitutes
from wsi_core.reading.documents import Context


def harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0


def adjusted_rand(gold: Sequence[Hashable], predicted: Sequence[Hashable]) -> float:
    """1 for the same grouping, and about 0 for a random one (Hubert and Arabie 1985)."""
    return float(adjusted_rand_score(*(list(map(repr, labels)) for labels in (gold, predicted))))


def ari_by_word(contexts: Sequence[Context], predicted: Sequence[Hashable]) -> dict[str, float]:
    """The adjusted Rand index of each word's contexts.

    A word's abstentions form one group, but a word with no answer at all scores 0.
    """
    answers = defaultdict(list)
    for context, sense in zip(contexts, predicted, strict=True):
        answers[context.word].append((context.label, sense))
    return {
        word: adjusted_rand(*zip(*pairs, strict=True)) * any(s is not None for _, s in pairs)
        for word, pairs in answers.items()
    }


def mean_ari(contexts: Sequence[Context], predicted: Sequence[Hashable]) -> float:
    """Every word counts the same, however many contexts it has."""
    return fmean(ari_by_word(contexts, predicted).values())


def precision_at_1(relevance: Iterable[Sequence[float]]) -> float:
    """The share of queries whose true context, the first, beats all others. A tie is a miss."""
    return fmean(all(true > other for other in false) for true, *false in relevance)


@dataclass(frozen=True, slots=True)
class MappedScores:
    precision: float
    recall: float
    f1: float


def closest_gold_sense(
    related: Mapping[str, float], senses: Mapping[str, Counter[str]]
) -> str | None:
    """The gold sense whose substitutes have the highest cosine with `related`, if any overlap."""
    overlap = {  # the length of `related` is the same for every sense, so it is left out
        sense: sum(weight * counts[word] for word, weight in related.items())
        / math.hypot(*counts.values())
        for sense, counts in senses.items()
        if counts
    }
    return max((s for s in overlap if overlap[s] > 0), key=overlap.__getitem__, default=None)


def mapped_scores(
    contexts: Sequence[Context],
    predicted: Sequence[Hashable],
    related: Mapping[tuple[str, Any], Mapping[str, float]],
    substitutes: Substitutes,
) -> MappedScores:
    """TWSI's measure. `related[word, sense]` holds an induced sense's weighted related words."""
    answers = [
        (c, sense) for c, sense in zip(contexts, predicted, strict=True) if sense is not None
    ]
    mapping = {
        (word, sense): closest_gold_sense(related[word, sense], substitutes.get(word, {}))
        for word, sense in {(context.word, sense) for context, sense in answers}
    }
    correct = sum(mapping[context.word, sense] == context.label for context, sense in answers)
    precision, recall = correct / max(len(answers), 1), correct / len(contexts)
    return MappedScores(precision, recall, harmonic_mean(precision, recall))
