"""One cut of many words in flat arrays, to tag them all in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from wsi_core.methods.stored import StoredModel
from wsi_core.numeric import offsets_of, ragged_ranges, slices
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.assignment import NO_SENSE, Assignment, says_nothing
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Induction, Method, recipe_digest
from wsi_core.senses.labels import node_labels
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.storage.files import new_folder, read_json, write_json
from wsi_core.tagging.decisions import (
    CUES,
    UNDECIDED,
    Answer,
    Decisions,
    cue_directions,
    deciding_terms,
)
from wsi_core.text.indexed import Mentions
from wsi_core.workers import Workers

_TASK_WORDS = 5000
_NEAR = 4  # tokens a side that every method reads
_DIVIDED = -1


@dataclass(frozen=True, eq=False)
class Lexicon:
    """It chooses as `SenseTree` does: a suggested sense, and then a leaf, if the cut divides that.

    Each of those is an option. A word's options are its suggested senses, and then their leaves.
    """

    labels: Sequence[str]  # of the senses, in order of word
    words: np.ndarray  # term ids, ascending
    sizes: np.ndarray  # each word's number of senses
    firsts: np.ndarray  # of suggested senses
    widths: np.ndarray  # and of options
    # Of each option:
    senses: np.ndarray  # its sense in the cut, or `_DIVIDED` to choose on among its leaves
    leaves: np.ndarray  # (options, 2): the range of those, among its word's options
    classes: np.ndarray
    # Of each option that has a rival:
    directions: np.ndarray  # with `priors`, they turn a description into log-odds
    priors: np.ndarray
    cue_directions: np.ndarray  # of each sense that has a rival

    @classmethod
    def of(cls, model: StoredModel, method: Method, k: int | None, words: np.ndarray) -> "Lexicon":
        headwords = (Headword.of_term(model.vocabulary, word) for word in words.tolist())
        return _joined([_of_word(model.tree_alone(word, method), k) for word in headwords])

    @classmethod
    def whole(
        cls,
        model: StoredModel,
        method: Method,
        k: int | None = None,
        workers: Workers | None = None,
        progress: Progress = silent,
    ) -> "Lexicon":
        """Of every word that has a tree, computed once and stored."""
        folder, forest = _folder(model, method, k), model.forest_of(method)
        if not folder.is_dir():
            assert forest is not None
            words = np.flatnonzero(forest.arrays["sizes"][: len(model.vocabulary)])
            tasks = [words[part] for part in slices(len(words), _TASK_WORDS)]
            results = map(partial(cls.of, model, method, k), tasks)
            if len(tasks) > 1 and workers and (workers.count > 1 or workers.cluster):
                work = partial(_shard, model.path, model.id, method.name, k)
                results = workers.shards(work, tasks, processes=True)  # type: ignore[assignment]
            whole = _joined(list(tracked(results, len(tasks), "Listing every sense", progress)))
            with new_folder(folder) as draft:
                write_json(draft / "labels.json", whole.labels)
                save_arrays(draft, **{name: getattr(whole, name) for name in _ARRAYS})
        return cls(read_json(folder / "labels.json"), *(load_array(folder, n) for n in _ARRAYS))

    def classify(self, method: Method, mentions: Mentions) -> Assignment:
        """What `Cut.classify` gives for each word's cut, for mentions of any words."""
        entries, size = self._entries(mentions), len(mentions)
        senses, confidences = np.zeros(size, np.int64), np.ones(size, np.float32)
        classes = np.zeros(size, np.int8) if method.tells_classes else None
        # Of a word with one sense, the one question is whether its context says anything at all.
        is_open = (self.sizes[entries] > 1) | method.tells_classes
        is_open[~is_open] = ~_has_neighbours(method, mentions[~is_open])
        asked = np.flatnonzero(is_open)
        for part in slices(len(asked), 20_000 if method.is_slow else 4000):
            some = asked[part]
            descriptions = method.describe(mentions[some])
            options, confidences[some] = self._choose(entries[some], descriptions)
            senses[some] = np.where(says_nothing(descriptions), NO_SENSE, self.senses[options])
            if classes is not None:
                classes[some] = method.word_classes(descriptions, self.classes[options])
        is_mute = senses == NO_SENSE
        return Assignment(senses, confidences.clip(max=1) * ~is_mute, is_mute, classes)

    def _choose(self, entries: np.ndarray, descriptions: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each mention's option, and the chance of that option's sense."""
        from wsi_core.tagging.kernel import paired_products

        options, chances = self._first_options[entries], np.ones(len(entries), np.float32)
        rows = np.flatnonzero(self.widths[entries] > 1)
        ranges = np.stack([np.zeros(len(rows), np.int64), self.firsts[entries[rows]]], axis=1)
        while len(rows):
            places, owners = ragged_ranges(*ranges.T)
            own, starts = entries[rows][owners], offsets_of(ranges[:, 1] - ranges[:, 0])[:-1]
            weights, rivals = self._first_weights[own] + places, self._first_options[own] + places
            odds = paired_products(self.directions, weights, descriptions, rows[owners])
            odds += self.priors[weights]
            odds -= np.maximum.reduceat(odds, starts)[owners]
            best = np.minimum.reduceat(np.where(odds == 0, rivals, len(self.senses)), starts)
            is_same = np.where(
                self.senses[best][owners] < 0,
                rivals == best[owners],
                self.senses[rivals] == self.senses[best][owners],
            )
            chances[rows] *= np.add.reduceat(np.exp(odds) * is_same, starts) / np.add.reduceat(
                np.exp(odds), starts
            )
            options[rows] = best
            goes_on = self.senses[best] == _DIVIDED
            rows, ranges = rows[goes_on], self.leaves[best[goes_on]].astype(np.int64)
        return options, chances

    def decide(self, method: Method, mentions: Mentions) -> Decisions:
        """In order of word, so that each word's weights are fetched from memory once."""
        mentions = mentions[np.argsort(self._entries(mentions), kind="stable")]
        found = self.classify(method, mentions)
        entries, cues = self._entries(mentions), np.zeros((len(mentions), CUES), np.int32)
        chose = np.flatnonzero((self.sizes[entries] > 1) & (found.senses >= 0))
        for part in slices(len(chose)):
            some = chose[part]
            rows = self._first_cues[entries[some]] + found.senses[some]
            cues[some] = deciding_terms(method.space, mentions[some], self.cue_directions, rows)
        answers, choices = self._answers(method.space.vocabulary.terms, entries, found.senses)
        return Decisions.of(mentions, answers, choices, found, cues)

    def _entries(self, mentions: Mentions) -> np.ndarray:
        return self._entry_of_term[mentions.text.terms[mentions.positions]]

    @cached_property
    def _entry_of_term(self) -> np.ndarray:
        return np.bincount(self.words, np.arange(len(self.words))).astype(np.int64)

    @cached_property
    def _first_options(self) -> np.ndarray:
        return offsets_of(self.widths)

    @cached_property
    def _first_weights(self) -> np.ndarray:
        return offsets_of(self.widths * (self.widths > 1))

    @cached_property
    def _first_cues(self) -> np.ndarray:
        return offsets_of(self.sizes * (self.sizes > 1))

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


def _of_word(induction: Induction, k: int | None) -> Lexicon:
    tree, names = induction.tree, node_labels(induction)
    k = min(k or tree.suggested_k, tree.max_k)
    nodes, groups = tree.nodes(k), tree.groups(k)
    suggested = [np.flatnonzero(own) for own in tree.members[tree.nodes(tree.suggested_k)]]
    divided = [leaves[: len(leaves) * bool(np.ptp(groups[leaves]))] for leaves in suggested]
    leaves = np.concatenate(divided)
    samples = np.array([*(own[0] for own in suggested), *leaves])  # a leaf of each option
    senses = groups[samples]
    senses[: len(divided)][[len(own) > 0 for own in divided]] = _DIVIDED
    ranges = np.zeros((len(samples), 2), np.uint8)
    bounds = len(suggested) + offsets_of(map(len, divided))
    ranges[: len(divided)] = np.stack([bounds[:-1], bounds[1:]], axis=1)
    directions = priors = cues = np.zeros(0, np.float32)
    if len(samples) > 1:
        rows = [*range(tree.max_k, tree.max_k + len(suggested)), *leaves]
        directions, priors = (part[rows].astype(np.float32) for part in tree.odds())
    if k > 1:
        cues = cue_directions(induction.method.sense_vectors(induction, tree.members[nodes]))
    classes = np.zeros(tree.max_k) if tree.classes is None else tree.classes
    counts = np.array([[induction.headword.rarest, k, len(suggested), len(samples)]]).T
    options = senses.astype(np.int16), ranges, classes[samples].astype(np.int8)
    return Lexicon([names[node] for node in nodes], *[*counts, *options, directions, priors, cues])


def _joined(parts: Sequence[Lexicon]) -> Lexicon:
    def join(name: str) -> np.ndarray:
        arrays = [getattr(part, name) for part in parts]
        return np.concatenate([array for array in arrays if len(array)] or arrays)

    return Lexicon([label for part in parts for label in part.labels], *map(join, _ARRAYS))


def is_stored(model: StoredModel, method: Method, k: int | None) -> bool:
    return _folder(model, method, k).is_dir()


def _folder(model: StoredModel, method: Method, k: int | None) -> Path:
    return model.contents.derived(method.name) / f"options-{recipe_digest(method)}-{k or 0}"


def _shard(folder: Path, model_id: str, method: str, k: int | None, words: np.ndarray) -> Lexicon:
    model = StoredModel.reopen(folder, model_id)
    return Lexicon.of(model, model.method(method), k, words)


def _has_neighbours(method: Method, mentions: Mentions) -> np.ndarray:
    terms, own = mentions.windows(_NEAR), mentions.text.terms[mentions.positions, None]
    return ((method.space.weights.take(terms) > 0) & (terms != own)).any(axis=1)
