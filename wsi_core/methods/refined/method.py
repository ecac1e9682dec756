"""Describing mentions by their words, slot and form, and growing a tree from them."""

from dataclasses import dataclass, field, replace

import numpy as np

from wsi_core.dive.contexts import context_sums, context_topics, passage_weights, slot_sums
from wsi_core.dive.ego import relevant_topics
from wsi_core.dive.sense_vectors import leaning_vectors
from wsi_core.dive.space import Space
from wsi_core.methods.refined.leaves import Leaves, fewest_mentions, settle
from wsi_core.methods.refined.linkage import average_linkage, largest_first
from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.methods.refined.suggestion import stable_k, suggest_k
from wsi_core.numeric import cosines, unit
from wsi_core.progress import Progress
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Induction, Method
from wsi_core.senses.stability import Replicas
from wsi_core.senses.tree import FEWEST_MENTIONS, SenseTree, memberships
from wsi_core.senses.typical import typical_words
from wsi_core.text.indexed import Mentions

_FORM_LENGTHS = np.eye(4, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Refined(Method):
    space: Space
    settings: RefinedSettings = field(default_factory=RefinedSettings)
    name = "refined"
    stores_trees = True

    def describe(self, mentions: Mentions) -> np.ndarray:
        # A form's length tells "arm", "arms" and "armed" apart in any language, but not "ran".
        forms = _FORM_LENGTHS[mentions.text.lengths[mentions.positions] % len(_FORM_LENGTHS)]
        parts = context_sums(self.space, mentions), slot_sums(self.space, mentions), forms
        lengths = [np.sqrt(np.einsum("ij,ij->i", part, part))[:, None] for part in parts]
        shares = np.array([1, self.settings.slot_length, self.settings.form_length], np.float32)
        for part, length, wanted in zip(parts, lengths, unit(shares), strict=True):
            part *= wanted * (lengths[0] > 0) / np.maximum(length, 1e-12)
        return np.concatenate(parts, axis=1)

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> Induction:
        settings, tokens = self.settings, len(mentions.text.terms)
        chosen = mentions.spread(settings.sample)
        sample = mentions[chosen]
        descriptions, weights = self.describe(sample), passage_weights(sample)
        topics, affinities = self._topics(headword, descriptions, weights)

        def leaves_of(rows: np.ndarray | slice, rounds: int) -> Leaves:
            fewest = fewest_mentions(len(weights[rows]), tokens, settings)
            return settle(affinities[rows], descriptions[rows], weights[rows], fewest, rounds)

        def replica(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            own = leaves_of(rows, settings.replica_rounds)
            return memberships(average_linkage(own.distances(), own.masses)[0]), own.centroids

        leaves, replicas = leaves_of(np.s_[:], settings.rounds), None
        if len(mentions) >= FEWEST_MENTIONS:
            most = settings.replica_mentions
            replicas = Replicas.grow(replica, descriptions, weights, sample.passages, most)
        while True:
            tree = self._tree(leaves, topics)
            if replicas:
                tree = self._judged(tree, replicas, len(mentions), tokens)
            is_shaky = tree.stability[: tree.max_k] < settings.chance_stability
            kept = ~is_shaky | (tree.masses >= settings.small_leaf)
            if kept.all():
                sampled = Induction.sort(headword, self, tree, sample, descriptions)
                kept = np.bincount(sampled.leaves, minlength=tree.max_k) > 0
                if kept.all():  # no sense may be one that no mention chooses
                    break
            leaves = leaves.only(kept)

        words = typical_words(self.space, sample, sampled.leaves, tree.members, weights)
        return (
            replace(sampled, tree=replace(tree, words=words)).extended(mentions, chosen).counted()
        )

    def _topics(
        self, headword: Headword, descriptions: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The topics that leaves start from, and each mention's likeness to each.

        DIVE gives a rare word few topics or none, so those nearest to its contexts join them.
        """
        space, settings = self.space, self.settings
        affinities = context_topics(space, descriptions[:, : space.vectors.shape[1]])
        votes = np.bincount(affinities.argmax(axis=1), weights, space.topics)
        chosen = np.zeros(space.topics, bool)
        chosen[np.argsort(-votes, kind="stable")[: settings.context_topics]] = True
        chosen[relevant_topics(space.dive[headword.rarest])[: settings.dive_topics]] = True
        return np.flatnonzero(chosen), affinities[:, chosen]

    def _tree(self, leaves: Leaves, topics: np.ndarray) -> SenseTree:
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
            prior=self.settings.prior,
            sharpness=self.settings.sharpness,
        )

    def _judged(self, tree: SenseTree, replicas: Replicas, mentions: int, tokens: int) -> SenseTree:
        """The tree with its stability and its suggested cut."""
        settings, learned_from = self.settings, int(self.space.learned_from)
        tree = replace(tree, stability=replicas.stability(tree.members, tree.centroids))
        tree = replace(tree, suggested_k=suggest_k(tree, mentions / tokens, learned_from, settings))
        if tree.suggested_k > 2:
            tree = largest_first(tree, settings.size_power)
            tree = replace(tree, stability=replicas.stability(tree.members, tree.centroids))
        # In a large corpus an unstable sense is often a real, rare one; in a small one, chance.
        is_small = tokens < settings.little_text
        return replace(tree, suggested_k=stable_k(tree, settings)) if is_small else tree

    def sense_vectors(self, induction: Induction, members: np.ndarray) -> np.ndarray:
        word, tree = self.space.vectors[induction.headword.rarest], induction.tree
        settings, contexts = self.settings, tree.masses[:, None] * tree.centroids[:, : len(word)]
        return leaning_vectors(word, contexts, members, settings.context_pull, settings.usual_push)
