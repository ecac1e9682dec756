"""The trees of the whole vocabulary, computed once and stored in a model's folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.numeric import cosines, offsets_of
from wsi_core.senses.tree import SenseTree
from wsi_core.storage.arrays import load_array
from wsi_core.storage.files import read_json
from wsi_core.storage.versions import FIRST_RECIPE
from wsi_core.text.corpus import Corpus

_BY_LEAF = ("topics", "centroids", "masses", "counts")
_BY_MERGE = ("merges", "heights")
_BY_NODE = ("words", "stability")
_BY_TREE = ("suggested_k", "prior", "sharpness")
BY_MENTION = ("leaves", "fits")
RECIPE = "recipe.json"


class Forest:
    """The trees of all content words in order of id, with each field's rows laid end to end.

    A word that the corpus lacks has a size of 0, and no rows.
    """

    def __init__(self, arrays: Mapping[str, Any], recipe: dict[str, Any]) -> None:
        self.arrays, self.recipe = arrays, recipe
        sizes = arrays["sizes"].astype(np.int64)
        self._leaves, self._trees = offsets_of(sizes), offsets_of(sizes > 0)

    @classmethod
    def load(cls, folder: Path) -> "Forest":
        arrays = {path.stem: load_array(folder, path.stem) for path in folder.glob("*.npy")}
        has_recipe = (folder / RECIPE).is_file()
        return cls(arrays, read_json(folder / RECIPE) if has_recipe else FIRST_RECIPE)

    def _rows(self, start: int, end: int) -> dict[str, np.ndarray]:
        leaves, trees = self._leaves[[start, end]], self._trees[[start, end]]
        spans = {
            _BY_LEAF: leaves,
            _BY_MERGE: leaves - trees,
            _BY_NODE: 2 * leaves - trees,
            _BY_TREE: trees,
        }
        return {
            name: self.arrays[name][slice(*span)] for names, span in spans.items() for name in names
        }

    def tree(self, word: int) -> SenseTree:
        rows: dict[str, Any] = {
            name: values.item() if name in _BY_TREE else _widened(values)
            for name, values in self._rows(word, word + 1).items()
        }
        return SenseTree(**rows, similarity=cosines(rows["centroids"]))

    def first(self, terms: int) -> dict[str, np.ndarray]:
        """The arrays of a forest of only the first so many terms, without their mentions."""
        return self._rows(0, terms) | {"sizes": self.arrays["sizes"][:terms]}

    def sorted_mentions(self, word: int, corpus: Corpus) -> tuple[np.ndarray, np.ndarray] | None:
        """The leaves and fits of a word's mentions, if the trees grew from this corpus."""
        if "leaves" not in self.arrays:
            return None
        span = slice(*corpus.posting_offsets[word : word + 2])
        return self.arrays["leaves"][span], self.arrays["fits"][span]


def _widened(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32 if values.dtype.kind == "f" else np.int64)


def tree_arrays(trees: Sequence[SenseTree]) -> dict[str, np.ndarray]:
    arrays = {
        name: np.concatenate([getattr(tree, name) for tree in trees])
        for name in (*_BY_LEAF, *_BY_MERGE, *_BY_NODE)
    }
    arrays["centroids"] = arrays["centroids"].astype(np.float16)
    return arrays | {name: np.array([getattr(tree, name) for tree in trees]) for name in _BY_TREE}
