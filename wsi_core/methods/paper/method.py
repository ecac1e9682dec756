"""The paper's method on a model whose sense vectors the EM rounds have refined."""

from dataclasses import dataclass, field, replace

import numpy as np

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.methods.paper.spectral import Spectral
from wsi_core.numeric import unit
from wsi_core.progress import Progress
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Induction
from wsi_core.senses.tree import SenseTree
from wsi_core.senses.typical import typical_words
from wsi_core.text.indexed import Mentions


@dataclass(frozen=True, eq=False)
class SpectralWithEM(Spectral):
    """The first of a word's two stored vectors is the sense that has its most relevant topic."""

    context_senses: SenseVectors = field(kw_only=True)

    @property
    def word_senses(self) -> SenseVectors:
        return self.context_senses

    def describe(self, mentions: Mentions) -> np.ndarray:
        """Section 4.1: ambiguous context words take their closest sense."""
        windows = mentions.windows(self.settings.reach)
        targets = mentions.text.terms[mentions.positions]
        described = np.zeros((len(mentions), self.word_senses.vectors.shape[1]), np.float32)
        for target in np.unique(targets).tolist():
            own = targets == target
            _, described[own] = self.word_senses.best_fit(self.word_senses.of(target), windows[own])
        return described

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> Induction:
        """EM moves senses away from their topics, so their typical words come from their lines."""
        induction = super().induce(headword, mentions, progress)
        tree, chosen = induction.tree, mentions.spread(self.settings.sample)
        if not len(chosen):
            return induction
        words = typical_words(self.space, mentions[chosen], induction.leaves[chosen], tree.members)
        return replace(induction, tree=replace(tree, words=words))

    def settle(self, headword: Headword, tree: SenseTree) -> SenseTree:
        """Move each half of the tree, as one piece, onto its refined vector.

        The cut at 2 then has exactly those vectors, and finer cuts vary around them by topic.
        """
        refined = self.word_senses.of(headword.terms[0])
        if len(headword.slots) > 1 or len(refined) < 2:
            return tree
        groups = tree.groups(2)
        centres = tree.node_centroids[tree.nodes(2)][groups]
        lengths = np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-12)
        targets = unit(refined)[(groups != groups[0]).astype(int)]
        return replace(tree, centroids=targets + (tree.centroids - centres) / lengths)
