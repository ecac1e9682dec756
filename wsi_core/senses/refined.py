"""The default method: a word's topics move to where its mentions are, and merge by likeness."""

from dataclasses import dataclass, replace

import numpy as np

from wsi_core.dive.space import Space, cosines, unit
from wsi_core.progress import Progress
from wsi_core.senses.contexts import (
    context_sums,
    context_topics,
    passage_weights,
    slot_sums,
)
from wsi_core.senses.ego import relevant_topics
from wsi_core.senses.headword import Headword
from wsi_core.senses.leaves import Leaves, fewest_mentions, settle
from wsi_core.senses.linkage import average_linkage, largest_first
from wsi_core.senses.methods import Induction
from wsi_core.senses.stability import Replicas
from wsi_core.senses.suggestion import FEWEST_MENTIONS, LITTLE_TEXT, stable_k, suggest_k
from wsi_core.senses.tree import SenseTree
from wsi_core.senses.typical import typical_words
from wsi_core.text.indexed import Mentions

_SAMPLE = 2000  # mentions that a tree grows from
_DIVE_TOPICS = 24
_CONTEXT_TOPICS = 8
_CONTEXT_PULL = 0.75  # on a sense's vector, against 1 for the word's own
_USUAL_PUSH = 0.6
_SMALL_LEAF = 0.03  # a leaf with a smaller share is dropped unless it comes back...
_CHANCE_STABILITY = 0.2  # ...at least this well when the mentions are resampled
_PRIOR = 0.032
_SHARPNESS = 20.0

# The lengths of a description's parts: context words, slot, inflection.
_PARTS = unit(np.array([1, 0.55, 0.15], np.float32))
_INFLECTIONS = np.eye(4, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Refined:
    space: Space
    name = "refined"

    def describe(self, mentions: Mentions) -> np.ndarray:
        # A form's length tells "arm", "arms" and "armed" apart, in any language.
        inflections = _INFLECTIONS[mentions.text.lengths[mentions.positions] % 4]
        parts = context_sums(self.space, mentions), slot_sums(self.space, mentions), inflections
        lengths = [np.sqrt(np.einsum("ij,ij->i", part, part))[:, None] for part in parts]
        for part, length, wanted in zip(parts, lengths, _PARTS, strict=True):
            part *= wanted * (lengths[0] > 0) / np.maximum(length, 1e-12)
        return np.concatenate(parts, axis=1)

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> Induction:
        chosen = mentions.spread(_SAMPLE)
        sample = mentions[chosen]
        descriptions, weights = self.describe(sample), passage_weights(sample)
        topics, affinities = self._topics(headword, descriptions, weights)
        tokens = len(mentions.text.terms)
        fewest = fewest_mentions(len(sample), tokens)
        leaves, replicas = settle(affinities, descriptions, weights, fewest), None
        if len(mentions) >= FEWEST_MENTIONS:
            replicas = Replicas.grow(affinities, descriptions, weights, sample.passages, tokens)
        while True:
            tree = _tree(leaves, topics)
            if replicas:
                tree = self._judged(tree, replicas, descriptions, len(mentions), tokens)
            is_shaky = tree.stability[: tree.max_k] < _CHANCE_STABILITY
            kept = ~is_shaky | (tree.masses >= _SMALL_LEAF)
            if kept.all():
                sampled = Induction.sort(headword, self, tree, sample, descriptions)
                kept = np.bincount(sampled.leaves, minlength=tree.max_k) > 0
                if kept.all():  # no sense may be one that no mention chooses
                    break
            leaves = leaves.only(kept)

        tree = replace(
            tree, words=typical_words(self.space, sample, sampled.leaves, tree.members, weights)
        )
        return replace(sampled, tree=tree).extended(mentions, chosen).counted()

    def _judged(
        self,
        tree: SenseTree,
        replicas: Replicas,
        descriptions: np.ndarray,
        mentions: int,
        tokens: int,
    ) -> SenseTree:
        """The tree with its stability and its suggested cut."""
        nearest = (descriptions[:: replicas.step] @ unit(tree.centroids).T).argmax(axis=1)
        tree = replace(tree, stability=replicas.stability(tree.members, nearest))
        tree = replace(
            tree, suggested_k=suggest_k(tree, mentions / tokens, int(self.space.learned_from))
        )
        if tree.suggested_k > 2:
            tree = largest_first(tree)
            tree = replace(tree, stability=replicas.stability(tree.members, nearest))
        # In a large corpus an unstable sense is often a real, rare one; in a small one, chance.
        return replace(tree, suggested_k=stable_k(tree)) if tokens < LITTLE_TEXT else tree

    def _topics(
        self, headword: Headword, descriptions: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The topics that leaves start from, and each mention's likeness to each.

        DIVE gives a rare word few topics or none, so those nearest to its contexts join them.
        """
        affinities = context_topics(self.space, descriptions[:, : self.space.vectors.shape[1]])
        votes = np.bincount(affinities.argmax(axis=1), weights, self.space.topics)
        chosen = np.zeros(self.space.topics, bool)
        chosen[np.argsort(-votes, kind="stable")[:_CONTEXT_TOPICS]] = True
        chosen[relevant_topics(self.space.dive[max(headword.terms)])[:_DIVE_TOPICS]] = True
        return np.flatnonzero(chosen), affinities[:, chosen]

    def sense_vectors(self, induction: Induction, members: np.ndarray) -> np.ndarray:
        word, tree = self.space.vectors[max(induction.headword.terms)], induction.tree
        contexts = (members * tree.masses) @ tree.centroids[:, : len(word)]
        usual = unit(tree.masses @ tree.centroids[:, : len(word)])
        # The word's vector already leans to its commonest sense, so part of that is taken out.
        return unit(word + _CONTEXT_PULL * (unit(contexts) - _USUAL_PUSH * usual))


def _tree(leaves: Leaves, topics: np.ndarray) -> SenseTree:
    rounded = leaves.centroids.astype(np.float16).astype(np.float32)  # as a forest stores them
    similarity = cosines(rounded)
    merges, heights = average_linkage(1 - similarity, leaves.masses)
    nodes = 2 * len(merges) + 1
    return SenseTree(
        topics=topics[leaves.origins],
        centroids=rounded,
        masses=leaves.masses / leaves.masses.sum(),
        counts=np.zeros(len(leaves.masses), int),
        similarity=similarity,
        merges=merges,
        heights=heights,
        words=np.zeros((nodes, 0), np.int32),
        stability=np.full(nodes, np.nan, np.float32),
        suggested_k=1,
        prior=_PRIOR,
        sharpness=_SHARPNESS,
    )
