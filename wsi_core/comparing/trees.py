"""The whole vocabulary's trees, walked all at once, which is what makes ranking words quick."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import offsets_of
from wsi_core.progress import Progress, silent
from wsi_core.senses.forest import Forest


def stored_trees(model: StoredModel, progress: Progress = silent) -> Forest:
    """Every word's tree, grown now if need be."""
    if not model.method().stores_trees:
        raise WsiError(
            f"{model.name} was built with the paper's settings (--preset paper), which give every "
            "word two senses. To rank words, build a model with the usual ones."
        )
    model.grow_trees(progress=progress)
    assert model.forest is not None
    return model.forest


class Step(NamedTuple):
    """One merge of each of some trees. Merges and nodes are numbered through the whole forest."""

    trees: np.ndarray
    merges: np.ndarray
    sides: np.ndarray  # (trees, 2): the nodes that are joined
    joined: np.ndarray
    undone_at: np.ndarray  # the least k whose cut undoes the merge


class AllTrees:
    def __init__(self, forest: Forest) -> None:
        words = len(forest.arrays["sizes"]) - len(forest.arrays.get("phrases", ()))
        self.forest, self.terms = forest, np.flatnonzero(forest.arrays["sizes"][:words])
        self.sizes = sizes = forest.arrays["sizes"][self.terms].astype(np.int64)
        self.suggested_ks = forest.arrays["suggested_k"][: len(sizes)].astype(np.int64)
        self.first_leaves, self._first_nodes, self._first_merges = (
            offsets_of(rows)[:-1] for rows in (sizes, 2 * sizes - 1, sizes - 1)
        )
        self._nodes = int((2 * sizes - 1).sum())
        shifts = self._first_nodes - self.first_leaves
        self._leaf_nodes = np.arange(sizes.sum()) + shifts.repeat(sizes)

    def by_leaf(self, name: str) -> np.ndarray:
        return self.forest.arrays[name][: len(self._leaf_nodes)]

    @cached_property
    def classes(self) -> np.ndarray:
        """Each node's word class, or -1 if it has several. Without any, all are alike."""
        classes = np.zeros(self._nodes, np.int8)
        if "classes" in self.forest.arrays:
            classes[self._leaf_nodes] = self.by_leaf("classes")
            for step in self.steps():
                left, right = classes[step.sides].T
                classes[step.joined] = np.where(left == right, left, -1)
        return classes

    def steps(self) -> Iterator[Step]:
        """From the leaves up."""
        for step in range(int(self.sizes.max()) - 1):
            trees = np.flatnonzero(self.sizes - 1 > step)
            merges, nodes, sizes = (
                self._first_merges[trees] + step,
                self._first_nodes[trees],
                self.sizes[trees],
            )
            sides = nodes[:, None] + self.forest.arrays["merges"][merges]
            yield Step(trees, merges, sides, nodes + sizes + step, sizes - step)

    def sums(self, leaf_values: np.ndarray) -> np.ndarray:
        """For each node, over the leaves under it."""
        sums = np.bincount(self._leaf_nodes, leaf_values, self._nodes)
        for step in self.steps():
            sums[step.joined] = sums[step.sides].sum(axis=1)
        return sums

    def parts(self, ks: np.ndarray) -> np.ndarray:
        """Each leaf's part in its tree's cut: as `SenseTree.groups`, but numbered otherwise."""
        parts = np.zeros(self._nodes, np.int64)
        for step in reversed(list(self.steps())):
            parts[step.sides] = parts[step.joined, None]
            is_undone = step.undone_at <= ks[step.trees]
            parts[step.sides[is_undone, 1]] = step.undone_at[is_undone] - 1
        return parts[self._leaf_nodes]
