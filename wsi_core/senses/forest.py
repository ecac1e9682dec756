"""The trees of the whole vocabulary, computed once and stored in a model's folder."""

import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.dive.space import Space, cosines
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.headword import Headword
from wsi_core.senses.refined import Refined
from wsi_core.senses.tree import SenseTree
from wsi_core.storage import join_arrays, load_array, new_folder, offsets_of, save_arrays
from wsi_core.text.corpus import Corpus
from wsi_core.workers import Workers

_BY_LEAF = ("topics", "centroids", "masses", "counts")
_BY_MERGE = ("merges", "heights")
_BY_NODE = ("words", "stability")
_BY_TREE = ("suggested_k", "prior", "sharpness")
_BY_MENTION = ("leaves", "fits")
_TASK_MENTIONS = 400_000
_TASK_WORDS = 1000


class Forest:
    """The trees of all content words in order of id, with each field's rows laid end to end.

    A word that the corpus lacks has a size of 0, and no rows.
    """

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self.arrays = arrays
        sizes = arrays["sizes"].astype(np.int64)
        self._leaves, self._trees = offsets_of(sizes), offsets_of(sizes > 0)

    @classmethod
    def load(cls, folder: Path) -> "Forest":
        return cls({path.stem: load_array(folder, path.stem) for path in folder.glob("*.npy")})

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


def _grow_shard(words: np.ndarray, space_folder: Path, corpus_folder: Path, work: Path) -> Path:
    shard = work / str(words[0])
    if not shard.is_dir():  # else a stopped run left it
        space, corpus = Space.load(space_folder), Corpus.load(corpus_folder)
        method, terms = Refined(space), space.vocabulary.terms
        grown = [
            method.induce(Headword(terms[word], (word,)), corpus.mentions(word), silent)
            for word in words.tolist()
        ]
        with new_folder(shard) as draft:
            save_arrays(
                draft,
                sizes=np.array([induction.tree.max_k for induction in grown]),
                **tree_arrays([induction.tree for induction in grown]),
                **{n: np.concatenate([getattr(one, n) for one in grown]) for n in _BY_MENTION},
            )
    return shard


def grow_forest(
    space_folder: Path, corpus: Corpus, out: Path, workers: Workers, progress: Progress
) -> None:
    """Write every word's tree into `out`. A stopped run goes on where it was."""
    work = out.with_name("growing")
    counts = np.diff(corpus.posting_offsets)
    words = np.flatnonzero(counts)
    costs = np.cumsum(counts[words] / _TASK_MENTIONS + 1 / _TASK_WORDS).astype(int)
    tasks = np.split(words, np.flatnonzero(np.diff(costs)) + 1)
    grow = partial(_grow_shard, space_folder=space_folder, corpus_folder=corpus.folder, work=work)
    results = workers.shards(grow, tasks, processes=True)
    shards = list(tracked(results, len(tasks), "Finding every word's senses", progress))
    with new_folder(out) as draft:
        for path in shards[0].glob("*.npy"):
            join_arrays(shards, path.stem, draft)
        sizes = np.zeros(len(counts), np.uint8)
        sizes[words] = load_array(draft, "sizes")
        save_arrays(draft, sizes=sizes)
    shutil.rmtree(work, ignore_errors=True)
