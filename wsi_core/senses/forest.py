"""The trees of the whole vocabulary, computed once and stored in a model's folder."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.numeric import cosines, offsets_of
from wsi_core.senses.headword import Headword
from wsi_core.senses.notes import Notes
from wsi_core.senses.tree import SenseTree
from wsi_core.storage.arrays import load_array
from wsi_core.storage.files import read_json
from wsi_core.storage.versions import FIRST_RECIPE

_BY_LEAF = ("topics", "centroids", "masses", "counts", "classes")
_BY_MERGE = ("merges", "heights")
_BY_NODE = ("words", "stability")
_BY_TREE = ("suggested_k", "prior", "sharpness")
BY_MENTION = ("leaves", "fits")
UNREAD = 255  # the leaf of a mention that was not in its word's sample
RECIPE = "recipe.json"


class Forest:
    """The trees of all content words in order of id, with each field's rows laid end to end.

    A word that the corpus lacks has a size of 0, and no rows. A packed model's commonest
    phrases follow the words.
    """

    def __init__(self, arrays: Mapping[str, Any], recipe: dict[str, Any]) -> None:
        self.arrays, self.recipe = arrays, recipe
        sizes = arrays["sizes"].astype(np.int64)
        self._leaves, self._trees = offsets_of(sizes), offsets_of(sizes > 0)
        self._notes = offsets_of(arrays.get("note_sizes", ()))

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
            name: self.arrays[name][slice(*span)]
            for names, span in spans.items()
            for name in names
            if name in self.arrays
        }

    def tree(self, word: int) -> SenseTree:
        rows: dict[str, Any] = {
            name: values.item() if name in _BY_TREE else _widened(values)
            for name, values in self._rows(word, word + 1).items()
        }
        if "notes" in self.arrays:
            start, end = self._notes[self._trees[word] :][:2]
            rows["notes"] = Notes.from_bytes(self.arrays["notes"][start:end].tobytes())
        return SenseTree(**rows, similarity=cosines(rows["centroids"]))

    def place_of(self, headword: Headword) -> int | None:
        """Which tree is a word's, or a stored phrase's."""
        if (
            headword.exact
            or headword.pos
            or "|" in headword.text
            or not all(slot.terms for slot in headword.slots)
        ):
            return None
        if not headword.is_one_term:
            return self._phrases.get(tuple(slot.terms[0] for slot in headword.slots))
        return headword.rarest if self.arrays["sizes"][headword.rarest] else None

    @cached_property
    def _phrases(self) -> dict[tuple[int, ...], int]:
        phrases = self.arrays["phrases"].tolist() if "phrases" in self.arrays else []
        first = len(self.arrays["sizes"]) - len(phrases)
        return {tuple(terms): place for place, terms in enumerate(phrases, first)}


def _widened(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32 if values.dtype.kind == "f" else np.int64)


def tree_arrays(trees: Sequence[SenseTree]) -> dict[str, np.ndarray]:
    arrays = {
        name: np.concatenate([getattr(tree, name) for tree in trees])
        for name in (*_BY_LEAF, *_BY_MERGE, *_BY_NODE)
        if getattr(trees[0], name) is not None
    }
    if notes := [tree.notes.to_bytes() for tree in trees if tree.notes]:
        arrays["notes"] = np.frombuffer(b"".join(notes), np.uint8)
        arrays["note_sizes"] = np.array([len(own) for own in notes])
    arrays["sizes"] = np.array([tree.max_k for tree in trees])
    arrays["centroids"] = arrays["centroids"].astype(np.float16)
    return arrays | {name: np.array([getattr(tree, name) for tree in trees]) for name in _BY_TREE}
