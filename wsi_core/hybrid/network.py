"""The high level classifier: a graph a class, and Equations 2 and 3."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse

from wsi_core.hybrid.distances import Points, as_points, nearest, smallest_gap, within
from wsi_core.hybrid.graph import ClassGraph, link_class
from wsi_core.hybrid.memberships import Memberships

MEASURES = ("assortativity", "clustering", "degree")
EQUAL_WEIGHTS = (1 / 3, 1 / 3, 1 / 3)

type Unlinked = Literal["largest_change", "zero"]

_NO_CHANGE = 1e-12


@dataclass(frozen=True)
class Network:
    """The training points and the graph of each class."""

    points: tuple[Points, ...]
    graphs: tuple[ClassGraph, ...]
    n_neighbors: int
    radius: float

    @classmethod
    def build(
        cls, X: Points, y: np.ndarray, n_neighbors: int = 3, radius: float | str = "auto"
    ) -> "Network":
        """Classes come in the sorted order of `y`."""
        X = as_points(X)
        points = tuple(X[np.flatnonzero(y == label)] for label in np.unique(y))
        indices, lengths = zip(*(nearest(own, n_neighbors) for own in points), strict=True)
        reach = _typical_reach(X, lengths) if radius == "auto" else float(radius)
        graphs = tuple(
            ClassGraph.of(link_class(own, near, reach))
            for own, near in zip(points, indices, strict=True)
        )
        return cls(points, graphs, n_neighbors, reach)

    def grown(self, point: Points, index: int) -> "Network":
        """The network with one more row in class `index`, at the same radius."""
        points, graphs = list(self.points), list(self.graphs)
        own = points[index] = stack(points[index], as_points(point))
        near, _ = nearest(own, self.n_neighbors)
        graphs[index] = ClassGraph.of(link_class(own, near, self.radius))
        return replace(self, points=tuple(points), graphs=tuple(graphs))

    def changes(self, X: Points) -> tuple[np.ndarray, np.ndarray]:
        """Each measure's change (points, classes, 3) and the number of links (points, classes)."""
        X = as_points(X)
        links = np.zeros((X.shape[0], len(self.graphs)), np.intp)
        changes = np.zeros((*links.shape, len(MEASURES)))
        for index, (own, graph) in enumerate(zip(self.points, self.graphs, strict=True)):
            start, before = 0, graph.measures
            for block in within(X, own, self.radius):
                counts = np.diff(block.indptr)
                if len(linked := np.flatnonzero(counts)):
                    after = graph.measures_with(block[linked])
                    links[start + linked, index] = counts[linked]
                    changes[start + linked, index] = abs(after - before)
                start += len(counts)
        changes[changes < _NO_CHANGE] = 0
        return changes, links

    def memberships(
        self,
        X: Points,
        low: np.ndarray,
        alpha: Sequence[float] = EQUAL_WEIGHTS,
        unlinked: Unlinked = "largest_change",
    ) -> Memberships:
        """Put the high level term of each row of `X` beside its low level term."""
        changes, links = self.changes(X)
        if unlinked == "largest_change":
            largest = np.array([graph.largest_changes for graph in self.graphs])
            changes = np.where(links[..., None] > 0, changes, largest)
        sizes = np.array([own.shape[0] for own in self.points])
        disturbance = shares(changes, 0) * (sizes / sizes.sum())[:, None]  # Equation 3
        compliance = (1 - disturbance) @ np.asarray(alpha, float)  # Equation 2
        if unlinked == "zero":
            compliance *= links > 0
        return Memberships(low, shares(compliance, low), changes, links)


def shares(values: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
    """Each class's part of the sum over classes, or `otherwise` where that sum is 0."""
    totals = np.einsum("ij...->i...", values)[:, None]
    return np.where(totals > 0, values / np.where(totals > 0, totals, 1), otherwise)


def stack(points: Points, more: Points) -> Points:
    if isinstance(points, np.ndarray):
        return np.vstack([points, more if isinstance(more, np.ndarray) else more.toarray()])
    return sparse.vstack([points, sparse.csr_array(more)], format="csr")


def _typical_reach(X: Points, lengths: Sequence[np.ndarray]) -> float:
    """The median distance to the k-th neighbour in the same class, or else the smallest gap."""
    farthest = np.concatenate([own[:, -1:].ravel() for own in lengths])
    if len(farthest) and (median := float(np.median(farthest))) > 0:
        return median
    gap = smallest_gap(X)
    return gap if np.isfinite(gap) else 1.0
