"""The default method: a word's topics, moved to where its mentions are, then merged."""

from dataclasses import dataclass

import numpy as np

from wsi_core.dive.space import Space, unit
from wsi_core.progress import Progress
from wsi_core.senses.contexts import context_topics, context_vectors, passage_weights
from wsi_core.senses.ego import relevant_topics
from wsi_core.senses.headword import Headword
from wsi_core.senses.methods import Induction
from wsi_core.senses.tree import SenseTree, average_linkage, memberships
from wsi_core.senses.typical import typical_words
from wsi_core.text.indexed import Mentions


@dataclass(frozen=True, eq=False)
class Refined:
    space: Space
    name = "refined"

    def describe(self, mentions: Mentions) -> np.ndarray:
        return context_vectors(self.space, mentions)

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> Induction:
        sample = mentions[mentions.spread(2000)]
        vectors, weights = self.describe(sample), passage_weights(sample)
        affinity = context_topics(self.space, vectors)
        popular = np.argsort(-np.bincount(affinity.argmax(axis=1), weights))[:8]
        topics = np.union1d(relevant_topics(self.space.dive[max(headword.terms)])[:24], popular)
        scores = affinity[:, topics]
        for _ in range(4):
            sizes = np.bincount(scores.argmax(axis=1), minlength=len(topics))
            kept = sizes >= min(max(3, 0.01 * len(sample)), sizes.max())
            topics, leaves = topics[kept], scores[:, kept].argmax(axis=1)
            shares = (leaves == np.arange(len(topics))[:, None]) * weights
            masses = shares.sum(axis=1)
            centroids = shares @ vectors / masses[:, None]
            scores = vectors @ unit(centroids).T
        similarity = unit(centroids) @ unit(centroids).T
        merges, heights = average_linkage(1 - similarity, masses)
        members = memberships(merges)
        words = typical_words(self.space, sample, leaves, members)
        k = 1 + int((heights > 0.75).sum()) if len(mentions) >= 30 else 1
        tree = SenseTree(
            topics, centroids, masses, sizes[kept], similarity, merges, heights, words,
            np.full(len(members), np.nan), k, 0.01, 20.0,
        )  # fmt: skip
        return Induction.sort(headword, self, tree, mentions).counted()

    def sense_vectors(self, induction: Induction, members: np.ndarray) -> np.ndarray:
        centroids = (members * induction.tree.masses) @ induction.tree.centroids
        return unit(self.space.vectors[max(induction.headword.terms)] + unit(centroids))
