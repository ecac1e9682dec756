"""A tree with a branch for each word class, whose leaves grow from the word's topics."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from wsi_core.encoder.sentences import DIMENSIONS
from wsi_core.encoder.thesaurus import thesaurus
from wsi_core.encoder.word_classes import NAME_INDEX
from wsi_core.methods.kinship import merged, relative_density, suggest_k
from wsi_core.methods.meaning.settings import MeaningSettings
from wsi_core.methods.meaning.wording import synonyms_of_nodes
from wsi_core.methods.refined.leaves import settle
from wsi_core.numeric import cosines, offsets_of, unit
from wsi_core.senses.stability import Replicas
from wsi_core.senses.tree import SenseTree

_SURE = 0.8  # a word class's chance
_SIZE_POWER = 0.7  # a class's share of the leaves is its size to this power
_SEEDS = 8  # topics that start, for each leaf wanted
_MOSTLY = 0.8  # of a word's lines are names, if it is itself a name
_SHAKY = 0.02
_CLASS_STEP = 0.06  # between the heights at which word classes join


@dataclass(frozen=True, eq=False)
class Branch:
    """The leaves of one word class."""

    word_class: int
    settings: MeaningSettings
    topics: np.ndarray
    sums: np.ndarray  # of each leaf's vectors
    sizes: np.ndarray
    edges: np.ndarray  # (leaves, leaves): the sums of their mentions' edges
    is_shaky: np.ndarray  # such a leaf hardly counts against a merge

    @classmethod
    def of(
        cls,
        word_class: int,
        settings: MeaningSettings,
        topics: np.ndarray,
        members: np.ndarray,
        vectors: np.ndarray,
        edges: np.ndarray,
    ) -> "Branch":
        sums, sizes = members @ vectors, members.sum(axis=1)
        edges = members @ edges @ members.T
        return cls(word_class, settings, topics, sums, sizes, edges, np.zeros(len(sizes), bool))

    @cached_property
    def hierarchy(self) -> tuple[np.ndarray, np.ndarray]:
        """Its merges, and their heights."""
        settings = self.settings

        def kinship_of(parts: np.ndarray) -> np.ndarray:
            return relative_density(
                parts @ self.edges @ parts.T, parts @ self.sizes, settings.tightness
            )

        return merged(kinship_of, self.sizes * np.where(self.is_shaky, _SHAKY, 1), settings)

    @cached_property
    def suggested_k(self) -> int:
        return suggest_k(self.hierarchy[1], int(self.sizes.sum()), self.settings)


def mention_edges(
    vectors: np.ndarray, chances: np.ndarray, word: str, settings: MeaningSettings
) -> np.ndarray:
    """(mentions, mentions): how far the same words could replace both, plus a little cosine.

    Two of different word classes have only the latter, and a mention has no edge to itself.
    """
    classes, edges = _classes(chances, settings), settings.plain_cosine * (vectors @ vectors.T)
    for word_class in np.unique(classes).tolist():
        rows = np.flatnonzero(classes == word_class)
        shared = thesaurus().overlaps(
            word, vectors[rows, :DIMENSIONS], word_class, settings.breadth
        )
        edges[np.ix_(rows, rows)] += (1 - settings.plain_cosine) * shared
    np.fill_diagonal(edges, 0)
    return edges


def grow_branches(
    vectors: np.ndarray,
    chances: np.ndarray,
    affinities: np.ndarray,
    edges: np.ndarray,
    own_topics: np.ndarray,
    settings: MeaningSettings,
) -> list[Branch]:
    """From each mention's vector, its chance of each word class, and its likeness to each topic.

    `own_topics` are those that DIVE gives the word. The commonest class is first, and names last.
    """
    classes = _classes(chances, settings)
    sizes = np.bincount(classes)
    shares = sizes**_SIZE_POWER / np.sum(sizes**_SIZE_POWER)
    branches = []
    for word_class in sorted(
        np.flatnonzero(sizes).tolist(), key=lambda c: (c == NAME_INDEX, -sizes[c])
    ):
        own = replace(settings, leaves=max(1, round(settings.leaves * shares[word_class])))
        if word_class == NAME_INDEX and sizes[word_class] < _MOSTLY * len(classes):
            most = settings.most_names
            own = replace(own, most_suggested=most, leaves=min(own.leaves, 2 * most))
        rows = classes == word_class
        topics, members = _leaves(vectors[rows], affinities[rows], own_topics, own)
        within = edges[np.ix_(rows, rows)]
        branches.append(Branch.of(word_class, own, topics, members, vectors[rows], within))
    return branches


def judged_tree(
    branches: list[Branch], word: str, replicas: Replicas, settings: MeaningSettings
) -> SenseTree:
    """With its stability. No suggested sense is small and unstable, or a larger one's double."""
    tree = joined(branches, settings)
    stability, senses = (
        replicas.stability(tree.members, tree.centroids),
        tree.nodes(tree.suggested_k),
    )
    is_shaky = (stability < settings.least_stability) & (tree.node_masses < settings.small_sense)
    is_shaky[_doubles(tree, senses, word, settings)] = True
    if (leaves := is_shaky[senses] @ tree.members[senses] > 0).any():
        parts = np.split(leaves, offsets_of(len(branch.sizes) for branch in branches)[1:-1])
        tree = joined(
            [replace(b, is_shaky=own) for b, own in zip(branches, parts, strict=True)], settings
        )
        stability = replicas.stability(tree.members, tree.centroids)
    return replace(tree, stability=stability)


def _doubles(tree: SenseTree, senses: list[int], word: str, settings: MeaningSettings) -> list[int]:
    senses = sorted(senses, key=lambda node: -tree.node_masses[node])
    synonyms = (
        [set(words[:4]) for words in synonyms_of_nodes(tree, senses, word)] if senses[1:] else []
    )
    return [
        senses[place]
        for place, own in enumerate(synonyms)
        if any(len(own & larger) >= settings.shared_synonyms for larger in synonyms[:place])
    ]


def _classes(chances: np.ndarray, settings: MeaningSettings) -> np.ndarray:
    """Each mention's likeliest class, among those that enough mentions surely have."""
    votes = np.bincount(chances.argmax(axis=1), minlength=chances.shape[1])
    sure = np.count_nonzero(chances > _SURE, axis=0)
    least = min(
        settings.least_class, max(settings.smallest_leaf, settings.least_class_share * len(chances))
    )
    is_kept = (sure >= least) | (np.arange(len(votes)) == votes.argmax())
    return np.where(is_kept, chances + 1e-3 * votes / len(chances), -1).argmax(axis=1)


def _leaves(
    vectors: np.ndarray, affinities: np.ndarray, own_topics: np.ndarray, settings: MeaningSettings
) -> tuple[np.ndarray, np.ndarray]:
    """Each leaf's topic, and its members (leaves, mentions).

    A topic starts with the mentions nearest to it, and then moves to those that mean the same.
    Few of a verb's senses have a topic of their own, so many topics start, and the likest join.
    """
    size = len(vectors)
    votes = np.bincount(affinities.argmax(axis=1), minlength=affinities.shape[1]).astype(float)
    votes[own_topics] += 0.5
    smallest = min(settings.smallest_leaf, 1 + size // 10)
    wanted = min(settings.leaves, size // (smallest + 1))
    seeds = np.argsort(-votes, kind="stable")[: max(1, _SEEDS * wanted)]
    if wanted < 2:
        return seeds[:1], np.ones((1, size), np.float32)
    contrasts = unit(vectors - vectors.mean(axis=0))
    starts = affinities[:, seeds] - affinities[:, seeds].mean(axis=0)
    ones = np.ones(size, np.float32)
    fine = settle(starts, contrasts, ones, 1, settings.rounds)
    kept, sums = _fewer(fine.centroids * fine.masses[:, None], fine.masses, wanted)
    leaves = settle(contrasts @ unit(sums).T, contrasts, ones, smallest, settings.rounds)
    found, nearest = np.unique(
        (contrasts @ unit(leaves.centroids).T).argmax(axis=1), return_inverse=True
    )
    members = (np.arange(len(found))[:, None] == nearest).astype(np.float32)
    return seeds[fine.origins[kept[leaves.origins[found]]]], members


def _fewer(sums: np.ndarray, sizes: np.ndarray, wanted: int) -> tuple[np.ndarray, np.ndarray]:
    """Join groups by Ward's measure. Return the largest part of each that is left, and its sum."""
    centres, weights = sums / sizes[:, None], sizes.astype(np.float64)
    products = centres @ centres.T
    costs = (products.diagonal() + products.diagonal()[:, None] - 2 * products) / np.add.outer(
        1 / weights, 1 / weights
    )
    np.fill_diagonal(costs, np.inf)
    owners = np.arange(len(sizes))
    for _ in range(len(sizes) - wanted):
        gone, kept = sorted(divmod(int(costs.argmin()), len(sizes)), key=weights.__getitem__)
        # Lance and Williams's update.
        joined = (weights[kept] + weights) * costs[kept] + (weights[gone] + weights) * costs[gone]
        joined = (joined - weights * costs[kept, gone]) / (weights[kept] + weights[gone] + weights)
        costs[kept] = costs[:, kept] = joined
        costs[gone] = costs[:, gone] = np.inf
        weights[kept] += weights[gone]
        owners[owners == gone] = kept
    left = np.unique(owners)
    return left, (left[:, None] == owners).astype(np.float32) @ sums


def joined(branches: list[Branch], settings: MeaningSettings) -> SenseTree:
    """The merges that the suggested cut undoes come last, and those of word classes after them."""
    firsts = offsets_of(len(branch.sizes) for branch in branches).tolist()
    leaves = firsts[-1]
    nodes = [list(range(start, end)) for start, end in pairwise(firsts)]
    steps = sorted(
        (step > len(branch.hierarchy[1]) - branch.suggested_k, float(height), place, step)
        for place, branch in enumerate(branches)
        for step, height in enumerate(branch.hierarchy[1])
    )
    merges, heights = list[list[int]](), list[float]()
    for _, height, place, step in steps:
        merges.append([nodes[place][child] for child in branches[place].hierarchy[0][step]])
        heights.append(height)
        nodes[place].append(leaves + len(merges) - 1)
    root = nodes[0][-1]
    for own in nodes[1:]:
        merges.append([root, own[-1]])
        heights.append(max([*heights, settings.ambiguous]) + _CLASS_STEP)
        root = leaves + len(merges) - 1
    topics, sums, sizes = (
        np.concatenate([getattr(b, n) for b in branches]) for n in ("topics", "sums", "sizes")
    )
    centroids = (
        (sums / sizes[:, None]).astype(np.float16).astype(np.float32)
    )  # as a forest has them
    return SenseTree(
        topics=topics,
        centroids=centroids,
        masses=sizes / sizes.sum(),
        counts=sizes.astype(int),
        similarity=cosines(centroids),
        merges=np.array(merges, np.int16).reshape(-1, 2),
        heights=np.maximum.accumulate(np.array(heights, np.float32)),
        words=np.zeros((2 * leaves - 1, 0), np.int32),
        stability=np.full(2 * leaves - 1, np.nan, np.float32),
        suggested_k=sum(branch.suggested_k for branch in branches),
        prior=settings.prior,
        sharpness=settings.sharpness,
        classes=np.repeat([b.word_class for b in branches], np.diff(firsts)).astype(np.uint8),
    )
