"""Describing each mention by an encoder and by its topics, and growing a tree from that."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from wsi_core.dive.contexts import context_topics, context_vectors
from wsi_core.dive.space import Space
from wsi_core.encoder.encoder import Encoder, load_encoder
from wsi_core.encoder.transformer import REACH
from wsi_core.methods.contextual.clustering import Clusters, cosines_across_forms
from wsi_core.methods.contextual.settings import (
    FITTED,
    GAP_FILLER,
    SENTENCE_ENCODER,
    TUNED,
    ContextualSettings,
)
from wsi_core.numeric import unit
from wsi_core.progress import Progress
from wsi_core.reading.documents import Context
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Induction, Method
from wsi_core.senses.stability import Replicas
from wsi_core.senses.tree import FEWEST_MENTIONS, SenseTree
from wsi_core.senses.typical import typical_words
from wsi_core.text.indexed import Mentions
from wsi_core.text.spelling import are_words

_BACKGROUND = 200  # mentions of any words
_LINE_BYTES = 300  # a side, which is more than an encoder reads


def lines_of(mentions: Mentions) -> list[Context]:
    return mentions.paragraphs(_LINE_BYTES)


def joined_views(views: dict[str, np.ndarray], settings: ContextualSettings) -> np.ndarray:
    """Descriptions whose cosine is the weighted mean of the views' cosines."""
    weights = {name: getattr(settings, name) for name in views}
    return unit(np.hstack([w**0.5 * unit(views[name]) for name, w in weights.items() if w]))


@dataclass(frozen=True, eq=False)
class Contextual(Method):
    space: Space
    any_words: Mentions  # of the corpus, against which an untuned encoder is standardised
    encoder_name: str
    name = "contextual"
    is_slow = True

    @cached_property
    def encoder(self) -> Encoder:
        return load_encoder(self.encoder_name)

    @property
    def settings(self) -> ContextualSettings:
        shape = self.encoder.shape
        if shape.is_tuned:
            return FITTED.get(self.encoder_name, TUNED)
        return GAP_FILLER if shape.fills_gaps else SENTENCE_ENCODER

    def prepare(self, mentions: Mentions, progress: Progress, word: str) -> None:
        encoder = load_encoder(self.encoder_name, progress)
        if not encoder.shape.is_tuned:
            encoder.read(self._background_lines, progress, "Getting to know the corpus")
        encoder.read(lines_of(mentions), progress, f"Reading the lines of {word}")

    def views(self, mentions: Mentions) -> dict[str, np.ndarray]:
        """Each kind of evidence about the mentions, under the name of its weight."""
        views = self._read(lines_of(mentions))
        for name, (mean, spread) in self._background.items():
            views[name] = (views[name] - mean) / spread
        return views | {"topics": context_vectors(self.space, mentions)}

    def describe(self, mentions: Mentions) -> np.ndarray:
        has_words = are_words(mentions.windows(REACH)).any(axis=1, keepdims=True)
        return joined_views(self.views(mentions), self.settings) * has_words

    def _read(self, lines: list[Context]) -> dict[str, np.ndarray]:
        readings = self.encoder.read(lines)
        return {name: readings[name].astype(np.float32) for name in readings.dtype.names or ()}

    @cached_property
    def _background(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Each dimension's mean and spread. Untuned, a few dimensions outweigh the rest."""
        if self.encoder.shape.is_tuned:
            return {}
        views = self._read(self._background_lines)
        spreads = {name: view.std(axis=0) for name, view in views.items()}
        floor = 0.1 * np.mean(list(spreads.values())) + 1e-6
        return {
            name: (view.mean(axis=0), spreads[name].clip(floor)) for name, view in views.items()
        }

    @cached_property
    def _background_lines(self) -> list[Context]:
        some = self.any_words[self.any_words.spread(_BACKGROUND)]
        return lines_of(Mentions(some.text, some.positions.astype(np.int64)))

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> Induction:
        load_encoder(self.encoder_name, progress)
        sample = mentions[mentions.spread(self.settings.sample)]
        self.prepare(sample, progress, str(headword))
        descriptions = self.describe(sample)
        tree = self._tree(headword, sample, descriptions)
        induction = Induction.sort(headword, self, tree, sample, descriptions).counted()
        return replace(induction, sampled_from=len(mentions))

    def _tree(self, headword: Headword, sample: Mentions, descriptions: np.ndarray) -> SenseTree:
        settings, (spellings, spelling) = self.settings, sample.forms
        forms = np.char.lower(spellings)[spelling]
        likeness = cosines_across_forms(descriptions, forms, settings.inflection)

        def replica(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            own = Clusters.of(likeness[np.ix_(rows, rows)], settings).tree(
                descriptions[rows], settings
            )
            return own.members, own.centroids

        groups, weights = Clusters.of(likeness, settings), np.ones(len(sample), np.float32)
        tree = groups.tree(descriptions, settings)
        if len(sample) >= FEWEST_MENTIONS and (
            replicas := Replicas.grow(replica, descriptions, weights, sample.passages, len(sample))
        ):
            tree = replace(tree, stability=replicas.stability(tree.members, tree.centroids))
        contexts = unit(groups.members @ context_vectors(self.space, sample))
        return replace(
            tree,
            topics=context_topics(self.space, contexts).argmax(axis=1),
            words=self._words(headword, sample, groups.members, tree.members),
        )

    def _words(
        self, headword: Headword, sample: Mentions, groups: np.ndarray, members: np.ndarray
    ) -> np.ndarray:
        """For each node, words that could replace the headword, mixed with those seen near it."""
        vocabulary = self.space.vocabulary
        words = typical_words(self.space, sample, groups.argmax(axis=0), members)
        guesses = self.encoder.substitutes(lines_of(sample), members @ groups)
        own_forms = {*headword.terms, *map(vocabulary.find, sample.forms[0])}
        terms = {
            guess: term
            for guess in set(chain(*guesses))
            if (term := vocabulary.find(guess) or 0) >= vocabulary.first_word
            and term not in own_forms
            and not guess.lower().startswith(headword.text.lower())
        }
        for row, guessed in zip(words, guesses, strict=True):
            others = list(dict.fromkeys(terms[guess] for guess in guessed if guess in terms))
            near = row[row > 0].tolist()
            mixed = list(dict.fromkeys([*others[:2], *near[:3], *others[2:5], *near[3:]]))
            row[: len(mixed)] = mixed[: len(row)]
        return words

    def sense_vectors(self, induction: Induction, members: np.ndarray) -> np.ndarray:
        contexts = members[:, induction.leaves] @ context_vectors(self.space, induction.mentions)
        word = self.space.vectors[induction.headword.rarest]
        return unit(word + self.settings.context_pull * unit(contexts))
