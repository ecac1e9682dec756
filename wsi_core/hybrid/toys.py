"""Data sets in the plane, for looking at decision regions."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from wsi_core.hybrid.folds import stratified_folds

_SPACING = 0.025
_CLEARANCE = 0.042  # just over the paper's ε: no cloud point links to the lattice


@dataclass(frozen=True)
class Plane:
    """Labelled points in two dimensions. Labels index `classes`."""

    classes: tuple[str, ...]
    points: np.ndarray
    labels: np.ndarray
    held_out: np.ndarray
    """Which points are for testing."""
    radius: float | None = None
    """The ε that suits the data, if the automatic one does not."""
    gamma: float | str = "scale"
    """The width of the SVM's kernel that suits the data."""
    names: tuple[str, str, str] = ("x", "y", "class")
    """What the two axes and the classes are called."""
    rows: tuple[int | str, ...] = ()
    """Each point's row, if they come from a table."""
    origin: tuple[float, ...] = (0.0, 0.0)
    units: tuple[float, ...] = (1.0, 1.0)
    """How much of each axis counts as a distance of 1."""

    @property
    def places(self) -> np.ndarray:
        """The points as classifiers and graphs get them."""
        return (self.points - self.origin) / self.units

    def in_own_units(self, places: np.ndarray) -> np.ndarray:
        return places * self.units + self.origin

    @classmethod
    def split(
        cls, classes: tuple[str, ...], points: np.ndarray, labels: np.ndarray, seed: int
    ) -> "Plane":
        """Hold out a fifth of each class, but never its only point."""
        spare = np.flatnonzero(np.bincount(labels)[labels] > 1)
        held_out = np.zeros(len(labels), bool)
        held_out[spare[stratified_folds(labels[spare], 5, seed)[0][1]]] = True
        return cls(classes, points, labels, held_out)


def paper_toy(
    noise: float = 0.0, seed: int = 0, *, overlap: bool = False, scramble: bool = False
) -> Plane:
    """A lattice of 52, five test points that continue it, and a cloud of 276.

    The paper gives the counts and settings; the coordinates are a reconstruction. `overlap` lets
    the cloud fall on the lattice. `scramble` scatters the lattice's points over the same area.
    """
    random = np.random.default_rng(seed)
    cloud = random.normal((0.61, 0.5), 0.1, (2000, 2))
    steps = [(i, j) for i in range(10) for j in range(-2, 3)] + [(10, 0), (10, 1)]
    lattice = (0.45, 0.5) + np.array(steps) * (-_SPACING, _SPACING)
    tests = np.array([(0.475, 0.5 + _SPACING * j) for j in range(-2, 3)])
    if not overlap:
        cloud = cloud[cdist(cloud, np.vstack([lattice, tests])).min(axis=1) >= _CLEARANCE]
    if scramble:
        lattice = random.uniform(lattice.min(axis=0), lattice.max(axis=0), lattice.shape)
    lattice = lattice + random.normal(0, noise * _SPACING / 2, lattice.shape)
    return Plane(
        ("lattice", "cloud"),
        np.vstack([lattice, cloud[:276], tests]),
        np.repeat([0, 1, 0], [52, 276, 5]),
        np.arange(333) >= 328,
        radius=0.04,
        gamma=0.5,
    )


def moons(noise: float = 0.3, seed: int = 0) -> Plane:
    arc = _arc(0.25, np.linspace(0, np.pi, 150))
    return _shaken({"upper": arc, "lower": (0.25, 0.125) - arc}, noise, seed)


def circles(noise: float = 0.3, seed: int = 0) -> Plane:
    outer = _arc(0.4, np.linspace(0, 2 * np.pi, 200, endpoint=False))
    return _shaken({"inner": outer[::2] / 2, "outer": outer}, noise, seed)


def spirals(noise: float = 0.3, seed: int = 0) -> Plane:
    along = np.sqrt(np.linspace(0.02, 1, 200))
    arm = _arc(0.5 * along, 3 * np.pi * along)
    return replace(_shaken({"left arm": arm, "right arm": -arm}, noise, seed), gamma=50.0)


def line_through_cloud(noise: float = 0.0, seed: int = 0) -> Plane:
    """The test points are the stretch of the line that enters the cloud."""
    line = np.column_stack([np.linspace(-0.6, 0.2, 41), np.zeros(41)])
    cloud = np.random.default_rng(seed).normal((0.1, 0), 0.13, (300, 2))
    plane = _shaken({"line": line, "cloud": cloud}, noise / 4, seed)
    order = np.arange(len(plane.labels))
    return replace(plane, held_out=(order >= 20) & (order < 41) & (order % 2 == 1), radius=0.045)


def three_classes(noise: float = 0.1, seed: int = 0) -> Plane:
    lattice = np.mgrid[-0.42:-0.1:9j, -0.3:0.02:9j].reshape(2, -1).T
    ring = _arc(0.2, np.linspace(0, 2 * np.pi, 90, endpoint=False)) + np.array([0, 0.25])
    cloud = np.random.default_rng(seed).normal((0.15, -0.1), 0.12, (180, 2))
    plane = _shaken({"lattice": lattice, "ring": ring, "cloud": cloud}, noise, seed)
    return replace(plane, radius=0.06)


TOYS: dict[str, Callable[..., Plane]] = {
    "The paper's toy": paper_toy,
    "Moons": moons,
    "Circles": circles,
    "Spirals": spirals,
    "A line through a cloud": line_through_cloud,
    "Three classes": three_classes,
}


def _arc(radius: np.ndarray | float, angles: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def _shaken(shapes: dict[str, np.ndarray], noise: float, seed: int) -> Plane:
    points = np.vstack(list(shapes.values()))
    points += np.random.default_rng([seed, 1]).normal(0, noise / 10, points.shape)
    labels = np.repeat(np.arange(len(shapes)), [len(shape) for shape in shapes.values()])
    return Plane.split(tuple(shapes), points, labels, seed)
