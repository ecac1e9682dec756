"""The paper's low level classifiers."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from wsi_core.hybrid.distances import Points
from wsi_core.hybrid.folds import stratified_folds


class FuzzySVM(ClassifierMixin, BaseEstimator):
    """An RBF support vector machine that trusts a point less the farther it is from its class.

    A point's weight is 1 − distance to the class centre / (class radius + 0.001); with
    `fuzzy=False` it is 1. Probabilities come from a sigmoid fitted on `cv` held-out folds, or on
    the training points if a class has only one.
    """

    def __init__(
        self, C: float = 70.0, *, gamma: float | str = "scale", fuzzy: bool = True, cv: int = 5
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.fuzzy = fuzzy
        self.cv = cv

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", accept_large_sparse=False)
        check_classification_targets(y)
        self.classes_, sizes = np.unique(y, return_counts=True)
        every = np.arange(len(y))
        folds = stratified_folds(y, self.cv) if sizes.min() > 1 else [(every, every)]
        self.svm_ = CalibratedClassifierCV(
            SVC(C=self.C, gamma=self.gamma), cv=folds, ensemble=False
        ).fit(X, y, sample_weight=fuzzy_weights(X, y) if self.fuzzy else None)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.svm_.predict_proba(validate_data(self, X, accept_sparse="csr", reset=False))

    def predict(self, X: Any) -> np.ndarray:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def fuzzy_weights(X: Points, y: np.ndarray) -> np.ndarray:
    weights = np.empty(len(y))
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        centre = np.asarray(X[rows].mean(axis=0)).reshape(1, -1)
        distances = euclidean_distances(X[rows], centre).ravel()
        weights[rows] = 1 - distances / (distances.max() + 0.001)
    return weights


def nearest_neighbours(rows: int) -> KNeighborsClassifier:
    """A vote among the five nearest of `rows` training points, or among half if they are few."""
    return KNeighborsClassifier(max(1, min(5, rows // 2)))


LOW_LEVEL: dict[str, Callable[[int], Any]] = {
    "kNN": nearest_neighbours,
    "Entropy tree": lambda rows: DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=2, random_state=0
    ),
    "Naive Bayes": lambda rows: GaussianNB(),
    "Fuzzy SVM": lambda rows: FuzzySVM(),
}
"""Each makes a classifier for so many training rows. The entropy tree stands in for C4.5."""
