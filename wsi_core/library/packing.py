"""A small copy of a model, with every tree and no text. The bundled model is one.

Its trees grow from the whole corpus, every line of which is read, so that their counts are true.
"""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec import structs

from wsi_core.encoder.sentences import DIMENSIONS
from wsi_core.encoder.word_classes import NAME_INDEX
from wsi_core.errors import WsiError
from wsi_core.library.example_lines import save_sure_lines
from wsi_core.library.phrases import common_phrases
from wsi_core.methods.meaning.method import Meaning
from wsi_core.methods.meaning.settings import MeaningSettings
from wsi_core.methods.packing import MOST_WORDS, Numbering, save_space, save_trees
from wsi_core.methods.refined.method import Refined
from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import split_by_cost
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.forest import RECIPE, tree_arrays
from wsi_core.senses.headword import Headword, find_mentions
from wsi_core.senses.induction import Induction, recipe_of
from wsi_core.senses.tree import SenseTree
from wsi_core.senses.usage import counted_usage
from wsi_core.storage.files import write_json
from wsi_core.storage.folders import check_destination, identity_in, publish, trees_folder
from wsi_core.workers import Workers, start_workers

_PHRASES = 0.1  # for each word
_TYPICAL_WORDS = 6
_MOST_LEAVES = 12
_LINES_A_LEAF = 40
_TASK_MENTIONS, _TASK_WORDS = 400_000, 500

type Arrays = dict[str, np.ndarray]


def pack(
    model: StoredModel, out: str | Path, words: int, credit: str = "", progress: Progress = silent
) -> None:
    """Write the model's most frequent `words`, and its commonest phrases, with their trees."""
    out, texts = Path(out).expanduser().resolve(), model.provenance
    _check(model, out, words)
    kept = _kept_terms(model, out, words)
    phrases = common_phrases(model.corpus, model.vocabulary, kept, int(_PHRASES * words))
    with start_workers() as workers:
        forests = _forests(model, kept, phrases, workers, progress)
        typical = [arrays["words"] for arrays in forests.values()]
        numbering = Numbering.of(kept, typical, len(model.vocabulary))
        forests[Meaning.name]["phrases"] = numbering.ids[phrases]
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".pack", dir=out.parent) as scratch:
            data = Path(scratch) / "data"
            save_space(model.space, numbering, data / "space")
            digest = hashlib.sha256(model.id.encode())
            for name, arrays in forests.items():
                folder, fine = (
                    trees_folder(data, name),
                    DIMENSIONS if name == Meaning.name else None,
                )
                save_trees(arrays | {"words": numbering.ids[arrays["words"]]}, fine, folder)
                write_json(folder / RECIPE, recipe_of(model.method(name)))
                digest.update(arrays["centroids"].data)
            save_sure_lines(data, Path(scratch) / "examples", workers, progress)
            manifest = {
                "id": digest.hexdigest()[:16],
                "settings": model.settings,
                "packed_from": {
                    "documents": texts.documents,
                    "tokens": texts.tokens,
                    "credit": credit,
                },
            }
            publish(data, manifest, out)


def _check(model: StoredModel, out: Path, words: int) -> None:
    check_destination(out)
    is_whole = model.provenance.is_at_hand and not (
        model.settings["base"] or model.settings["preset"]
    )
    if not is_whole or out == model.path:
        raise WsiError("Pack a whole model, built without --base or --preset, into another folder.")
    if model.language != "en" or words > MOST_WORDS:
        raise WsiError(f"Only English models can be packed, with up to {MOST_WORDS:,} words.")


def _kept_terms(model: StoredModel, out: Path, words: int) -> np.ndarray:
    """Also those of the model that is being replaced, since a person may have kept any of them."""
    vocabulary = model.vocabulary
    former = StoredModel.open(out).vocabulary.words() if identity_in(out) else []
    first = np.arange(min(vocabulary.first_word + words, len(vocabulary)))
    return np.union1d(first, [vocabulary.find(word) or 0 for word in former[:MOST_WORDS]]).astype(
        int
    )


def _forests(
    model: StoredModel, kept: np.ndarray, phrases: np.ndarray, workers: Workers, progress: Progress
) -> dict[str, Arrays]:
    """Each method's arrays, with the whole model's term ids."""
    vocabulary = model.vocabulary
    model.grow_trees(method=Refined.name, progress=progress)
    _thorough(model).store_readings(model.corpus, workers, progress)
    has_tree = (kept >= vocabulary.first_word) & (vocabulary.counts[kept] > 0)
    terms = [*([term] for term in kept[has_tree].tolist()), *phrases.tolist()]
    costs = (
        np.array([vocabulary.counts[own].min() for own in terms]) / _TASK_MENTIONS + 1 / _TASK_WORDS
    )
    tasks = [terms[run[0] : run[-1] + 1] for run in split_by_cost(np.arange(len(terms)), costs)]
    results = workers.shards(partial(_shard, model.path), tasks, processes=True)
    shards = list(tracked(results, len(tasks), "Counting every sense", progress))
    forests = {}
    for name in (Refined.name, Meaning.name):
        parts = [shard[name] for shard in shards if name in shard]
        arrays = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
        is_there = np.append(has_tree, [True] * len(phrases) * (name == Meaning.name)).astype(bool)
        sizes = np.zeros(len(is_there), np.uint8)
        sizes[is_there] = arrays["sizes"]
        forests[name] = arrays | {"sizes": sizes, "words": arrays["words"][:, :_TYPICAL_WORDS]}
    return forests


def _thorough(model: StoredModel) -> Meaning:
    return Meaning(model.space, MeaningSettings(read_tokens=sys.maxsize))


def _shard(path: Path, terms: Sequence[list[int]]) -> dict[str, Arrays]:
    model = StoredModel.open(path)
    method, refined = _thorough(model), model.method(Refined.name)
    trees: dict[str, list[SenseTree]] = {Refined.name: [], Meaning.name: []}
    for own in terms:
        headword = Headword.of_term(model.vocabulary, *own)
        induction = _pruned(method.induce_stored(headword, find_mentions(headword, model.corpus)))
        assert induction.tree.notes
        notes = structs.replace(induction.tree.notes, usage=counted_usage(induction))
        trees[Meaning.name].append(replace(induction.tree, notes=notes))
        if headword.is_plain:
            trees[Refined.name].append(_pruned(model.tree_alone(headword, refined)).tree)
    return {name: tree_arrays(own) for name, own in trees.items() if own}


def _pruned(induction: Induction) -> Induction:
    """With fewer leaves, the rarer the word; and fewest if it is only a name."""
    tree = induction.tree
    leaves = int(tree.counts.sum()) // _LINES_A_LEAF
    if tree.classes is None:  # inventories were kept on finer trees of this method
        leaves *= 2
    else:
        leaves = min(leaves, _MOST_LEAVES) * bool((tree.classes != NAME_INDEX).any())
    return induction.part(tree.nodes(min(tree.max_k, max(leaves, tree.suggested_k + 1))))
