"""What a way of finding senses must provide, and what comes of applying one."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import numpy as np

from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.dive.space import Space
from wsi_core.numeric import slices
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.frames import Frames
from wsi_core.senses.headword import Headword
from wsi_core.senses.tree import SenseTree
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions
from wsi_core.workers import Workers

_BATCH = 1000  # mentions described at once, which stay in the cache
_SLOW_BATCH = 60  # a tenth of a second, after which a page can turn to something else


class Method(Protocol):
    """One way from mentions to a tree. All that other code may ask of one is here."""

    name: ClassVar[str]  # for people and for stored files, never for a decision
    stores_trees: ClassVar[bool] = False  # whether `grow_trees` makes it quicker
    grows_from_mentions: ClassVar[bool] = True  # else its leaves are topics, as DIVE gave them
    is_slow: ClassVar[bool] = False  # an encoder reads each line, so `induce` sorts only a sample
    reads_sample_first: ClassVar[bool] = False  # and the rest are sorted afterwards
    tells_classes: ClassVar[bool] = False  # of words: noun, verb and so on
    noticeable: ClassVar[float] = 0.45  # 1 less the cosine of two groups that are worth a look

    if TYPE_CHECKING:  # a real property would shadow a subclass's field

        @property
        def space(self) -> Space: ...

        @property
        def settings(self) -> Any:
            """A frozen dataclass, with every threshold."""

    @property
    def word_senses(self) -> SenseVectors:
        """The vectors that it gives to the words of a context."""
        return SenseVectors.of_words(self.space.vectors)

    def can_sort_into(self, recipe: dict[str, Any]) -> bool:
        """Whether it describes mentions as the method that grew some stored trees did."""
        return recipe == recipe_of(self)

    def prepare(self, mentions: Mentions, progress: Progress, word: str) -> None:
        """Do the slow part of `describe`, if there is one, in view of the user."""
        return

    def describe(self, mentions: Mentions) -> np.ndarray:
        """(mentions, dimensions), of length 1, or zero where a context says nothing."""

    def word_classes(self, descriptions: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Each mention's, given that of the leaf which it chose."""
        return expected

    def store_readings(self, corpus: Corpus, workers: Workers, progress: Progress) -> None:
        """Do at once the slow part of growing every word's tree, if there is one."""
        return

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> "Induction":
        """Grow a word's tree and sort its mentions, or a sample of them, into the leaves."""

    def sample(self, headword: Headword, mentions: Mentions) -> Mentions:
        """Those that a slow method reads first."""
        return mentions

    def induce_stored(self, headword: Headword, mentions: Mentions) -> "Induction":
        """The same after `store_readings`, with all the mentions that cost nothing to sort."""
        return self.induce(headword, mentions, silent)

    def sense_vectors(self, induction: "Induction", members: np.ndarray) -> np.ndarray:
        """A vector among the word vectors for each row of `members` (senses, leaves)."""


def recipe_of(method: Method) -> dict[str, Any]:
    """What stored trees record, and must agree with."""
    return {"method": method.name, "settings": asdict(method.settings)}


def recipe_digest(method: Method) -> str:
    return hashlib.sha256(repr(recipe_of(method)).encode()).hexdigest()[:8]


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
    sampled_from: int = 0  # how many mentions the corpus has, if these are only some of them

    @classmethod
    def sort(
        cls,
        headword: Headword,
        method: Method,
        tree: SenseTree,
        mentions: Mentions,
        descriptions: np.ndarray | None = None,
        progress: Progress = silent,
    ) -> "Induction":
        """Sort mentions into a tree's leaves. Pass their `descriptions` if they are at hand."""
        parts = _batches(mentions, _SLOW_BATCH if method.is_slow else _BATCH)
        batches = map(
            method.describe,
            tracked(parts, len(parts), f"Reading the lines of {headword}", progress),
        )
        chosen = map(tree.choose, batches if descriptions is None else [descriptions])
        leaves, cosines = map(np.concatenate, zip(*chosen, strict=True))
        fits = (255 * cosines.clip(0, 1)).astype(np.uint8)
        return cls(headword, method, tree, mentions, leaves, fits)

    @property
    def counts_own_lines(self) -> bool:
        return len(self.mentions) == self.tree.counts.sum()

    @property
    def is_sample(self) -> bool:
        return self.sampled_from > len(self.mentions)

    @cached_property
    def frames(self) -> Frames:
        return Frames.of(self.method.space.vocabulary, self.mentions)

    def places_among(self, mentions: Mentions) -> np.ndarray:
        """The index of each of its lines among all of the word's."""
        return mentions.positions.searchsorted(self.mentions.positions)

    def placing(self, mentions: Mentions, progress: Progress = silent) -> "Induction":
        """Other mentions, sorted into the same tree."""
        return self.sort(self.headword, self.method, self.tree, mentions, progress=progress)

    def extended(
        self, mentions: Mentions, sample: np.ndarray, progress: Progress = silent
    ) -> "Induction":
        """The same for all of `mentions`, of which those at the indexes `sample` are done."""
        if len(sample) == len(mentions):
            return self
        is_left = np.ones(len(mentions), bool)
        is_left[sample] = False
        rest = self.placing(mentions[is_left], progress)
        leaves, fits = np.empty((2, len(mentions)), np.uint8)
        leaves[sample], leaves[is_left] = self.leaves, rest.leaves
        fits[sample], fits[is_left] = self.fits, rest.fits
        return replace(self, mentions=mentions, leaves=leaves, fits=fits, sampled_from=0)

    def completed(self, mentions: Mentions, progress: Progress = silent) -> "Induction":
        """A sample's tree, with all of the word's mentions sorted into it and counted."""
        return self.extended(mentions, self.places_among(mentions), progress).counted()

    def part(self, tips: Sequence[int]) -> "Induction":
        """See `SenseTree.part`. It keeps the lines of those nodes."""
        tree, places = self.tree.part(tips)
        own = places[self.leaves] >= 0
        leaves = places[self.leaves[own]].astype(self.leaves.dtype)
        estimate = round(self.sampled_from * own.mean()) if self.is_sample else 0
        return Induction(
            self.headword, self.method, tree, self.mentions[own], leaves, self.fits[own], estimate
        )

    def counted(self) -> "Induction":
        """The same, with the tree's counts taken from these mentions."""
        counts = np.bincount(self.leaves, minlength=self.tree.max_k)
        return replace(self, tree=replace(self.tree, counts=counts))

    @cached_property
    def probabilities(self) -> np.ndarray:
        """(mentions, leaves)"""
        described = map(self.method.describe, _batches(self.mentions))
        return np.concatenate([self.tree.probabilities(batch) for batch in described])


def _batches(mentions: Mentions, size: int = _BATCH) -> list[Mentions]:
    return [mentions[part] for part in slices(len(mentions) or 1, size)]
