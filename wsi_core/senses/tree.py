"""One hierarchy over a word's ego network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from wsi_core.encoder.word_classes import NAME_INDEX, WORD_CLASSES
from wsi_core.numeric import cosines, unit
from wsi_core.senses.notes import Notes

FEWEST_MENTIONS = 30  # below this, no split can be told from chance


def memberships(merges: np.ndarray) -> np.ndarray:
    """(nodes, leaves): 1 where a leaf is under a node."""
    leaves = len(merges) + 1
    members = np.eye(2 * leaves - 1, leaves, dtype=np.float32)
    for node, (left, right) in enumerate(merges.tolist(), start=leaves):
        np.add(members[left], members[right], out=members[node])
    return members


def sense_centres(members: np.ndarray, masses: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Equation 7: for each row of `members`, the mean of its leaves' centroids, by their masses."""
    weights = members * masses
    return weights / weights.sum(axis=1, keepdims=True).clip(1e-30) @ centroids


@dataclass(frozen=True, eq=False)
class SenseTree:
    """Nodes are numbered as in SciPy: the leaves first, then one for each merge, the root last.

    A cut at k undoes the last k - 1 merges, so it has exactly k senses, nested in the cut above.
    """

    topics: np.ndarray  # the DIVE topic behind each leaf
    centroids: np.ndarray  # (leaves, dimensions): the mean description of a leaf's mentions
    masses: np.ndarray  # each leaf's weight when leaves merge; they sum to 1
    counts: np.ndarray  # the mentions that each leaf gets
    similarity: np.ndarray  # (leaves, leaves): the ego network's edges
    merges: np.ndarray  # (leaves - 1, 2): the nodes that each merge joins
    heights: np.ndarray  # of each merge, never falling
    words: np.ndarray  # (nodes, up to 10) typical terms, padded with 0
    stability: np.ndarray  # of each node in trees of half the passages, 0 to 1; NaN if unmeasured
    suggested_k: int
    prior: float  # how much log(mass) adds to a cosine when a mention chooses
    sharpness: float  # turns cosines into log-odds
    # If the method tells word classes, a description ends in a mention's penalty for each class.
    classes: np.ndarray | None = None  # of each leaf, as indexes into `WORD_CLASSES`
    notes: Notes | None = None

    @property
    def max_k(self) -> int:
        return len(self.topics)

    @cached_property
    def members(self) -> np.ndarray:
        return memberships(self.merges)

    @cached_property
    def node_masses(self) -> np.ndarray:
        return self.members @ self.masses

    @cached_property
    def node_centroids(self) -> np.ndarray:
        return sense_centres(self.members, self.masses, self.centroids)

    def nodes(self, k: int) -> list[int]:
        """The node of each sense. The heavier half of a split keeps its place; names go last."""
        nodes = [2 * self.max_k - 2]
        for node in range(nodes[0], nodes[0] - k + 1, -1):
            left, right = self.merges[node - self.max_k].tolist()
            if self.node_masses[right] > self.node_masses[left]:
                left, right = right, left
            nodes[nodes.index(node)] = left
            nodes.append(right)
        return sorted(nodes, key=self._are_names.__getitem__)

    @cached_property
    def _are_names(self) -> list[bool]:
        others = np.ones(self.max_k) if self.classes is None else self.classes != NAME_INDEX
        return (self.members @ others == 0).tolist()

    def groups(self, k: int) -> np.ndarray:
        """Each leaf's sense, from 0."""
        return self.members[self.nodes(k)].argmax(axis=0)

    def word_class(self, leaves: np.ndarray) -> str:
        """That of the leaves which are marked, if they share one."""
        own = set() if self.classes is None else set(self.classes[leaves > 0].tolist())
        return list(WORD_CLASSES.values())[own.pop()] if len(own) == 1 else ""

    def part(self, tips: Sequence[int]) -> "tuple[SenseTree, np.ndarray]":
        """The tree whose leaves are these nodes, and the place there of each leaf here, or -1.

        The tips are the leaves under one node, or else a cut no coarser than the suggested one.
        """
        tips = sorted(tips)
        groups = self.members[tips]
        is_inside = (self.members <= groups.sum(axis=0)).all(axis=1)
        forks = np.flatnonzero(is_inside & (np.count_nonzero(self.members @ groups.T, axis=1) > 1))
        nodes, heaviest = np.array([*tips, *forks]), (groups * self.masses).argmax(axis=1)
        places = np.where(groups.any(axis=0), groups.argmax(axis=0), -1)
        return replace(
            self,
            topics=self.topics[heaviest],
            centroids=self.node_centroids[tips],
            masses=self.node_masses[tips] / self.node_masses[tips].sum(),
            counts=(groups > 0) @ self.counts,
            similarity=cosines(self.node_centroids[tips]),
            merges=nodes.searchsorted(self.merges[forks - self.max_k]),
            heights=self.heights[forks - self.max_k],
            words=self.words[nodes],
            stability=self.stability[nodes],
            suggested_k=max(1, int(is_inside[self.nodes(self.suggested_k)].sum())),
            classes=None if self.classes is None else self.classes[heaviest],
            notes=self.notes and self.notes.only(nodes.tolist(), places.tolist()),
        ), places

    def choose(self, descriptions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each mention's leaf, and its cosine with that leaf.

        A mention chooses a sense of the suggested cut, then a leaf within it. Merged centroids
        choose better than leaves do, and a mention that has a leaf has a sense in every cut.
        """
        cosines, senses, leaves = self._scores(descriptions)
        sense = senses.argmax(axis=1)
        leaf = np.where(self._suggested[0][sense] > 0, leaves, -np.inf).argmax(axis=1)
        fits = cosines[np.arange(len(leaf)), leaf]
        return leaf.astype(np.uint8 if self.max_k < 256 else int), fits

    def probabilities(self, descriptions: np.ndarray) -> np.ndarray:
        """(mentions, leaves): how likely each of the choices in `choose` is."""
        _, senses, leaves = self._scores(descriptions)
        members = self._suggested[0]
        within = softmax(self.sharpness * leaves, axis=1) + 1e-30
        between = softmax(self.sharpness * senses, axis=1) @ members
        return within / (within @ members.T @ members) * between

    def odds(self) -> tuple[np.ndarray, np.ndarray]:
        """Weights and biases from a description to log-odds: the leaves', then the senses'."""
        _, directions, priors = self._suggested
        return self.sharpness * directions, self.sharpness * priors

    @cached_property
    def _suggested(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        senses = self.nodes(self.suggested_k)
        nodes = [*range(self.max_k), *senses]
        priors = self.prior * np.log(self.node_masses[nodes])
        directions = unit(self.node_centroids[nodes])
        if self.classes is not None:
            classes = self.classes[self.members[nodes].argmax(axis=1)]
            directions = np.hstack(
                [directions, np.eye(len(WORD_CLASSES), dtype=np.float32)[classes]]
            )
        return self.members[senses], directions, priors.astype(np.float32)

    def _scores(self, descriptions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        _, directions, priors = self._suggested
        cosines = descriptions @ directions.T
        scores = cosines + priors
        return cosines, scores[:, self.max_k :], scores[:, : self.max_k]
