"""The paper's Tables 1 and 2 for one word's labelled lines, beside the default classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_selection import VarianceThreshold
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from wsi_core.errors import WsiError
from wsi_core.hybrid import FuzzySVM
from wsi_core.hybrid.distances import Points
from wsi_core.hybrid.low_level import LOW_LEVEL, nearest_neighbours
from wsi_core.progress import Progress, silent
from wsi_core.supervised.classifier import Weights
from wsi_core.supervised.features import Description, Extra, describe
from wsi_core.supervised.lines import WordLines
from wsi_core.supervised.transformers import SemanticFeatures, TopologicalFeatures
from wsi_core.supervised.validation import LowLevel, Trial, cross_validate

DEFAULT = "Default"
FEATURES = ("all", "topological", "semantic")
SAMPLE = 1000
"""The most lines for the paper's tables, and for choosing λ: graphs grow with the square."""


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """Low level classifiers on one description of the lines."""

    features: str
    lines: WordLines
    trials: dict[str, Trial]


def obstacle(lines: WordLines) -> str | None:
    """Why these lines cannot be cross-validated, if they cannot."""
    if len(lines.senses) < 2:
        return (
            f"Every line of {lines.word} has the label {lines.senses[0]}. "
            "Label some lines of a second sense."
        )
    if len(np.unique(lines.texts)) < 4:
        return f"{lines.word} has under 4 different lines, too few to test on. Label more."
    return None


def caveats(lines: WordLines, folds: int = 10) -> list[str]:
    sizes = dict(zip(lines.senses, np.bincount(lines.labels).tolist(), strict=True))
    small = [f"{sense} ({size})" for sense, size in sizes.items() if size < folds]
    if not small:
        return []
    lone = " A sense with one line is always counted wrong." if 1 in sizes.values() else ""
    named = ", ".join(small[:6]) + ", …" * (len(small) > 6)
    return [
        f"Senses with fewer lines than the {folds} folds make the figures rough: {named}.{lone}"
    ]


def compare(
    lines: WordLines,
    features: str = "all",
    *,
    folds: int = 10,
    window: int = 5,
    sample: int = SAMPLE,
    extra: Extra | None = None,
    progress: Progress = silent,
) -> Scoreboard:
    """The default classifier on "all" features, or the paper's on at most `sample` lines.

    No description looks at a label, so each is computed once for all folds.
    """
    if features != "all":
        lines = lines.sample(sample)
    if reason := obstacle(lines):
        raise WsiError(reason)
    makers = LOW_LEVEL | {"Fuzzy SVM": lambda rows: FuzzySVM(cv=3)}
    if features == "all":
        described = describe(lines.knowledge, lines.mentions, extra)
        points = described.places
    elif features == "topological":
        measurements = TopologicalFeatures(lines.knowledge).fit_transform(lines.mentions)
        points = StandardScaler().fit_transform(np.log1p(measurements))
        # A small class is constant in some measurements, and would claim every line that matches.
        makers["Naive Bayes"] = lambda rows: GaussianNB(var_smoothing=0.1)
    elif features == "semantic":
        points = SemanticFeatures(lines.knowledge, window).fit_transform(lines.mentions)
        # By Euclid, the shortest lines would be everyone's neighbours.
        makers["kNN"] = lambda rows: nearest_neighbours(rows).set_params(metric="cosine")
        # Smoothing would hand the words that no training line has to the smallest class.
        makers["Naive Bayes"] = lambda rows: make_pipeline(VarianceThreshold(), MultinomialNB())
    else:
        raise WsiError(f"There are no features {features!r}. Choose from: {', '.join(FEATURES)}.")
    classifiers = (
        {DEFAULT: default_level(described, lines.labels)}
        if features == "all"
        else {name: _level(make, points, lines.labels) for name, make in makers.items()}
    )
    stage = f"Testing {lines.word} on {features} features"
    advisers = lines.sampled(SAMPLE) if features == "all" else None
    trials = cross_validate(
        points, lines.labels, lines.texts, classifiers, folds, stage, progress, advisers
    )
    return Scoreboard(features, lines, trials)


def default_level(described: Description, labels: np.ndarray) -> LowLevel:
    def classify(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        return Weights.fit(described[train], labels[train]).probabilities(described[test])

    return classify


def _level(make: Callable[[int], Any], points: Points, labels: np.ndarray) -> LowLevel:
    def classify(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        train = np.random.default_rng(0).permutation(train)  # or ties favour the first sense listed
        known = points[train]
        if abs(known - known[np.zeros_like(train)]).max() == 0:  # nothing to learn but the shares
            sizes = np.unique(labels[train], return_counts=True)[1]
            return np.tile(sizes / len(train), (len(test), 1))
        return make(len(train)).fit(known, labels[train]).predict_proba(points[test])

    return classify
