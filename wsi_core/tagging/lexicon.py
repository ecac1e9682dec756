"""The suggested senses of many words in flat arrays, to tag them all in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from scipy.special import softmax

from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import offsets_of, slices
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.assignment import Assignment, assign, says_nothing
from wsi_core.senses.cut import node_labels
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Method, recipe_digest
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.storage.files import new_folder, read_json, write_json
from wsi_core.tagging.decisions import (
    CUES,
    UNDECIDED,
    Answer,
    Decisions,
    cue_directions,
    deciding_terms,
    paired_products,
)
from wsi_core.text.indexed import Mentions
from wsi_core.workers import Workers

_TASK_WORDS = 5000
_NEAR = 4  # tokens a side that every method reads


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Senses in order of word. A word with one sense has a label, and no other rows."""

    labels: Sequence[str]
    words: np.ndarray  # term ids, ascending
    sizes: np.ndarray  # each word's number of senses
    directions: np.ndarray  # with `priors`, they turn a description into log-odds
    priors: np.ndarray
    cue_directions: np.ndarray

    @classmethod
    def of(cls, model: StoredModel, words: np.ndarray) -> "Lexicon":
        labels, sizes, rows = list[str](), list[int](), list[tuple[np.ndarray, ...]]()
        for word in words.tolist():
            headword = Headword.of_term(model.vocabulary, word)
            induction = model.tree_alone(headword, model.forest_method)
            tree, names = induction.tree, node_labels(induction)
            nodes = tree.nodes(tree.suggested_k)
            labels += [names[node] for node in nodes]
            sizes.append(tree.suggested_k)
            if tree.suggested_k > 1:
                vectors = induction.method.sense_vectors(induction, tree.members[nodes])
                rows.append((*tree.sense_odds(), cue_directions(vectors)))
        arrays = [np.concatenate(part, dtype=np.float32) for part in zip(*rows, strict=True)]
        arrays = arrays or [np.zeros(0, np.float32)] * 3
        return cls(labels, words, np.array(sizes, np.int64), *arrays)

    @classmethod
    def whole(
        cls, model: StoredModel, workers: Workers | None = None, progress: Progress = silent
    ) -> "Lexicon":
        """Of every word that has a tree, computed once and stored."""
        folder = _folder(model)
        if not folder.is_dir():
            assert model.forest is not None
            words = np.flatnonzero(model.forest.arrays["sizes"])
            tasks = [words[part] for part in slices(len(words), _TASK_WORDS)]
            work = partial(_lexicon_shard, model.path, model.id)
            results = (workers or Workers()).shards(work, tasks, processes=True)
            parts = list(tracked(results, len(tasks), "Listing every sense", progress))
            StoredModel.reopen.cache_clear()  # if this process was the worker, it maps the files
            with new_folder(folder) as draft:
                write_json(draft / "labels.json", [name for part in parts for name in part.labels])
                for name in _ARRAYS:
                    some = [getattr(part, name) for part in parts if len(getattr(part, name))]
                    save_arrays(draft, **{name: np.concatenate(some or [np.zeros(0)])})
        return cls(read_json(folder / "labels.json"), *(load_array(folder, n) for n in _ARRAYS))

    def classify(self, method: Method, mentions: Mentions) -> Assignment:
        """What `Cut.classify` gives for each word's suggested cut, for mentions of any words."""
        entries = self._entries(mentions)
        sizes, first_rows = self.sizes[entries], self._first_rows[entries]
        whole = assign(np.ones((len(mentions), 1), np.float32))
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            alike = np.flatnonzero(sizes == size)
            if size == 1:  # the one question is whether the context says anything at all
                alike = alike[~_has_neighbours(method, mentions[alike])]
            for part in slices(len(alike)):
                some = alike[part]
                descriptions = method.describe(mentions[some])
                odds = self._odds(descriptions, first_rows[some], size)
                found = assign(softmax(odds, axis=1), is_mute=says_nothing(descriptions))
                for name, values in vars(found).items():
                    getattr(whole, name)[some] = values
        return whole

    def decide(self, method: Method, mentions: Mentions) -> Decisions:
        found = self.classify(method, mentions)
        senses, confidences = found.senses, found.confidences
        entries, cues = self._entries(mentions), np.zeros((len(mentions), CUES), np.int32)
        chose = np.flatnonzero((self.sizes[entries] > 1) & (senses >= 0))
        for part in slices(len(chose)):
            some = chose[part]
            rows = self._first_rows[entries[some]] + senses[some]
            cues[some] = deciding_terms(method.space, mentions[some], self.cue_directions, rows)
        answers, choices = self._answers(method.space.vocabulary.terms, entries, senses)
        positions = mentions.positions
        return Decisions(mentions.text, answers, positions, positions, choices, confidences, cues)

    def _entries(self, mentions: Mentions) -> np.ndarray:
        return self._entry_of_term[mentions.text.terms[mentions.positions]]

    @cached_property
    def _entry_of_term(self) -> np.ndarray:
        return np.bincount(self.words, np.arange(len(self.words))).astype(np.int64)

    @cached_property
    def _first_rows(self) -> np.ndarray:
        return offsets_of(self.sizes * (self.sizes > 1))

    def _odds(self, descriptions: np.ndarray, firsts: np.ndarray, size: int) -> np.ndarray:
        if size == 1:
            return np.zeros((len(firsts), 1))
        rows, own = firsts[:, None] + np.arange(size), np.arange(len(firsts)).repeat(size)
        products = paired_products(self.directions, rows.ravel(), descriptions, own)
        return products.reshape(rows.shape) + self.priors[rows]

    def _answers(
        self, terms: Sequence[str], entries: np.ndarray, senses: np.ndarray
    ) -> tuple[list[Answer], np.ndarray]:
        """The distinct answers, and each mention's index among them."""
        width = int(self.sizes.max(initial=0)) + 1
        keys, choices = np.unique(entries * width + senses + 1, return_inverse=True)
        entries, numbers = np.divmod(keys, width)
        places = offsets_of(self.sizes)[entries] + numbers - 1
        words = [terms[word] for word in self.words[entries].tolist()]
        return [
            Answer(word, f"{word}#{number}", self.labels[place])
            if number
            else Answer(word, note=UNDECIDED)
            for word, number, place in zip(words, numbers.tolist(), places.tolist(), strict=True)
        ], choices


_ARRAYS = [field.name for field in fields(Lexicon)[1:]]


def is_stored(model: StoredModel) -> bool:
    return _folder(model).is_dir()


def _folder(model: StoredModel) -> Path:
    return model.contents.derived / f"lexicon-{recipe_digest(model.forest_method)}"


def _lexicon_shard(folder: Path, model_id: str, words: np.ndarray) -> Lexicon:
    return Lexicon.of(StoredModel.reopen(folder, model_id), words)


def _has_neighbours(method: Method, mentions: Mentions) -> np.ndarray:
    terms, own = mentions.windows(_NEAR), mentions.text.terms[mentions.positions, None]
    return ((method.space.weights.take(terms) > 0) & (terms != own)).any(axis=1)
