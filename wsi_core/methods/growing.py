"""Growing the trees of the whole vocabulary, on any number of cores or machines."""

import shutil
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.dive.space import Space
from wsi_core.methods.refined.method import Refined
from wsi_core.numeric import split_by_cost
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.forest import BY_MENTION, RECIPE, tree_arrays
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Method, recipe_digest, recipe_of
from wsi_core.storage.arrays import join_arrays, load_array, save_arrays
from wsi_core.storage.files import new_folder, write_json
from wsi_core.storage.folders import seal_trees
from wsi_core.text.corpus import Corpus
from wsi_core.workers import Workers

_TASK_MENTIONS = 400_000
_TASK_WORDS = 1000


def _grow_shard(words: np.ndarray, data: Path, settings: Any, work: Path) -> Path:
    shard = work / str(words[0])
    if not shard.is_dir():  # else a stopped run left it
        space, corpus = Space.load(data / "space"), Corpus.load(data / "corpus")
        method = Refined(space, settings)
        grown = [
            method.induce(Headword.of_term(space.vocabulary, word), corpus.mentions(word), silent)
            for word in words.tolist()
        ]
        with new_folder(shard) as draft:
            save_arrays(
                draft,
                sizes=np.array([induction.tree.max_k for induction in grown]),
                **tree_arrays([induction.tree for induction in grown]),
                **{n: np.concatenate([getattr(one, n) for one in grown]) for n in BY_MENTION},
            )
    return shard


def grow_forest(
    method: Method, corpus: Corpus, data: Path, workers: Workers, progress: Progress
) -> None:
    """Write every word's tree into a model's `data`. A stopped run goes on where it was."""
    work, out = data / "growing", data / "trees"
    counts = np.diff(corpus.posting_offsets)
    words = np.flatnonzero(counts)
    tasks = split_by_cost(words, counts[words] / _TASK_MENTIONS + 1 / _TASK_WORDS)
    own = work / recipe_digest(method)
    grow = partial(_grow_shard, data=data, settings=method.settings, work=own)
    results = workers.shards(grow, tasks, processes=True)
    shards = list(tracked(results, len(tasks), "Finding every word's senses", progress))
    if out.is_dir():  # another recipe's
        out.rename(own / "outdated")
    with new_folder(out) as draft:
        for path in shards[0].glob("*.npy"):
            if path.stem != "sizes":
                join_arrays(shards, path.stem, draft)
        sizes = np.zeros(len(counts), np.uint8)
        sizes[words] = np.concatenate([load_array(shard, "sizes") for shard in shards])
        save_arrays(draft, sizes=sizes)
        write_json(draft / RECIPE, recipe_of(method))
        seal_trees(draft)
    shutil.rmtree(work, ignore_errors=True)
