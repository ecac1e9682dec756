"""The hybrid classifier as a scikit-learn estimator."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Literal, Self, get_args

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from wsi_core.hybrid.folds import stratified_folds
from wsi_core.hybrid.low_level import nearest_neighbours
from wsi_core.hybrid.memberships import Memberships, best_compliance
from wsi_core.hybrid.network import EQUAL_WEIGHTS, MEASURES, Network, Unlinked, stack

_UNLINKED = get_args(Unlinked.__value__)


class HybridClassifier(ClassifierMixin, BaseEstimator):
    """M = (1 − λ)·T + λ·C: a classifier's probabilities T, and compliance C with class patterns.

    Parameters
    ----------
    low_level : any classifier with `predict_proba`; five nearest neighbours by default.
    compliance : λ, from 0 (the low level classifier alone) to 1 (the graphs alone), or "auto"
        to choose it on `cv` folds of the training data.
    n_neighbors : k, the links that a training point gets where its class is sparse.
    radius : ε, within which points link. A larger one gives denser graphs and leaves fewer test
        points unlinked. "auto" is the median distance to the k-th neighbour in the same class.
    alpha : the relative weights of assortativity, clustering and mean degree.
    unlinked : a class with no link to the point is charged the "largest_change" of each measure,
        or gets C = "zero" (and C = T where no class has a link).
    self_training : add each classified point to the training set and retrain before the next.
        The order of the points then matters. The fitted estimator itself does not change.

    Attributes
    ----------
    low_level_, network_ : the fitted low level classifier and the class graphs.
    compliance_, radius_ : λ and ε as fitted.
    """

    def __init__(
        self,
        low_level: Any = None,
        compliance: float | Literal["auto"] = 0.5,
        n_neighbors: int = 3,
        radius: float | Literal["auto"] = "auto",
        *,
        alpha: Sequence[float] = EQUAL_WEIGHTS,
        unlinked: Unlinked = "largest_change",
        self_training: bool = False,
        cv: int = 5,
    ) -> None:
        self.low_level = low_level
        self.compliance = compliance
        self.n_neighbors = n_neighbors
        self.radius = radius
        self.alpha = alpha
        self.unlinked = unlinked
        self.self_training = self_training
        self.cv = cv

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        self.low_level_ = self._new_low_level(len(y)).fit(X, y)
        self.network_ = Network.build(X, y, self.n_neighbors, self.radius)
        self.radius_ = self.network_.radius
        self.compliance_ = self._choose(X, y) if self.compliance == "auto" else self.compliance
        self._training = (X, y) if self.self_training else None
        return self

    def memberships(self, X: Any) -> Memberships:
        """T, C, each measure's change and the links, from which M follows for any λ."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        if self._training is None:
            return self._terms(X, self.low_level_, self.network_)
        (known, labels), low_level, network = self._training, self.low_level_, self.network_
        steps = []
        for row in range(X.shape[0]):
            point = X[row : row + 1]
            steps.append(self._terms(point, low_level, network))
            (winner,) = steps[-1].winners(self._compliance)
            known, labels = stack(known, point), np.append(labels, self.classes_[winner])
            low_level = self._new_low_level(len(labels)).fit(known, labels)
            network = network.grown(point, winner)
        return Memberships(
            *map(np.concatenate, zip(*(vars(step).values() for step in steps), strict=True))
        )

    def predict_proba(self, X: Any) -> np.ndarray:
        """M: (points, classes)."""
        return self.memberships(X).blend(self._compliance)

    def predict(self, X: Any) -> np.ndarray:
        winners = self.memberships(X).winners(self._compliance)
        return self.classes_[winners]

    @property
    def _compliance(self) -> float:
        """Nothing fitted depends on λ, so one that is set after fitting counts at once."""
        return self.compliance_ if self.compliance == "auto" else self.compliance

    def _terms(self, X: Any, low_level: Any, network: Network) -> Memberships:
        with config_context(working_memory=32):  # kNN would take a gigabyte at a time
            low = low_level.predict_proba(X)
        return network.memberships(X, low, self.alpha, self.unlinked)

    def _new_low_level(self, rows: int) -> Any:
        return nearest_neighbours(rows) if self.low_level is None else clone(self.low_level)

    def _choose(self, X: Any, y: np.ndarray) -> float:
        trial = clone(self).set_params(compliance=0.0, self_training=False)
        correct = [
            trial.fit(X[train], y[train]).classes_[trial.memberships(X[test]).sweep()] == y[test]
            for train, test in stratified_folds(y, self.cv)
            if len(np.unique(y[train])) > 1
        ]
        return best_compliance(np.hstack(correct)) if correct else 0.0

    def _check_parameters(self) -> None:
        alpha = np.asarray(self.alpha, float)
        rules = {
            "low_level": (
                self.low_level is None or hasattr(self.low_level, "predict_proba"),
                "a classifier with predict_proba, such as one wrapped in CalibratedClassifierCV",
            ),
            "compliance": (
                self.compliance == "auto" or _between(self.compliance, 0, 1),
                'a number from 0 to 1, or "auto"',
            ),
            "n_neighbors": (_whole(self.n_neighbors, 1), "a whole number of 1 or more"),
            "radius": (
                self.radius == "auto" or _between(self.radius, 0, np.inf),
                'a number of 0 or more, or "auto"',
            ),
            "alpha": (
                alpha.shape == (3,) and alpha.min() >= 0 and 0 < alpha.sum() < np.inf,
                f"three weights of 0 or more, not all 0, for {', '.join(MEASURES)}",
            ),
            "unlinked": (self.unlinked in _UNLINKED, f"one of {_UNLINKED}"),
            "cv": (_whole(self.cv, 2), "a whole number of 2 or more"),
        }
        for name, (kept, rule) in rules.items():
            if not kept:
                raise ValueError(f"{name} is {getattr(self, name)!r}; it must be {rule}.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = get_tags(self._new_low_level(1)).input_tags.sparse
        return tags


def _between(value: Any, low: float, high: float) -> bool:
    return isinstance(value, Real) and low <= float(value) <= high


def _whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and int(value) >= least
