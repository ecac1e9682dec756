"""Senses from a language model's view of each mention, joined with its topics."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from wsi_core.contextual.clustering import Hierarchy, cluster, cosines_across_forms, stability
from wsi_core.contextual.encoder import Encoder, load_encoder
from wsi_core.contextual.network import REACH
from wsi_core.dive.space import Space, unit
from wsi_core.progress import Progress
from wsi_core.senses.contexts import context_topics, context_vectors
from wsi_core.senses.headword import Headword
from wsi_core.senses.methods import Induction
from wsi_core.senses.tree import SenseTree, memberships
from wsi_core.senses.typical import typical_words
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions
from wsi_core.text.language import MARKS
from wsi_core.text.vocabulary import RARE_ID

SAMPLE = 300
_BACKGROUND = 200  # mentions of any words
_VIEW_WEIGHTS = {True: (1, 1, 0.5), False: (0.5, 0, 0.5)}  # by whether the model fills gaps
_DEPTHS = {True: 1, False: 1.5}  # a sentence encoder keeps a word's senses closer together
_TOPIC_WEIGHT = 1.0
_CONTEXT_PULL = 0.45  # on a sense's vector, against 1 for the word's own
_PRIOR = 0.02
_SHARPNESS = 20.0


@dataclass(frozen=True, eq=False)
class Contextual:
    space: Space
    corpus: Corpus
    encoder_name: str
    name = "contextual"

    @cached_property
    def encoder(self) -> Encoder:
        return load_encoder(self.encoder_name)

    def describe(self, mentions: Mentions) -> np.ndarray:
        mean, spread = self._background
        views = unit((self.encoder.vectors(mentions) - mean) / spread)
        blocks = *views.swapaxes(0, 1), context_vectors(self.space, mentions)
        weights = *_VIEW_WEIGHTS[self.encoder.fills_gaps], _TOPIC_WEIGHT
        joined = np.hstack([w**0.5 * block for w, block in zip(weights, blocks, strict=True) if w])
        around = mentions.windows(REACH)
        has_words = ((around >= len(MARKS)) | (around == RARE_ID)).any(axis=1, keepdims=True)
        return unit(joined) * has_words

    @cached_property
    def _background(self) -> tuple[np.ndarray, np.ndarray]:
        """Each dimension's mean and spread over the corpus's words.

        Raw vectors all point much the same way, and a few dimensions outweigh the rest.
        """
        vectors = self.encoder.vectors(self._any_words)
        spread = vectors.std(axis=0)
        return vectors.mean(axis=0), spread.clip(0.1 * spread.mean() + 1e-6)

    @cached_property
    def _any_words(self) -> Mentions:
        everything = Mentions(self.corpus.text, self.corpus.postings)
        positions = everything[everything.spread(_BACKGROUND)].positions
        return Mentions(self.corpus.text, positions.astype(np.int64))

    def read(self, mentions: Mentions, progress: Progress, word: str) -> None:
        """Do the slow part of `describe` ahead of it, in view of the user."""
        encoder = load_encoder(self.encoder_name, progress)
        encoder.vectors(self._any_words, progress, "Getting to know the corpus")
        encoder.vectors(mentions, progress, f"Reading the lines of {word}")

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> Induction:
        sample = mentions[mentions.spread(SAMPLE)]
        self.read(sample, progress, str(headword))
        descriptions = self.describe(sample)
        tree = self._tree(headword, sample, descriptions)
        induction = Induction.sort(headword, self, tree, sample, descriptions).counted()
        return replace(induction, sampled_from=len(mentions))

    def _tree(self, headword: Headword, sample: Mentions, descriptions: np.ndarray) -> SenseTree:
        spellings, spelling = sample.forms
        cosines = cosines_across_forms(descriptions, np.char.lower(spellings)[spelling])
        hierarchy = cluster(cosines)
        hierarchy = replace(hierarchy, heights=hierarchy.heights * _DEPTHS[self.encoder.fills_gaps])
        nodes = hierarchy.mentions_under
        leaves = nodes[: len(hierarchy.merges) + 1]
        sizes = leaves.sum(axis=1)
        centroids = leaves @ descriptions / sizes[:, None]
        contexts = unit(leaves @ context_vectors(self.space, sample))
        return SenseTree(
            topics=context_topics(self.space, contexts).argmax(axis=1),
            centroids=centroids,
            masses=sizes / sizes.sum(),
            counts=sizes.astype(int),
            similarity=unit(centroids) @ unit(centroids).T,
            merges=hierarchy.merges,
            heights=hierarchy.heights,
            words=self._words(headword, sample, hierarchy),
            stability=stability(cosines, nodes),
            suggested_k=hierarchy.suggested_k,
            prior=_PRIOR,
            sharpness=_SHARPNESS,
        )

    def _words(self, headword: Headword, sample: Mentions, hierarchy: Hierarchy) -> np.ndarray:
        """For each node, words that could replace the headword, mixed with those seen near it."""
        vocabulary = self.space.vocabulary
        words = typical_words(self.space, sample, hierarchy.leaves, memberships(hierarchy.merges))
        guesses = self.encoder.substitutes(sample, hierarchy.mentions_under)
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
        return unit(
            self.space.vectors[max(induction.headword.terms)] + _CONTEXT_PULL * unit(contexts)
        )
