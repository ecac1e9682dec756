"""The suggested senses of many words in flat arrays, to tag them all in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wsi_core.home import cache_folder
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.cut import node_labels
from wsi_core.senses.headword import Headword
from wsi_core.senses.methods import Induction, Method
from wsi_core.senses.refined import Refined
from wsi_core.senses.tree import softmax
from wsi_core.storage import load_array, new_folder, offsets_of, read_json, save_arrays, write_json
from wsi_core.tagging.decisions import (
    CUES,
    Answer,
    Decisions,
    cue_directions,
    deciding_terms,
    paired_products,
    slices,
)
from wsi_core.text.indexed import Mentions
from wsi_core.workers import Workers

if TYPE_CHECKING:
    from wsi_core.model import Model

_FORMAT_VERSION = 1
_TASK_WORDS = 5000
_NEAR = 4  # tokens a side that every method reads


def bare_induction(model: "Model", term: int) -> Induction:
    """A word's stored tree without its lines, which take far longer to fetch."""
    assert model.forest is not None
    headword, none = Headword(model.vocabulary.terms[term], (term,)), np.zeros(0, np.uint8)
    mentions = Mentions(model.corpus.text, none.astype(np.int64))
    method, tree = model.method(Refined.name), model.forest.tree(term)
    return Induction(headword, method, tree, mentions, none, none)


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
    def of(cls, model: "Model", words: np.ndarray) -> "Lexicon":
        labels, sizes, rows = list[str](), list[int](), list[tuple[np.ndarray, ...]]()
        for word in words.tolist():
            induction = bare_induction(model, word)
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
        cls, model: "Model", workers: Workers | None = None, progress: Progress = silent
    ) -> "Lexicon":
        """Of every word that has a tree, computed once and stored."""
        folder = _folder(model)
        if not folder.is_dir():
            assert model.forest is not None
            words = np.flatnonzero(model.forest.arrays["sizes"])
            tasks = [words[part] for part in slices(len(words), _TASK_WORDS)]
            work = partial(_lexicon_shard, model.path)
            results = (workers or Workers()).shards(work, tasks, processes=True)
            parts = list(tracked(results, len(tasks), "Listing every sense", progress))
            with new_folder(folder) as draft:
                write_json(draft / "labels.json", [name for part in parts for name in part.labels])
                for name in _ARRAYS:
                    some = [getattr(part, name) for part in parts if len(getattr(part, name))]
                    save_arrays(draft, **{name: np.concatenate(some or [np.zeros(0)])})
        return cls(read_json(folder / "labels.json"), *(load_array(folder, n) for n in _ARRAYS))

    def classify(self, method: Method, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        """What `Cut.classify` gives for each word's suggested cut, for mentions of any words."""
        entries = self._entries(mentions)
        sizes, first_rows = self.sizes[entries], self._first_rows[entries]
        senses, confidences = np.zeros(len(mentions), np.int64), np.ones(len(mentions), np.float32)
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            alike = np.flatnonzero(sizes == size)
            if size == 1:  # the one question is whether the context says anything at all
                alike = alike[~_has_neighbours(method, mentions[alike])]
            for part in slices(len(alike)):
                some = alike[part]
                descriptions = method.describe(mentions[some])
                if size > 1:
                    odds = self._odds(descriptions, first_rows[some, None] + np.arange(size))
                    senses[some], confidences[some] = odds.argmax(axis=1), softmax(odds).max(axis=1)
                mute = some[~descriptions.any(axis=1)]
                senses[mute], confidences[mute] = -1, 0
        return senses, confidences

    def decide(self, method: Method, mentions: Mentions) -> Decisions:
        senses, confidences = self.classify(method, mentions)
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

    def _odds(self, descriptions: np.ndarray, rows: np.ndarray) -> np.ndarray:
        own = np.arange(len(rows)).repeat(rows.shape[1])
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
            (word, f"{word}#{number}", self.labels[place]) if number else (word, None, None)
            for word, number, place in zip(words, numbers.tolist(), places.tolist(), strict=True)
        ], choices


_ARRAYS = [field.name for field in fields(Lexicon)[1:]]


def is_stored(model: "Model") -> bool:
    return _folder(model).is_dir()


def _folder(model: "Model") -> Path:
    name = f"lexicon-v{_FORMAT_VERSION}"
    return cache_folder() / name / model.id if model.packed_from else model.data / "trees" / name


def _lexicon_shard(folder: Path, words: np.ndarray) -> Lexicon:
    from wsi_core.model import load

    return Lexicon.of(load(folder), words)


def _has_neighbours(method: Method, mentions: Mentions) -> np.ndarray:
    terms, own = mentions.windows(_NEAR), mentions.text.terms[mentions.positions, None]
    return ((method.space.weights.take(terms) > 0) & (terms != own)).any(axis=1)
