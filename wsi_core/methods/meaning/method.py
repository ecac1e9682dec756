"""Describing a mention by the encoder and by its topics, and growing a tree from that."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from wsi_core.dive.contexts import context_topics, context_vectors
from wsi_core.dive.ego import relevant_topics
from wsi_core.dive.sense_vectors import leaning_vectors
from wsi_core.dive.space import Space
from wsi_core.encoder.sentences import DIMENSIONS, class_chances, sense_vectors
from wsi_core.encoder.word_classes import NAME_INDEX, NOUN_INDEX, VERB_INDEX, WORD_CLASSES
from wsi_core.methods.meaning.branches import (
    Branch,
    grow_branches,
    joined,
    judged_tree,
    mention_edges,
)
from wsi_core.methods.meaning.reading import read, store_readings
from wsi_core.methods.meaning.sampling import sample_of, sample_size
from wsi_core.methods.meaning.settings import MeaningSettings
from wsi_core.methods.meaning.wording import notes_on, own_words
from wsi_core.numeric import unit
from wsi_core.progress import Progress, silent
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Induction, Method
from wsi_core.senses.stability import Replicas
from wsi_core.senses.tree import FEWEST_MENTIONS
from wsi_core.senses.typical import typical_words
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions
from wsi_core.text.sentences import has_capital
from wsi_core.text.spelling import RARE_ID, REACH, are_words
from wsi_core.workers import Workers

_DESCRIBING = "revision", "topics", "class_weight"  # the settings that a description depends on
_FLOOR = 0.005  # under any word class's chance
_NOUN_OR_NAME = 0.15  # the chance of either that the other gets, since they shade into each other
_PLAUSIBLE = 0.1  # a word class's chance, against the likeliest's


class Views(NamedTuple):
    """About some mentions."""

    vectors: np.ndarray  # of length 1
    subjects: np.ndarray  # the topic part of those, of length 1
    chances: np.ndarray  # (mentions, word classes)


@dataclass(frozen=True, eq=False)
class Meaning(Method):
    space: Space
    settings: MeaningSettings = field(default_factory=MeaningSettings)
    name = "meaning"
    stores_trees = is_slow = reads_sample_first = tells_classes = True
    noticeable = 0.2

    def describe(self, mentions: Mentions) -> np.ndarray:
        return self._described(self._views(mentions), mentions)

    def can_sort_into(self, recipe: dict[str, Any]) -> bool:
        return all(recipe["settings"].get(n) == getattr(self.settings, n) for n in _DESCRIBING)

    def _views(self, mentions: Mentions) -> Views:
        """A phrase is the mean of its content words. It is a verb, or else as its last word."""
        text, first_word = mentions.text, self.space.vocabulary.first_word
        tokens = mentions.positions[:, None] + np.arange(mentions.width)
        is_read = (text.terms[tokens] >= first_word) | (text.terms[tokens] == RARE_ID)
        is_read |= ~is_read.any(axis=1, keepdims=True)
        readings, sizes = read(text, tokens[is_read]), is_read.sum(axis=1)
        senses, chances = sense_vectors(readings), class_chances(readings)
        if len(readings) > len(mentions):
            starts = sizes.cumsum() - sizes
            senses = unit(np.add.reduceat(senses, starts))
            chances = chances[
                starts + np.where(chances[starts].argmax(axis=1) == VERB_INDEX, 0, sizes - 1)
            ]
        is_small = ~mentions.capitals
        chances[is_small, NOUN_INDEX] += chances[is_small, NAME_INDEX]
        chances[is_small, NAME_INDEX] = 0
        subjects = context_vectors(self.space, mentions)
        vectors = unit(np.hstack([senses, np.float32(self.settings.topics**0.5) * subjects]))
        return Views(vectors, subjects, chances)

    def _described(self, views: Views, mentions: Mentions) -> np.ndarray:
        chances, pair = views.chances.copy(), [NOUN_INDEX, NAME_INDEX]
        chances[:, pair] += _NOUN_OR_NAME * chances[:, pair[::-1]]
        # A word in small letters is no name, unless the text has no capitals at all.
        text, steps = mentions.text, np.arange(1, REACH)
        left, right = (
            has_capital(text.terms, text.capitals, mentions.positions, own)
            for own in (-steps, steps)
        )
        chances[~mentions.capitals & (left | right), NAME_INDEX] = 0
        penalties = self.settings.class_weight * np.log(
            chances / chances.max(axis=1, keepdims=True) + _FLOOR
        )
        has_words = are_words(mentions.windows(REACH // 2)).any(axis=1, keepdims=True)
        return np.hstack([views.vectors, penalties.astype(np.float32)]) * has_words

    def word_classes(self, descriptions: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """That of its leaf, unless it is clearly of a class that the tree lacks."""
        penalties = descriptions[:, -len(WORD_CLASSES) :]
        least = self.settings.class_weight * np.log(_PLAUSIBLE)
        is_plausible = penalties[np.arange(len(expected)), expected] >= least
        return np.where(is_plausible, expected, penalties.argmax(axis=1))

    def sample(self, headword: Headword, mentions: Mentions) -> Mentions:
        is_budgeted = headword.is_one_term  # as one of all the trees of the vocabulary
        return sample_of(
            mentions, sample_size(mentions, self.settings) if is_budgeted else self.settings.sample
        )

    def _reads_all(self, mentions: Mentions) -> bool:
        return len(mentions.text.terms) <= self.settings.read_tokens

    def store_readings(self, corpus: Corpus, workers: Workers, progress: Progress) -> None:
        positions = corpus.postings
        if not self._reads_all(Mentions(corpus.text, positions)):
            each = map(corpus.mentions, self.space.vocabulary.by_frequency.tolist())
            samples = (sample_of(own, sample_size(own, self.settings)) for own in each)
            positions = np.concatenate([sample.positions for sample in samples])
        store_readings(corpus.folder, positions, workers, progress)

    def induce_stored(self, headword: Headword, mentions: Mentions) -> Induction:
        sampled = self.induce(headword, mentions, silent)
        return sampled.completed(mentions) if self._reads_all(mentions) else sampled

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> Induction:
        sample, settings = self.sample(headword, mentions), self.settings
        views = self._views(sample)
        topics = relevant_topics(self.space.dive[headword.rarest])
        affinities = context_topics(self.space, views.subjects)
        word = own_words(headword, self.space.vocabulary)
        edges = mention_edges(views.vectors, views.chances, word, settings)

        def grow(rows: np.ndarray | slice) -> list[Branch]:
            own = views.vectors[rows], views.chances[rows], affinities[rows], edges[rows][:, rows]
            return grow_branches(*own, topics, settings)

        def replica(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return (own := joined(grow(rows), settings)).members, own.centroids

        branches, replicas = grow(np.s_[:]), None
        if len(sample) >= FEWEST_MENTIONS:
            weights = np.ones(len(sample), np.float32)
            replicas = Replicas.grow(replica, views.vectors, weights, sample.passages, len(sample))
        tree = (
            judged_tree(branches, word, replicas, settings)
            if replicas
            else joined(branches, settings)
        )
        induction = Induction.sort(headword, self, tree, sample, self._described(views, sample))
        words = typical_words(self.space, sample, induction.leaves, tree.members)
        tree = replace(tree, words=words, notes=notes_on(induction))
        return replace(induction, tree=tree, sampled_from=len(mentions)).counted()

    def sense_vectors(self, induction: Induction, members: np.ndarray) -> np.ndarray:
        tree, word = induction.tree, self.space.vectors[induction.headword.rarest]
        settings, subjects = self.settings, tree.masses[:, None] * tree.centroids[:, DIMENSIONS:]
        return leaning_vectors(word, subjects, members, settings.context_pull, settings.usual_push)
