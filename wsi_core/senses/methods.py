"""What a way of finding senses must provide, and what comes of applying one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from wsi_core.dive.space import Space
from wsi_core.progress import Progress
from wsi_core.senses.headword import Headword
from wsi_core.senses.tree import SenseTree
from wsi_core.text.indexed import Mentions

_BATCH = 1000  # mentions described at once, which stay in the cache


class Method(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def space(self) -> Space: ...

    def describe(self, mentions: Mentions) -> np.ndarray:
        """(mentions, dimensions), of length 1, or zero where a context says nothing."""

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> "Induction":
        """Grow a word's tree and sort its mentions, or a sample of them, into the leaves."""

    def sense_vectors(self, induction: "Induction", members: np.ndarray) -> np.ndarray:
        """A vector among the word vectors for each row of `members` (senses, leaves)."""


@dataclass(frozen=True, eq=False)
class Induction:
    """A word's tree, and the leaf of each of its lines.

    In a packed model the lines come from another corpus than the one that `tree.counts` counts.
    """

    headword: Headword
    method: Method
    tree: SenseTree
    mentions: Mentions
    leaves: np.ndarray
    fits: np.ndarray  # how typical each mention is of its leaf, from 0 to 255
    sampled_from: int = 0  # how many mentions the corpus has, if the method may read only some

    @classmethod
    def sort(
        cls,
        headword: Headword,
        method: Method,
        tree: SenseTree,
        mentions: Mentions,
        descriptions: np.ndarray | None = None,
    ) -> "Induction":
        """Sort mentions into a tree's leaves. Pass their `descriptions` if they are at hand."""
        batches = (method.describe(batch) for batch in _batches(mentions))
        chosen = map(tree.choose, batches if descriptions is None else [descriptions])
        leaves, cosines = map(np.concatenate, zip(*chosen, strict=True))
        fits = (255 * cosines.clip(0, 1)).astype(np.uint8)
        return cls(headword, method, tree, mentions, leaves, fits)

    def extended(self, mentions: Mentions, sample: np.ndarray) -> "Induction":
        """The same for all of `mentions`, of which those at the indexes `sample` are done."""
        if len(sample) == len(mentions):
            return self
        is_left = np.ones(len(mentions), bool)
        is_left[sample] = False
        rest = self.sort(self.headword, self.method, self.tree, mentions[is_left])
        leaves, fits = np.empty((2, len(mentions)), np.uint8)
        leaves[sample], leaves[is_left] = self.leaves, rest.leaves
        fits[sample], fits[is_left] = self.fits, rest.fits
        return replace(self, mentions=mentions, leaves=leaves, fits=fits)

    def counted(self) -> "Induction":
        """The same, with the tree's counts taken from these mentions."""
        counts = np.bincount(self.leaves, minlength=self.tree.max_k)
        return replace(self, tree=replace(self.tree, counts=counts))

    @cached_property
    def probabilities(self) -> np.ndarray:
        """(mentions, leaves)"""
        described = map(self.method.describe, _batches(self.mentions))
        return np.concatenate([self.tree.probabilities(batch) for batch in described])


def _batches(mentions: Mentions) -> list[Mentions]:
    return [mentions[start : start + _BATCH] for start in range(0, len(mentions) or 1, _BATCH)]
