"""Growing the trees of the whole vocabulary, on any number of cores or machines."""

import shutil
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.dive.space import Space
from wsi_core.numeric import split_by_cost
from wsi_core.progress import Progress, tracked
from wsi_core.senses.forest import RECIPE, UNREAD, tree_arrays
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Method, recipe_digest, recipe_of
from wsi_core.storage.arrays import join_arrays, load_array, save_arrays
from wsi_core.storage.files import new_folder, write_json
from wsi_core.storage.folders import seal_trees, trees_folder
from wsi_core.text.corpus import Corpus
from wsi_core.workers import Workers

_TASK_MENTIONS = 400_000
_TASK_WORDS = 1000
_MAPPED_WORDS = 6  # after so many, the corpus is mapped anew, or all of it would become resident


def _grow_shard(words: np.ndarray, data: Path, kind: Any, settings: Any, work: Path) -> Path:
    shard = work / str(words[0])
    if not shard.is_dir():  # else a stopped run left it
        space = Space.load(data / "space")
        method, trees, sorted_mentions = kind(space, settings), [], []
        for place, word in enumerate(words.tolist()):
            if not place or (method.is_slow and place % _MAPPED_WORDS == 0):
                corpus = Corpus.load(data / "corpus")
            mentions = corpus.mentions(word)
            grown = method.induce_stored(Headword.of_term(space.vocabulary, word), mentions)
            own = np.full((2, len(mentions)), UNREAD, np.uint8)
            own[:, grown.places_among(mentions)] = grown.leaves, grown.fits
            trees.append(grown.tree)
            sorted_mentions.append(own)
        leaves, fits = np.hstack(sorted_mentions)
        with new_folder(shard) as draft:
            save_arrays(draft, **tree_arrays(trees), leaves=leaves, fits=fits)
    return shard


def grow_forest(
    method: Method, corpus: Corpus, data: Path, workers: Workers, progress: Progress
) -> None:
    """Write every word's tree into a model's `data`. A stopped run goes on where it was."""
    work, out = data / "growing" / recipe_digest(method), trees_folder(data, method.name)
    method.store_readings(corpus, workers, progress)
    counts = np.diff(corpus.posting_offsets)
    words = np.flatnonzero(counts)
    tasks = split_by_cost(words, counts[words] / _TASK_MENTIONS + 1 / _TASK_WORDS)
    grow = partial(_grow_shard, data=data, kind=type(method), settings=method.settings, work=work)
    results = workers.shards(grow, tasks, processes=True)
    shards = list(tracked(results, len(tasks), "Finding every word's senses", progress))
    if out.is_dir():  # another recipe's
        out.rename(work / "outdated")
    with new_folder(out) as draft:
        for path in shards[0].glob("*.npy"):
            if path.stem != "sizes":
                join_arrays(shards, path.stem, draft)
        sizes = np.zeros(len(counts), np.uint8)
        sizes[words] = np.concatenate([load_array(shard, "sizes") for shard in shards])
        save_arrays(draft, sizes=sizes)
        write_json(draft / RECIPE, recipe_of(method))
        seal_trees(draft)
    shutil.rmtree(work.parent, ignore_errors=True)
