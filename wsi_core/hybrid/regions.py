"""Both terms of the hybrid classifier over a whole plane."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from wsi_core.errors import WsiError
from wsi_core.hybrid.classifier import HybridClassifier
from wsi_core.hybrid.folds import stratified_folds
from wsi_core.hybrid.low_level import LOW_LEVEL, FuzzySVM
from wsi_core.hybrid.memberships import Memberships
from wsi_core.hybrid.network import shares
from wsi_core.hybrid.toys import Plane

CLASSIFIERS = ("Fuzzy SVM", "Plain SVM", "kNN", "Naive Bayes", "Entropy tree")
_MARGIN = 1.12
_PROBES = 30  # cells a side
_MOST_LINKS = 400  # of the average cell; more take minutes


@dataclass(frozen=True)
class Regions:
    """A square grid of `size` cells a side, in rows from the top left, among `plane.places`."""

    plane: Plane
    radius: float
    corner: tuple[float, float]  # the top left
    width: float
    size: int
    grid: Memberships
    tests: Memberships
    edges: np.ndarray
    """The class graphs, as pairs of indices into the plane's points."""
    test_accuracy: np.ndarray
    """At each of `COMPLIANCES`."""
    training_accuracy: np.ndarray
    """The same for the training points, each classified from the other four of five folds."""


def grid_points(corner: tuple[float, float], width: float, size: int) -> np.ndarray:
    steps = (np.arange(size) + 0.5) * width / size
    return np.column_stack([np.tile(corner[0] + steps, size), np.repeat(corner[1] - steps, size)])


def find_regions(
    plane: Plane, low_level: str = "Fuzzy SVM", *, vote: bool = False, size: int = 300, **graph: Any
) -> Regions:
    """Train on the plane. `graph` holds settings of `HybridClassifier`.

    With `vote`, C is each class's share of the points within ε, and no graph is measured.
    """
    places, training = plane.places, np.flatnonzero(~plane.held_out)
    points, labels = places[training], plane.labels[training]
    if low_level.endswith("SVM"):
        low = FuzzySVM(gamma=plane.gamma, fuzzy=low_level == "Fuzzy SVM")
    else:
        low = LOW_LEVEL[low_level](len(points))
    hybrid = HybridClassifier(low, **{"radius": plane.radius or "auto", **graph})

    def terms(fitted: HybridClassifier, where: np.ndarray) -> Memberships:
        found = fitted.memberships(where)
        return replace(found, high=shares(found.links, found.low)) if vote else found

    least, most = places.min(axis=0), places.max(axis=0)
    width = float((most - least).max() * _MARGIN) or 1.0
    x, y = (least + most) / 2
    corner = (float(x - width / 2), float(y + width / 2))
    if hybrid.radius != "auto":
        _check_radius(float(hybrid.radius), points, grid_points(corner, width, _PROBES))

    hits = []
    for train, test in stratified_folds(labels, 5):
        trial = _fitted(hybrid, points[train], labels[train])
        hits.append(trial.classes_[terms(trial, points[test]).sweep()] == labels[test])

    hybrid = _fitted(hybrid, points, labels)
    tests = terms(hybrid, places[plane.held_out])
    edges = [
        training[labels == label][np.column_stack(own.adjacency.nonzero())]
        for label, own in enumerate(hybrid.network_.graphs)
    ]
    pairs = np.vstack(edges)
    return Regions(
        plane=plane,
        radius=hybrid.radius_,
        corner=corner,
        width=width,
        size=size,
        grid=terms(hybrid, grid_points(corner, width, size)),
        tests=tests,
        edges=pairs[pairs[:, 0] < pairs[:, 1]],
        test_accuracy=(tests.sweep() == plane.labels[plane.held_out]).mean(axis=1),
        training_accuracy=np.hstack(hits).mean(axis=1),
    )


def _fitted(hybrid: HybridClassifier, points: np.ndarray, labels: np.ndarray) -> HybridClassifier:
    """A fold may be left with one class or one place, where only the shares can be learned."""
    hybrid = clone(hybrid)
    if not (np.ptp(labels) and np.ptp(points, axis=0).any()):
        hybrid.set_params(low_level=DummyClassifier())
    return hybrid.fit(points, labels)


def _check_radius(radius: float, points: np.ndarray, cells: np.ndarray) -> None:
    if len(points) <= _MOST_LINKS:
        return
    if radius > (most := np.quantile(cdist(cells, points), _MOST_LINKS / len(points))):
        raise WsiError(
            f"At ε = {radius:g} a spot links to over {_MOST_LINKS} points, too many to draw. "
            f"Choose an ε under {most:.3g}, or leave it empty."
        )
